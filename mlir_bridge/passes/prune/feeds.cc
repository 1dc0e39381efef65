#include "mlir_bridge/passes/prune/feeds.h"

#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"

namespace graphlift::passes {
namespace {

constexpr NameSet::Suffix kSuffix = NameSet::Suffix::kUnderscore;

// A fed tensor, and the edges from it to nodes that stay.
struct Cut {
  mlir::Operation* node;
  int64_t port;
  std::vector<mlir::OpOperand*> uses;
  mlir::Type element;
};

std::vector<mlir::OpOperand*> UsesThatStay(
    mlir::Operation* node, llvm::function_ref<bool(mlir::Operation*)> stays) {
  std::vector<mlir::OpOperand*> uses = UsesOf(node);
  std::erase_if(uses,
                [&](mlir::OpOperand* use) { return !stays(use->getOwner()); });
  return uses;
}

// Refuses the feeds that TF1's loops and branches forbid. What the walk for one
// feed has found, that for the next need not.
class FlowCheck {
 public:
  FlowCheck(Body body, llvm::function_ref<bool(mlir::Operation*)> stays)
      : stays_(stays) {
    for (mlir::Operation* node : body.Nodes()) {
      const Dataflow role = DataflowOf(node);
      if (role == Dataflow::kSwitch) in_branch_.insert(node);
      if (role == Dataflow::kEnter && stays(node))
        staying_loops_.try_emplace(FindAttr(node, "frame_name"), node);
    }
    for (size_t i = 0; i < in_branch_.size(); ++i) {
      for (mlir::OpOperand* use : UsesOf(in_branch_[i])) {
        if (PassesOnDeadness(use->getOwner()))
          in_branch_.insert(use->getOwner());
      }
    }
  }

  absl::Status CheckOutsideLoops(mlir::Operation* node) {
    if (staying_loops_.empty()) return absl::OkStatus();
    mlir::Operation* enter = EnclosingLoop(node);
    if (enter != nullptr)
      enter = staying_loops_.lookup(FindAttr(enter, "frame_name"));
    if (enter == nullptr) return absl::OkStatus();
    return Invalid("it is inside the loop that ", Quoted(tfg::NodeName(enter)),
                   " enters, where TensorFlow cannot feed it");
  }

  // A placeholder always has a value, so the `Merge` could take its branch
  // whatever the predicate says.
  absl::Status CheckOutsideBranches(mlir::Operation* start) {
    if (!in_branch_.contains(start)) return absl::OkStatus();
    size_t next = downstream_.size();
    downstream_.insert(start);
    for (; next < downstream_.size(); ++next) {
      for (mlir::OpOperand* use : UsesThatStay(downstream_[next], stays_)) {
        mlir::Operation* consumer = use->getOwner();
        if (DataflowOf(consumer) == Dataflow::kMerge) {
          return Invalid("it is inside a branch that ",
                         Quoted(tfg::NodeName(consumer)),
                         " merges, which would no longer follow its predicate");
        }
        if (DataflowOf(consumer) != Dataflow::kSwitch)
          downstream_.insert(consumer);
      }
    }
    return absl::OkStatus();
  }

 private:
  static bool PassesOnDeadness(mlir::Operation* node) {
    return !llvm::is_contained(
        {Dataflow::kMerge, Dataflow::kExit, Dataflow::kControlTrigger},
        DataflowOf(node));
  }

  // The `Enter` of the innermost loop around the node's output, or null.
  mlir::Operation* EnclosingLoop(mlir::Operation* start) {
    std::vector<std::pair<mlir::Operation*, int>> pending = {{start, 0}};
    llvm::DenseSet<mlir::Operation*> seen = {start};
    std::vector<mlir::Operation*> peers;  // In the same loop as `start`.
    while (!pending.empty()) {
      auto [node, inner_loops] = pending.back();
      pending.pop_back();
      if (outside_loops_.contains(node)) continue;
      if (inner_loops == 0) peers.push_back(node);
      if (DataflowOf(node) == Dataflow::kExit) ++inner_loops;
      if (DataflowOf(node) == Dataflow::kEnter && inner_loops-- == 0)
        return node;
      for (const mlir::Value operand : node->getOperands()) {
        mlir::Operation* source = SourceOf(operand).node;
        if (seen.insert(source).second)
          pending.emplace_back(source, inner_loops);
      }
    }
    outside_loops_.insert_range(peers);
    return nullptr;
  }

