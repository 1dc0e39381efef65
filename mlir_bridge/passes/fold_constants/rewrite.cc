#include "mlir_bridge/passes/fold_constants/rewrite.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/conventions.h"

namespace graphlift::passes {
namespace {

using Kind = Fate::Kind;

// A node that loses an input must still run in the same loop and branch, and
// after the same side effects. These control tokens see to that.
using Anchors = llvm::SmallSetVector<mlir::Value, 4>;

// More than these are gathered in a NoOp, which keeps the cost linear.
constexpr size_t kMostAnchors = 8;

class Rewriter {
 public:
  Rewriter(Body body, const Fates& fates, EffectMap effects, GraphEdit& graph)
      : fates_(fates), upstream_(std::move(effects)), edit_(body, graph) {}

  void Run() {
    const std::vector<mlir::Operation*> nodes =
        EarliestFirst(edit_.body(), [](mlir::Operation*) {});
    for (const auto& [node, fate] : fates_) {
      if (fate.kind != Kind::kStays && fate.kind != Kind::kCall)
        upstream_[node] = 0;
    }
    SpreadEffects(nodes, upstream_);
    Survey(nodes);
    for (mlir::Operation* node : nodes) {
      if (const auto found = fates_.find(node); found != fates_.end()) {
        Apply(node, found->second);
      } else if (DataflowOf(node) == Dataflow::kMerge ||
                 DataflowOf(node) == Dataflow::kControlTrigger) {
        // These two run though a control input is dead.
        Values operands(tfg::DataOperands(node));
        llvm::append_range(operands, ControlsOf(node, {}));
        node->setOperands(operands);
      }
    }
    for (const auto& [name, loop] : dead_loops_)
      loop.gate->setOperands(loop.anchors.getArrayRef());
    edit_.Commit();
  }

 private:
  // Any input of a loop may reach any of its exits, along edges that lead back.
  // So one NoOp stands for the side effects before all inputs of a dead one.
  struct DeadLoop {
    mlir::Operation* gate = nullptr;
    Anchors anchors;
  };

  static mlir::Attribute FrameOf(mlir::Operation* node) {
    return DataflowOf(node) == Dataflow::kEnter ? FindAttr(node, "frame_name")
                                                : nullptr;
  }

  void Survey(llvm::ArrayRef<mlir::Operation*> nodes) {
    const bool has_calls = llvm::any_of(fates_, [](const auto& entry) {
      return entry.second.kind == Kind::kCall;
    });
    for (mlir::Operation* node : nodes) {
      // Each scope is entered once, from the innermost.
      for (llvm::StringRef name = tfg::NodeName(node);
           has_calls && name.contains('/');) {
        name = name.rsplit('/').first;
        if (!scopes_.insert(name).second) break;
      }
      const mlir::Attribute frame = FrameOf(node);
      if (!frame || !Goes(node) || !(upstream_.lookup(node) & kTouchesState))
        continue;
      if (mlir::Operation*& gate = dead_loops_[frame].gate; gate == nullptr)
        gate = AddAfter(node, NoOpSpec({}), "inputs");
    }
  }

  bool Goes(mlir::Operation* node) const {
    const auto found = fates_.find(node);
    return found != fates_.end() && found->second.goes();
  }

  void AddAnchors(mlir::ValueRange values, Effects kinds, Anchors& anchors) {
    for (const mlir::Value value : values) {
      mlir::Operation* source = SourceOf(value).node;
      if ((upstream_.lookup(source) & kinds) == 0) continue;
      if (Goes(source) || anchors_.contains(source)) {
        anchors.insert_range(anchors_.lookup(source));
      } else if (DataflowOf(source) != Dataflow::kSwitch ||
                 tfg::IsControl(value)) {
        anchors.insert(tfg::ControlResult(source));
      } else {
        // The token of a Switch does not tell its sides apart.
        mlir::Operation*& pivot = pivots_[value];
        if (pivot == nullptr)
          pivot = AddAfter(source, IdentitySpec(value), "pivot");
        anchors.insert(tfg::ControlResult(pivot));
      }
    }
  }

