// Reading and writing MLIR, and reading files that may hold a model or MLIR.

#ifndef GRAPHLIFT_IR_FILE_H_
#define GRAPHLIFT_IR_FILE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "graphlift/convert.h"
#include "graphlift/model_file.h"

namespace graphlift {

// Reads and verifies text or bytecode, with its weight file if it names one.
// "-" is standard input. Bytecode and weight files are mapped, not copied, so
// they may be replaced or removed but not overwritten while they are in use.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ReadIr(
    const std::string& path, mlir::MLIRContext* context);

// The same from memory. Messages call the input `name`.
absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ParseIr(
    std::string bytes, mlir::MLIRContext* context,
    const std::string& name = "<memory>");

enum class IrFormat {
  kText,
  kGenericText,  // For tools that lack the dialects.
  kBytecode,
};

enum class WeightStorage {
  kInline,
  kExternal,  // In a .safetensors file beside the text.
  kNumbers,   // Inline, in decimal instead of hex. It is slow for large ones.
};

struct WriteIrOptions {
  // By default bytecode for a path that ends in ".mlirbc", and else text.
  std::optional<IrFormat> format;
  WeightStorage weights = WeightStorage::kInline;
  WarningHandler warn;
};

// `module` must be valid. "-" is standard output. An earlier output is replaced
// in one step, or not at all.
absl::Status WriteIr(mlir::ModuleOp module, const std::string& path,
                     const WriteIrOptions& options = {});

// The same into memory, with the weights inline.
absl::StatusOr<std::string> SerializeIr(mlir::ModuleOp module,
                                        IrFormat format = IrFormat::kText);
// For the weights as numbers. It fails for `kExternal`.
absl::StatusOr<std::string> SerializeIr(mlir::ModuleOp module, IrFormat format,
                                        WeightStorage weights);

struct LoadOptions {
  ReadOptions read;  // Its handler receives all warnings.
  proto::OpList ops;
  // Lets `LoadModel` take MLIR whose constants were printed without their data.
  // Those have just a type and a shape, so the model is only fit to look at.
  bool allow_elided = false;
  // If not, refuses bytecode that lacks our checksum, such as another tool's.
  // MLIR's reader may fault on a damaged file.
  bool trust_bytecode = true;
  // Has `LoadModel` warn of the first errors that `Check` would find in MLIR,
  // with their lines.
  bool warn_of_problems = false;
  EntryNodes entry = EntryNodes::kPlaceholders;  // As in `ExportOptions`.
};

// Reads a model, or reads MLIR and exports it.
absl::StatusOr<Model> LoadModel(const std::string& path,
                                const LoadOptions& options = {});

// The same for the content of a file. Messages call the input `name`.
absl::StatusOr<Model> LoadModelFromMemory(std::string bytes,
                                          const LoadOptions& options = {},
                                          const std::string& name = "<memory>");

struct LoadedModule {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  // The SavedModel folder that the module was read from, if any.
  std::string folder;
};

// Reads MLIR, or reads a model and imports it. The dialect is always `tfg`.
absl::StatusOr<LoadedModule> LoadModule(const std::string& path,
                                        mlir::MLIRContext* context,
                                        const LoadOptions& options = {});

struct PlannedOutput {
  // As for `WriteIr`, `WriteModel` or `WriteFile`.
  std::string path;
  WeightStorage weights = WeightStorage::kInline;
  std::string copy_from;
  // The input that this is a new version of, and so may take the place of.
  std::string edits;
  // A checkpoint that is read apart from the inputs' own.
  std::string checkpoint;
};

// Fails if writing `output` would replace a weight file with something else,
// one of `inputs`, or a file that an input needs: its weight file, its
// checkpoint or a part of its SavedModel folder. Links of both kinds are seen
// through.
absl::Status CheckSparesInputs(const PlannedOutput& output,
                               const std::vector<std::string>& inputs);

}  // namespace graphlift

#endif  // GRAPHLIFT_IR_FILE_H_
