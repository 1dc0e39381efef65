#include "mlir_bridge/passes/inline_calls/inline_calls.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/generalize.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/inline_calls/planner.h"
#include "mlir_bridge/passes/inline_calls/splice.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/unused_functions.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_INLINECALLS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// A call that is spliced, while the calls in its callee are inlined. Its uses
// are moved only after that, so each moves once however deep the calls nest.
struct OpenCall {
  const Callee* callee;
  std::string scope;
  std::vector<CallUse> uses;
  // Reads the replacements, so that they follow when an inner call goes.
  mlir::OwningOpRef<mlir::Operation*> holder;
  std::vector<Call> inner_calls;
  size_t next = 0;
};

// `original` is the call as its own body has it, before any renaming.
absl::StatusOr<OpenCall> Open(const Call& call, mlir::Operation* original,
                              llvm::StringRef outer_scope, Host& host) {
  OpenCall open = {
      .callee = call.callee,
      .scope = ScopeOf(original, call.callee->function.get().getSymName(),
                       outer_scope)};
  ASSIGN_OR_RETURN(open.uses, UsesOfCall(call.node, host.edit.graph()));
  Spliced spliced = Splice(call, open.uses, open.scope, host);
  mlir::OpBuilder detached(call.node->getContext());
  open.holder = CreateNode(detached, NoOpSpec(spliced.replacements));
  open.inner_calls = std::move(spliced.calls);
  host.edit.graph().report().Count("inlined # call(s)");
  return open;
}

absl::Status Inline(const Call& call, Host& host) {
  std::vector<OpenCall> stack;
  ASSIGN_OR_RETURN(stack.emplace_back(), Open(call, call.node, "", host));
  while (!stack.empty()) {
    OpenCall& top = stack.back();
    if (top.next == top.inner_calls.size()) {
      for (const auto [use, value] :
           llvm::zip(top.uses, top.holder.get()->getOperands())) {
        use.operand->set(value);
      }
      stack.pop_back();
      continue;
    }
    const size_t index = top.next++;
    ASSIGN_OR_RETURN(OpenCall inner, Open(top.inner_calls[index],
                                          top.callee->outline.calls[index].node,
                                          top.scope, host));
    stack.push_back(std::move(inner));
  }
  return absl::OkStatus();
}

// Whether a top-level call is there to be fetched, in whole or in part.
bool IsEndpoint(const Call& call) {
  llvm::DenseSet<int64_t> ports;
  for (mlir::OpOperand* use : UsesOf(call.node))
    ports.insert(SourceOf(use->get()).port);
  if (ports.empty()) return true;
  ports.erase(kControlPort);
  return ports.size() < call.callee->outputs().size();
}

class InlineCalls : public impl::InlineCallsBase<InlineCalls> {
 public:
  using Base::Base;

  StayingCalls staying = StayingCalls::kWarn;

 private:
  absl::Status Apply(GraphEdit& edit) override {
    hosts_.clear();
    RETURN_IF_ERROR(InlineEverywhere(edit));
    // Only now, since the planner holds on to the nodes of a callee.
    for (const Body body : edit.bodies()) {
      if (body.function() && hosts_.contains(body.function_name()))
        GeneralizeIfNeeded(edit, body);
    }
    return absl::OkStatus();
  }

  absl::Status InlineEverywhere(GraphEdit& edit) {
    Planner planner(edit, staying);
    if (!edit.main()) {
      // A library alone does not tell which of its functions are needed.
      for (const Body body : edit.bodies())
        RETURN_IF_ERROR(InlineIn(body, planner, edit));
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(InlineIn(*edit.main(), planner, edit));
    absl::Status status;
    DropUnusedFunctions(edit, [&](Body body) {
      if (status.ok()) status = InlineIn(body, planner, edit);
    });
    return status;
  }

  absl::Status InlineIn(Body body, Planner& planner, GraphEdit& graph) {
    ASSIGN_OR_RETURN(Outline outline, planner.Plan(body));
    if (outline.calls.empty()) return absl::OkStatus();
    if (body.function()) hosts_.insert(body.function_name());
    BodyEdit edit(body, graph);
    llvm::StringSet<> named;
    if (!body.function()) {
      for (const std::string& name : keep) named.insert(body.NodeIn(name));
    }
    graph.VisitReferences(body, [&](std::string& name, const Holder&) {
      named.insert(body.NodeIn(name));
      // A name that means no node must not come to mean a new one.
      edit.names().Insert(body.NodeIn(name));
    });
    for (Call& call : outline.calls) {
      call.keeps_name |= named.contains(tfg::NodeName(call.node)) ||
                         (!body.function() && IsEndpoint(call));
    }

    Host host(edit);
    host.upstream = std::move(outline.effects);
    SpreadEffects(outline.nodes, host.upstream);
    for (mlir::Operation* node : outline.nodes) {
      // TensorFlow moves the control edges of a placeholder to what it is fed.
      if (!body.function() && !IsOp(node, {"Placeholder"}))
        host.feedable.insert(node);
    }
    for (const Call& call : outline.calls) RETURN_IF_ERROR(Inline(call, host));
    host.cloner.Finish();
    return absl::OkStatus();
  }

  llvm::StringSet<> hosts_;  // The functions that have gained nodes.
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateInlineCalls(StayingCalls staying) {
  auto pass = std::make_unique<InlineCalls>();
  pass->staying = staying;
  return pass;
}

}  // namespace graphlift::passes
