#include "mlir_bridge/graph/initializers.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

bool SetsVariable(mlir::Operation* node) {
  return IsOp(node, {"Assign", "AssignVariableOp"});
}

// No definition tells this, but names do, also those of custom ops.
bool FillsOtherResource(mlir::Operation* node) {
  const llvm::StringRef op = node->getName().stripDialect();
  const auto is_in_name = [&](const char* word) { return op.contains(word); };
  return !op.contains("Initialized") &&
         llvm::any_of(std::array{"Initialize", "TableImport", "TableInsert",
                                 "MakeIterator", "Create", "Deserialize"},
                      is_in_name);
}

// Tells whether a node does something itself, or in a function that it calls.
class Deed {
 public:
  Deed(const Graph& graph, bool (*does)(mlir::Operation*)) : does_(does) {
    for (const Body body : graph.bodies()) {
      if (!body.function()) continue;
      for (mlir::Operation* node : body.Nodes()) {
        if (does(node)) doers_.Reach(body.function_name());
        for (const mlir::StringAttr callee : Callees(node))
          doers_.Link(callee, body.function_name());
        if (const OpInfo* op = graph.op(node); op && op->is_function())
          doers_.Link(op->name(), body.function_name());
      }
    }
    doers_.Search();
  }

  bool IsDoneBy(mlir::Operation* node) {
    const auto [known, is_new] = answers_.try_emplace(node);
    const auto is_doer = [&](llvm::StringRef name) {
      return doers_.HasReached(name);
    };
    if (is_new) {
      known->second = does_(node) ||
                      is_doer(tfg::TensorFlowOpName(node->getName())) ||
                      llvm::any_of(Callees(node), is_doer);
    }
    return known->second;
  }

 private:
  bool (*does_)(mlir::Operation*);
  CallGraph doers_;  // Its links lead from a callee to its callers.
  llvm::DenseMap<mlir::Operation*, bool> answers_;
};

bool MakesResource(const Graph& graph, mlir::Operation* node) {
  if (!tfg::DataOperands(node).empty() || tfg::DataResults(node).empty())
    return false;
  const OpInfo* op = graph.op(node);
  return op == nullptr || op->gives_ref() ||
         DataTypeOf(node->getResult(0).getType()) == proto::DT_RESOURCE;
}

bool PassesOnHandle(mlir::Operation* node) {
  if (tfg::DataResults(node).empty() ||
      (DataflowOf(node) == Dataflow::kNone &&
       !IsOp(node, {"Identity", "RefIdentity"}))) {
    return false;
  }
  return node->getName().stripDialect().starts_with("Ref") ||
         DataTypeOf(node->getResultTypes()[0]) == proto::DT_RESOURCE;
}

// How many handles have been followed through each node that passes them on.
using Traffic = llvm::DenseMap<mlir::Operation*, int>;

// The nodes that get the handle, as an op's first input or as an argument.
llvm::SetVector<mlir::Operation*> UsersOfHandle(mlir::Operation* resource,
                                                Traffic& traffic) {
  // A `Merge` would else pair each of its inputs with each of its users.
  constexpr int kMostHandles = 64;
  llvm::SetVector<mlir::Operation*> users;
  users.insert(resource);
  for (size_t i = 0; i < users.size(); ++i) {
    if (i != 0 &&
        (!PassesOnHandle(users[i]) || ++traffic[users[i]] > kMostHandles))
      continue;
    for (mlir::OpOperand* use : UsesOf(users[i])) {
      const bool is_value =
          SetsVariable(use->getOwner()) && use->getOperandNumber() != 0;
      if (!tfg::IsControl(use->get()) && !is_value)
        users.insert(use->getOwner());
    }
  }
  return users;
}

// Nodes with one `shared_name` stand for one resource.
std::pair<const void*, const void*> IdentityOf(mlir::Operation* resource) {
  const mlir::StringAttr name = SharedNameOf(resource);
  if (!name) return {resource, nullptr};
  const auto container = resource->getAttrOfType<mlir::StringAttr>("container");
  return {name.getAsOpaquePointer(), container && !container.empty()
                                         ? container.getAsOpaquePointer()
                                         : nullptr};
}

}  // namespace

bool IsVariable(mlir::Operation* node) {
  return IsOp(node, {"VarHandleOp", "Variable", "VariableV2"});
}

std::vector<Initializer> FindInitializers(const Graph& graph, Body body) {
  std::vector<mlir::Operation*> resources = body.Nodes();
  std::erase_if(resources, [&](mlir::Operation* node) {
    return !MakesResource(graph, node);
  });
  std::vector<Initializer> initializers;
  if (resources.empty()) return initializers;
  Deed setting(graph, SetsVariable);
  Deed filling(graph, FillsOtherResource);
  Traffic traffic;
  for (mlir::Operation* resource : resources) {
    Deed& deed = IsVariable(resource) ? setting : filling;
    for (mlir::Operation* user : UsersOfHandle(resource, traffic)) {
      if (user != resource && tfg::IsNode(user) && deed.IsDoneBy(user))
        initializers.push_back({resource, user});
    }
  }
  return initializers;
}

std::vector<Initializer> FindLostInitializers(
    const Graph& graph, Body body,
    llvm::function_ref<bool(mlir::Operation*)> stays) {
  using Identity = std::pair<const void*, const void*>;
  llvm::DenseMap<Identity, mlir::Operation*> dropped;
  llvm::DenseSet<Identity> settled;
  for (const auto [resource, node] : FindInitializers(graph, body)) {
    if (stays(node)) settled.insert(IdentityOf(resource));
    // Uses come latest first, and a graph's first initializer is the plain one.
    dropped[IdentityOf(resource)] = node;
  }
  std::vector<Initializer> lost;
  if (dropped.empty()) return lost;
  for (mlir::Operation* resource : body.Nodes()) {
    if (!stays(resource) || !MakesResource(graph, resource)) continue;
    mlir::Operation* node = dropped.lookup(IdentityOf(resource));
    if (node != nullptr && settled.insert(IdentityOf(resource)).second)
      lost.push_back({resource, node});
  }
  return lost;
}

std::vector<std::string> DescribeLosses(std::vector<Initializer> lost) {
  const auto variables = std::ranges::stable_partition(
      lost, [](Initializer each) { return !IsVariable(each.resource); });
  const llvm::ArrayRef<Initializer> all = lost;
  std::vector<std::string> causes;
  for (const auto kind :
       {all.drop_back(variables.size()), all.take_back(variables.size())}) {
    if (kind.empty()) continue;
    causes.push_back(absl::StrCat(
        "the initializer ", Quoted(tfg::NodeName(kind[0].node)),
        " is dropped, so nothing fills ",
        Quoted(tfg::NodeName(kind[0].resource)),
        kind.size() > 1 ? absl::StrCat(" and ", kind.size() - 1, " more")
                        : ""));
  }
  return causes;
}

}  // namespace graphlift
