#include "mlir_bridge/graph/attributes.h"

#include <string>
#include <vector>

#include "llvm/ADT/SetVector.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/lower_value.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

constexpr llvm::StringLiteral kColocationKey = "_class";
constexpr llvm::StringLiteral kColocationPrefix = "loc:@";

// TensorFlow refuses the MLIR of a loop without `hint::kAddedAttr`. So where
// the node lacks it, the IR has the default, and a hint that it is absent.
bool NeedsAddedAttr(mlir::Operation* node) {
  return IsOp(node, {"While", "StatelessWhile"});
}

// `entries` with `key` set, or without it for a null value. Null if empty.
mlir::DictionaryAttr With(Hint entries, llvm::StringRef key,
                          mlir::Attribute value, mlir::MLIRContext* context) {
  mlir::NamedAttrList list(entries.As<mlir::DictionaryAttr>());
  value ? list.set(key, value) : list.erase(key);
  return list.empty() ? nullptr : list.getDictionary(context);
}

mlir::DictionaryAttr WithAttrHint(Hint hints, llvm::StringRef name,
                                  mlir::Attribute value,
                                  mlir::MLIRContext* context) {
  return With(hints, hint::kAttrs,
              With(hints[hint::kAttrs], name, value, context), context);
}

void SetAttrHint(mlir::Operation* op, llvm::StringRef name,
                 mlir::Attribute value) {
  const Hint hints = HintsOf(op);
  if (hints[hint::kAttrs][name].attr() == value) return;
  SetHints(op, WithAttrHint(hints, name, value, op->getContext()));
}

void MarkAbsent(mlir::Operation* node) {
  mlir::Builder builder(node->getContext());
  SetAttr(node, hint::kAddedAttr,
          {builder.getI64IntegerAttr(hint::kAddedAttrValue),
           SparseDictionary(node->getContext())
               .SetFlag(hint::kAbsent, true)
               .Build()});
  mlir::Operation* module = node;
  while (module->getParentOp() != nullptr) module = module->getParentOp();
  if (module->hasAttr(kHasHintsAttr)) return;
  module->setAttr(kHasHintsAttr, builder.getUnitAttr());
  SetHints(module, With(HintsOf(module), hint::kKept, builder.getUnitAttr(),
                        node->getContext()));
}

void Erase(mlir::Operation* op, llvm::StringRef name) {
  op->removeDiscardableAttr(name);
  SetAttrHint(op, name, nullptr);
}

// Rewrites the entries whose names start with `prefix`, and takes the hints of
// those that change out of `hints`.
mlir::DictionaryAttr Rewrite(mlir::DictionaryAttr attrs, llvm::StringRef prefix,
                             AttrRewrite rewrite, mlir::DictionaryAttr& hints) {
  mlir::MLIRContext* context = attrs.getContext();
  SparseDictionary result(context);
  for (const mlir::NamedAttribute attr : attrs) {
    mlir::Attribute value = attr.getValue();
    if (llvm::StringRef key = attr.getName(); key.consume_front(prefix)) {
      value = rewrite(prefix.empty() ? tfg::AttrKey(key) : key, value);
    }
    if (value != attr.getValue())
      hints = WithAttrHint(Hint(hints), attr.getName(), nullptr, context);
    result.Set(attr.getName(), value);
  }
  return result.Build();
}

mlir::DictionaryAttr RewriteArgument(mlir::DictionaryAttr attrs,
                                     AttrRewrite rewrite,
                                     mlir::DictionaryAttr& hints) {
  const auto nested =
      attrs.getAs<mlir::DictionaryAttr>(tfg::kGenericArgAttrsAttr);
  if (!nested) return Rewrite(attrs, tfg::kTfAttrPrefix, rewrite, hints);
  mlir::NamedAttrList list(attrs);
  list.set(tfg::kGenericArgAttrsAttr, Rewrite(nested, "", rewrite, hints));
  return list.getDictionary(attrs.getContext());
}

// Null if no group is left.
mlir::Attribute RewriteGroups(mlir::Attribute attr, NameRewrite rewrite,
                              int64_t& changes) {
  const auto groups = llvm::dyn_cast<mlir::ArrayAttr>(attr);
  if (!groups) return attr;
  const int64_t earlier_changes = changes;
  llvm::SmallSetVector<mlir::Attribute, 4> result;
  for (const mlir::Attribute group : groups) {
    const auto text = llvm::dyn_cast<mlir::StringAttr>(group);
    llvm::StringRef name = text ? text.getValue() : "";
    const std::optional<llvm::StringRef> target =
        name.consume_front(kColocationPrefix) ? rewrite(name) : std::nullopt;
    if (!target) {
      result.insert(group);
      continue;
    }
    ++changes;
    if (target->empty()) continue;
    result.insert(
        mlir::StringAttr::get(attr.getContext(), kColocationPrefix + *target));
  }
  if (changes == earlier_changes) return attr;
  if (result.empty()) return nullptr;
  return mlir::ArrayAttr::get(attr.getContext(), result.getArrayRef());
}

}  // namespace

