#include "mlir_bridge/graph/graph_edit.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/trim.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {
namespace {

absl::Status LoadMessage(mlir::Operation* op, llvm::StringRef name,
                         google::protobuf::Message& message) {
  return Within(LowerMessage(op->getAttr(name), /*depth=*/0, message),
                "attribute", name);
}

// Only updates an attribute, since its presence has a meaning of its own.
void StoreMessage(mlir::Operation* op, llvm::StringRef name,
                  const google::protobuf::Message& message) {
  if (op->hasAttr(name))
    op->setAttr(name, LiftMessage(message, op->getContext()));
}

template <typename Map>
void MoveEntry(Map& map, const std::string& from, const std::string& to) {
  const auto found = map.find(from);
  if (found == map.end()) return;
  auto value = std::move(found->second);
  map.erase(found);
  if (!to.empty()) map[to] = std::move(value);
}

// Erases the `get_result` and `tfg.external` ops that `nodes` alone have used,
// and the `get_result` ops that select from them.
void EraseWithHelpers(llvm::ArrayRef<mlir::Operation*> nodes) {
  llvm::SetVector<mlir::Operation*> doomed(nodes.begin(), nodes.end());
  for (mlir::Operation* node : nodes) {
    for (mlir::Operation* user : node->getUsers()) doomed.insert(user);
  }
  for (size_t i = 0; i < doomed.size(); ++i) {
    const llvm::SmallVector<mlir::Value> operands(doomed[i]->getOperands());
    doomed[i]->dropAllReferences();
    for (const mlir::Value operand : operands) {
      mlir::Operation* source = operand.getDefiningOp();
      if (source != nullptr && source->use_empty() &&
          (tfg::IsExternal(source) || llvm::isa<tfg::GetResultOp>(source))) {
        doomed.insert(source);
      }
    }
  }
  for (mlir::Operation* op : doomed) op->erase();
}

}  // namespace

absl::btree_set<std::string> OpsInUse(mlir::ModuleOp graph_module) {
  llvm::DenseSet<mlir::OperationName> seen;
  absl::btree_set<std::string> ops;
  for (const Body body : BodiesOf(graph_module)) {
    for (mlir::Operation* node : body.Nodes()) {
      if (seen.insert(node->getName()).second)
        ops.insert(tfg::TensorFlowOpName(node->getName()));
    }
  }
  return ops;
}

absl::StatusOr<std::unique_ptr<GraphEdit>> GraphEdit::Open(
    mlir::ModuleOp graph_module, Report& report) {
  auto edit = absl::WrapUnique(new GraphEdit(graph_module, report));
  RETURN_IF_ERROR(edit->Load());
  return edit;
}

absl::Status GraphEdit::Load() {
  for (mlir::Operation& op : *module_.getBody()) {
    if (llvm::isa<tfg::GraphOp, tfg::FuncOp>(op)) continue;
    return Invalid("it works on the tfg dialect only, and the module has a ",
                   Quoted(op.getName().getStringRef()));
  }
  ASSIGN_OR_RETURN(ops_, OpsOf(module_));
  if (llvm::hasNItemsOrMore(module_.getOps<tfg::GraphOp>(), 2))
    return Invalid("a module can hold only one 'tfg.graph'");
  for (const tfg::GraphOp graph : module_.getOps<tfg::GraphOp>())
    RETURN_IF_ERROR(LoadMessage(graph, kRestAttr, rest_));
  for (tfg::FuncOp function : module_.getOps<tfg::FuncOp>()) {
    functions_.insert(function.getSymName());
    proto::FunctionDef rest;
    RETURN_IF_ERROR(
        Body(function).Locate(LoadMessage(function, kRestAttr, rest)));
  }
  RETURN_IF_ERROR(LoadMessage(module_, kMetaGraphAttr, meta_graph_));
  items_ = UnpackCollections(meta_graph_);
  if (!meta_graph_.meta_info_def().stripped_op_list().op().empty())
    ops_used_before_ = OpsInUse(module_);
  if (!meta_graph_.has_object_graph_def()) return absl::OkStatus();
  for (auto& object :
       *meta_graph_.mutable_object_graph_def()->mutable_nodes()) {
    if (!object.has_captured_tensor()) continue;
    proto::CapturedTensor& capture = *object.mutable_captured_tensor();
    captures_[capture.concrete_function()].push_back(capture.mutable_name());
  }
  return absl::OkStatus();
}

void GraphEdit::Commit() {
  PackCollections(items_, meta_graph_);
  UpdateStrippedOpList();
  StoreMessage(module_, kMetaGraphAttr, meta_graph_);
  for (const tfg::GraphOp graph : module_.getOps<tfg::GraphOp>())
    StoreMessage(graph, kRestAttr, rest_);
  if (added_ops_.op().empty()) return;
  // `Load` has shown that this succeeds.
  LoadMessage(module_, kOpsAttr, added_ops_).IgnoreError();
  module_->setAttr(kOpsAttr, LiftMessage(added_ops_, module_.getContext()));
}

std::optional<Body> GraphEdit::graph() const {
  auto graphs = module().getOps<tfg::GraphOp>();
  if (graphs.empty()) return std::nullopt;
  return Body(*graphs.begin());
}

const proto::OpDef* GraphEdit::DefinitionOf(mlir::Operation* node) const {
  if (tfg::IsExternal(node)) return nullptr;
  return ops_.Find(tfg::TensorFlowOpName(node->getName()));
}

