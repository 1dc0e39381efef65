#include "mlir_bridge/graph/graph_edit.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/module_ops.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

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

using KeyChanges = std::vector<std::pair<std::string, std::string>>;

// All at once, since one entry may take the key that another gives up.
template <typename Map>
void MoveEntries(const KeyChanges& changes, Map& map) {
  Map moved;
  for (const auto& [from, to] : changes) {
    const auto found = map.find(from);
    if (found == map.end()) continue;
    if (!to.empty()) moved[to] = std::move(found->second);
    map.erase(found);
  }
  for (auto& [key, value] : moved) map[key] = std::move(value);
}

}  // namespace

absl::StatusOr<std::unique_ptr<GraphEdit>> GraphEdit::Open(
    mlir::ModuleOp graph_module, const Environment& environment,
    Report& report) {
  ASSIGN_OR_RETURN(Graph graph, Graph::Open(graph_module, environment.ops));
  auto edit =
      absl::WrapUnique(new GraphEdit(std::move(graph), environment, report));
  RETURN_IF_ERROR(edit->Load());
  return edit;
}

absl::Status GraphEdit::Load() {
  for (const tfg::GraphOp graph : module_.getOps<tfg::GraphOp>())
    RETURN_IF_ERROR(LoadMessage(graph, kRestAttr, rest_));
  for (tfg::FuncOp function : module_.getOps<tfg::FuncOp>()) {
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
  std::erase_if(items_, [&](const CollectionItem& item) {
    const auto found = meta_graph_.collection_def().find(item.collection);
    return found == meta_graph_.collection_def().end() ||
           found->second.has_node_list();
  });
  PackCollections(items_, meta_graph_);
  UpdateStrippedOpList();
  StoreMessage(module_, kMetaGraphAttr, meta_graph_);
  for (const tfg::GraphOp graph : module_.getOps<tfg::GraphOp>())
    StoreMessage(graph, kRestAttr, rest_);
}

absl::Status GraphEdit::AddDefinition(const proto::OpDef& definition) {
  proto::OpList carried;
  *carried.add_op() = definition;
  RETURN_IF_ERROR(LoadMessage(module_, kOpsAttr, carried));
  module_->setAttr(kOpsAttr, LiftMessage(carried, context()));
  ASSIGN_OR_RETURN(ops_, OpsOf(module_, environment_.ops));
  return absl::OkStatus();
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

tfg::FuncOp GraphEdit::Add(mlir::OwningOpRef<tfg::FuncOp> owned) {
  tfg::FuncOp added = owned.release();
  const std::string stem = added.getSymName().str();
  while (function(added.getSymName()) || ops_.Find(added.getSymName()))
    added.setSymName(absl::StrCat(stem, "_", ++last_suffixes_[stem]));
  module_.push_back(added);
  return functions_[added.getSymName()] = added;
}

void GraphEdit::DropCollection(const std::string& name) {
  if (meta_graph_.mutable_collection_def()->erase(name) == 0) return;
  report_.Count("dropped # collection(s)");
  const auto items =
      std::ranges::equal_range(items_, name, {}, &CollectionItem::collection);
  for (CollectionItem& item : items) item = {name, item.index, {}, true};
}

void GraphEdit::DropObjectGraph() {
  captures_.clear();
  meta_graph_.clear_object_graph_def();
}

void GraphEdit::Remove(tfg::FuncOp function) {
  NameChanges dropped;
  for (mlir::Operation* node : Body(function).Nodes())
    dropped[tfg::NodeName(node)] = "";
  MoveTraces(Body(function), dropped);
  if (meta_graph_.has_meta_info_def()) {
    meta_graph_.mutable_meta_info_def()->mutable_function_aliases()->erase(
        function.getSymName().str());
  }
  functions_.erase(function.getSymName());
  function.erase();
}

void GraphEdit::MoveTraces(Body body, const NameChanges& changes) {
  if (!rest_.has_debug_info()) return;
  proto::GraphDebugInfo& info = *rest_.mutable_debug_info();
  // A key is "node@function". At the top level the "@" is optional.
  std::vector<std::string> endings = {"@" + body.function_name().str()};
  if (!body.function()) endings.emplace_back();
  KeyChanges keys;
  for (const auto& [from, to] : changes) {
    for (const std::string& ending : endings)
      keys.emplace_back(from.str() + ending,
                        to.empty() ? "" : to.str() + ending);
  }
  MoveEntries(keys, *info.mutable_traces());
  MoveEntries(keys, *info.mutable_name_to_trace_id());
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
    const OpInfo* added = ops_.Find(name);
    if (ops_used_before_.contains(name) || added == nullptr ||
        added->is_function() ||
        llvm::any_of(list, [&](auto& op) { return op.name() == name; })) {
      continue;
    }
    // TensorFlow keeps the list sorted.
    *list.Add() = added->definition();
    for (int i = list.size() - 1; i > 0 && name < list[i - 1].name(); --i)
      list.SwapElements(i - 1, i);
  }
}

}  // namespace graphlift
