// What the `tensor` dialect does. structured.cc has the rest.

#include "converter/linalg/tensor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace graphlift::linalg {
namespace {

llvm::SmallVector<mlir::Value> ValuesOf(ScalarRange scalars) {
  return llvm::map_to_vector(scalars,
                             [](const Scalar& each) { return each.value; });
}

llvm::SmallVector<mlir::OpFoldResult> Mixed(ScalarRange sizes) {
  return llvm::map_to_vector(
      sizes, [](const Scalar& size) -> mlir::OpFoldResult {
        if (!size.constant()) return size.value;
        return size.emitter->builder.getIndexAttr(*size.constant());
      });
}

bool IsDynamic(const Scalar& size) { return !size.constant(); }

bool HasNoElements(ScalarRange sizes) {
  return llvm::any_of(sizes, [](const Scalar& size) { return size.Is(0); });
}

// MLIR refuses a slice that is plain to start outside. Such a one is empty, or
// lies behind an assertion that fails.
bool StartsOutside(ScalarRange offsets, ScalarRange sizes) {
  return llvm::any_of(llvm::zip(offsets, sizes), [](const auto& pair) {
    const auto& [offset, size] = pair;
    return offset.constant() &&
           (*offset.constant() < 0 ||
            (size.constant() && offset.constant() >= size.constant()));
  });
}

mlir::Type ElementOf(const Tensor& tensor) {
  return ElementType(tensor.dtype, tensor.emitter->builder.getContext());
}

template <typename Op, typename... Arguments>
Tensor Derive(const Tensor& from, ScalarRange sizes, Arguments&&... arguments) {
  Tensor made = from;
  made.sizes.assign(sizes.begin(), sizes.end());
  made.value = from.emitter->builder.create<Op>(
      from.emitter->location, std::forward<Arguments>(arguments)...);
  return made;
}

Tensor Cast(const Tensor& tensor, ScalarRange sizes) {
  const mlir::Type type = TypeOf(sizes, ElementOf(tensor));
  if (type != tensor.value.getType())
    return Derive<mlir::tensor::CastOp>(tensor, sizes, type, tensor.value);
  Tensor same = tensor;
  same.sizes.assign(sizes.begin(), sizes.end());
  return same;
}

using Groups = llvm::SmallVector<mlir::ReassociationIndices>;

Groups OneGroup(int rank) {
  if (rank == 0) return {};
  return {llvm::to_vector<2>(llvm::seq<int64_t>(rank))};
}

Tensor Regroup(const Tensor& tensor, ScalarRange sizes, const Groups& groups) {
  const mlir::RankedTensorType type = TypeOf(sizes, ElementOf(tensor));
  if (std::ssize(sizes) < tensor.rank())
    return Derive<mlir::tensor::CollapseShapeOp>(tensor, sizes, type,
                                                 tensor.value, groups);
  return Derive<mlir::tensor::ExpandShapeOp>(tensor, sizes, type, tensor.value,
                                             groups, Mixed(sizes));
}

// The groups by which `longer` collapses to `shorter`, where each is plain to
// see: static sizes that multiply, or one dynamic size among ones.
std::optional<Groups> FindGroups(ScalarRange longer, ScalarRange shorter) {
  Groups groups;
  size_t next = 0;
  for (const Scalar& size : shorter) {
    mlir::ReassociationIndices& group = groups.emplace_back();
    int64_t product = 1;
    for (bool is_whole = false; !is_whole; ++next) {
      if (next == longer.size()) return std::nullopt;
      group.push_back(next);
      const Scalar& part = longer[next];
      if (IsDynamic(size)
              ? !part.Is(1) && !part.Is(size)
              : IsDynamic(part) ||
                    llvm::MulOverflow(product, *part.constant(), product)) {
        return std::nullopt;
      }
      is_whole = IsDynamic(size) ? part.Is(size) : size.Is(product);
    }
  }
  for (; next < longer.size(); ++next) {
    if (!longer[next].Is(1)) return std::nullopt;
    if (!groups.empty()) groups.back().push_back(next);
  }
  return groups;
}

}  // namespace

mlir::RankedTensorType TypeOf(ScalarRange sizes, mlir::Type element) {
  return mlir::RankedTensorType::get(
      llvm::map_to_vector(sizes,
                          [](const Scalar& size) {
                            // Only code that an assertion guards has a negative
                            // size.
                            return size.constant()
                                       ? std::max<int64_t>(*size.constant(), 0)
                                       : mlir::ShapedType::kDynamic;
                          }),
      element);
}

