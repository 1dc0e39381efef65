// An MLIR pass that turns `x * 1` into an Identity, run on a model or its IR.

#include <iostream>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "graphlift/model_file.h"
#include "graphlift/node.h"
#include "graphlift/values.h"
#include "mlir/IR/Builders.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace {

// Any other shape could broadcast, and so change the shape of the product.
bool IsScalarOne(const graphlift::Input& input) {
  if (!input.producer || input.producer->op() != "Const") return false;
  const auto constant = input.producer->ReadConstant();
  return constant.ok() && constant->shape().empty() &&
         constant->NumberAt(0) == 1.0;
}

// The new node takes over the name, so that the result can still be fetched.
absl::Status ReplaceByIdentity(graphlift::Node product) {
  auto definition = graphlift::LowerNode(product.operation());
  if (!definition.ok()) return definition.status();
  definition->set_op("Identity");

  // The constant becomes a control input: it may be what makes the node wait.
  llvm::SmallVector<mlir::Value> inputs(product.operation()->getOperands());
  inputs[1] = product.data_inputs()[1].producer->control_result();

  mlir::OpBuilder builder(product.operation());
  const auto identity = graphlift::LiftNode(*definition, inputs, builder);
  if (!identity.ok()) return identity.status();
  product.operation()->replaceAllUsesWith(*identity);
  product.operation()->erase();
  return absl::OkStatus();
}

struct DropTimesOne
    : mlir::PassWrapper<DropTimesOne, mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DropTimesOne)

  void runOnOperation() override {
    for (const graphlift::Node node : graphlift::NodesIn(getOperation())) {
      // Functions name a node's outputs, and Identity's differ from Mul's.
      if (node.op() != "Mul" || !node.function().empty()) continue;
      const auto inputs = node.data_inputs();
      if (inputs.size() != 2 || !IsScalarOne(inputs[1])) continue;
      if (const absl::Status status = ReplaceByIdentity(node); !status.ok()) {
        std::cerr << status.message() << '\n';
        return signalPassFailure();
      }
    }
  }
};

absl::Status Optimize(const std::string& input, const std::string& output) {
  mlir::MLIRContext context;
  const auto loaded = graphlift::LoadModule(input, &context);
  if (!loaded.ok()) return loaded.status();

  mlir::PassManager passes(&context);
  passes.addPass(std::make_unique<DropTimesOne>());
  if (mlir::failed(passes.run(*loaded->module))) {
    return absl::InternalError("error: the pass failed");
  }

  const auto model = graphlift::Export(*loaded->module);
  if (!model.ok()) return model.status();
  return graphlift::WriteModel(*model, output);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: custom_pass INPUT OUTPUT\n";
    return 2;
  }
  const absl::Status status = Optimize(argv[1], argv[2]);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
