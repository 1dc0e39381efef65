#include "mlir_bridge/dialect/nodes.h"

#include "absl/strings/escaping.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/dialect/tf_type.h"

namespace graphlift::tfg {
namespace {

constexpr llvm::StringLiteral kOpPrefix = "tfg.";
constexpr llvm::StringLiteral kOpEscape = "$";
constexpr llvm::StringLiteral kKeyEscape = "_mlir_key.";

llvm::StringRef StringOrEmpty(mlir::Operation* op, llvm::StringRef name) {
  const auto value =
      llvm::dyn_cast_if_present<mlir::StringAttr>(op->getDiscardableAttr(name));
  return value ? value.getValue() : "";
}

unsigned CountDataOperands(mlir::Operation* node) {
  unsigned count = node->getNumOperands();
  while (count > 0 && IsControl(node->getOperand(count - 1))) --count;
  return count;
}

}  // namespace

bool IsNode(mlir::Operation* op) {
  return !op->isRegistered() &&
         op->getName().getStringRef().starts_with(kOpPrefix);
}

bool IsExternal(mlir::Operation* op) {
  return op->getName().getStringRef() == kExternalOp;
}

bool IsControl(mlir::Value value) {
  return llvm::isa<tf_type::ControlType>(value.getType());
}

llvm::StringRef NodeName(mlir::Operation* node) {
  return StringOrEmpty(node, kNameAttr);
}

llvm::StringRef NodeDevice(mlir::Operation* node) {
  return StringOrEmpty(node, kDeviceAttr);
}

mlir::DictionaryAttr AttrsWithProperties(mlir::Operation* op) {
  const auto properties = llvm::dyn_cast_if_present<mlir::DictionaryAttr>(
      op->getPropertiesAsAttribute());
  if (!properties) return op->getRawDictionaryAttrs();
  mlir::NamedAttrList all(op->getRawDictionaryAttrs());
  for (const mlir::NamedAttribute property : properties)
    all.set(property.getName(), property.getValue());
  return all.getDictionary(op->getContext());
}

mlir::Operation* CreateOp(mlir::Location location, mlir::OperationName name,
                          mlir::TypeRange results, mlir::ValueRange operands,
                          mlir::DictionaryAttr attrs) {
  mlir::Operation* op = mlir::Operation::create(
      location, name, results, operands,
      name.isRegistered() ? attrs
                          : mlir::DictionaryAttr::get(name.getContext()),
      /*properties=*/nullptr, /*successors=*/{}, /*numRegions=*/0);
  if (!name.isRegistered()) op->setDiscardableAttrs(attrs);
  return op;
}

mlir::OperandRange DataOperands(mlir::Operation* node) {
  return node->getOperands().take_front(CountDataOperands(node));
}

mlir::OperandRange ControlOperands(mlir::Operation* node) {
  return node->getOperands().drop_front(CountDataOperands(node));
}

std::string MlirOpName(llvm::StringRef tensorflow_op) {
  const bool needs_escape =
      llvm::is_contained(
          {"", "external", "func", "get_result", "graph", "return"},
          tensorflow_op) ||
      tensorflow_op.starts_with(kOpEscape) || tensorflow_op.contains('\0');
  if (!needs_escape) return (kOpPrefix + tensorflow_op).str();
  return (kOpPrefix + kOpEscape + absl::CEscape(tensorflow_op)).str();
}

std::string TensorFlowOpName(mlir::OperationName name) {
  llvm::StringRef op = name.stripDialect();
  std::string unescaped;
  if (op.consume_front(kOpEscape) && absl::CUnescape(op, &unescaped)) {
    return unescaped;
  }
  return op.str();
}

std::string MlirAttrName(llvm::StringRef key) {
  if (key.empty() || IsNodeField(key) || key.starts_with(kKeyEscape)) {
    return (kKeyEscape + key).str();
  }
  return key.str();
}

llvm::StringRef AttrKey(llvm::StringRef mlir_name) {
  mlir_name.consume_front(kKeyEscape);
  return mlir_name;
}

bool IsNodeField(llvm::StringRef mlir_name) {
  return mlir_name == kNameAttr || mlir_name == kDeviceAttr ||
         mlir_name == kFullTypeAttr;
}

bool HasShortSpelling(llvm::StringRef op) {
  // MLIR's keywords and builtin types all start in lower case.
  return !op.empty() && (llvm::isUpper(op.front()) || op.front() == '_') &&
         llvm::all_of(op, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

}  // namespace graphlift::tfg