  // The node's own control inputs that stay, and what stands for the others
  // and for `lost`.
  Values ControlsOf(mlir::Operation* node, mlir::ValueRange lost) {
    Anchors anchors;
    for (const mlir::Value control : tfg::ControlOperands(node)) {
      if (Goes(control.getDefiningOp())) {
        AddAnchors(control, kTouchesState | kSteers, anchors);
      } else {
        anchors.insert(control);
      }
    }
    AddAnchors(lost, kTouchesState | kSteers, anchors);
    return Values(anchors.getArrayRef());
  }

  mlir::Operation* AddAfter(mlir::Operation* node, NodeSpec spec,
                            llvm::StringRef suffix) {
    const std::string name = (tfg::NodeName(node) + "_" + suffix).str();
    spec.name = name;
    spec.device = tfg::NodeDevice(node);
    mlir::Operation* added = edit_.Add(std::move(spec), node->getNextNode());
    upstream_[added] = upstream_.lookup(node);
    return added;
  }

  // The device and the attributes that no op declares stay with the name.
  static NodeSpec Like(mlir::Operation* node, NodeSpec spec) {
    spec.name = tfg::NodeName(node);
    spec.device = tfg::NodeDevice(node);
    for (const llvm::StringRef key : AttrKeysOf(node)) {
      if (!key.starts_with("_") || key.starts_with("_lower_using") ||
          key == "_read_only_resource_inputs" ||
          (key == kOutputShapesKey &&
           tfg::DataResults(node).size() != spec.results.size())) {
        continue;
      }
      spec.attrs.set(tfg::MlirAttrName(key), FindAttr(node, key));
    }
    return spec;
  }

  // Gives the new node, which has the control edges of the old.
  mlir::Operation* Replace(mlir::Operation* node, NodeSpec spec) {
    spec = Like(node, std::move(spec));
    mlir::Operation* added = nullptr;
    if (spec.results.size() == tfg::DataResults(node).size()) {
      mlir::OpBuilder builder(node);
      added = CreateNode(builder, spec);
      edit_.Supplant(node, added);
      node->replaceAllUsesWith(added);
    } else {
      added = edit_.AddInPlaceOf(node, std::move(spec));
    }
    upstream_[added] = upstream_.lookup(node);
    return added;
  }

  static NodeSpec ConstSpec(mlir::DenseElementsAttr value, Values controls) {
    NodeSpec spec = {.op = "Const",
                     .controls = std::move(controls),
                     .results = {value.getType()}};
    spec.attrs.set("dtype", mlir::TypeAttr::get(value.getElementType()));
    spec.attrs.set("value", value);
    return spec;
  }

  // Makes the node an Identity of `value`, for what reads its output `port`.
  mlir::Operation* PassOn(mlir::Operation* node, int port, mlir::Value value,
                          Values controls) {
    NodeSpec spec = {.op = IsOp(node, {"RefSwitch", "RefMerge"}) ? "RefIdentity"
                                                                 : "Identity",
                     .inputs = {value},
                     .controls = std::move(controls),
                     .results = {node->getResult(port).getType()}};
    if (const mlir::Attribute type = FindAttr(node, "T"))
      spec.attrs.set("T", type);
    // Only a Merge still runs when a control input is dead.
    if (DataflowOf(node) == Dataflow::kMerge &&
        llvm::any_of(spec.controls, [&](mlir::Value control) {
          return upstream_.lookup(control.getDefiningOp()) & kSteers;
        })) {
      spec.op = tfg::TensorFlowOpName(node->getName());
      spec.attrs.set("N", mlir::Builder(node).getI64IntegerAttr(1));
      spec.results = llvm::to_vector(tfg::DataResults(node).getTypes());
    }
    if (port != 0)
      edit_.Redirect(node, port, absl::StrCat(tfg::NodeName(node).str(), ":0"));
    mlir::Operation* added = Replace(node, std::move(spec));
    node->getResult(port).replaceAllUsesWith(added->getResult(0));
    return added;
  }

  void Remove(mlir::Operation* node, const Fate& fate) {
    // Of what a dead node waited for, only the side effects still count.
    Anchors anchors;
    AddAnchors(node->getOperands(),
               kTouchesState | (fate.kind == Kind::kDead ? 0 : kSteers),
               anchors);
    Values tokens(anchors.getArrayRef());
    if (const auto loop = dead_loops_.find(FrameOf(node));
        loop != dead_loops_.end()) {
      loop->second.anchors.insert_range(tokens);
      tokens = {tfg::ControlResult(loop->second.gate)};
      upstream_[node] = upstream_.lookup(loop->second.gate);
    }
    if (tokens.size() > kMostAnchors)
      tokens = {tfg::ControlResult(AddAfter(node, NoOpSpec(tokens), "inputs"))};
    anchors_[node] = std::move(tokens);
    edit_.Erase(node);
    edit_.graph().report().Count(
        fate.kind == Kind::kDead
            ? llvm::StringLiteral("removed # dead node(s)")
            : llvm::StringLiteral("removed # unused node(s)"));
  }

