// The attributes that the `tf` dialect leaves out because types imply them.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_DERIVED_ATTRS_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_DERIVED_ATTRS_H_

#include <string_view>

#include "absl/status/status.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/IR/TypeRange.h"
#include "proto/ops/op_info.h"

namespace graphlift::executor {

// An op, with the types of its data operands and data results.
struct TypedOp {
  // As the dialect has it: "If" for a StatelessIf.
  std::string_view name;
  const OpInfo& info;
  mlir::TypeRange operands;
  mlir::TypeRange results;
  mlir::MLIRContext* context;
};

// Removes each attribute that TensorFlow derives and that the types restore,
// and adds the sizes of operand and result groups where TensorFlow needs them.
void RemoveDerivedAttrs(const TypedOp& op, mlir::NamedAttrList& attrs);

// The reverse. Types beat a stated attribute where they do so in TensorFlow,
// and supply a missing one for any op.
absl::Status RestoreDerivedAttrs(const TypedOp& op, mlir::NamedAttrList& attrs);

// Gives `results` the shapes and subtypes that `attrs` state, where they lack
// them.
void RefineResultTypes(std::string_view op, mlir::DictionaryAttr attrs,
                       llvm::MutableArrayRef<mlir::Type> results);

// Whether TensorFlow's verifier infers the result type of `op` from an operand,
// and so objects to a `_REF` operand that the node is allowed.
bool RefusesRefs(std::string_view op);

// Whether the dialect has `op` though TensorFlow has no such node.
bool IsDialectOnly(std::string_view op);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_DERIVED_ATTRS_H_
