#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/colocations.h"
#include "mlir_bridge/graph/ref_types.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "proto/ops/conventions.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_REMOVEIDENTITY
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// Why a node stays, as a pattern for the report.
using Reason = std::optional<llvm::StringLiteral>;
constexpr llvm::StringLiteral kIsOutput = "kept # as output(s)";
constexpr llvm::StringLiteral kHasControl = "kept # for control edges";
constexpr llvm::StringLiteral kReadsRef = "kept # that may read a reference";
constexpr llvm::StringLiteral kMovesData = "kept # between devices";
constexpr llvm::StringLiteral kIsMarker = "kept # as marker(s)";
constexpr llvm::StringLiteral kTiesGroup = "kept # for colocations";
constexpr llvm::StringLiteral kIsMalformed = "kept # with ill-formed edges";

bool IsIdentity(mlir::Operation* node) {
  if (!IsOp(node, {"Cast"})) return IsOp(node, {"Identity"});
  const mlir::Attribute from = FindAttr(node, "SrcT");
  const mlir::Attribute truncates = FindAttr(node, "Truncate");
  return from && from == FindAttr(node, "DstT") &&
         (!truncates ||
          truncates == mlir::BoolAttr::get(node->getContext(), false));
}

// Whether a consumer asks for an output that an identity does not have.
bool HasSecondOutput(llvm::ArrayRef<mlir::OpOperand*> uses) {
  return llvm::any_of(
      uses, [](mlir::OpOperand* use) { return SourceOf(use->get()).port > 0; });
}

bool IsOutput(llvm::ArrayRef<mlir::OpOperand*> uses) {
  return uses.empty() || llvm::any_of(uses, [](mlir::OpOperand* use) {
           return IsOp(use->getOwner(), {"return", "_Retval", "_DeviceRetval"});
         });
}

bool MovesData(mlir::Operation* node) {
  mlir::Operation* source = SourceOf(node->getOperand(0)).node;
  return source != nullptr && !tfg::NodeDevice(source).empty() &&
         !tfg::NodeDevice(node).empty() &&
         CanonicalDevice(source) != CanonicalDevice(node);
}

// Any other attribute may be the node's whole purpose.
bool IsMarker(mlir::Operation* node) {
  static constexpr llvm::StringLiteral kHarmless[] = {
      "DstT", "SrcT", "T", "Truncate", kColocationKey,
      // These describe the tensor.
      "_handle_dtypes", "_handle_shapes", kOutputShapesKey,
      // A scope puts these on each of its nodes.
      "_XlaCompile", "_XlaScope", "_XlaSeparateCompiledGradients",
      "_has_manual_control_dependencies"};
  return llvm::any_of(AttrKeysOf(node), [](llvm::StringRef key) {
    return !llvm::is_contained(kHarmless, key);
  });
}

// Whether each node may give a reference, which takes time for all its outputs.
using RefSources = llvm::DenseMap<mlir::Operation*, bool>;

bool ReadsRef(const Source& source, const Graph& graph, RefSources& known) {
  if (source.node == nullptr) return MayBeRef(source, graph);
  const auto [entry, is_new] = known.try_emplace(source.node);
  if (is_new) entry->second = MayBeRef(source, graph);
  return entry->second;
}

Reason ReasonToKeep(mlir::Operation* node, const Graph& graph,
                    RefSources& refs) {
  const std::vector<mlir::OpOperand*> uses = UsesOf(node);
  if (HasSecondOutput(uses) || tfg::DataOperands(node).size() != 1)
    return kIsMalformed;
  const Source source = SourceOf(node->getOperand(0));
  if (!tfg::ControlOperands(node).empty() ||
      !tfg::ControlResult(node).use_empty() ||
      (source.node != nullptr &&
       DataflowOf(source.node) == Dataflow::kSwitch)) {
    return kHasControl;
  }
  if (IsOutput(uses)) return kIsOutput;
  if (ReadsRef(source, graph, refs) || MayBeRef({.node = node}, graph))
    return kReadsRef;
  if (MovesData(node)) return kMovesData;
  if (IsMarker(node)) return kIsMarker;
  return std::nullopt;
}

// Orders the nodes so that each chain of them starts at its source. Bypassing
// then moves each edge once, straight to where it ends up.
std::vector<mlir::Operation*> SourcesFirst(
    const std::vector<mlir::Operation*>& nodes) {
  llvm::DenseSet<mlir::Operation*> pending(nodes.begin(), nodes.end());
  std::vector<mlir::Operation*> order;
  for (mlir::Operation* node : nodes) {
    const size_t start = order.size();
    for (; pending.erase(node); node = SourceOf(node->getOperand(0)).node)
      order.push_back(node);
    std::ranges::reverse(llvm::drop_begin(order, start));
  }
  return order;
}

void Bypass(Body body, const std::vector<mlir::Operation*>& candidates,
            GraphEdit& edit) {
  BodyEdit nodes(body, edit);
  ColocationGroups groups(body);
  std::vector<mlir::Operation*> bypassed;
  for (mlir::Operation* node : SourcesFirst(candidates)) {
    const mlir::Value input = node->getOperand(0);
    // The source may be a new one, now that those before it are bypassed.
    if (SourceOf(input).node == node || MovesData(node)) {
      edit.report().CountUnchanged(MovesData(node) ? kMovesData : kIsMalformed);
      continue;
    }
    if (!groups.TryBypass(node, SourceOf(input))) {
      edit.report().CountUnchanged(kTiesGroup);
      continue;
    }
    nodes.Rewire(node, input, /*control=*/nullptr);
    bypassed.push_back(node);
  }
  // A bypassed node is a consumer too, so its own input is up to date.
  for (mlir::Operation* node : bypassed) {
    nodes.MoveColocations(node, SourceOf(node->getOperand(0)).name());
    nodes.Erase(node);
  }
  edit.report().Count("bypassed # node(s)", bypassed.size());
  nodes.Commit();
}

class RemoveIdentity : public impl::RemoveIdentityBase<RemoveIdentity> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (keep.empty()) return absl::OkStatus();
    const std::vector<Body> bodies = AllBodies(graphs);
    llvm::DenseSet<llvm::StringRef> missing(keep.begin(), keep.end());
    for (const Body body : bodies) {
      for (mlir::Operation* node : body.Nodes())
        missing.erase(tfg::NodeName(node));
    }
    for (const std::string& name : keep) {
      if (missing.contains(name)) return NoSuchNode(name, bodies);
    }
    return absl::OkStatus();
  }

  absl::Status Apply(GraphEdit& edit) override {
    for (const Body body : edit.bodies()) {
      llvm::StringSet<> named;
      named.insert_range(*keep);
      edit.VisitReferences(body, [&](std::string& name, const Holder& holder) {
        if (holder.grip != Grip::kListed) named.insert(body.NodeIn(name));
      });
      std::vector<mlir::Operation*> candidates;
      RefSources refs;
      for (mlir::Operation* node : body.Nodes()) {
        if (!IsIdentity(node)) continue;
        Reason reason = ReasonToKeep(node, edit, refs);
        if (!reason && named.contains(tfg::NodeName(node))) reason = kIsOutput;
        if (reason) {
          edit.report().CountUnchanged(*reason);
        } else {
          candidates.push_back(node);
        }
      }
      if (!candidates.empty()) Bypass(body, candidates, edit);
    }
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
