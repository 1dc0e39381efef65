#include "mlir_bridge/graph/body_edit.h"

#include <optional>

#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/colocations.h"
#include "mlir_bridge/graph/trim.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {
namespace {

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

template <typename Map>
std::optional<llvm::StringRef> Lookup(const Map& names, llvm::StringRef name) {
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

BodyEdit::BodyEdit(Body body, GraphEdit& graph)
    : body_(body),
      graph_(graph),
      names_(body.context()),
      nodes_(body.NodesByName()) {
  for (mlir::Operation& op : body.block()) {
    if (const auto name = op.getAttrOfType<mlir::StringAttr>(tfg::kNameAttr))
      names_.Insert(name);
  }
  tfg::FuncOp function = body.function();
  for (unsigned i = 0; function && i < function.getNumDataArguments(); ++i)
    names_.Insert(SourceOf(function.getDataArgument(i)).name());
}

mlir::Operation* BodyEdit::Add(NodeSpec spec, mlir::Operation* next,
                               NameSet::Suffix suffix) {
  spec.name = names_.Take(spec.name.empty() ? spec.op : spec.name, suffix);
  mlir::Operation* node = Create(spec, next);
  // Mentions of a name that another node has given up are of that node.
  if (renamed_.contains(spec.name)) first_names_[node] = "";
  return node;
}

mlir::Operation* BodyEdit::AddInPlaceOf(mlir::Operation* node, NodeSpec spec) {
  taken_over_.insert(FirstName(node));
  spec.name = tfg::NodeName(node);
  mlir::Operation* added = Create(spec, node);
  Supplant(node, added);
  tfg::ControlResult(node).replaceAllUsesWith(tfg::ControlResult(added));
  return added;
}

void BodyEdit::Supplant(mlir::Operation* node, mlir::Operation* successor) {
  const llvm::StringRef first_name = FirstName(node);
  Erase(node);
  first_names_[node] = "";
  first_names_[successor] = first_name;
  nodes_[tfg::NodeName(successor)] = successor;
}

mlir::Operation* BodyEdit::Create(NodeSpec& spec, mlir::Operation* next) {
  mlir::MLIRContext* context = body_.context();
  if (body_.is_generic()) {
    spec.results = {tf_type::OpaqueTensorType::get(context)};
  } else if (const OpInfo* op = graph_.ops().Find(spec.op);
             op != nullptr && spec.results.empty()) {
    const auto outputs =
        ArgLayout::OfOutputs(*op, spec.attrs.getDictionary(context));
    for (int64_t i = 0; outputs && i < outputs->size(); ++i)
      spec.results.push_back(outputs->ValueType(i));
  }
  if (next == nullptr && body_.function()) next = &body_.block().back();
  mlir::OpBuilder builder = next != nullptr
                                ? mlir::OpBuilder(next)
                                : mlir::OpBuilder::atBlockEnd(&body_.block());
  mlir::Operation* node = CreateNode(builder, spec);
  FitAddedAttr(node);
  return nodes_[tfg::NodeName(node)] = node;
}

void BodyEdit::Rewire(mlir::Operation* node, mlir::ValueRange data,
                      mlir::Value control) {
  for (mlir::OpOperand* use : UsesOf(node)) {
    const int64_t port = SourceOf(use->get()).port;
    use->set(port == kControlPort ? control : data[port]);
  }
}

void BodyEdit::Redirect(mlir::Operation* node, int64_t port,
                        std::string tensor) {
  redirected_[{FirstName(node), port}] = std::move(tensor);
}

void BodyEdit::MoveColocations(mlir::Operation* node, llvm::StringRef name) {
  moved_colocations_[FirstName(node)] =
      mlir::StringAttr::get(body_.context(), name);
}

void BodyEdit::Rename(mlir::Operation* node, llvm::StringRef name) {
  const llvm::StringRef before = tfg::NodeName(node);
  const llvm::StringRef first_name =
      first_names_.try_emplace(node, before).first->second;
  nodes_.erase(before);
  names_.Erase(before);
  names_.Insert(name);
  SetNodeName(node, name);
  nodes_[tfg::NodeName(node)] = node;
  if (!first_name.empty()) renamed_[first_name] = tfg::NodeName(node);
}

void BodyEdit::Erase(mlir::Operation* node) {
  if (erased_.insert(node) && Find(tfg::NodeName(node)) == node)
    nodes_.erase(tfg::NodeName(node));
}

llvm::StringRef BodyEdit::FirstName(mlir::Operation* node) const {
  return first_names_.lookup_or(node, tfg::NodeName(node));
}

void BodyEdit::Commit() {
  if (!moved_colocations_.empty()) {
    for (mlir::Operation* node : erased_) RemoveAttr(node, kColocationKey);
    graph_.report().Count("moved # colocation(s)",
                          RewriteColocations(body_, [&](llvm::StringRef name) {
                            return Lookup(moved_colocations_, name);
                          }));
  }
  if (!redirected_.empty()) {
    graph_.VisitReferences(body_, [&](std::string& text, const Holder& holder) {
      const TensorName name = SplitGraphInput(text);
      if (name.port.empty() || holder.grip == Grip::kOpaque) return;
      const auto found = redirected_.find({name.node, *PortNumber(name.port)});
      if (found != redirected_.end()) text = found->second;
    });
  }
  if (!erased_.empty()) CommitErasures();
  if (!renamed_.empty()) CommitNames();
}

void BodyEdit::CommitErasures() {
  GraphEdit::NameChanges gone;
  for (mlir::Operation* node : erased_) {
    const llvm::StringRef name = FirstName(node);
    if (!name.empty()) gone[name] = "";
  }
  EraseWithHelpers(erased_.getArrayRef());
  graph_.MoveTraces(body_, gone);
  graph_.report().Count("dropped # colocation(s)",
                        RewriteColocations(body_, [&](llvm::StringRef name) {
                          return Lookup(gone, name);
                        }));
  if (body_.function()) return;
  const auto is_gone = [&](const std::string& text) {
    const TensorName name = SplitGraphInput(text);
    return gone.contains(name.node) ||
           (taken_over_.contains(name.node) && PortNumber(name.port) != 0);
  };
  TrimMetaGraph(graph_.meta_graph(), graph_.collection_items(), is_gone,
                graph_.report());
}

void BodyEdit::CommitNames() {
  Report& report = graph_.report();
  report.Count("updated # colocation(s)",
               RewriteColocations(body_, [&](llvm::StringRef name) {
                 return Lookup(renamed_, name);
               }));
  graph_.VisitReferences(body_, [&](std::string& text, const Holder&) {
    const llvm::StringRef before = body_.NodeIn(text);
    const std::optional<llvm::StringRef> name = Lookup(renamed_, before);
    if (!name) return;
    text.replace(before.data() - text.data(), before.size(), name->str());
    report.Count("updated # other reference(s)");
  });
  graph_.MoveTraces(body_, renamed_);
}

}  // namespace graphlift