Scalar Product(Emitter& emitter, ScalarRange sizes) {
  Scalar product = emitter.Index(1);
  for (const Scalar& size : sizes) product = product * size;
  return product;
}

Tensor Tensor::Of(Emitter& emitter, mlir::Value value, proto::DataType dtype) {
  Tensor tensor = {&emitter, value, dtype};
  for (const auto [axis, size] : llvm::enumerate(
           llvm::cast<mlir::ShapedType>(value.getType()).getShape())) {
    tensor.sizes.push_back(
        mlir::ShapedType::isDynamic(size)
            ? Scalar{&emitter,
                     emitter.builder.create<mlir::tensor::DimOp>(
                         emitter.location, value, emitter.Index(axis).value)}
            : emitter.Index(size));
  }
  return tensor;
}

Tensor Tensor::Empty(Emitter& emitter, ScalarRange sizes,
                     proto::DataType dtype) {
  const Tensor kind = {.emitter = &emitter, .dtype = dtype};
  return Derive<mlir::tensor::EmptyOp>(
      kind, sizes, TypeOf(sizes, ElementOf(kind)),
      ValuesOf(llvm::filter_to_vector(sizes, IsDynamic)));
}

Tensor Tensor::Zeros(Emitter& emitter, ScalarRange sizes,
                     proto::DataType dtype) {
  return Filled(sizes, emitter.Number(0, dtype), dtype);
}

Tensor Tensor::FromElements(Emitter& emitter, ScalarRange sizes,
                            ScalarRange elements, proto::DataType dtype) {
  if (elements.empty()) return Empty(emitter, sizes, dtype);
  const Tensor kind = {.emitter = &emitter, .dtype = dtype};
  return Derive<mlir::tensor::FromElementsOp>(
      kind, sizes, TypeOf(sizes, ElementOf(kind)),
      llvm::map_to_vector(
          elements, [&](const Scalar& each) { return each.To(dtype).value; }));
}

Tensor Tensor::FromScalar(Scalar element, proto::DataType dtype) {
  return FromElements(*element.emitter, {}, element, dtype);
}

Scalar Tensor::Count() const { return Product(*emitter, sizes); }

Scalar Tensor::At(ScalarRange index) const {
  return {emitter,
          emitter->Make("tensor.extract",
                        ValuesOf(Scalars{{emitter, value}} + index),
                        ElementOf(*this)),
          IsUnsigned(dtype)};
}

Tensor Tensor::WithSizes(ScalarRange known) const {
  Scalars best(known);
  for (auto [size, own] : llvm::zip_equal(best, sizes)) {
    if (own.constant()) size = own;
  }
  return Cast(*this, best);
}

Tensor Tensor::Conform(ScalarRange wanted) const {
  for (const auto [own, size] : llvm::zip_equal(sizes, wanted))
    emitter->Same(own, size);
  return WithSizes(wanted);
}

Tensor Tensor::Reshape(ScalarRange wanted) const {
  if (llvm::equal(sizes, wanted, [](Scalar x, Scalar y) { return x.Is(y); }))
    return *this;
  if (HasNoElements(wanted) || HasNoElements(sizes))
    return Empty(*emitter, wanted, dtype);
  if (wanted.size() != sizes.size()) {
    const bool expands = wanted.size() > sizes.size();
    if (const auto groups =
            expands ? FindGroups(wanted, sizes) : FindGroups(sizes, wanted))
      return Regroup(*this, wanted, *groups);
  }
  // MLIR can lower an expansion into only one dynamic size.
  if (llvm::count_if(wanted, IsDynamic) > 1) {
    const Tensor shape = FromElements(*emitter, emitter->Index(wanted.size()),
                                      wanted, proto::DT_INT64);
    return Derive<mlir::tensor::ReshapeOp>(
        *this, wanted, TypeOf(wanted, ElementOf(*this)), value, shape.value);
  }
  const Tensor flat =
      rank() == 1 ? *this : Regroup(*this, Count(), OneGroup(rank()));
  const Tensor typed = Cast(flat, Product(*emitter, wanted));
  return wanted.size() == 1 ? typed
                            : Regroup(typed, wanted, OneGroup(wanted.size()));
}

Tensor Tensor::MoveAxis(int from, int to) const {
  Axes order = llvm::to_vector(llvm::seq<int64_t>(rank()));
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return Transpose(order);
}

