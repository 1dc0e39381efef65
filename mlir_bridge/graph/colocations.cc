#include "mlir_bridge/graph/colocations.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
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

llvm::SmallVector<llvm::StringRef> TiesOf(const Source& source) {
  const Hint argument(source.argument);
  mlir::Attribute attr =
      argument[tfg::kGenericArgAttrsAttr][kColocationKey].attr();
  if (!attr)
    attr = argument[(tfg::kTfAttrPrefix + kColocationKey).str()].attr();
  llvm::SmallVector<llvm::StringRef> names = ColocatedNames(
      source.node != nullptr ? source.node->getDiscardableAttr(kColocationKey)
                             : attr);
  llvm::erase(names, source.name());
  return names;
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

llvm::SmallVector<llvm::StringRef> ColocatedNames(mlir::Attribute attr) {
  llvm::SmallVector<llvm::StringRef> names;
  const auto groups = llvm::dyn_cast_if_present<mlir::ArrayAttr>(attr);
  if (!groups) return names;
  for (const mlir::Attribute group : groups) {
    const auto text = llvm::dyn_cast<mlir::StringAttr>(group);
    if (llvm::StringRef name = text ? text.getValue() : "";
        name.consume_front(kColocationPrefix)) {
      names.push_back(name);
    }
  }
  return names;
}

ColocationGroups::ColocationGroups(Body body) {
  llvm::IntEqClasses classes;
  const auto number = [&](llvm::StringRef name) {
    const size_t index =
        group_of_.try_emplace(name, group_of_.size()).first->second;
    classes.grow(group_of_.size());
    return index;
  };
  const auto add = [&](const Source& member) {
    for (const llvm::StringRef name : TiesOf(member)) {
      named_.insert(name);
      const size_t other = number(name);
      classes.join(other, number(member.name()));
    }
  };
  const std::vector<mlir::Operation*> nodes = body.Nodes();
  for (mlir::Operation* node : nodes) add({.node = node});
  tfg::FuncOp function = body.function();
  for (unsigned i = 0; function && i < function.getNumDataArguments(); ++i)
    add(SourceOf(function.getDataArgument(i)));
  classes.compress();
  groups_.resize(classes.getNumClasses());
  for (auto& [name, index] : group_of_) index = classes[index];
  for (mlir::Operation* node : nodes) {
    const auto group = group_of_.find(tfg::NodeName(node));
    if (group != group_of_.end() && !tfg::NodeDevice(node).empty())
      ++groups_[group->second].devices[CanonicalDevice(node)];
  }
}

bool ColocationGroups::IsTiedOnlyTo(llvm::ArrayRef<llvm::StringRef> names,
                                    const Source& source) const {
  const auto is_source = [&](llvm::StringRef name) {
    return Follow(name) == source.name();
  };
  return llvm::all_of(names, is_source) || llvm::equal(names, TiesOf(source));
}

bool ColocationGroups::TryBypass(mlir::Operation* node, const Source& source) {
  const llvm::StringRef name = tfg::NodeName(node);
  const auto found = group_of_.find(name);
  if (found == group_of_.end()) return true;
  const size_t index = found->second;
  llvm::StringMap<int64_t>& devices = groups_[index].devices;
  const bool is_named = named_.contains(name);
  const llvm::SmallVector<llvm::StringRef> ties = TiesOf({.node = node});
  if ((is_named || ties.size() > 1) && !IsTiedOnlyTo(ties, source))
    return false;

  const auto other = group_of_.find(source.name());
  const bool joins = is_named && other == group_of_.end();
  if (is_named && !joins && other->second != index) return false;
  const std::string arriving =
      joins && source.node != nullptr ? CanonicalDevice(source.node) : "";
  if (!arriving.empty() && devices.size() != devices.count(arriving))
    return false;
  if (const std::string leaving = CanonicalDevice(node); !leaving.empty()) {
    if (devices[leaving] == 1 && leaving != arriving) return false;
    --devices[leaving];
  }

  if (!arriving.empty()) ++devices[arriving];
  if (joins) group_of_[source.name()] = index;
  if (is_named) named_.insert(source.name());
  moved_[name] = source.name();
  return true;
}

std::string CanonicalDevice(mlir::Operation* node) {
  return absl::StrReplaceAll(tfg::NodeDevice(node).lower(), {{"device:", ""}});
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
