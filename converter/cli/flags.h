// The groups of flags that several subcommands share.

#ifndef GRAPHLIFT_CONVERTER_CLI_FLAGS_H_
#define GRAPHLIFT_CONVERTER_CLI_FLAGS_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "graphlift/ir_file.h"

namespace graphlift::cli {

// Adds a flag that takes one of the names in `choices`.
template <typename Value, typename Target>
CLI::Option* AddChoice(CLI::App& parser, const std::string& flag,
                       Target& target,
                       const std::map<std::string, Value>& choices,
                       const std::string& help) {
  return parser
      .add_option_function<std::string>(
          flag,
          [&target, choices](const std::string& name) {
            target = choices.at(name);
          },
          help)
      ->check(CLI::IsMember(choices));
}

// Adds --checkpoint.
void AddCheckpointFlag(CLI::App& parser, std::string& checkpoint,
                       const std::string& help);

// How to read an input: --kind, --tags, --graph-only and --ops.
class InputFlags {
 public:
  void AddTo(CLI::App& parser);
  // Adds --variables, and --checkpoint for a subcommand that has one model.
  void AddVariablesTo(CLI::App& parser, const std::string& help);
  void AddCheckpointTo(
      CLI::App& parser,
      const std::string& help =
          "The same, from this checkpoint instead of the model's own");
  // Reads the op lists. Warnings go to standard error.
  absl::StatusOr<LoadOptions> Options() const;
  // Fails if `output` would damage `input`, an op list or the checkpoint.
  absl::Status CheckSpared(const std::string& input,
                           const PlannedOutput& output) const;

 private:
  ReadOptions read_;
  std::vector<std::string> op_lists_;
};

// `LoadModel` and `SelectFromModel` for a subcommand that writes no model, and
// so has no cause to warn of what --graph-only leaves out.
absl::StatusOr<Model> LoadToLookAt(const std::string& path,
                                   const LoadOptions& options);
absl::StatusOr<Model> SelectToLookAt(const Model& model,
                                     const ReadOptions& options);

// How to write a model: --encoding, --from and --allow-loss.
class ModelOutputFlags {
 public:
  void AddTo(CLI::App& parser);
  WriteOptions Options() const;

 private:
  WriteOptions write_;
};

// How to write MLIR: --weights, --generic and --bytecode.
class IrOutputFlags {
 public:
  void AddTo(CLI::App& parser);
  WriteIrOptions Options() const;

 private:
  WriteIrOptions write_;
};

// A context that is never destroyed: the system frees a large one much faster.
// For the same reason, release a module instead of destroying it.
mlir::MLIRContext* NewContext();

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_FLAGS_H_
