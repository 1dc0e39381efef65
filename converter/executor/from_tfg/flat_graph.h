// A `tfg` graph or function as plain nodes and edges, with a generic function's
// attributes filled in. It is cut and ordered in this form.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_FLAT_GRAPH_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_FLAT_GRAPH_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "converter/executor/from_tfg/library.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir_bridge/dialect/tfg.h"

namespace graphlift::executor {

struct Port {
  int node = 0;
  int index = 0;
};

struct FlatNode {
  enum class Kind {
    kOp,
    kArgument,
    kMissing,  // Inputs name it, but the graph lacks it.
  };

  Kind kind = Kind::kOp;
  mlir::Operation* source = nullptr;  // Null for an argument.
  std::string name;
  std::string op;
  bool is_call = false;  // Whether `op` is a function.
  const proto::OpDef* definition = nullptr;
  // Those of the `tfg` node. For an argument, those of the `func.func` one.
  mlir::DictionaryAttr attrs;
  llvm::SmallVector<Port, 2> inputs;
  llvm::SmallVector<int, 2> controls;
  // Tensor types, or null where neither the op nor a consumer tells.
  llvm::SmallVector<mlir::Type, 1> results;
  // Whether it is left out, unless a node that is kept needs it.
  bool is_optional = false;
};

struct FlatGraph {
  std::vector<FlatNode> nodes;
  std::vector<int> arguments;
  std::vector<Port> results;
  std::vector<int> control_results;
};

absl::StatusOr<FlatGraph> Flatten(tfg::GraphOp graph, const Library& library);

// `bindings` has a value for each attribute that the function declares.
absl::StatusOr<FlatGraph> Flatten(tfg::FuncOp function,
                                  mlir::DictionaryAttr bindings,
                                  const Library& library);

// The ops that are kept, each after its inputs and otherwise in their order.
// The output of a NextIteration may be read before it; other cycles fail.
absl::StatusOr<std::vector<int>> SortNodes(const FlatGraph& graph);

// Whether `node` has the output `result`. An unknown op gains it, as nothing
// but its uses tells how many outputs it has.
bool ClaimOutput(FlatNode& node, int64_t result);

// The op's name in the dialect: "LegacyCall" for a call, and otherwise
// without "Ref" or "Stateless".
llvm::StringRef DialectOpName(const FlatNode& node);

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_FLAT_GRAPH_H_