  void Call(mlir::Operation* node, mlir::Attribute branch) {
    const mlir::OperandRange inputs = tfg::DataOperands(node);
    NodeSpec spec = {
        .op = IsOp(node, {"If", "Case"}) ? "StatefulPartitionedCall"
                                         : "PartitionedCall",
        .inputs = Values(inputs.drop_front()),
        .controls = ControlsOf(node, inputs.take_front()),
        .results = llvm::to_vector(tfg::DataResults(node).getTypes())};
    for (const llvm::StringRef key : {"Tin", "Tout"})
      spec.attrs.set(key, edit_.graph().attr(node, key));
    spec.attrs.set("f", branch);
    if (!scopes_.contains(tfg::NodeName(node)) ||
        !llvm::all_of(spec.results, KnownElementType)) {
      Replace(node, std::move(spec));
      return;
    }
    // TensorFlow inlines a call under its name, and aborts if a node is there
    // already, as "cond/Identity" is for "cond".
    std::string name = (tfg::NodeName(node) + "_taken").str();
    while (scopes_.contains(name) || edit_.names().Contains(name)) name += '_';
    spec = Like(node, std::move(spec));
    spec.name = name;
    mlir::Operation* call = edit_.Add(std::move(spec), node);
    const Values after = {tfg::ControlResult(call)};
    Replace(node, tfg::DataResults(call).empty()
                      ? NoOpSpec(after)
                      : IdentitySpec(tfg::DataResults(call), after));
  }

  void Apply(mlir::Operation* node, const Fate& fate) {
    Report& report = edit_.graph().report();
    const mlir::OperandRange inputs = tfg::DataOperands(node);
    report.Count("folded # tensor(s)", std::ssize(fate.constants));
    if (fate.kind == Kind::kConstant) {
      Replace(node,
              ConstSpec(fate.constants[0].second, ControlsOf(node, inputs)));
      return;
    }
    for (const auto& [port, value] : fate.constants) {
      mlir::Operation* constant =
          AddAfter(node,
                   ConstSpec(value, fate.kind == Kind::kMerge
                                        ? Values{tfg::ControlResult(node)}
                                        : ControlsOf(node, inputs)),
                   std::to_string(port));
      node->getResult(port).replaceAllUsesWith(constant->getResult(0));
    }
    if (fate.goes()) return Remove(node, fate);
    if (fate.kind == Kind::kSwitch) {
      // The dead nodes still read its other outputs.
      mlir::Operation* successor = PassOn(
          node, fate.choice, inputs[0], ControlsOf(node, inputs.drop_front()));
      anchors_[node] = {tfg::ControlResult(successor)};
    } else if (fate.kind == Kind::kMerge) {
      Values others(inputs);
      others.erase(others.begin() + fate.choice);
      PassOn(node, 0, inputs[fate.choice], ControlsOf(node, others));
    } else if (fate.kind == Kind::kCall) {
      Call(node, fate.branch);
    }
    if (fate.kind == Kind::kSwitch || fate.kind == Kind::kCall)
      report.Count("resolved # predicate(s)");
  }

  const Fates& fates_;
  EffectMap upstream_;  // Of each node, and of all that comes before it.
  BodyEdit edit_;
  llvm::DenseMap<mlir::Operation*, Values> anchors_;  // Of the nodes that go.
  llvm::DenseMap<mlir::Attribute, DeadLoop> dead_loops_;  // By frame.
  llvm::DenseSet<llvm::StringRef> scopes_;
  llvm::DenseMap<mlir::Value, mlir::Operation*> pivots_;
};

}  // namespace

void Rewrite(Body body, const Fates& fates, EffectMap effects,
             GraphEdit& graph) {
  Rewriter(body, fates, std::move(effects), graph).Run();
}

}  // namespace graphlift::passes
