#include "converter/executor/to_tfg/node_namer.h"

#include <optional>
#include <utility>

#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/colocations.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/conventions.h"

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

constexpr llvm::StringLiteral kSharedName = "shared_name";

// For an op without inputs that has a `shared_name`.
bool GivesHandle(llvm::StringRef op, mlir::TypeRange results) {
  return results.size() == 1 && (IsResource(results[0]) || IsRef(results[0]) ||
                                 op == "Variable" || op == "VariableV2");
}

}  // namespace

bool NodeNamer::Shares(mlir::Operation* op) const {
  return shares_handles_ && op->getNumOperands() == 0 &&
         GivesHandle(op->getName().stripDialect(), op->getResultTypes()) &&
         tfg::AttrsWithProperties(op).contains(kSharedName);
}

mlir::Operation* NodeNamer::Add(NodeSpec spec) {
  if (!shares_handles_ || !spec.inputs.empty() ||
      !GivesHandle(spec.op, spec.results)) {
    return Create(std::move(spec));
  }
  auto name =
      llvm::dyn_cast_if_present<mlir::StringAttr>(spec.attrs.get(kSharedName));
  // Ops that come from one node are one resource.
  if (name && name.empty()) {
    name = builder_.getStringAttr(spec.name.ltrim('_'));
    spec.attrs.set(kSharedName, name);
  }
  if (!name || name.empty() || name == kAnonymousName || !spec.controls.empty())
    return Create(std::move(spec));
  const mlir::Attribute container = spec.attrs.get("container");
  mlir::Operation*& node = handles_[builder_.getArrayAttr(
      {builder_.getStringAttr(spec.op),
       container ? container : builder_.getStringAttr(""), name,
       mlir::TypeAttr::get(PlainElement(spec.results[0]))})];
  if (node != nullptr) return node;
  if (spec.name.empty() && IsValidNodeName(name)) spec.name = name;
  node = Create(std::move(spec));
  shared_.insert(node);
  return node;
}

mlir::Operation* NodeNamer::Create(NodeSpec spec) {
  const llvm::StringRef wanted = std::exchange(spec.name, "");
  spec.location = PlaceOnly(spec.location);
  spec.controls =
      llvm::SetVector<mlir::Value, Values>(llvm::from_range, spec.controls)
          .takeVector();
  for (mlir::Type& type : spec.results)
    type = mlir::UnrankedTensorType::get(PlainElement(type));
  mlir::NamedAttrList escaped;
  for (const mlir::NamedAttribute attr : spec.attrs)
    escaped.append(tfg::MlirAttrName(attr.getName()), attr.getValue());
  spec.attrs = std::move(escaped);
  mlir::Operation* node = CreateNode(builder_, spec);
  if (!wanted.empty()) wanted_[node] = LegalName(wanted, losses_);
  return node;
}

mlir::Operation* NodeNamer::AddIdentity(const Values& values,
                                        const Values& controls,
                                        mlir::Location location) {
  NodeSpec spec = IdentitySpec(values, controls);
  spec.location = location;
  return Add(std::move(spec));
}

mlir::Operation* NodeNamer::AddNoOp(const Values& controls,
                                    mlir::Location location) {
  NodeSpec spec = NoOpSpec(controls);
  spec.location = location;
  return Add(std::move(spec));
}

mlir::Value NodeNamer::Join(const Values& controls, mlir::Location location) {
  if (controls.size() == 1) return controls.front();
  return tfg::ControlResult(AddNoOp(controls, location));
}

void NodeNamer::Name(mlir::Operation* node, llvm::StringRef name) {
  SetNodeName(node, Take(name));
}

bool NodeNamer::Offer(mlir::Operation* node, llvm::StringRef name) {
  const auto wanted = wanted_.find(node);
  if (tfg::NodeName(node).empty() && !IsTaken(name) &&
      (wanted == wanted_.end() || wanted->second == name)) {
    Name(node, name);
  }
  return tfg::NodeName(node) == name;
}

void NodeNamer::NameTheRest() {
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

void NodeNamer::DropStaleColocations() {
  RewriteColocations(
      Body(block_.getParentOp()),
      [&](llvm::StringRef name) -> std::optional<llvm::StringRef> {
        if (IsTaken(name)) return std::nullopt;
        losses_.Note("colocations with nodes that it lacks", name);
        return "";
      });
}

std::string LegalName(llvm::StringRef name, Losses& losses) {
  std::string legal = WithDots(name);
  if (legal != name)
    losses.Note("what a node's name cannot hold, and puts '.' there", name);
  return legal;
}

llvm::StringRef NameIn(mlir::Location location) {
  // TensorFlow puts the op's type and the names of earlier nodes first.
  const LocationParts parts = SplitLocation(location);
  for (const mlir::StringAttr entry : llvm::reverse(parts.names)) {
    const llvm::StringRef name = entry.getValue().split('@').first;
    if (!name.empty() && !name.ends_with(":")) return name;
  }
  return "";
}

}  // namespace graphlift::executor
