#include "mlir_bridge/shapes/facts.h"

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/values/types.h"

namespace graphlift::shapes {
namespace {

template <typename Pointee>
bool AreEqual(const std::shared_ptr<Pointee>& left,
              const std::shared_ptr<Pointee>& right) {
  return left == right || (left && right && *left == *right);
}

bool IsSymbolic(Size size) { return size.is_symbolic(); }

std::shared_ptr<const Elements> ElementsOf(
    mlir::DenseIntOrFPElementsAttr dense) {
  Elements elements = {DataTypeOf(dense.getElementType())};
  if (!HasElements(elements.dtype)) return nullptr;
  elements.values.reserve(dense.getNumElements());
  if (elements.dtype == proto::DT_FLOAT) {
    for (const float value : dense.getValues<float>()) {
      // Widening would change the bits of a signalling NaN.
      elements.values.push_back(value == value ? FromDouble(value) : Size());
    }
  } else if (elements.dtype == proto::DT_DOUBLE) {
    for (const double value : dense.getValues<double>())
      elements.values.push_back(FromDouble(value));
  } else {
    const bool is_unsigned = dense.getElementType().isUnsignedInteger() ||
                             elements.dtype == proto::DT_BOOL;
    for (const llvm::APInt& value : dense.getValues<llvm::APInt>()) {
      elements.values.push_back(
          is_unsigned ? Size(static_cast<int64_t>(value.getZExtValue()))
                            .OrUnknownIfNegative()
                      : value.getSExtValue());
    }
  }
  return std::make_shared<const Elements>(std::move(elements));
}

std::shared_ptr<const Elements> JoinElements(const Elements& left,
                                             const Elements& right) {
  if (left.dtype != right.dtype) return nullptr;
  Elements either = left;
  for (auto [value, other] : llvm::zip(either.values, right.values))
    value = Join(value, other);
  if (llvm::all_of(either.values,
                   [](Size value) { return value.is_unknown(); }))
    return nullptr;
  return std::make_shared<const Elements>(std::move(either));
}

std::shared_ptr<const Contents> JoinContents(const Contents& left,
                                             const Contents& right) {
  if (left.parts.size() != right.parts.size()) return nullptr;
  Contents either = left;
  for (auto [part, other] : llvm::zip(either.parts, right.parts)) {
    if (part.dtype != other.dtype) return nullptr;
    part.shape = Join(part.shape, other.shape);
  }
  either.length = Join(left.length, right.length);
  if (right.items)
    either.items = left.items ? Join(*left.items, *right.items) : *right.items;
  // A list that is still empty stands for the shape that it declares.
  if (either.items && left.parts != right.parts) {
    either.items = Join(left.ShapeOf(0), right.ShapeOf(0));
  }
  if (left.array != right.array) either.array = nullptr;
  return std::make_shared<const Contents>(std::move(either));
}

}  // namespace

bool HasElements(proto::DataType dtype) {
  return llvm::is_contained(
      {proto::DT_INT32, proto::DT_FLOAT, proto::DT_INT64, proto::DT_BOOL,
       proto::DT_DOUBLE, proto::DT_INT8, proto::DT_INT16, proto::DT_UINT8,
       proto::DT_UINT16, proto::DT_UINT32, proto::DT_UINT64},
      dtype);
}

Shape Contents::ShapeOf(size_t part) const {
  if (part >= parts.size()) return Shape();
  return items ? shapes::Refine(parts[part].shape, *items) : parts[part].shape;
}

Facts Facts::Of(mlir::Attribute tensor) {
  const auto typed = llvm::dyn_cast_if_present<mlir::TypedAttr>(tensor);
  if (!typed) return {};
  Facts facts = {Shape::Of(typed.getType())};
  const Size count = facts.shape.Count();
  if (const auto dense = llvm::dyn_cast<mlir::DenseIntOrFPElementsAttr>(tensor);
      dense && count.is_known() && *count <= kMostElements) {
    facts.elements = ElementsOf(dense);
  }
  return facts;
}

Facts Facts::Of(mlir::Type tensor) {
  Facts facts = {Shape::Of(tensor)};
  const auto handle =
      llvm::dyn_cast_if_present<tf_type::DType>(KnownElementType(tensor));
  if (!handle || handle.getSubtypes().empty()) return facts;
  Contents contents;
  for (const mlir::Type part : handle.getSubtypes())
    contents.parts.push_back({DataTypeOf(part), Shape::Of(part)});
  contents.items = Shape();
  facts.contents = std::make_shared<const Contents>(std::move(contents));
  return facts;
}

Size Facts::At(llvm::ArrayRef<int64_t> index) const {
  if (!elements || std::ssize(index) != shape.rank()) return Size();
  int64_t position = 0;
  for (const auto [at, size] : llvm::zip(index, shape.sizes())) {
    if (at < 0 || at >= *size) return Size();
    position = position * *size + at;
  }
  return elements->values[position];
}

bool Facts::is_constant() const {
  return elements && llvm::all_of(elements->values,
                                  [](Size value) { return value.is_known(); });
}

mlir::Type Facts::Refine(mlir::Type type) const {
  mlir::Type element = KnownElementType(type);
  if (!element) return type;
  if (const auto handle = llvm::dyn_cast<tf_type::DType>(element);
      handle && (handle.getNumber() == proto::DT_RESOURCE ||
                 handle.getNumber() == proto::DT_VARIANT)) {
    llvm::SmallVector<mlir::Type> held;
    for (size_t i = 0; contents && i < contents->parts.size(); ++i) {
      held.push_back(contents->ShapeOf(i).ToType(
          LiftDataType(contents->parts[i].dtype, type.getContext())));
    }
    element = tf_type::DType::get(type.getContext(), handle.getNumber(), held);
  }
  return shape.ToType(element);
}

mlir::DenseElementsAttr Facts::ToAttr(mlir::MLIRContext* context) const {
  const mlir::Type element = LiftDataType(elements->dtype, context);
  llvm::SmallVector<mlir::Attribute> values;
  for (const Size value : elements->values) {
    if (IsFloat(elements->dtype)) {
      values.push_back(mlir::FloatAttr::get(element, ToDouble(value)));
    } else {
      values.push_back(mlir::IntegerAttr::get(element, *value));
    }
  }
  return mlir::DenseElementsAttr::get(shape.ToType(element), values);
}

void Facts::MapSymbols(llvm::function_ref<Size(int)> symbol) {
  const auto map = [&](llvm::MutableArrayRef<Size> sizes) {
    for (Size& size : sizes) {
      if (size.is_symbolic()) size = symbol(size.symbol()) * *size;
    }
  };
  map(shape.sizes());
  if (elements && llvm::any_of(elements->values, IsSymbolic)) {
    Elements mapped = *elements;
    map(mapped.values);
    elements = std::make_shared<const Elements>(std::move(mapped));
  }
  if (!contents) return;
  Contents mapped = *contents;
  for (Contents::Part& part : mapped.parts) map(part.shape.sizes());
  if (mapped.items) map(mapped.items->sizes());
  map(mapped.length);
  if (mapped != *contents)
    contents = std::make_shared<const Contents>(std::move(mapped));
}

bool Facts::operator==(const Facts& other) const {
  return shape == other.shape && is_dead == other.is_dead &&
         AreEqual(elements, other.elements) &&
         AreEqual(contents, other.contents);
}

Facts Join(const Facts& left, const Facts& right) {
  if (left == right) return left;
  if (left.is_dead != right.is_dead) return left.is_dead ? right : left;
  Facts either = {.shape = Join(left.shape, right.shape),
                  .is_dead = left.is_dead};
  if (left.elements && right.elements && left.shape == right.shape)
    either.elements = JoinElements(*left.elements, *right.elements);
  if (left.contents && right.contents)
    either.contents = JoinContents(*left.contents, *right.contents);
  return either;
}

}  // namespace graphlift::shapes
