#include "converter/executor/to_tfg/regions.h"

#include <cstdint>
#include <numeric>
#include <string>

#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/graph/name_set.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/regions.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

// The op that calls functions instead, or nothing if `op` is no region op.
llvm::StringRef FunctionalName(mlir::Operation* op) {
  llvm::StringRef name = op->getName().getStringRef();
  if (op->getNumRegions() == 0 || !name.consume_front(kOpPrefix) ||
      !name.consume_back("Region")) {
    return "";
  }
  return HasStatelessForm(name) || name == "GeneratorDataset" ? name : "";
}

// The function that `block` does nothing but call, if there is one.
mlir::FlatSymbolRefAttr SoleCallee(mlir::Block& block) {
  auto call = llvm::dyn_cast<mlir::func::CallOp>(block.front());
  return call && llvm::hasNItems(block, 2) &&
                 llvm::equal(call.getOperands(), block.getArguments()) &&
                 llvm::equal(call.getResults(), block.back().getOperands())
             ? call.getCalleeAttr()
             : nullptr;
}

class Outliner {
 public:
  Outliner(mlir::Operation* op, NameSet& symbols)
      : op_(op),
        kind_(FunctionalName(op)),
        attrs_(tfg::AttrsWithProperties(op)),
        operands_(op->getOperands()),
        results_(op->getResultTypes()),
        symbols_(symbols),
        builder_(op) {}

  absl::Status Run() {
    RETURN_IF_ERROR(CheckRegions(op_, kind_ == "Case" ? op_->getNumRegions()
                                      : HasStatelessForm(kind_) ? 2
                                                                : 3));
    for (mlir::Region& region : op_->getRegions()) {
      if (region.front().back().getName().getStringRef() != "tf.Yield" ||
          region.front().back().getNumResults() != 0)
        return Invalid("each of its regions must end with 'tf.Yield'");
    }
    RETURN_IF_ERROR(kind_ == "While"          ? OutlineLoop()
                    : HasStatelessForm(kind_) ? OutlineBranches()
                                              : OutlineGenerator());
    // They count the operands and results of an earlier op.
    attrs_.erase("_num_original_outputs");
    attrs_.erase("_read_only_resource_inputs");
    mlir::Operation* functional = builder_.create(
        op_->getLoc(), builder_.getStringAttr(kOpPrefix + kind_), operands_,
        results_, attrs_);
    op_->replaceAllUsesWith(
        functional->getResults().take_front(op_->getNumResults()));
    op_->erase();
    return absl::OkStatus();
  }

 private:
  absl::Status OutlineBranches() {
    if (operands_.size() != 1) return Invalid("it needs one operand");
    const Values captures = CapturesOf(op_->getRegions());
    operands_.append(captures);
    llvm::SmallVector<mlir::Attribute> branches;
    for (auto [i, region] : llvm::enumerate(op_->getRegions())) {
      if (region.getNumArguments() != 0 ||
          region.front().back().getNumOperands() != results_.size()) {
        return Invalid(
            "each branch must take no argument, and yield a value for each "
            "result");
      }
      const llvm::StringRef role = kind_ == "Case" ? "branch"
                                   : i == 0        ? "then"
                                                   : "else";
      branches.push_back(AddFunction(region, role, captures));
    }
    if (kind_ == "Case") {
      attrs_.set("branches", builder_.getArrayAttr(branches));
    } else {
      attrs_.set("then_branch", branches[0]);
      attrs_.set("else_branch", branches[1]);
    }
    return absl::OkStatus();
  }

  absl::Status OutlineLoop() {
    mlir::Region& condition = op_->getRegion(0);
    mlir::Region& body = op_->getRegion(1);
    mlir::Operation& test = condition.front().back();
    mlir::Operation& next = body.front().back();
    for (const size_t count :
         {condition.getNumArguments(), body.getNumArguments(),
          next.getNumOperands(), op_->getNumResults()}) {
      if (count == operands_.size()) continue;
      return Invalid(
          "its regions must take, and it and its body must give, a "
          "value for each of its operands");
    }
    if (test.getNumOperands() == 0 ||
        (test.getNumOperands() > 1 &&
         !llvm::equal(test.getOperands().drop_front(),
                      condition.getArguments()))) {
      return Invalid(
          "its condition must yield a flag, and after that nothing or the "
          "loop's values unchanged");
    }
    test.eraseOperands(1, test.getNumOperands() - 1);
    const Values captures = CapturesOf(op_->getRegions());
    operands_.append(captures);
    llvm::append_range(results_, mlir::ValueRange(captures).getTypes());
    next.insertOperands(next.getNumOperands(), captures);
    attrs_.set("cond", AddFunction(condition, "cond", captures));
    attrs_.set("body", AddFunction(body, "body", captures));
    return absl::OkStatus();
  }

