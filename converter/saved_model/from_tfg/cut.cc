#include "converter/saved_model/from_tfg/cut.h"

#include <iterator>

#include "converter/executor/names.h"
#include "converter/saved_model/from_tfg/ref_variables.h"
#include "mlir/IR/IRMapping.h"
#include "mlir_bridge/graph/walk.h"
#include "proto/base/status.h"

namespace graphlift::saved_model {
namespace {

// Each function gets a copy of the nodes that it shares with others.
constexpr int64_t kMostCopies = 16;
constexpr int64_t kMostFurtherNodes = 1 << 20;

class Copier {
 public:
  Copier(const Bindings& bindings, mlir::MLIRContext* context)
      : bindings_(bindings), builder_(context) {
    mlir::OperationState state(builder_.getUnknownLoc(),
                               tfg::FuncOp::getOperationName());
    block_ = &state.addRegion()->emplaceBlock();
    cut_.function = llvm::cast<tfg::FuncOp>(builder_.create(state));
    cut_.function->setSymName(executor::kMain);
    builder_.setInsertionPointToEnd(block_);
  }

  // Gives whether the tensor was not fed yet.
  bool Feed(mlir::Value tensor, mlir::Type type) {
    const mlir::BlockArgument argument = AddArgument(tensor, type);
    if (values_.contains(tensor)) return false;
    Replace(tensor, argument);
    return true;
  }

  // What the roots need, each node after its inputs.
  std::vector<mlir::Operation*> FindNodes(mlir::ValueRange roots) {
    PostOrder order([&](const Source& source) {
      return !HasArgument(source.port == kControlPort
                              ? tfg::ControlResult(source.node)
                              : source.node->getResult(source.port));
    });
    for (const mlir::Value root : roots) {
      if (!HasArgument(root)) order.Add(root.getDefiningOp());
    }
    return order.nodes();
  }

  Cut Copy(llvm::ArrayRef<mlir::Operation*> nodes, const CutPlan& plan,
           mlir::ValueRange roots) {
    for (mlir::Operation* node : nodes) {
      mlir::Operation* copy = builder_.insert(node->cloneWithoutRegions());
      for (const auto [before, after] :
           llvm::zip_equal(node->getResults(), copy->getResults())) {
        if (!values_.contains(before)) values_.map(before, after);
      }
    }
    const llvm::SmallVector<mlir::Attribute> unnamed(
        plan.targets.size(), builder_.getDictionaryAttr({}));
    tfg::ReturnOp::create(builder_, builder_.getUnknownLoc(), roots,
                          builder_.getArrayAttr(unnamed));
    // Only now, since a loop reads a node that comes later.
    for (mlir::Operation& op : *block_) {
      for (mlir::OpOperand& use : op.getOpOperands())
        use.set(values_.lookup(use.get()));
    }
    cut_.function->setArgAttrsAttr(builder_.getArrayAttr(argument_attrs_));
    cut_.function->setFunctionType(builder_.getFunctionType(
        block_->getArgumentTypes(),
        tfg::DataOperands(&block_->back()).getTypes()));
    return std::move(cut_);
  }

  const std::vector<mlir::Operation*>& bound() const { return bound_; }
  const Values& references() const { return references_; }

 private:
  mlir::BlockArgument AddArgument(mlir::Value tensor, mlir::Type type) {
    const mlir::BlockArgument argument =
        block_->addArgument(type, builder_.getUnknownLoc());
    block_->addArgument(builder_.getType<tf_type::ControlType>(),
                        builder_.getUnknownLoc());
    argument_attrs_.append(
        {builder_.getDictionaryAttr(builder_.getNamedAttr(
             tfg::kArgNameAttr,
             builder_.getStringAttr(SourceOf(tensor).name()))),
         builder_.getDictionaryAttr({})});
    return argument;
  }

  // A node whose one output is replaced does not run.
  void Replace(mlir::Value tensor, mlir::BlockArgument argument) {
    values_.map(tensor, argument);
    mlir::Operation* node = tensor.getDefiningOp();
    if (tfg::DataResults(node).size() == 1 || tfg::IsExternal(node)) {
      values_.map(tfg::ControlResult(node),
                  block_->getArgument(argument.getArgNumber() + 1));
    }
  }

  // Adds the argument for a symbol when that is first needed.
  bool HasArgument(mlir::Value value) {
    if (values_.contains(value)) return true;
    mlir::Operation* node = value.getDefiningOp();
    const mlir::Value tensor =
        tfg::IsControl(value) ? node->getResult(0) : value;
    const auto found = bindings_.find(tensor);
    if (found == bindings_.end() || values_.contains(tensor)) return false;
    const Binding& binding = found->second;
    mlir::BlockArgument& argument = arguments_[binding.symbol];
    if (!argument) {
      argument = AddArgument(tensor, binding.type);
      cut_.symbols.push_back(binding.symbol);
      if (binding.is_ref) references_.push_back(argument);
    }
    bound_.push_back(node);
    Replace(tensor, argument);
    return values_.contains(value);
  }

  const Bindings& bindings_;
  mlir::OpBuilder builder_;
  Cut cut_;
  mlir::Block* block_;
  mlir::IRMapping values_;
  llvm::SmallVector<mlir::Attribute> argument_attrs_;
  llvm::DenseMap<int, mlir::BlockArgument> arguments_;  // By their symbols.
  std::vector<mlir::Operation*> bound_;
  Values references_;
};

}  // namespace

Cutter::Cutter(const Graph& graph, const Bindings& bindings,
               executor::Losses& losses)
    : graph_(graph),
      bindings_(bindings),
      losses_(losses),
      spare_nodes_(kMostCopies * std::ssize(graph.main()->Nodes()) +
                   kMostFurtherNodes) {}

absl::StatusOr<Cut> Cutter::Make(const CutPlan& plan) {
  Copier copier(bindings_, graph_.context());
  for (const auto& [tensor, type] : plan.inputs) {
    if (!copier.Feed(tensor, type)) {
      losses_.Note("all but the first key of an input that has several",
                   SourceOf(tensor).name());
    }
  }
  Values roots = plan.outputs;
  roots.append(plan.targets);
  const std::vector<mlir::Operation*> nodes = copier.FindNodes(roots);
  spare_nodes_ -= std::ssize(nodes);
  if (spare_nodes_ < 0) {
    return Invalid("the exported functions would hold more than ", kMostCopies,
                   " times the nodes of the graph; choose some with the option "
                   "`exported_names`");
  }
  used_.insert(nodes.begin(), nodes.end());
  used_.insert(copier.bound().begin(), copier.bound().end());
  Cut cut = copier.Copy(nodes, plan, roots);
  RETURN_IF_ERROR(
      ReplaceReferences(graph_, *cut.function, copier.references(), losses_));
  return cut;
}

}  // namespace graphlift::saved_model