  llvm::function_ref<bool(mlir::Operation*)> stays_;
  // By frame, the first `Enter` that stays.
  llvm::DenseMap<mlir::Attribute, mlir::Operation*> staying_loops_;
  llvm::DenseSet<mlir::Operation*> outside_loops_;
  // The nodes that have no value while some branch is not taken.
  llvm::SetVector<mlir::Operation*> in_branch_;
  // What the feeds in branches reach, up to the next `Switch`.
  llvm::SetVector<mlir::Operation*> downstream_;
};

mlir::Type ResultType(const Cut& cut) {
  const mlir::ResultRange results = tfg::DataResults(cut.node);
  if (std::cmp_less(cut.port, results.size()))
    return results[cut.port].getType();
  return tf_type::OpaqueTensorType::get(cut.node->getContext());
}

// Asks the tensor's producer, the user, its consumers, and last the attribute
// in which nearly every op has its type.
absl::StatusOr<mlir::Type> FindElementType(const Cut& cut, GraphEdit& edit) {
  mlir::Type element = KnownElementType(ResultType(cut));
  if (!element) element = cut.element;
  llvm::DenseMap<mlir::Operation*, std::vector<unsigned>> inputs;
  for (mlir::OpOperand* use : cut.uses)
    inputs[use->getOwner()].push_back(use->getOperandNumber());
  for (mlir::OpOperand* use : cut.uses) {
    mlir::Operation* consumer = use->getOwner();
    const std::vector<unsigned> positions = std::move(inputs[consumer]);
    if (positions.empty()) continue;
    const std::optional<ArgLayout> layout = edit.inputs(consumer);
    if (!layout) continue;
    for (const unsigned position : positions) {
      if (layout->IsRef(position)) {
        return Invalid("node ", Quoted(tfg::NodeName(consumer)),
                       " needs it as a reference, which a placeholder is not");
      }
      if (!element) element = layout->ElementType(position);
    }
  }
  if (element) return element;
  for (const char* key : {"dtype", "T"}) {
    const auto stated =
        llvm::dyn_cast_if_present<mlir::TypeAttr>(FindAttr(cut.node, key));
    if (!stated || DataTypeOf(stated.getValue()) == proto::DT_INVALID) continue;
    edit.report().Warn(
        absl::StrCat("the type of input ", Quoted(tfg::NodeName(cut.node)),
                     " is taken from its attribute ", Quoted(key),
                     "; the option `ops` can define its op"));
    return stated.getValue();
  }
  return Invalid("its type is not known; the option `ops` can define its op");
}

tf_type::ShapeAttr RecordedShape(const Cut& cut) {
  return Hint(FindAttr(cut.node, kOutputShapesKey))
      .Item(cut.port)
      .As<tf_type::ShapeAttr>();
}

tf_type::ShapeAttr FindShape(const Cut& cut) {
  mlir::MLIRContext* context = cut.node->getContext();
  const tf_type::ShapeAttr recorded = RecordedShape(cut);
  if (recorded && !recorded.getUnranked()) return recorded;
  const auto stated =
      Hint(FindAttr(cut.node, "shape")).As<tf_type::ShapeAttr>();
  if (stated && IsOp(cut.node, {"Placeholder", "PlaceholderV2",
                                "PlaceholderWithDefault", "VariableV2"})) {
    return stated;
  }
  mlir::Type type = ResultType(cut);
  const auto value = Hint(FindAttr(cut.node, "value")).As<mlir::TypedAttr>();
  if (value && IsOp(cut.node, {"Const", "HostConst"})) type = value.getType();
  if (const auto ranked = llvm::dyn_cast<mlir::RankedTensorType>(type))
    return LiftShape(LowerShape(ranked), context);
  return tf_type::ShapeAttr::get(context, {}, /*unranked=*/true);
}

NodeSpec PlaceholderFor(const Cut& cut) {
  mlir::Builder builder(cut.node->getContext());
  NodeSpec spec = {.op = "Placeholder", .device = tfg::NodeDevice(cut.node)};
  spec.attrs.set("dtype", mlir::TypeAttr::get(LiftDataType(
                              DataTypeOf(cut.element), builder.getContext())));
  spec.attrs.set("shape", FindShape(cut));
  if (const tf_type::ShapeAttr recorded = RecordedShape(cut))
    spec.attrs.set(kOutputShapesKey, builder.getArrayAttr({recorded}));
  return spec;
}

absl::StatusOr<std::vector<Cut>> PlanCuts(
    mlir::Operation* node, const Feed& feed,
    llvm::function_ref<bool(mlir::Operation*)> stays, FlowCheck& flow,
    GraphEdit& edit) {
  RETURN_IF_ERROR(flow.CheckOutsideLoops(node));
  RETURN_IF_ERROR(flow.CheckOutsideBranches(node));
  std::map<int64_t, std::vector<mlir::OpOperand*>> uses;
  for (mlir::OpOperand* use : UsesThatStay(node, stays))
    uses[SourceOf(use->get()).port].push_back(use);
  std::vector<Cut> cuts;
  for (const int64_t port : feed.ports) {
    Cut& cut = cuts.emplace_back(node, port, std::move(uses[port]),
                                 feed.types.lookup(port));
    ASSIGN_OR_RETURN(cut.element, FindElementType(cut, edit));
  }
  return cuts;
}

}  // namespace

absl::StatusOr<std::vector<FedTensor>> InsertPlaceholders(
    const Feeds& feeds, llvm::function_ref<bool(mlir::Operation*)> stays,
    BodyEdit& nodes) {
  if (feeds.empty()) return std::vector<FedTensor>();
  GraphEdit& edit = nodes.graph();
  FlowCheck flow(nodes.body(), stays);
  std::vector<Cut> cuts;
  for (const auto& [node, feed] : feeds) {
    const auto planned = PlanCuts(node, feed, stays, flow, edit);
    RETURN_IF_ERROR(
        Within(planned.status(), "input", tfg::NodeName(node).str()));
    llvm::append_range(cuts, *planned);
  }
  std::vector<FedTensor> placeholders;
  for (const Cut& cut : cuts) {
    const std::string fed = tfg::NodeName(cut.node).str();
    NodeSpec spec = PlaceholderFor(cut);
    mlir::Operation* placeholder = nullptr;
    std::string purpose;
    if (cut.port == 0 && !stays(cut.node)) {
      placeholder = nodes.AddInPlaceOf(cut.node, std::move(spec));
    } else {
      const std::string name = absl::StrCat(fed, "_", cut.port);
      spec.name = name;
      placeholder = nodes.Add(std::move(spec), cut.node, kSuffix);
      nodes.Redirect(cut.node, cut.port,
                     tfg::NodeName(placeholder).str() + ":0");
      purpose = " for " + Quoted(absl::StrCat(fed, ":", cut.port));
    }
    for (mlir::OpOperand* use : cut.uses) use->set(placeholder->getResult(0));
    if (!stays(cut.node)) {
      tfg::ControlResult(cut.node).replaceAllUsesWith(
          tfg::ControlResult(placeholder));
    }
    edit.report().Note(absl::StrCat("made ", Quoted(tfg::NodeName(placeholder)),
                                    " a placeholder of ", Describe(cut.element),
                                    purpose));
    placeholders.push_back({cut.node, cut.port, placeholder});
  }
  return placeholders;
}

void AddToSignatures(mlir::Operation* placeholder, GraphEdit& edit) {
  auto& signatures = *edit.meta_graph().mutable_signature_def();
  if (signatures.empty()) return;
  llvm::SetVector<mlir::Operation*> reached;
  reached.insert(placeholder);
  llvm::DenseSet<llvm::StringRef> dependents;
  for (size_t i = 0; i < reached.size(); ++i) {
    dependents.insert(tfg::NodeName(reached[i]));
    reached.insert_range(reached[i]->getUsers());
  }
  const Body graph = BodyOf(placeholder);
  const auto names_any = [&](auto& tensors, const auto& nodes) {
    return llvm::any_of(tensors, [&](auto& entry) {
      return llvm::any_of(NamesIn(entry.second), [&](std::string* name) {
        return nodes.contains(graph.NodeIn(*name));
      });
    });
  };
  const llvm::StringRef name = tfg::NodeName(placeholder);
  for (const std::string& key : SortedKeys(signatures)) {
    proto::SignatureDef& signature = signatures.at(key);
    auto& inputs = *signature.mutable_inputs();
    if (!names_any(*signature.mutable_outputs(), dependents) ||
        names_any(inputs, llvm::DenseSet<llvm::StringRef>{name})) {
      continue;
    }
    NameSet taken(graph.context());
    for (const auto& [other, info] : inputs) taken.Insert(other);
    const std::string input = taken.Take(name, kSuffix).str();
    proto::TensorInfo& info = inputs[input];
    info.set_name(name.str() + ":0");
    info.set_dtype(DataTypeOf(placeholder->getResult(0).getType()));
    *info.mutable_tensor_shape() = LowerShape(
        llvm::cast<tf_type::ShapeAttr>(FindAttr(placeholder, "shape")));
    edit.report().Warn(absl::StrCat("signature ", Quoted(key),
                                    " gains the input ", Quoted(input)));
  }
}

}  // namespace graphlift::passes