mlir::Attribute FindAttr(mlir::Operation* node, llvm::StringRef key) {
  const mlir::Attribute attr = node->getDiscardableAttr(tfg::MlirAttrName(key));
  if (key != hint::kAddedAttr) return attr;
  const auto number = llvm::dyn_cast_if_present<mlir::IntegerAttr>(attr);
  const bool is_absent = number && number.getValue() == hint::kAddedAttrValue &&
                         HintsOf(node)[hint::kAttrs][key][hint::kAbsent];
  return is_absent ? nullptr : attr;
}

bool IsAtDefault(mlir::Operation* node, const proto::OpDef::AttrDef& declared) {
  if (!declared.has_default_value()) return false;
  const llvm::StringRef key = declared.name();
  const mlir::Attribute attr = FindAttr(node, key);
  if (!attr) return false;
  const Hint hints = HintsOf(node)[hint::kAttrs][tfg::MlirAttrName(key)];
  proto::AttrValue lowered;
  return LowerValue(attr, hints, /*depth=*/0, lowered).ok() &&
         SerializeDeterministically(lowered) ==
             SerializeDeterministically(declared.default_value());
}

void SetAttr(mlir::Operation* node, llvm::StringRef key,
             const Lifted<>& value) {
  const std::string name = tfg::MlirAttrName(key);
  node->setDiscardableAttr(name, value.attr);
  SetAttrHint(node, name, value.hint);
}

bool RemoveAttr(mlir::Operation* node, llvm::StringRef key) {
  if (!FindAttr(node, key)) return false;
  if (key == hint::kAddedAttr && NeedsAddedAttr(node)) {
    MarkAbsent(node);
  } else {
    Erase(node, tfg::MlirAttrName(key));
  }
  return true;
}

mlir::Operation* ChangeOp(mlir::Operation* node, llvm::StringRef op,
                          mlir::TypeRange data_results) {
  mlir::OperationState state(node->getLoc(), tfg::MlirOpName(op));
  state.addOperands(node->getOperands());
  state.addAttributes(node->getRawDictionaryAttrs().getValue());
  state.addTypes(data_results);
  state.addTypes(tfg::ControlResult(node).getType());
  mlir::Operation* changed = mlir::OpBuilder(node).create(state);
  for (auto [before, after] :
       llvm::zip(tfg::DataResults(node), tfg::DataResults(changed))) {
    before.replaceAllUsesWith(after);
  }
  tfg::ControlResult(node).replaceAllUsesWith(tfg::ControlResult(changed));
  node->erase();
  if (!FindAttr(changed, hint::kAddedAttr)) {
    NeedsAddedAttr(changed) ? MarkAbsent(changed)
                            : Erase(changed, hint::kAddedAttr);
  }
  return changed;
}

void RewriteFunctionAttrs(tfg::FuncOp function, AttrRewrite rewrite) {
  const mlir::DictionaryAttr before = function->getRawDictionaryAttrs();
  auto hints = HintsOf(function).As<mlir::DictionaryAttr>();
  const mlir::DictionaryAttr after =
      Rewrite(before, tfg::kTfAttrPrefix, rewrite, hints);
  if (after == before) return;
  function->setDiscardableAttrs(after);
  SetHints(function, hints);
}

void RewriteArgumentAttrs(tfg::FuncOp function, AttrRewrite rewrite) {
  const mlir::ArrayAttr before = function.getArgAttrsAttr();
  if (!before) return;
  mlir::MLIRContext* context = function.getContext();
  const Hint hints = HintsOf(function);
  std::vector<mlir::Attribute> after(before.begin(), before.end());
  std::vector<mlir::DictionaryAttr> argument_hints;
  for (size_t i = 0; i < function.getNumDataArguments(); ++i) {
    argument_hints.push_back(
        hints[hint::kArguments].Item(i).As<mlir::DictionaryAttr>());
    after[2 * i] = RewriteArgument(function.getDataArgumentAttrs(i), rewrite,
                                   argument_hints.back());
  }
  if (llvm::equal(before, after)) return;
  function.setArgAttrsAttr(mlir::ArrayAttr::get(context, after));
  const mlir::Attribute listed = SparseDictionary(context)
                                     .SetHints(hint::kArguments, argument_hints)
                                     .Build()
                                     .get(hint::kArguments);
  SetHints(function, With(hints, hint::kArguments, listed, context));
}

int64_t RewriteColocations(Body body, NameRewrite rewrite) {
  int64_t changes = 0;
  for (mlir::Operation* node : body.Nodes()) {
    const mlir::Attribute before = node->getDiscardableAttr(kColocationKey);
    if (!before) continue;
    const mlir::Attribute after = RewriteGroups(before, rewrite, changes);
    if (!after) {
      Erase(node, kColocationKey);
    } else if (after != before) {
      node->setDiscardableAttr(kColocationKey, after);
    }
  }
  if (!body.function()) return changes;
  RewriteArgumentAttrs(
      body.function(), [&](llvm::StringRef key, mlir::Attribute value) {
        return key == kColocationKey ? RewriteGroups(value, rewrite, changes)
                                     : value;
      });
  return changes;
}

}  // namespace graphlift
