#include "mlir_bridge/shapes/branches.h"

#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/shapes/arithmetic.h"

namespace graphlift::shapes {
namespace {

bool IsIf(mlir::Operation* node) { return IsOp(node, {"If", "StatelessIf"}); }

// Any other tensor than a scalar is true unless it is empty.
Size Truth(const Facts& condition) {
  if (!condition.shape.is_scalar()) {
    const Size count = condition.shape.Count();
    return count.is_known() ? Size(*count != 0) : Size();
  }
  return condition.elements ? Convert(condition.At({}),
                                      condition.elements->dtype, proto::DT_BOOL)
                            : Size();
}

}  // namespace

bool HasBranches(mlir::Operation* node) {
  return IsIf(node) || IsOp(node, {"Case", "StatelessCase"});
}

llvm::SmallVector<mlir::Attribute> BranchesOf(mlir::Operation* node) {
  if (IsIf(node))
    return {node->getAttr("then_branch"), node->getAttr("else_branch")};
  const auto branches = node->getAttrOfType<mlir::ArrayAttr>("branches");
  if (!branches) return {};
  return llvm::to_vector(branches.getValue());
}

mlir::Attribute TakenBranch(mlir::Operation* node, const Facts& choice) {
  const llvm::SmallVector<mlir::Attribute> branches = BranchesOf(node);
  const Size index = IsIf(node) ? Size(1) - Truth(choice) : choice.At({});
  if (!index.is_known() || branches.empty()) return nullptr;
  // An index that is out of range takes the last branch.
  return *index >= 0 && *index < std::ssize(branches) ? branches[*index]
                                                      : branches.back();
}

}  // namespace graphlift::shapes
