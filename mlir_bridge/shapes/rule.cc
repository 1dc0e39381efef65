#include "mlir_bridge/shapes/rule.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/pattern.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/op_table.h"

namespace graphlift::shapes {
namespace {

using RuleMap = absl::flat_hash_map<std::string_view, const Rule*>;

RuleMap IndexRules() {
  RuleMap by_op;
  for (const Rules family : AllRules()) {
    for (const Rule& rule : family) {
      for (const std::string_view op : absl::StrSplit(rule.ops, ' '))
        by_op.emplace(op, &rule);
    }
  }
  return by_op;
}

// Whether they have as many inputs and outputs, with lists in the same places.
bool HaveAlikeArgs(const proto::OpDef& left, const proto::OpDef& right) {
  const auto are_alike = [](const proto::OpDef::ArgDef& one,
                            const proto::OpDef::ArgDef& other) {
    return IsList(one) == IsList(other);
  };
  return std::ranges::equal(left.input_arg(), right.input_arg(), are_alike) &&
         std::ranges::equal(left.output_arg(), right.output_arg(), are_alike);
}

// A dataset or a resource is made by one of hundreds of ops, and is a scalar.
bool MakesHandle(const proto::OpDef& op) {
  if (op.output_arg_size() != 1 || IsList(op.output_arg(0))) return false;
  const proto::DataType dtype = op.output_arg(0).type();
  return dtype == proto::DT_RESOURCE ||
         (dtype == proto::DT_VARIANT &&
          absl::StrContains(op.name(), "Dataset"));
}

}  // namespace

Facts& Site::output(int position) {
  if (position >= 0 && position < num_outputs()) return outputs_[position];
  return spare_;
}

const ArgLayout* Site::layout() {
  if (!layout_)
    layout_ = ArgLayout::OfOutputs(op(), node()->getRawDictionaryAttrs());
  if (layout_ && layout_->size() == num_outputs()) return &*layout_;
  GiveUp("its attributes do not tell its outputs");
  return nullptr;
}

proto::DataType Site::dtype(int position) {
  const mlir::Type element =
      layout() ? layout()->ElementType(position) : nullptr;
  return element ? DataTypeOf(element) : proto::DT_INVALID;
}

void Site::SetAll(const Shape& shape) {
  for (Facts& facts : outputs_) facts.shape = shape;
}

void Site::Compute(llvm::function_ref<Size(Index)> element, int position) {
  Facts& facts = output(position);
  const Size count = facts.shape.Count();
  if (!ok() || !facts.shape.is_static() || !count.is_known() ||
      *count > kMostElements || !HasElements(dtype(position))) {
    return;
  }
  Elements elements = {dtype(position)};
  Integers index(facts.shape.rank());
  bool is_any_known = *count == 0;
  for (int64_t i = 0; i < *count; ++i) {
    is_any_known |= !elements.values.emplace_back(element(index)).is_unknown();
    for (int axis = facts.shape.rank() - 1; axis >= 0; --axis) {
      if (++index[axis] < *facts.shape[axis]) break;
      index[axis] = 0;
    }
  }
  if (is_any_known)
    facts.elements = std::make_shared<const Elements>(std::move(elements));
}

void Site::CopyValues(int from, int position) {
  Facts& facts = output(position);
  if (facts.shape.is_static() && facts.shape.Count() == shape(from).Count())
    facts.elements = input(from).elements;
}

void Site::SetVector(llvm::ArrayRef<Size> values, int position) {
  output(position).shape = {std::ssize(values)};
  Compute([&](Index at) { return values[at[0]]; }, position);
}

void Site::SetScalar(Size value, int position) {
  output(position).shape = Shape::Scalar();
  Compute([&](Index) { return value; }, position);
}

void Rule::Apply(Site& site) const {
  if (!pattern.empty()) ApplyPattern(pattern, site);
  if (function != nullptr && site.ok()) function(site);
}

std::vector<Rules> AllRules() {
  return {ContractionRules(), ControlRules(), ElementwiseRules(), GatherRules(),
          ImageRules(),       LayoutRules(),  ListRules(),        RandomRules(),
          ReductionRules(),   SliceRules(),   SourceRules(),      SparseRules(),
          StateRules(),       StringRules(),  WindowRules()};
}

const Rule* FindRule(const OpInfo& op) {
  static const absl::NoDestructor<RuleMap> kRules(IndexRules());
  static constexpr Rule kHandle("", "-> []");
  // A model may give the name of one of TensorFlow's ops to something else.
  const OpInfo* builtin = FindBuiltinOp(op.name());
  if (op.is_function() || builtin == nullptr ||
      !HaveAlikeArgs(builtin->definition(), op.definition())) {
    return nullptr;
  }
  const auto found = kRules->find(op.name());
  if (found != kRules->end()) return found->second;
  return MakesHandle(op.definition()) ? &kHandle : nullptr;
}

void Forward(Site& site) { site.output() = site.input(0); }

void ListedShapes(Site& site) {
  const std::vector<Shape> shapes =
      site.ShapeAttrs(site.Declares("shapes") ? "shapes" : "output_shapes");
  if (shapes.empty() ||
      !site.Require(std::ssize(shapes) == site.num_outputs(), "it lists ",
                    shapes.size(), " shapes for ", site.num_outputs(),
                    " outputs")) {
    return;
  }
  for (const auto [index, shape] : llvm::enumerate(shapes))
    site.output(index).shape = Refine(site.output(index).shape, shape);
}

}  // namespace graphlift::shapes
