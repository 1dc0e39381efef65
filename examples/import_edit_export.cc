// Imports a model, moves every MatMul to a GPU, and exports the result.

#include <iostream>
#include <string>

#include "absl/status/status.h"
#include "graphlift/convert.h"
#include "graphlift/model_file.h"
#include "graphlift/node.h"
#include "mlir/IR/MLIRContext.h"

absl::Status MoveMatMuls(const std::string& input, const std::string& output) {
  const auto model = graphlift::ReadModel(input);
  if (!model.ok()) return model.status();

  mlir::MLIRContext context;
  const auto module = graphlift::Import(*model, &context);
  if (!module.ok()) return module.status();

  for (const graphlift::Node node : graphlift::NodesIn(module->get())) {
    if (node.op() == "MatMul") node.SetDevice("/device:GPU:0");
  }

  const auto edited = graphlift::Export(module->get());
  if (!edited.ok()) return edited.status();
  return graphlift::WriteModel(*edited, output);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: import_edit_export INPUT OUTPUT\n";
    return 2;
  }
  const absl::Status status = MoveMatMuls(argv[1], argv[2]);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
