// The safetensors file beside an IR file that keeps its weights outside.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHT_FILE_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHT_FILE_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir_bridge/io/weights.h"
#include "proto/os/output_file.h"

namespace graphlift {

// On the module, while it is in a file: {file = "m.safetensors", id = "..."}.
inline constexpr llvm::StringLiteral kWeightsAttr = "graphlift.weights";
inline constexpr llvm::StringLiteral kWeightsFileKey = "file";
inline constexpr llvm::StringLiteral kWeightsIdKey = "id";

struct WeightFile {
  std::unique_ptr<OutputFile> output;  // Flushed, but not committed.
  mlir::DictionaryAttr attr;           // The value for `kWeightsAttr`.
  std::filesystem::path path;          // With links followed.
  std::filesystem::path ir_path;       // Likewise.
};

absl::StatusOr<WeightFile> WriteWeightFile(const std::vector<Weight>& weights,
                                           const std::string& ir_path,
                                           mlir::MLIRContext* context);

// Puts both files in place. Whatever stops that, and whoever else writes them,
// a reader then finds a text with its own weights.
absl::Status CommitPair(WeightFile& weights, OutputFile& text);

// If `module` names a weight file, gives its resources their blobs and removes
// that attribute. A resource's name in the file is its entry of `written_keys`,
// or else its key.
absl::Status AttachWeightFile(mlir::ModuleOp module, const std::string& ir_path,
                              const WrittenKeys& written_keys);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_WEIGHT_FILE_H_