  // Each of its three functions has a group of operands of its own.
  absl::Status OutlineGenerator() {
    constexpr llvm::StringLiteral kGroups = "operandSegmentSizes";
    const auto stated =
        llvm::dyn_cast_if_present<mlir::DenseI32ArrayAttr>(attrs_.get(kGroups));
    llvm::SmallVector<int32_t> sizes;
    if (stated) llvm::append_range(sizes, stated.asArrayRef());
    if (sizes.size() != 3 || *llvm::min_element(sizes) < 0 ||
        std::accumulate(sizes.begin(), sizes.end(), size_t{0}) !=
            operands_.size()) {
      return Invalid(Quoted(kGroups), " must split its operands in three");
    }
    mlir::ValueRange rest = op_->getOperands();
    operands_.clear();
    const llvm::StringRef roles[] = {"init", "next", "finalize"};
    for (auto [region, role, size] :
         llvm::zip_equal(op_->getRegions(), roles, sizes)) {
      const Values captures = CapturesOf(region);
      llvm::append_range(operands_, rest.take_front(size));
      rest = rest.drop_front(size);
      operands_.append(captures);
      size += static_cast<int32_t>(captures.size());
      attrs_.set((role + "_func").str(), AddFunction(region, role, captures));
    }
    attrs_.set(kGroups, builder_.getDenseI32ArrayAttr(sizes));
    return absl::OkStatus();
  }

  mlir::Attribute AddFunction(mlir::Region& region, llvm::StringRef role,
                              const Values& captures) {
    const auto stated = llvm::dyn_cast_if_present<mlir::StringAttr>(
        attrs_.erase(("_" + role + "_func_name").str()));
    mlir::Block& block = region.front();
    for (const mlir::Value capture : captures)
      block.addArgument(capture.getType(), builder_.getUnknownLoc());
    ReplaceCaptures(region, captures,
                    block.getArguments().take_back(captures.size()));
    if (const mlir::FlatSymbolRefAttr callee = SoleCallee(block)) return callee;

    mlir::Operation& yield = block.back();
    const mlir::StringAttr name = symbols_.Take(
        stated && !stated.empty() ? stated.str()
                                  : (kind_.lower() + "_" + role).str());
    auto builder = mlir::OpBuilder::atBlockEnd(
        op_->getParentOfType<mlir::ModuleOp>().getBody());
    auto function = mlir::func::FuncOp::create(
        builder, PlaceOnly(op_->getLoc()), name.getValue(),
        builder.getFunctionType(block.getArgumentTypes(),
                                yield.getOperandTypes()));
    function.setPrivate();
    builder.setInsertionPoint(&yield);
    mlir::func::ReturnOp::create(builder, yield.getLoc(), yield.getOperands());
    yield.erase();
    function.getBody().takeBody(region);
    return mlir::FlatSymbolRefAttr::get(name);
  }

  mlir::Operation* op_;
  llvm::StringRef kind_;
  mlir::NamedAttrList attrs_;
  Values operands_;
  llvm::SmallVector<mlir::Type> results_;
  NameSet& symbols_;
  mlir::OpBuilder builder_;
};

}  // namespace

bool HasRegionOps(mlir::ModuleOp module) {
  return module
      .walk([](mlir::Operation* op) {
        return FunctionalName(op).empty() ? mlir::WalkResult::advance()
                                          : mlir::WalkResult::interrupt();
      })
      .wasInterrupted();
}

absl::Status OutlineRegions(mlir::ModuleOp module) {
  NameSet symbols(module.getContext());
  symbols.Insert(kMain);
  for (mlir::Operation& op : *module.getBody()) {
    if (const auto name = op.getAttrOfType<mlir::StringAttr>("sym_name"))
      symbols.Insert(name);
  }
  llvm::SmallVector<mlir::Operation*> inner_first;
  for (auto function : module.getOps<mlir::func::FuncOp>()) {
    function.walk([&](mlir::Operation* op) {
      if (!FunctionalName(op).empty()) inner_first.push_back(op);
    });
  }
  if (inner_first.empty()) return absl::OkStatus();
  for (mlir::Operation* op : inner_first) {
    const llvm::StringRef name = op->getName().getStringRef();
    const absl::Status status = Outliner(op, symbols).Run();
    if (!status.ok())
      return AtPlace(Within(status, "region op", name), PlaceOf(op));
  }
  // Inside an op that it does not know, MLIR allows a use before its value.
  return Verify(module);
}

}  // namespace graphlift::executor
