#include "mlir_bridge/graph/colocations.h"

#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/attributes.h"

namespace graphlift {
namespace {

constexpr llvm::StringLiteral kColocationPrefix = "loc:@";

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

int64_t RewriteColocations(mlir::Operation* node, NameRewrite rewrite) {
  const mlir::Attribute before = node->getDiscardableAttr(kColocationKey);
  if (!before) return 0;
  int64_t changes = 0;
  const mlir::Attribute after = RewriteGroups(before, rewrite, changes);
  if (!after) {
    RemoveAttr(node, kColocationKey);
  } else if (after != before) {
    node->setDiscardableAttr(kColocationKey, after);
  }
  return changes;
}

int64_t RewriteColocations(Body body, NameRewrite rewrite) {
  int64_t changes = 0;
  for (mlir::Operation* node : body.Nodes())
    changes += RewriteColocations(node, rewrite);
  if (!body.function()) return changes;
  RewriteArgumentAttrs(
      body.function(), [&](llvm::StringRef key, mlir::Attribute value) {
        return key == kColocationKey ? RewriteGroups(value, rewrite, changes)
                                     : value;
      });
  return changes;
}

}  // namespace graphlift
