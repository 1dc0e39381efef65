#include "mlir_bridge/passes/prune/unused_functions.h"

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace graphlift::passes {
namespace {

// Grappler may swap a call for any function that has the same value here.
constexpr llvm::StringLiteral kInterfaceAttr = "tf.api_implements";

// Searches names, not functions: gradients hang on ops, and on names that only
// occur in attributes.
class NameSearch {
 public:
  void Link(llvm::StringRef from, llvm::StringRef to) {
    links_[from].push_back(to.str());
  }
  bool HasReached(llvm::StringRef name) const {
    return reached_.contains(name);
  }

  void Reach(llvm::StringRef name) {
    if (const auto [entry, is_new] = reached_.insert(name); is_new)
      pending_.push_back(entry->getKey());
  }

  // Strings count too, as in `backward_function_name` or `_gradient_op_type`.
  void ReachFrom(mlir::Attribute root) {
    llvm::SmallVector<mlir::Attribute> attrs = {root};
    while (!attrs.empty()) {
      const mlir::Attribute attr = attrs.pop_back_val();
      if (!attr || !seen_.insert(attr).second) continue;
      if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attr)) {
        Reach(text.getValue());
      } else if (const auto symbol =
                     llvm::dyn_cast<mlir::SymbolRefAttr>(attr)) {
        Reach(symbol.getRootReference());
      } else if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(attr)) {
        attrs.append({func.getFunction(), func.getAttrs()});
      } else if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
        llvm::append_range(attrs, items);
      } else if (const auto map = llvm::dyn_cast<mlir::DictionaryAttr>(attr)) {
        for (const mlir::NamedAttribute entry : map) {
          if (entry.getName() != tfg::kArgNameAttr)
            attrs.push_back(entry.getValue());
        }
      }
    }
  }

  void ReachFrom(Body body) {
    for (mlir::Operation* node : body.Nodes()) {
      Reach(tfg::TensorFlowOpName(node->getName()));
      for (const mlir::NamedAttribute attr : node->getRawDictionaryAttrs()) {
        if (!tfg::IsNodeField(attr.getName())) ReachFrom(attr.getValue());
      }
    }
    if (body.function()) ReachFrom(body.function()->getAttrDictionary());
  }

  void ReachFrom(const proto::SavedObjectGraph& objects) {
    for (const auto& [name, function] : objects.concrete_functions())
      Reach(name);
    for (const proto::SavedObject& object : objects.nodes()) {
      for (const std::string& name : object.function().concrete_functions())
        Reach(name);
      Reach(object.bare_concrete_function().concrete_function_name());
      Reach(object.captured_tensor().concrete_function());
    }
  }

  // Calls `visit` with each name as it is reached, which may reach more.
  void Run(llvm::function_ref<void(llvm::StringRef)> visit) {
    while (!pending_.empty()) {
      const llvm::StringRef name = pending_.pop_back_val();
      visit(name);
      for (const std::string& linked : links_.lookup(name)) Reach(linked);
    }
  }

 private:
  llvm::StringMap<std::vector<std::string>> links_;
  llvm::StringSet<> reached_;
  llvm::SmallVector<llvm::StringRef> pending_;
  llvm::DenseSet<mlir::Attribute> seen_;
};

void DropGradients(const NameSearch& search, proto::FunctionDefLibrary& library,
                   Report& report) {
  const auto drop_unless_reached = [&](auto& entries, auto key) {
    const auto is_unused = [&](const auto& entry) {
      return !search.HasReached((entry.*key)());
    };
    const auto end = std::remove_if(entries.begin(), entries.end(), is_unused);
    report.Count("dropped # gradient(s)", entries.end() - end);
    entries.erase(end, entries.end());
  };
  drop_unless_reached(*library.mutable_gradient(),
                      &proto::GradientDef::function_name);
  drop_unless_reached(*library.mutable_registered_gradients(),
                      &proto::RegisteredGradient::registered_op_type);
}

}  // namespace

void DropUnusedFunctions(GraphEdit& edit,
                         llvm::function_ref<void(Body)> prepare) {
  NameSearch search;
  llvm::StringMap<tfg::FuncOp> functions;
  for (tfg::FuncOp function : edit.module().getOps<tfg::FuncOp>()) {
    functions[function.getSymName()] = function;
    if (const auto name =
            function->getAttrOfType<mlir::StringAttr>(kInterfaceAttr)) {
      search.Link(name.getValue(), function.getSymName());
    }
  }
  const proto::FunctionDefLibrary& library = edit.rest().library();
  for (const proto::GradientDef& entry : library.gradient())
    search.Link(entry.function_name(), entry.gradient_func());
  for (const proto::RegisteredGradient& entry : library.registered_gradients())
    search.Link(entry.registered_op_type(), entry.gradient_func());

  if (edit.graph()) search.ReachFrom(*edit.graph());
  search.ReachFrom(edit.meta_graph().object_graph_def());
  search.Run([&](llvm::StringRef name) {
    const tfg::FuncOp function = functions.lookup(name);
    if (!function) return;
    prepare(Body(function));
    search.ReachFrom(Body(function));
  });

  for (const auto& [name, function] : functions) {
    if (search.HasReached(name)) continue;
    edit.Remove(function);
    edit.report().Count("dropped # function(s)");
  }
  if (edit.rest().has_library())
    DropGradients(search, *edit.rest().mutable_library(), edit.report());
}

}  // namespace graphlift::passes
