// How an input names the node and the output that it reads.

#ifndef GRAPHLIFT_PROTO_OPS_TENSOR_NAME_H_
#define GRAPHLIFT_PROTO_OPS_TENSOR_NAME_H_

#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace graphlift {

// The spelling is `^node` for a control input, and `node` + `port` otherwise.
struct TensorName {
  std::string_view node;
  // Empty, or from its colon on: ":1" in a graph, ":values:1" in a function.
  std::string_view port;
  bool is_control = false;
};

// Splits an input at the top level of a graph: "x", "x:1" or "^x".
TensorName SplitGraphInput(std::string_view input);

// Splits an input in a function: "arg", "node:values:1", "node:values" or
// "^node". Names may contain colons, so `exists` tells which are defined.
TensorName SplitFunctionInput(std::string_view input,
                              absl::FunctionRef<bool(std::string_view)> exists);

// The output that a port of the form "" or ":N" stands for.
std::optional<int> PortNumber(std::string_view port);

// A port in a function. ":values:1" has both parts; ":values" is all tensors of
// that output, and ":1" is a position among all outputs.
struct FunctionPort {
  std::string_view output;
  std::optional<int> index;
};

// Splits a port that is not empty, such that joining the parts restores it.
FunctionPort SplitFunctionPort(std::string_view port);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OPS_TENSOR_NAME_H_
