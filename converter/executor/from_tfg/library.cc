#include "converter/executor/from_tfg/library.h"

#include <string>

#include "converter/executor/names.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir_bridge/graph/specialize.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

// A generic function can call itself with ever new attributes.
constexpr int kDeepestInstance = 16;
constexpr int kMostInstances = 10000;

}  // namespace

absl::StatusOr<mlir::FlatSymbolRefAttr> Library::Use(
    mlir::StringAttr name, mlir::NamedAttrList& attrs) {
  const tfg::FuncOp function = graph_.function(name);
  if (!function) {
    // SymbolicGradient, for one, may name an op.
    if (graph_.ops().Find(name.strref()) == nullptr) missing_.insert(name);
    return mlir::FlatSymbolRefAttr::get(name);
  }
  ASSIGN_OR_RETURN(const mlir::DictionaryAttr bindings,
                   TakeBindings(function, attrs));
  const auto [index, is_new] =
      indices_.try_emplace({name, bindings}, instances_.size());
  if (is_new) {
    const int depth = bindings.empty() || converted_ == 0
                          ? 0
                          : instances_[converted_ - 1].depth + 1;
    if (depth > kDeepestInstance || renamed_ > kMostInstances) {
      return Invalid("the generic function ", Quoted(name.strref()),
                     " has too many instances");
    }
    instances_.push_back(
        {function, bindings, NameInstance(name, bindings), depth});
  }
  return mlir::FlatSymbolRefAttr::get(instances_[index->second].name);
}

absl::StatusOr<mlir::Attribute> Library::UseAll(mlir::Attribute value) {
  if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(value)) {
    if (llvm::none_of(items, llvm::IsaPred<tf_type::FuncAttr>)) return value;
    llvm::SmallVector<mlir::Attribute> used;
    for (const mlir::Attribute item : items) {
      ASSIGN_OR_RETURN(used.emplace_back(), UseAll(item));
    }
    return mlir::ArrayAttr::get(graph_.context(), used);
  }
  const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value);
  if (!func || func.getFunction().getValue().empty()) return value;
  mlir::NamedAttrList attrs = func.getAttrs();
  ASSIGN_OR_RETURN(const mlir::FlatSymbolRefAttr symbol,
                   Use(func.getFunction().getAttr(), attrs));
  if (attrs.empty()) return symbol;
  for (mlir::NamedAttribute attr : attrs.getDictionary(graph_.context())) {
    ASSIGN_OR_RETURN(const mlir::Attribute used, UseAll(attr.getValue()));
    attrs.set(attr.getName(), used);
  }
  return tf_type::FuncAttr::get(graph_.context(), symbol,
                                attrs.getDictionary(graph_.context()));
}

std::optional<Library::Instance> Library::Next() {
  if (converted_ == instances_.size()) return std::nullopt;
  return instances_[converted_++];
}

void Library::NoteUnused(Losses& losses) const {
  llvm::DenseSet<mlir::Operation*> used;
  for (Instance instance : instances_) used.insert(instance.function);
  for (tfg::FuncOp function : graph_.module().getOps<tfg::FuncOp>()) {
    if (!used.contains(function))
      losses.Note("functions that the graph does not use",
                  function.getSymName());
  }
}

mlir::StringAttr Library::NameInstance(mlir::StringAttr name,
                                       mlir::DictionaryAttr bindings) {
  // TensorFlow refuses a function that is named like one of its ops.
  if (bindings.empty() && name != kMain && !FindBuiltinOp(name.strref()))
    return name;
  std::string unique;
  do {
    unique = absl::StrCat(name.str(), "_", renamed_++);
  } while (graph_.ops().Find(unique) != nullptr);
  return mlir::StringAttr::get(graph_.context(), unique);
}

}  // namespace graphlift::executor
