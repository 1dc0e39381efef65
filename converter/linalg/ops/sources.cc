// Ops that make a tensor from an attribute, from sizes or from a shape.

#include "converter/linalg/lowering.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/tensor_access.h"
#include "proto/tensor/dtype.h"

namespace graphlift::linalg {
namespace {

// A short list stands for a tensor of any size, which would be written out.
constexpr int64_t kMostFilledElements = 1 << 24;

mlir::TypedAttr Dense(const TensorValues& values, mlir::ShapedType type) {
  const std::string_view bytes = values.count == 0 ? "" : values.view();
  if (values.dtype != proto::DT_BOOL)
    return mlir::DenseElementsAttr::getFromRawBuffer(
        type, {bytes.data(), bytes.size()});
  return mlir::DenseElementsAttr::get(
      type, llvm::ArrayRef<bool>(llvm::map_to_vector(
                bytes, [](char byte) { return byte != 0; })));
}

void Const(Node& node) {
  Emitter& emitter = node.emitter;
  const mlir::Attribute stored = node.Attr("value");
  absl::StatusOr<TensorValues> values = ReadTensor(stored);
  if (!values.ok()) return node.GiveUp(values.status().message());
  Scalars sizes = *node.symbols().Find(node.facts().shape);
  const mlir::Type element =
      ElementType(node.dtype(), emitter.builder.getContext());
  const auto give = [&](mlir::TypedAttr value) {
    return Tensor::Of(emitter, emitter.Constant(value), node.dtype());
  };
  if (const auto resource =
          llvm::dyn_cast<mlir::DenseResourceElementsAttr>(stored);
      resource && node.dtype() != proto::DT_BOOL) {
    return node.Set(give(mlir::DenseResourceElementsAttr::get(
        TypeOf(sizes, element), resource.getRawHandle())));
  }
  if (values->count > 1 && values->CountStored() == 1)
    return node.Set(Tensor::Filled(
        sizes, give(Dense(*values, TypeOf({}, element))).At(), node.dtype()));
  if (values->CountStored() < values->count) {
    if (values->count > kMostFilledElements)
      return node.GiveUp("it lists too few of its elements");
    values->Resize(values->count);
  }
  if (values->bytes.size() < kLargeTensorBytes ||
      node.dtype() == proto::DT_BOOL)
    return node.Set(give(Dense(*values, TypeOf(sizes, element))));
  const BlobHandle blob = DeclareBlob("weights", emitter.builder.getContext());
  SetBlob(blob, values->bytes);
  node.Set(
      give(mlir::DenseResourceElementsAttr::get(TypeOf(sizes, element), blob)));
}

Scalars Sizes(Node& node, int position) {
  Scalars sizes = node.Indices(position);
  for (const Scalar& size : sizes)
    node.emitter.Assert(size >= 0, "a size is negative");
  return sizes;
}

void Shapes(Node& node) {
  for (const auto [i, input] : llvm::enumerate(node.inputs())) {
    node.Set(
        Tensor::FromElements(node.emitter, node.emitter.Index(input.rank()),
                             input.sizes, node.dtype(i)),
        i);
  }
}

void Range(Node& node) {
  const Scalar first = node.Element(0).To(WorkingType(node.dtype()));
  const Scalar limit = node.Element(1).To(first),
               delta = node.Element(2).To(first);
  node.emitter.Assert(
      ((delta > 0) & (first <= limit)) | ((delta < 0) & (first >= limit)),
      "its step does not lead to its limit");
  // Two integers may lie further apart than a signed one can say.
  const auto distance = [](Scalar x, Scalar y) {
    return Max(x, y).To(proto::DT_UINT64) - Min(x, y).To(proto::DT_UINT64);
  };
  const Scalar count =
      (first.is_float()
           ? Math("ceil", (limit - first) / delta)
           : CeilDivide(distance(first, limit), distance(delta, delta.Like(0))))
          .ToIndex();
  node.Set(Generate(node.emitter, count, node.dtype(), [&](Scalars at) {
    return first + at[0].To(first) * delta;
  }));
}

void LinSpace(Node& node) {
  const Scalar first = node.Element(0).To(WorkingType(node.dtype()));
  const Scalar last = node.Element(1).To(first), count = node.Index(2);
  node.emitter.Assert(count > 0, "it needs at least one value");
  const Scalar step = (last - first) / Max(count - 1, 1).To(first);
  node.Set(Generate(node.emitter, count, node.dtype(), [&](Scalars at) {
    return Select((at[0] > 0) & Equal(at[0], count - 1), last,
                  first + step * at[0].To(first));
  }));
}

constexpr Lowering kLowerings[] = {
    {"Const", Const},
    {"Shape ShapeN", Shapes},
    {"Size",
     [](Node& node) {
       node.Set(Tensor::FromScalar(node[0].Count(), node.dtype()));
     }},
    {"Rank",
     [](Node& node) {
       node.Set(Tensor::FromScalar(node.emitter.Index(node[0].rank()),
                                   node.dtype()));
     }},
    {"Fill",
     [](Node& node) {
       node.Set(Tensor::Filled(Sizes(node, 0), node.Element(1), node.dtype()));
     }},
    {"ZerosLike",
     [](Node& node) {
       node.Set(Tensor::Zeros(node.emitter, node[0].sizes, node.dtype()));
     }},
    {"OnesLike",
     [](Node& node) {
       node.Set(Tensor::Filled(
           node[0].sizes, node.emitter.Number(1, node.dtype()), node.dtype()));
     }},
    {"Range", Range},
    {"LinSpace", LinSpace},
    {"BroadcastArgs",
     [](Node& node) {
       const Scalars left = node.Indices(0), right = node.Indices(1);
       Scalars sizes = BroadcastSizes(node.emitter, {left, right});
       node.Set(Tensor::FromElements(node.emitter,
                                     node.emitter.Index(sizes.size()), sizes,
                                     node.dtype()));
     }},
};

}  // namespace

Family SourceLowerings() { return {"Constants and shapes", kLowerings}; }

}  // namespace graphlift::linalg
