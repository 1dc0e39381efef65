#include "converter/executor/to_tfg/node_list.h"

#include "absl/strings/str_cat.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/values/locations.h"

namespace graphlift::executor {
namespace {

std::string WithDots(llvm::StringRef name) {
  std::string legal = name.str();
  for (auto [index, c] : llvm::enumerate(legal)) {
    const llvm::StringRef marks = index == 0 ? "_" : "_/->";
    if (!llvm::isAlnum(c) && !marks.contains(c)) c = '.';
  }
  return legal;
}

}  // namespace

mlir::Operation* NodeList::Add(const NodeSpec& spec) {
  mlir::OperationState state(PlaceOnly(spec.location),
                             tfg::MlirOpName(spec.op));
  state.addOperands(spec.inputs);
  state.addOperands(
      llvm::SetVector<mlir::Value, Values>(llvm::from_range, spec.controls)
          .getArrayRef());
  for (const mlir::Type type : spec.results)
    state.addTypes(mlir::UnrankedTensorType::get(PlainElement(type)));
  state.addTypes(builder_.getType<tf_type::ControlType>());
  for (const mlir::NamedAttribute attr : spec.attrs)
    state.addAttribute(tfg::MlirAttrName(attr.getName()), attr.getValue());
  if (!spec.device.empty())
    state.addAttribute(tfg::kDeviceAttr, builder_.getStringAttr(spec.device));
  mlir::Operation* node = builder_.create(state);
  if (!spec.name.empty()) wanted_[node] = LegalName(spec.name, losses_);
  return node;
}

mlir::Operation* NodeList::AddIdentity(const Values& values,
                                       const Values& controls,
                                       mlir::Location location) {
  NodeSpec spec = {.op = values.size() == 1 ? "Identity" : "IdentityN",
                   .location = location,
                   .inputs = values,
                   .controls = controls};
  for (const mlir::Value value : values)
    spec.results.push_back(PlainElement(value.getType()));
  if (values.size() == 1) {
    spec.attrs.set("T", mlir::TypeAttr::get(spec.results[0]));
  } else {
    spec.attrs.set("T", builder_.getTypeArrayAttr(spec.results));
  }
  return Add(spec);
}

mlir::Operation* NodeList::AddNoOp(const Values& controls,
                                   mlir::Location location) {
  return Add({.op = "NoOp", .location = location, .controls = controls});
}

mlir::Value NodeList::Join(const Values& controls, mlir::Location location) {
  if (controls.size() == 1) return controls.front();
  return tfg::ControlResult(AddNoOp(controls, location));
}

std::string NodeList::Take(llvm::StringRef name) {
  const auto [entry, is_free] = taken_.try_emplace(name, 0);
  std::string unique = name.str();
  if (is_free) return unique;
  int& number = entry->second;  // Entries never move.
  do {
    unique = absl::StrCat(name.str(), "_", ++number);
  } while (!taken_.try_emplace(unique, 0).second);
  return unique;
}

void NodeList::Name(mlir::Operation* node, llvm::StringRef name) {
  node->setAttr(tfg::kNameAttr, builder_.getStringAttr(Take(name)));
}

bool NodeList::Offer(mlir::Operation* node, llvm::StringRef name) {
  const auto wanted = wanted_.find(node);
  if (tfg::NodeName(node).empty() && !IsTaken(name) &&
      (wanted == wanted_.end() || wanted->second == name)) {
    Name(node, name);
  }
  return tfg::NodeName(node) == name;
}

void NodeList::NameTheRest() {
  // No name is made up until each node has had the chance of its own.
  for (mlir::Operation& node : block_) {
    const auto wanted = wanted_.find(&node);
    if (wanted != wanted_.end()) Offer(&node, wanted->second);
  }
  for (mlir::Operation& node : block_) {
    if (!tfg::NodeName(&node).empty()) continue;
    const std::string wanted = wanted_.lookup(&node);
    // TensorFlow keeps names that start with an underscore for itself.
    const std::string op = tfg::TensorFlowOpName(node.getName());
    const std::string fallback = WithDots(llvm::StringRef(op).ltrim('_'));
    Name(&node, !wanted.empty()    ? wanted
                : fallback.empty() ? "node"
                                   : fallback);
  }
}

void NodeList::DropStaleColocations() {
  constexpr llvm::StringLiteral kGroupsAttr = "_class";
  for (mlir::Operation& node : block_) {
    const auto groups = node.getAttrOfType<mlir::ArrayAttr>(kGroupsAttr);
    if (!groups) continue;
    llvm::SmallVector<mlir::Attribute> kept;
    for (const mlir::Attribute group : groups) {
      const auto text = llvm::dyn_cast<mlir::StringAttr>(group);
      llvm::StringRef name = text ? text.getValue() : "";
      if (name.consume_front("loc:@") && !IsTaken(name)) {
        losses_.Note("colocations with nodes that it lacks", name);
      } else {
        kept.push_back(group);
      }
    }
    if (kept.size() == groups.size()) continue;
    node.removeAttr(kGroupsAttr);
    if (!kept.empty()) node.setAttr(kGroupsAttr, builder_.getArrayAttr(kept));
  }
}

std::string LegalName(llvm::StringRef name, Losses& losses) {
  std::string legal = WithDots(name);
  if (legal != name)
    losses.Note("what a node's name cannot hold, and puts '.' there", name);
  return legal;
}

std::string NameIn(mlir::Location location) {
  // TensorFlow puts the op's type and the names of earlier nodes first.
  const LocationParts parts = SplitLocation(location);
  for (const mlir::StringAttr entry : llvm::reverse(parts.names)) {
    const llvm::StringRef name = entry.getValue().split('@').first;
    if (!name.empty() && !name.ends_with(":")) return name.str();
  }
  return "";
}

}  // namespace graphlift::executor
