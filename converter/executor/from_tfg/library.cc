#include "converter/executor/from_tfg/library.h"

#include <cstdint>
#include <string>

#include "converter/executor/names.h"
#include "mlir_bridge/graph/specialize.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

// A generic function can call itself with ever new attributes.
constexpr int kDeepestInstance = 16;
constexpr int kMostInstances = 10000;

// What a further instance of `function` adds.
int64_t CountCopy(tfg::FuncOp function) {
  int64_t items = CountItems(function->getAttrDictionary());
  for (mlir::Operation& op : Body(function).block()) {
    items += op.getNumOperands() + op.getNumResults() +
             CountItems(op.getRawDictionaryAttrs());
  }
  return items;
}

}  // namespace

absl::StatusOr<mlir::FlatSymbolRefAttr> Library::Use(
    mlir::StringAttr name, mlir::NamedAttrList& attrs) {
  const tfg::FuncOp function = graph_.function(name);
  if (!function) {
    // SymbolicGradient, for one, may name an op.
    if (graph_.ops().Find(name.strref()) == nullptr) missing_.insert(name);
    return mlir::FlatSymbolRefAttr::get(name);
  }
  const mlir::DictionaryAttr stated = TakeDeclaredAttrs(function, attrs);
  if (!indices_.contains({name, stated})) {
    ASSIGN_OR_RETURN(const size_t index, AddInstance(function, stated));
    indices_[{name, stated}] = index;
  }
  return mlir::FlatSymbolRefAttr::get(
      instances_[indices_.at({name, stated})].name);
}

absl::StatusOr<size_t> Library::AddInstance(tfg::FuncOp function,
                                            mlir::NamedAttrList attrs) {
  const mlir::StringAttr name = function.getSymNameAttr();
  ASSIGN_OR_RETURN(const mlir::DictionaryAttr bindings,
                   TakeBindings(function, attrs));
  const auto [index, is_new] =
      indices_.try_emplace({name, bindings}, instances_.size());
  if (!is_new) {
    RETURN_IF_ERROR(
        growth_.Add(static_cast<int64_t>(bindings.size()), "defaults"));
    return index->second;
  }
  const int depth = bindings.empty() || converted_ == 0
                        ? 0
                        : instances_[converted_ - 1].depth + 1;
  if (depth > kDeepestInstance || renamed_ > kMostInstances) {
    return Invalid("the generic function ", Quoted(name.strref()),
                   " has too many instances");
  }
  if (!used_.insert(function).second) {
    RETURN_IF_ERROR(growth_.AddAll(
        CountCopy(function),
        absl::StrCat("the instances of ", Quoted(name.strref()))));
  }
  instances_.push_back(
      {function, bindings, NameInstance(name, bindings), depth});
  return index->second;
}

absl::StatusOr<mlir::Attribute> Library::UseAll(mlir::Attribute value) {
  if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(value)) {
    if (llvm::all_of(items, llvm::IsaPred<mlir::IntegerAttr, mlir::TypeAttr>))
      return value;
    llvm::SmallVector<mlir::Attribute> used;
    for (const mlir::Attribute item : items) {
      ASSIGN_OR_RETURN(used.emplace_back(), UseAll(item));
    }
    return mlir::ArrayAttr::get(graph_.context(), used);
  }
  const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value);
  if (!func) return values_.Respell(value);
  mlir::NamedAttrList attrs = func.getAttrs();
  mlir::FlatSymbolRefAttr symbol = func.getFunction();
  if (!symbol.getValue().empty()) {
    ASSIGN_OR_RETURN(symbol, Use(symbol.getAttr(), attrs));
    if (attrs.empty()) return symbol;
  }
  mlir::NamedAttrList used;
  for (const mlir::NamedAttribute attr : attrs) {
    ASSIGN_OR_RETURN(const mlir::Attribute inner, UseAll(attr.getValue()));
    used.append(attr.getName(), inner);
  }
  return tf_type::FuncAttr::get(graph_.context(), symbol,
                                used.getDictionary(graph_.context()));
}

std::optional<Library::Instance> Library::Next() {
  if (converted_ == instances_.size()) return std::nullopt;
  return instances_[converted_++];
}

void Library::NoteUnused(Losses& losses) const {
  for (tfg::FuncOp function : graph_.module().getOps<tfg::FuncOp>()) {
    if (!used_.contains(function))
      losses.NoteRoutine("functions that the graph does not use",
                         function.getSymName());
  }
}

mlir::StringAttr Library::NameInstance(mlir::StringAttr name,
                                       mlir::DictionaryAttr bindings) {
  // TensorFlow refuses a function that is named like one of its ops, and MLIR
  // cannot print an empty symbol.
  if (bindings.empty() && !name.empty() && name != kMain &&
      !FindBuiltinOp(name.strref())) {
    return name;
  }
  std::string unique;
  do {
    unique = absl::StrCat(name.str(), "_", renamed_++);
  } while (graph_.ops().Find(unique) != nullptr);
  return mlir::StringAttr::get(graph_.context(), unique);
}

}  // namespace graphlift::executor
