#include "mlir_bridge/shapes/node_view.h"

#include <utility>

#include "absl/base/no_destructor.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::shapes {

const Facts& NodeView::input(int position) const {
  static const absl::NoDestructor<Facts> kUnknown;
  if (position < 0) position += num_inputs();
  return position >= 0 && position < num_inputs() ? *inputs_[position]
                                                  : *kUnknown;
}

bool NodeView::RequireRank(bool holds, int position, llvm::StringRef bound,
                           int rank) {
  if (holds || !shape(position).has_rank()) return true;
  return Require(false, "input ",
                 position < 0 ? position + num_inputs() : position,
                 " must have rank ", rank, bound.str());
}

Shape NodeView::Ranked(int position, int rank) {
  const Shape& given = shape(position);
  return RequireRank(given.rank() == rank, position, "", rank) &&
                 given.has_rank()
             ? given
             : Shape::OfRank(rank);
}

const Shape& NodeView::AtLeast(int position, int rank) {
  RequireRank(shape(position).rank() >= rank, position, " or more", rank);
  return shape(position);
}

const Shape& NodeView::AtMost(int position, int rank) {
  RequireRank(shape(position).rank() <= rank, position, " or less", rank);
  return shape(position);
}

Size NodeView::Value(int position) const {
  const Elements* elements = input(position).elements.get();
  return elements && !IsFloat(elements->dtype) && elements->values.size() == 1
             ? elements->values.front()
             : Size();
}

std::optional<Sizes> NodeView::Values(int position) const {
  const Facts& facts = input(position);
  if (facts.elements && !IsFloat(facts.elements->dtype))
    return Sizes(llvm::ArrayRef(facts.elements->values));
  const Size count = facts.shape.Count();
  if (!count.is_known() || *count > 2 * Shape::kHighestRank)
    return std::nullopt;
  return Sizes(*count);
}

std::optional<Integers> NodeView::Constants(int position) const {
  const std::optional<Sizes> values = Values(position);
  if (!values) return std::nullopt;
  Integers constants;
  for (const Size value : *values) {
    if (!value.is_known()) return std::nullopt;
    constants.push_back(*value);
  }
  return constants;
}

Shape NodeView::AsShape(int position) {
  // A scalar is -1 for an unknown rank. Some kernels take it for one size.
  if (AtMost(position, 1).rank() != 1) return Shape();
  std::optional<Sizes> sizes = Values(position);
  if (!sizes) return Shape();
  for (Size& size : *sizes) size = size.Is(-1) ? Size() : Sized(size);
  return Shape(*sizes);
}

mlir::Attribute NodeView::Attr(llvm::StringRef key) const {
  return AttrOrDefault(op_, node_->getRawDictionaryAttrs(), key);
}

template <typename Kind>
Kind NodeView::As(mlir::Attribute attr, llvm::StringRef key) {
  const auto found = llvm::dyn_cast_if_present<Kind>(attr);
  if (!found)
    GiveUp("the attribute ", Quoted(key), " is missing or of another kind");
  return found;
}

mlir::ArrayAttr NodeView::List(llvm::StringRef key) {
  const auto list =
      Declares(key) ? As<mlir::ArrayAttr>(Attr(key), key) : nullptr;
  return list ? list : mlir::ArrayAttr::get(node_->getContext(), {});
}

int64_t NodeView::Int(llvm::StringRef key) {
  const auto number = As<mlir::IntegerAttr>(Attr(key), key);
  return number ? LowerInteger<int64_t>(number).value_or(0) : 0;
}

float NodeView::Float(llvm::StringRef key) {
  const auto number = As<mlir::FloatAttr>(Attr(key), key);
  return number ? LowerFloat(number).value_or(0) : 0;
}

Shape NodeView::ShapeAttr(llvm::StringRef key) {
  return Shape::Of(As<tf_type::ShapeAttr>(Attr(key), key));
}

proto::DataType NodeView::Type(llvm::StringRef key) {
  const auto type = As<mlir::TypeAttr>(Attr(key), key);
  return type ? DataTypeOf(type.getValue()) : proto::DT_INVALID;
}

bool NodeView::Flag(llvm::StringRef key) {
  const auto flag =
      Declares(key) ? As<mlir::BoolAttr>(Attr(key), key) : nullptr;
  return flag && flag.getValue();
}

llvm::StringRef NodeView::Text(llvm::StringRef key) {
  const auto text =
      Declares(key) ? As<mlir::StringAttr>(Attr(key), key) : nullptr;
  return text ? text.getValue() : "";
}

Integers NodeView::Ints(llvm::StringRef key) {
  Integers numbers;
  for (const mlir::Attribute item : List(key)) {
    if (const auto number = As<mlir::IntegerAttr>(item, key))
      numbers.push_back(LowerInteger<int64_t>(number).value_or(0));
  }
  return numbers;
}

std::vector<Shape> NodeView::ShapeAttrs(llvm::StringRef key) {
  std::vector<Shape> shapes;
  for (const mlir::Attribute item : List(key))
    shapes.push_back(Shape::Of(As<tf_type::ShapeAttr>(item, key)));
  return shapes;
}

std::vector<proto::DataType> NodeView::Types(llvm::StringRef key) {
  std::vector<proto::DataType> types;
  for (const mlir::Attribute item : List(key)) {
    if (const auto type = As<mlir::TypeAttr>(item, key))
      types.push_back(DataTypeOf(type.getValue()));
  }
  return types;
}

Size NodeView::Same(Size left, Size right) {
  const std::optional<Size> both = Meet(left, right);
  Require(both.has_value(), "the sizes ", *left, " and ", *right,
          " must be equal");
  return both.value_or(Size());
}

Shape NodeView::Same(const Shape& left, const Shape& right) {
  if (std::optional<Shape> both = Meet(left, right)) return *std::move(both);
  Require(false, "the shapes ", left.ToString(), " and ", right.ToString(),
          " must be equal");
  return Shape();
}

Shape NodeView::Broadcast(const Shape& left, const Shape& right) {
  if (std::optional<Shape> both = shapes::Broadcast(left, right))
    return *std::move(both);
  Require(false, "the shapes ", left.ToString(), " and ", right.ToString(),
          " do not broadcast");
  return Shape();
}

int NodeView::Axis(int64_t axis, int rank) {
  if (!Require(axis >= -rank && axis < rank, "there is no axis ", axis,
               " in rank ", rank)) {
    return 0;
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Size NodeView::Sized(Size size) {
  Require(!size.is_known() || *size >= 0, "a size would be ", *size);
  return size.OrUnknownIfNegative();
}

void NodeView::Stop(State state, std::string cause) {
  state_ = state;
  cause_ = std::move(cause);
}

}  // namespace graphlift::shapes