Tensor Tensor::Pad(ScalarRange before, ScalarRange after,
                   Scalar element) const {
  if (llvm::all_of(before + after,
                   [](const Scalar& margin) { return margin.Is(0); }))
    return *this;
  Scalars padded;
  for (const auto [size, low, high] : llvm::zip_equal(sizes, before, after))
    padded.push_back(size + low + high);
  if (HasNoElements(sizes)) return Filled(padded, element, dtype);
  return Derive<mlir::tensor::PadOp>(
      *this, padded, TypeOf(padded, ElementOf(*this)), value, Mixed(before),
      Mixed(after), element.To(dtype).value);
}

Tensor Tensor::Slice(ScalarRange offsets, ScalarRange counts,
                     ScalarRange strides) const {
  if (HasNoElements(counts) || HasNoElements(sizes) ||
      StartsOutside(offsets, sizes))
    return Empty(*emitter, counts, dtype);
  if (llvm::equal(sizes, counts, [](Scalar x, Scalar y) { return x.Is(y); }))
    return *this;
  return Derive<mlir::tensor::ExtractSliceOp>(
      *this, counts, value, Mixed(offsets), Mixed(counts),
      Mixed(strides.empty() ? Scalars(rank(), emitter->Index(1)) : strides));
}

Tensor Tensor::Slice(int axis, Scalar offset, Scalar count) const {
  Scalars offsets(rank(), emitter->Index(0)), counts = sizes;
  offsets[axis] = offset;
  counts[axis] = count;
  return Slice(offsets, counts);
}

Tensor Tensor::WithSlice(ScalarRange offsets, const Tensor& part) const {
  if (HasNoElements(part.sizes) || HasNoElements(sizes) ||
      StartsOutside(offsets, sizes))
    return *this;
  return Derive<mlir::tensor::InsertSliceOp>(
      *this, sizes, part.value, value, Mixed(offsets), Mixed(part.sizes),
      Mixed(Scalars(rank(), emitter->Index(1))));
}

Tensor Tensor::Row(ScalarRange index) const {
  const ScalarRange rest = ScalarRange(sizes).drop_front(index.size());
  Tensor row = Slice(index + Scalars(rest.size(), emitter->Index(0)),
                     Scalars(index.size(), emitter->Index(1)) + rest)
                   .Reshape(rest);
  row.is_list = false;
  return row;
}

Tensor Tensor::WithRow(ScalarRange index, const Tensor& row) const {
  const Tensor part = row.Conform(ScalarRange(sizes).drop_front(index.size()));
  return WithSlice(
      index + Scalars(row.rank(), emitter->Index(0)),
      part.Reshape(Scalars(index.size(), emitter->Index(1)) + part.sizes));
}

Tensor Concat(llvm::ArrayRef<Tensor> parts, int axis) {
  if (parts.size() == 1) return parts[0];
  Emitter& emitter = *parts[0].emitter;
  Scalars sizes = parts[0].sizes;
  for (const Tensor& part : parts.drop_front()) {
    for (const auto [i, size] : llvm::enumerate(sizes))
      size = static_cast<int>(i) == axis ? size + part.sizes[i]
                                         : emitter.Same(size, part.sizes[i]);
  }
  Tensor whole = Tensor::Empty(emitter, sizes, parts[0].dtype);
  Scalars offsets(sizes.size(), emitter.Index(0));
  for (const Tensor& part : parts) {
    whole = whole.WithSlice(offsets, part);
    offsets[axis] = offsets[axis] + part.size(axis);
  }
  return whole;
}

Scalars BroadcastSizes(Emitter& emitter, llvm::ArrayRef<ScalarRange> all) {
  Scalars sizes;
  for (const ScalarRange own : all) {
    while (sizes.size() < own.size())
      sizes.insert(sizes.begin(), emitter.Index(1));
    for (auto [size, other] :
         llvm::zip(llvm::MutableArrayRef(sizes).take_back(own.size()), own)) {
      if (other.Is(1) || other.Is(size)) continue;
      emitter.Assert(Equal(size, other) | Equal(size, 1) | Equal(other, 1),
                     "two sizes do not broadcast");
      size = IsDynamic(size) && !IsDynamic(other)
                 ? other
                 : Select(Equal(size, 1), other, size);
    }
  }
  return sizes;
}

}  // namespace graphlift::linalg