void GraphEdit::AddDefinition(const proto::OpDef& definition) {
  ops_.Add(definition);
  *added_ops_.add_op() = definition;
}

void GraphEdit::VisitReferences(Body body, ReferenceVisitor visit) {
  const tfg::FuncOp function = body.function();
  if (!function) return graphlift::VisitReferences(meta_graph_, items_, visit);
  if (const auto found = captures_.find(std::string_view(body.function_name()));
      found != captures_.end()) {
    for (std::string* name : found->second)
      visit(*name, {"the object graph", Grip::kEssential});
  }
  if (!function->hasAttr(kRestAttr)) return;
  proto::FunctionDef rest;
  LoadMessage(function, kRestAttr, rest).IgnoreError();  // Checked by `Load`.
  for (auto* returns : {rest.mutable_ret(), rest.mutable_control_ret()}) {
    for (const std::string& key : SortedKeys(*returns)) {
      visit(returns->at(key),
            {absl::StrCat("the return ", Quoted(key)), Grip::kEssential});
    }
  }
  StoreMessage(function, kRestAttr, rest);
}

void GraphEdit::Rename(mlir::Operation* node, llvm::StringRef name) {
  const Body body(node->getParentOp());
  const llvm::StringRef old_name = tfg::NodeName(node);
  node->setDiscardableAttr(tfg::kNameAttr,
                           mlir::StringAttr::get(node->getContext(), name));
  report_.Count("updated # colocation(s)",
                RewriteColocations(body, [&](llvm::StringRef target) {
                  return target == old_name ? std::optional(name)
                                            : std::nullopt;
                }));
  VisitReferences(body, [&](std::string& text, const Holder&) {
    const llvm::StringRef target = body.NodeIn(text);
    if (target != old_name) return;
    text.replace(target.data() - text.data(), target.size(), name.str());
    report_.Count("updated # other reference(s)");
  });
  MoveTrace(body, old_name, name);
}

void GraphEdit::Remove(Body body, llvm::ArrayRef<mlir::Operation*> nodes) {
  if (nodes.empty()) return;
  llvm::DenseSet<llvm::StringRef> removed;
  for (mlir::Operation* node : nodes) removed.insert(tfg::NodeName(node));
  EraseWithHelpers(nodes);
  llvm::DenseSet<llvm::StringRef> taken_over;
  for (mlir::Operation* node : body.Nodes()) {
    if (removed.erase(tfg::NodeName(node)))
      taken_over.insert(tfg::NodeName(node));
  }
  removed.erase("");
  for (const llvm::StringRef name : removed) MoveTrace(body, name, "");
  report_.Count("dropped # colocation(s)",
                RewriteColocations(body, [&](llvm::StringRef name) {
                  return removed.contains(name)
                             ? std::optional<llvm::StringRef>("")
                             : std::nullopt;
                }));
  if (body.function()) return;
  const auto is_gone = [&](const std::string& text) {
    const TensorName name = SplitGraphInput(text);
    return removed.contains(name.node) ||
           (taken_over.contains(name.node) && PortNumber(name.port) != 0);
  };
  TrimMetaGraph(meta_graph_, items_, is_gone, report_);
}

void GraphEdit::Remove(tfg::FuncOp function) {
  const Body body(function);
  for (mlir::Operation* node : body.Nodes())
    MoveTrace(body, tfg::NodeName(node), "");
  if (meta_graph_.has_meta_info_def()) {
    meta_graph_.mutable_meta_info_def()->mutable_function_aliases()->erase(
        function.getSymName().str());
  }
  function.erase();
}

void GraphEdit::MoveTrace(Body body, llvm::StringRef from, llvm::StringRef to) {
  if (!rest_.has_debug_info()) return;
  proto::GraphDebugInfo& info = *rest_.mutable_debug_info();
  // A key is "node@function". At the top level the "@" is optional.
  std::vector<std::string> endings = {"@" + body.function_name().str()};
  if (!body.function()) endings.emplace_back();
  for (const std::string& ending : endings) {
    const std::string old_key = from.str() + ending;
    const std::string new_key = to.empty() ? "" : to.str() + ending;
    MoveEntry(*info.mutable_traces(), old_key, new_key);
    MoveEntry(*info.mutable_name_to_trace_id(), old_key, new_key);
  }
}

void GraphEdit::UpdateStrippedOpList() {
  if (ops_used_before_.empty()) return;
  const absl::btree_set<std::string> used = OpsInUse(module_);
  auto& list = *meta_graph_.mutable_meta_info_def()
                    ->mutable_stripped_op_list()
                    ->mutable_op();
  const auto fell_out_of_use = [&](const proto::OpDef& op) {
    return ops_used_before_.contains(op.name()) && !used.contains(op.name());
  };
  list.erase(std::remove_if(list.begin(), list.end(), fell_out_of_use),
             list.end());
  for (const std::string& name : used) {
    const proto::OpDef* definition = ops_.Find(name);
    if (ops_used_before_.contains(name) || IsFunction(name) ||
        definition == nullptr ||
        llvm::any_of(list, [&](auto& op) { return op.name() == name; })) {
      continue;
    }
    // TensorFlow keeps the list sorted.
    *list.Add() = *definition;
    for (int i = list.size() - 1; i > 0 && name < list[i - 1].name(); --i)
      list.SwapElements(i - 1, i);
  }
}

}  // namespace graphlift
