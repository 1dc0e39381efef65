// Registers the `tf_executor` and `tf` dialects, and verifies their structure.
// Whether types suit an op is left to TensorFlow.

#include "mlir_bridge/dialect/tf_executor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/dialect/tfg.h"

// Generated definitions, which need the headers above.
#include "mlir_bridge/dialect/tf_dialect.cc.inc"
#include "mlir_bridge/dialect/tf_executor_dialect.cc.inc"
#include "mlir_bridge/dialect/tf_saved_model_dialect.cc.inc"
#define GET_TYPEDEF_CLASSES
#include "mlir_bridge/dialect/tf_executor_types.cc.inc"
#define GET_OP_CLASSES
#include "mlir_bridge/dialect/tf_executor_ops.cc.inc"

namespace graphlift::tf_executor {
namespace {

// MLIR itself checks this only after the verifier of the op around has run.
mlir::LogicalResult VerifyOperandsExist(mlir::Operation& op) {
  if (!llvm::is_contained(op.getOperands(), mlir::Value()))
    return mlir::success();
  return mlir::emitError(op.getLoc(), "an input is null; was its op erased?");
}

}  // namespace

void TfDialect::initialize() { allowUnknownOperations(); }

void TfSavedModelDialect::initialize() { allowUnknownOperations(); }

void TfExecutorDialect::initialize() {
  addTypes<ControlType, TokenType>();
  addOperations<ControlTriggerOp, EnterOp, ExitOp, FetchOp, GraphOp, IslandOp,
                LoopCondOp, MergeOp, SinkOp, SourceOp, SwitchNOp, SwitchOp,
                YieldOp>();
}

bool IsControl(mlir::Value value) {
  return llvm::isa<ControlType>(value.getType());
}

mlir::OperandRange DataOperands(mlir::Operation* op) {
  return {op->operand_begin(), llvm::find_if(op->getOperands(), IsControl)};
}

mlir::OperandRange ControlOperands(mlir::Operation* op) {
  return op->getOperands().drop_front(DataOperands(op).size());
}

mlir::Operation* WrappedOp(IslandOp island) {
  mlir::Block& body = island.getBody().front();
  if (!llvm::hasNItems(body, 2)) return nullptr;
  return llvm::equal(body.front().getResults(), body.back().getOperands())
             ? &body.front()
             : nullptr;
}

mlir::LogicalResult GraphOp::verify() {
  mlir::Block& body = getBody().front();
  if (body.empty() || !llvm::isa<FetchOp>(body.back())) {
    return emitOpError("must end with 'tf_executor.fetch'");
  }
  for (mlir::Operation& op : body) {
    if (op.getDialect() != getOperation()->getDialect() ||
        llvm::isa<GraphOp>(op)) {
      return mlir::emitError(op.getLoc())
             << "'" << op.getName() << "' must be inside an island";
    }
    if (mlir::failed(VerifyOperandsExist(op))) return mlir::failure();
    if (!llvm::all_of(ControlOperands(&op), IsControl)) {
      return op.emitOpError("must have its control operands last");
    }
  }
  if (!llvm::equal(DataOperands(&body.back()).getTypes(), getResultTypes())) {
    return body.back().emitOpError("must match the results of its graph");
  }
  return mlir::success();
}

mlir::LogicalResult IslandOp::verify() {
  mlir::Block& body = getBody().front();
  if (body.empty() || !llvm::isa<YieldOp>(body.back())) {
    return emitOpError("must end with 'tf_executor.yield'");
  }
  if (mlir::failed(VerifyOperandsExist(body.back()))) return mlir::failure();
  if (!llvm::equal(body.back().getOperandTypes(), getOutputs().getTypes())) {
    return body.back().emitOpError("must match the results of its island");
  }
  if (llvm::any_of(getOutputs(), IsControl)) {
    return body.back().emitOpError("cannot yield a control token");
  }
  return mlir::success();
}

mlir::LogicalResult SwitchNOp::verify() {
  if (getNumOuts() == getOutputs().size()) return mlir::success();
  return emitOpError("must have 'num_outs' data results");
}

mlir::LogicalResult SourceOp::verify() {
  if (getToken().hasOneUse() && llvm::isa<SinkOp>(*getToken().user_begin())) {
    return mlir::success();
  }
  return emitOpError("must give its token to exactly one sink");
}

mlir::LogicalResult SinkOp::verify() {
  if (getToken().getDefiningOp<SourceOp>()) return mlir::success();
  return emitOpError("must take its token from a source");
}

}  // namespace graphlift::tf_executor
