#include "converter/executor/from_tfg/note_losses.h"

#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/tensor_access.h"
#include "proto/ops/conventions.h"

namespace graphlift::executor {
namespace {

// Whether the hints of some value hold data, and not just its spelling.
bool HoldsRareFields(mlir::Attribute attr) {
  const Hint hints(attr);
  if (!hints) return false;
  for (const llvm::StringRef key :
       {hint::kValueRest, hint::kListRest, hint::kFuncRest, hint::kTensorRest,
        hint::kShape, hint::kBytes, hint::kHandleData}) {
    if (hints[key]) return true;
  }
  for (const llvm::StringRef key : {hint::kItems, hint::kArguments}) {
    const auto items = hints[key].As<mlir::ArrayAttr>();
    if (items && llvm::any_of(items, HoldsRareFields)) return true;
  }
  const auto named = hints[hint::kAttrs].As<mlir::DictionaryAttr>();
  return named && llvm::any_of(named, [](mlir::NamedAttribute entry) {
           return HoldsRareFields(entry.getValue());
         });
}

void NoteRareFields(Hint hints, llvm::StringRef owner, Losses& losses) {
  if (HoldsRareFields(hints.attr()))
    losses.Note("the names of dimensions and rare fields of values", owner);
}

void NoteMisread(mlir::DictionaryAttr attrs, Losses& losses);

void NoteMisreadValue(llvm::StringRef key, mlir::Attribute value,
                      Losses& losses) {
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(value)) {
    for (const llvm::StringRef prefix :
         {kMangledType, kMangledShape, kMangledTensor}) {
      if (text.getValue().starts_with(prefix))
        losses.Note("strings that it takes for mangled values", key);
    }
  } else if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(value)) {
    for (const mlir::Attribute item : items)
      NoteMisreadValue(key, item, losses);
  } else if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value)) {
    NoteMisread(func.getAttrs(), losses);
  }
}

// The dialect has no escape from the rules in attribute_rules.h.
void NoteMisread(mlir::DictionaryAttr attrs, Losses& losses) {
  for (const mlir::NamedAttribute attr : attrs) {
    const llvm::StringRef key = attr.getName();
    const auto [owner, rest] = key.split('.');
    if (!rest.empty() &&
        (key.starts_with(kOpPrefix) || attrs.getAs<tf_type::FuncAttr>(owner))) {
      losses.Note("the names of attributes that it reads as others", key);
    }
    if (!tfg::IsNodeField(key)) NoteMisreadValue(key, attr.getValue(), losses);
  }
}

}  // namespace

void NoteGraphLosses(tfg::GraphOp graph, Losses& losses) {
  const auto rest = graph->getAttrOfType<mlir::DictionaryAttr>(kRestAttr);
  if (!rest) return;
  for (const mlir::NamedAttribute field : rest) {
    // That a message is there, though empty, is only spelling.
    if (field.getValue() != mlir::DictionaryAttr::get(graph.getContext()))
      losses.NoteRoutine("extra fields of the graph", field.getName().strref());
  }
}

void NoteFunctionLosses(tfg::FuncOp function, Losses& losses) {
  const llvm::StringRef name = function.getSymName();
  const auto describes = [](mlir::DictionaryAttr attrs) {
    return attrs.contains(kArgRestAttr) ||
           attrs.contains(tfg::kArgDescriptionAttr) ||
           attrs.contains(tfg::kArgFullTypeAttr);
  };
  bool has_more =
      function->hasAttr(kRestAttr) || function.getDescription().has_value();
  bool has_handles = false;
  for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
    const mlir::DictionaryAttr attrs = function.getDataArgumentAttrs(i);
    const auto stated = attrs.getAs<mlir::TypeAttr>(tfg::kArgTypeAttr);
    has_more |= describes(attrs);
    has_handles |= attrs.contains(tfg::kArgHandleDataAttr) &&
                   !IsResource(stated ? stated.getValue()
                                      : function.getDataArgument(i).getType());
  }
  for (unsigned i = 0; i < function.getFunctionType().getNumResults(); ++i) {
    const mlir::DictionaryAttr attrs = function.getResultAttrs(i);
    has_more |= describes(attrs) || attrs.contains(tfg::kArgIsRefAttr);
    has_handles |= attrs.contains(tfg::kArgHandleDataAttr);
  }
  if (has_more)
    losses.NoteRoutine("the descriptions, full types and flags of functions",
                       name);
  if (has_handles)
    losses.NoteRoutine("the handle data of results and of variant arguments",
                       name);
  if (function.getBlock().back().getNumOperands() != 0)
    losses.NoteRoutine("the names of the results of functions", name);
  NoteRareFields(HintsOf(function), name, losses);
}

void NoteNodeLosses(mlir::Operation* node, Losses& losses) {
  const llvm::StringRef name = tfg::NodeName(node);
  const Hint hints = HintsOf(node);
  if (hints[hint::kRest])
    losses.NoteRoutine("the debug info and unknown fields of nodes", name);
  if (node->hasAttr(tfg::kFullTypeAttr))
    losses.NoteRoutine("the full types of nodes", name);
  if (node->hasAttr(kOutputShapesKey))
    losses.NoteRoutine("the '_output_shapes' of nodes", name);
  // In a location, these mark a function's name and an op's type.
  if (name.contains('@') || name.ends_with(":"))
    losses.Note("the names of nodes that a location cannot spell", name);
  NoteRareFields(hints, name, losses);
  NoteMisread(node->getRawDictionaryAttrs(), losses);
}

}  // namespace graphlift::executor
