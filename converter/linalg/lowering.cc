#include "converter/linalg/lowering.h"

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/values/types.h"

namespace graphlift::linalg {
namespace {

constexpr Lowering kControl[] = {
    {"Assert Case If Merge NoOp Placeholder PlaceholderV2 StatelessCase "
     "StatelessIf StatelessWhile Switch While",
     nullptr},
    {"DeepCopy GuaranteeConst Identity IdentityN PlaceholderWithDefault "
     "PreventGradient Snapshot StopGradient",
     nullptr},
};

}  // namespace

std::optional<Scalar> Symbols::Find(shapes::Size size) {
  if (size.is_unknown()) return std::nullopt;
  if (size.is_known()) return emitter_.Index(*size);
  const Scalar base = values_[size.symbol() - 1];
  Scalar& multiple = multiples_[{size.symbol(), *size}];
  if (!multiple.value) {
    // There it serves every later use.
    const mlir::OpBuilder::InsertionGuard guard(emitter_.builder);
    emitter_.builder.setInsertionPointAfterValue(base.value);
    multiple = base * *size;
    names_.try_emplace(multiple.value, size);
  }
  return multiple;
}

std::optional<Scalars> Symbols::Find(const shapes::Shape& shape) {
  if (!shape.has_rank()) return std::nullopt;
  Scalars sizes;
  for (const shapes::Size size : shape.sizes()) {
    const std::optional<Scalar> found = Find(size);
    if (!found) return std::nullopt;
    sizes.push_back(*found);
  }
  return sizes;
}

shapes::Size Symbols::Name(Scalar size) {
  if (size.constant()) return *size.constant();
  const auto [name, is_new] = names_.try_emplace(
      size.value, shapes::Size::Multiple(1, values_.size() + 1));
  if (is_new) values_.push_back(size);
  return name->second;
}

Scalars Node::Indices(int position) {
  const Tensor& tensor = (*this)[position];
  const std::optional<shapes::Sizes> values = Values(position);
  if (!values) {
    GiveUp("the number of elements of input ", position, " is not known");
    return {};
  }
  Scalars indices;
  Tensor flat;
  for (const auto [at, value] : llvm::enumerate(*values)) {
    const std::optional<Scalar> known = symbols_.Find(value);
    if (!known && !flat.value) flat = tensor.Reshape(tensor.Count());
    indices.push_back(known ? *known : flat.At(emitter.Index(at)).ToIndex());
  }
  return indices;
}

Scalar Node::Index(int position) {
  const std::optional<Scalar> known = symbols_.Find(Value(position));
  return known ? *known : Element(position).ToIndex();
}

Scalar Node::Element(int position) {
  const Tensor& tensor = (*this)[position];
  if (!Require(Meet(shape(position).Count(), 1).has_value(), "input ", position,
               " must have one element"))
    return emitter.Number(0, tensor.dtype);
  emitter.Same(tensor.Count(), emitter.Index(1));
  return tensor.At(Scalars(tensor.rank(), emitter.Index(0)));
}

std::optional<Axes> Node::Known(int position) {
  std::optional<Axes> constants = Constants(position);
  if (!constants)
    GiveUp("input ", position < 0 ? position + num_inputs() : position,
           " must be a constant");
  return constants;
}

std::optional<int> Node::KnownAxis(int position, int rank) {
  const std::optional<Axes> axes = Known(position);
  if (!axes || !Require(axes->size() == 1, "it needs one axis"))
    return std::nullopt;
  const int axis = Axis(axes->front(), rank);
  return ok() ? std::optional(axis) : std::nullopt;
}

proto::DataType Node::dtype(int position) const {
  return DataTypeOf(node()->getResult(position).getType());
}

void Node::Set(const Tensor& result, int position) {
  results[position] = result.is_list ? result : result.To(dtype(position));
}

std::vector<Family> AllFamilies() {
  return {SourceLowerings(),         ElementwiseLowerings(),
          ReductionLowerings(),      ContractionLowerings(),
          ConvolutionLowerings(),    NormalizationLowerings(),
          ImageLowerings(),          LayoutLowerings(),
          SliceLowerings(),          GatherLowerings(),
          QuantizationLowerings(),   ListLowerings(),
          {"Control flow", kControl}};
}

const Lowering* FindLowering(std::string_view op) {
  using Index = absl::flat_hash_map<std::string_view, const Lowering*>;
  static const absl::NoDestructor<Index> kByOp([] {
    Index by_op;
    for (const Family& family : AllFamilies()) {
      for (const Lowering& lowering : family.lowerings) {
        for (const std::string_view name : absl::StrSplit(lowering.ops, ' '))
          by_op.emplace(name, &lowering);
      }
    }
    return by_op;
  }());
  const auto found = kByOp->find(op);
  return found != kByOp->end() ? found->second : nullptr;
}

Tensor Materialize(const Tensor& list, ScalarRange item_sizes) {
  if (list.value) return list;
  Tensor zeros =
      Tensor::Zeros(*list.emitter, list.sizes + item_sizes, list.dtype);
  zeros.is_list = true;
  return zeros;
}

}  // namespace graphlift::linalg
