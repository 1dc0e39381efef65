#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/ref_types.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"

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

// "/device:CPU:0" and "/cpu:0" are one device.
std::string CanonicalDevice(mlir::Operation* node) {
  return absl::StrReplaceAll(tfg::NodeDevice(node).lower(), {{"device:", ""}});
}

bool MovesData(mlir::Operation* node) {
  mlir::Operation* source = SourceOf(node->getOperand(0)).node;
  return source != nullptr && !tfg::NodeDevice(source).empty() &&
         !tfg::NodeDevice(node).empty() &&
         CanonicalDevice(source) != CanonicalDevice(node);
}

bool IsMarker(mlir::Operation* node) {
  return llvm::any_of(node->getRawDictionaryAttrs(), [](auto attr) {
    const llvm::StringRef key = attr.getName();
    return key.starts_with("_tpu_") ||
           llvm::is_contained({"_XlaSharding", "_xla_outside_compilation",
                               "_gradient_op_type", "_grappler_do_not_remove"},
                              key);
  });
}

Reason ReasonToKeep(mlir::Operation* node, const Graph& graph) {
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
  if (MayBeRef(source, graph) || MayBeRef({.node = node}, graph))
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
  std::vector<mlir::Operation*> bypassed;
  for (mlir::Operation* node : SourcesFirst(candidates)) {
    const mlir::Value input = node->getOperand(0);
    // The source may be a new one, now that those before it are bypassed.
    if (SourceOf(input).node == node || MovesData(node)) {
      edit.report().CountUnchanged(MovesData(node) ? kMovesData : kIsMalformed);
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
      for (mlir::Operation* node : body.Nodes()) {
        if (!IsIdentity(node)) continue;
        Reason reason = ReasonToKeep(node, edit);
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
