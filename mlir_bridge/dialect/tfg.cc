// Registers the `tfg` dialect and verifies its ops. No verifier looks up a
// function by name, since real graphs name functions that they lack.

#include "mlir_bridge/dialect/tfg.h"

#include "mlir/IR/Diagnostics.h"

// Generated definitions, which need the headers above.
#include "mlir_bridge/dialect/tfg_dialect.cc.inc"
#define GET_OP_CLASSES
#include "mlir_bridge/dialect/tfg_ops.cc.inc"

namespace graphlift::tfg {
namespace {

// Unlike `emitOpError`, this never prints the op and so never a tensor.
mlir::InFlightDiagnostic NodeError(mlir::Operation* node) {
  mlir::InFlightDiagnostic error = mlir::emitError(node->getLoc());
  if (auto function = llvm::dyn_cast<FuncOp>(node->getParentOp())) {
    error << "function '" << function.getSymName() << "': ";
  }
  error << "node '" << NodeName(node) << "': ";
  return error;
}

bool HasControlBeforeData(mlir::Operation* op) {
  return llvm::any_of(DataOperands(op), IsControl);
}

mlir::LogicalResult VerifyNodeFields(mlir::Operation* node) {
  for (const mlir::NamedAttribute attr : node->getRawDictionaryAttrs()) {
    if (!IsNodeField(attr.getName())) continue;
    const bool is_full_type = attr.getName() == kFullTypeAttr;
    if (is_full_type ? !llvm::isa<tf_type::FullTypeAttr>(attr.getValue())
                     : !llvm::isa<mlir::StringAttr>(attr.getValue())) {
      return NodeError(node)
             << "attribute '" << attr.getName().getValue() << "' must be "
             << (is_full_type ? "a full type" : "a string");
    }
  }
  return mlir::success();
}

mlir::LogicalResult VerifyNode(mlir::Operation* node) {
  if (node->getNumRegions() != 0)
    return NodeError(node) << "'" << node->getName() << "' "
                           << kRegionOpComplaint;
  if (node->getNumSuccessors() != 0)
    return NodeError(node) << "an op with successors has no GraphDef form";
  if (node->getNumResults() == 0 || !IsControl(ControlResult(node)) ||
      llvm::any_of(DataResults(node), IsControl)) {
    return NodeError(node) << "the last result, and no other, must be a "
                              "control token";
  }
  // MLIR itself checks this only after the graph's verifier has run.
  if (llvm::is_contained(node->getOperands(), mlir::Value())) {
    return NodeError(node) << "an input is null; was its node erased?";
  }
  if (HasControlBeforeData(node)) {
    return NodeError(node) << "control operands must follow data operands";
  }
  if (node->getNumOperands() != 0 && IsExternal(node)) {
    return NodeError(node) << "a node outside the graph cannot have inputs";
  }
  if (const mlir::Attribute properties = node->getPropertiesAsAttribute();
      properties && !llvm::isa<mlir::DictionaryAttr>(properties)) {
    return NodeError(node) << "properties must be a dictionary";
  }
  return VerifyNodeFields(node);
}

mlir::LogicalResult VerifyNodes(mlir::Block& block) {
  for (mlir::Operation& op : block) {
    if (IsNode(&op)) {
      if (mlir::failed(VerifyNode(&op))) return mlir::failure();
    } else if (!llvm::isa<GetResultOp, ReturnOp>(op)) {
      return mlir::emitError(op.getLoc())
             << "'" << op.getName() << "' is no node, and has no GraphDef form";
    }
  }
  return mlir::success();
}

mlir::DictionaryAttr EntryOrEmpty(mlir::ArrayAttr entries, unsigned index,
                                  mlir::MLIRContext* context) {
  if (!entries) return mlir::DictionaryAttr::get(context);
  return llvm::cast<mlir::DictionaryAttr>(entries[index]);
}

}  // namespace

void TfgDialect::initialize() {
  addOperations<FuncOp, GetResultOp, GraphOp, ReturnOp>();
  allowUnknownOperations();
}

mlir::LogicalResult GraphOp::verify() {
  if (getBlock().getNumArguments() != 0) {
    return emitOpError("cannot have arguments");
  }
  return VerifyNodes(getBlock());
}

mlir::DictionaryAttr FuncOp::getDataArgumentAttrs(unsigned index) {
  return EntryOrEmpty(getArgAttrsAttr(), 2 * index, getContext());
}

mlir::DictionaryAttr FuncOp::getResultAttrs(unsigned index) {
  return EntryOrEmpty(getResAttrsAttr(), index, getContext());
}

mlir::LogicalResult FuncOp::verify() {
  const auto error = [&] {
    return mlir::emitError(getLoc()) << "function '" << getSymName() << "': ";
  };
  const mlir::FunctionType type = getFunctionType();
  if (!llvm::equal(getBlock().getArgumentTypes(), type.getInputs())) {
    return error() << "the arguments of the body differ from its type";
  }
  if (type.getNumInputs() % 2 != 0 ||
      llvm::any_of(getBlock().getArguments(), [](mlir::BlockArgument argument) {
        return IsControl(argument) != (argument.getArgNumber() % 2 == 1);
      })) {
    return error() << "each argument must be followed by its control token";
  }
  if ((getArgAttrs() && getArgAttrs()->size() != type.getNumInputs()) ||
      (getResAttrs() && getResAttrs()->size() != type.getNumResults())) {
    return error() << "needs one attribute dictionary per argument and result";
  }
  const auto keys = getResourceArgUniqueIdsKeysAttr();
  const auto values = getResourceArgUniqueIdsValuesAttr();
  if ((keys ? keys.size() : 0) != (values ? values.size() : 0)) {
    return error() << "needs one resource id for each key";
  }
  if (getBlock().empty() || !llvm::isa<ReturnOp>(getBlock().back())) {
    return error() << "the body must end with 'return'";
  }
  return VerifyNodes(getBlock());
}

mlir::LogicalResult ReturnOp::verify() {
  auto function = llvm::cast<FuncOp>(getOperation()->getParentOp());
  const auto error = [&] {
    return mlir::emitError(getLoc())
           << "function '" << function.getSymName() << "': ";
  };
  if (HasControlBeforeData(*this)) {
    return error() << "control tokens must follow the returned values";
  }
  const llvm::ArrayRef<mlir::Type> results =
      function.getFunctionType().getResults();
  const size_t values = DataOperands(*this).size();
  const size_t controls = ControlOperands(*this).size();
  const auto is_control = llvm::IsaPred<tf_type::ControlType>;
  const size_t declared_controls = llvm::count_if(results, is_control);
  if (values != results.size() - declared_controls ||
      llvm::any_of(results.take_front(values), is_control)) {
    return error() << "returns " << values << " values but declares "
                   << results.size() - declared_controls;
  }
  if (declared_controls != 0 && controls != declared_controls) {
    return error() << "returns " << controls << " control tokens but declares "
                   << declared_controls;
  }
  if (getControlRetAttrs().size() != controls) {
    return error() << "needs one attribute dictionary per control token";
  }
  return mlir::success();
}

mlir::LogicalResult GetResultOp::verify() {
  const auto result = llvm::dyn_cast<mlir::OpResult>(getValue());
  if (result && (result.getResultNumber() != 0 ||
                 llvm::isa<GetResultOp>(result.getOwner()))) {
    return emitOpError("needs a node's first result or a function's argument");
  }
  if (getNumberAttr().getInt() < 0) return emitOpError("has a negative number");
  return mlir::success();
}

}  // namespace graphlift::tfg
