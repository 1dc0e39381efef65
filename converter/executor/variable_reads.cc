#include "converter/executor/variable_reads.h"

#include <optional>

#include "converter/executor/types.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/graph.h"

namespace graphlift::executor {

void VariableReads::AddNode(mlir::Operation* node, mlir::TypeRange types) {
  const OpInfo* op = FindOp(ops_, node);
  std::optional<ArgLayout> outputs;
  if (op != nullptr && op->gives_ref())
    outputs = ArgLayout::OfOutputs(*op, node->getRawDictionaryAttrs());
  const mlir::OperandRange inputs = tfg::DataOperands(node);
  // These give their input's memory, and do not copy it.
  const bool passes_first_on =
      !is_reference_.empty() && !inputs.empty() && MayChange(inputs[0]) &&
      IsOp(node, {"Enter", "Exit", "ExpandDims", "Identity", "PreventGradient",
                  "Reshape", "Squeeze", "StopGradient", "Switch"});
  const bool passes_all_on = IsOp(node, {"IdentityN"});
  for (const auto [i, result, type] :
       llvm::enumerate(tfg::DataResults(node), types)) {
    if (IsRef(type) || (outputs && outputs->IsRef(i))) {
      AddReference(result);
    } else if (passes_first_on ||
               (passes_all_on && i < inputs.size() && MayChange(inputs[i]))) {
      is_reference_[result] = false;
    }
  }
}

}  // namespace graphlift::executor
