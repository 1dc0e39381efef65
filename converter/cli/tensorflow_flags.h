// The command lines of TensorFlow's tf-mlir-translate, as ours.

#ifndef GRAPHLIFT_CONVERTER_CLI_TENSORFLOW_FLAGS_H_
#define GRAPHLIFT_CONVERTER_CLI_TENSORFLOW_FLAGS_H_

#include <string>
#include <vector>

#include "CLI/CLI.hpp"

namespace graphlift::cli {

// Respells TensorFlow's flags among `arguments`, which lack the program's name.
// Where one stands for a subcommand of `app`, that reads standard input by
// default, as TensorFlow's tool does.
std::vector<std::string> RespellTensorFlowFlags(
    const std::vector<std::string>& arguments, CLI::App& app);

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_TENSORFLOW_FLAGS_H_
