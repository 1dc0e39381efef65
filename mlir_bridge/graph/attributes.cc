#include "mlir_bridge/graph/attributes.h"

#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"

namespace graphlift {
namespace {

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

// `entries` with each change made as above.
using Changes = llvm::SmallDenseMap<mlir::StringAttr, mlir::Attribute, 8>;
mlir::DictionaryAttr With(Hint entries, const Changes& changes,
                          mlir::MLIRContext* context) {
  SparseDictionary result(context);
  for (const mlir::NamedAttribute entry :
       mlir::NamedAttrList(entries.As<mlir::DictionaryAttr>())) {
    if (!changes.contains(entry.getName()))
      result.Set(entry.getName(), entry.getValue());
  }
  for (const auto& [name, value] : changes) result.Set(name, value);
  return result.BuildUnlessEmpty();
}

void Change(mlir::Operation* node, const Changes& values,
            const Changes& value_hints) {
  if (values.empty()) return;
  mlir::MLIRContext* context = node->getContext();
  const mlir::DictionaryAttr attrs =
      With(Hint(node->getRawDictionaryAttrs()), values, context);
  node->setAttrs(attrs ? attrs : mlir::DictionaryAttr::get(context));
  const Hint hints = HintsOf(node);
  const mlir::Attribute changed =
      With(hints[hint::kAttrs], value_hints, context);
  if (changed != hints[hint::kAttrs].attr())
    SetHints(node, With(hints, hint::kAttrs, changed, context));
}

// Rewrites the entries whose names start with `prefix`, and takes the hints of
// those that change out of `hints`.
mlir::DictionaryAttr Rewrite(mlir::DictionaryAttr attrs, llvm::StringRef prefix,
                             AttrRewrite rewrite, mlir::DictionaryAttr& hints) {
  mlir::MLIRContext* context = attrs.getContext();
  SparseDictionary result(context);
  Changes stale;
  for (const mlir::NamedAttribute attr : attrs) {
    mlir::Attribute value = attr.getValue();
    if (llvm::StringRef key = attr.getName(); key.consume_front(prefix)) {
      value = rewrite(prefix.empty() ? tfg::AttrKey(key) : key, value);
    }
    if (value != attr.getValue()) stale[attr.getName()] = nullptr;
    result.Set(attr.getName(), value);
  }
  if (!stale.empty()) {
    hints = With(Hint(hints), hint::kAttrs,
                 With(Hint(hints)[hint::kAttrs], stale, context), context);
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

}  // namespace

mlir::Attribute FindAttr(mlir::Operation* node, llvm::StringRef key) {
  const mlir::Attribute attr = node->getDiscardableAttr(tfg::MlirAttrName(key));
  if (key != hint::kAddedAttr) return attr;
  const auto number = llvm::dyn_cast_if_present<mlir::IntegerAttr>(attr);
  const bool is_absent = number && number.getValue() == hint::kAddedAttrValue &&
                         HintsOf(node)[hint::kAttrs][key][hint::kAbsent];
  return is_absent ? nullptr : attr;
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

std::vector<llvm::StringRef> AttrKeysOf(mlir::Operation* node) {
  std::vector<llvm::StringRef> keys;
  for (const mlir::NamedAttribute attr : node->getRawDictionaryAttrs()) {
    const llvm::StringRef name = attr.getName();
    if (!tfg::IsNodeField(name) &&
        (name != hint::kAddedAttr || FindAttr(node, name))) {
      keys.push_back(tfg::AttrKey(name));
    }
  }
  return keys;
}

void SetAttrs(mlir::Operation* node, llvm::ArrayRef<KeyedValue> values) {
  Changes attrs;
  Changes hints;
  for (const auto& [key, value] : values) {
    const auto name =
        mlir::StringAttr::get(node->getContext(), tfg::MlirAttrName(key));
    attrs[name] = value.attr;
    hints[name] = value.hint;
  }
  Change(node, attrs, hints);
}

void RemoveAttrs(mlir::Operation* node, llvm::ArrayRef<llvm::StringRef> keys) {
  Changes gone;
  for (const llvm::StringRef key : keys) {
    if (key == hint::kAddedAttr) {
      RemoveAttr(node, key);
    } else {
      gone[mlir::StringAttr::get(node->getContext(), tfg::MlirAttrName(key))] =
          nullptr;
    }
  }
  Change(node, gone, gone);
}

void FitAddedAttr(mlir::Operation* node) {
  if (FindAttr(node, hint::kAddedAttr)) return;
  NeedsAddedAttr(node) ? MarkAbsent(node) : Erase(node, hint::kAddedAttr);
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

}  // namespace graphlift
