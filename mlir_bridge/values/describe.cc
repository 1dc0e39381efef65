#include "mlir_bridge/values/describe.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/Support/DebugStringHelper.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "proto/base/status.h"

namespace graphlift {

std::string Describe(mlir::Type type) {
  return Quoted(mlir::debugString(type));
}

std::string Describe(mlir::Attribute attr) {
  if (!attr) return "nothing";
  if (llvm::isa<mlir::SparseElementsAttr>(attr)) return "a sparse tensor";
  if (llvm::isa<mlir::ElementsAttr, tf_type::TensorProtoAttr>(attr))
    return "a tensor";
  if (llvm::isa<mlir::ArrayAttr, mlir::DenseArrayAttr>(attr)) return "a list";
  if (llvm::isa<mlir::DictionaryAttr>(attr)) return "a dictionary";
  if (llvm::isa<tf_type::FuncAttr>(attr)) return "a function";
  return Quoted(mlir::debugString(attr));
}

absl::Status Expected(std::string_view kind, mlir::Attribute found) {
  return Invalid("expected ", kind, ", but found ", Describe(found));
}

}  // namespace graphlift
