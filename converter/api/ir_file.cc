#include "graphlift/ir_file.h"

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "converter/api/load_input.h"
#include "converter/api/tensorflow_dialects.h"
#include "mlir_bridge/graph/module_kind.h"
#include "mlir_bridge/io/read_ir.h"
#include "mlir_bridge/io/weight_file.h"
#include "mlir_bridge/io/write_ir.h"
#include "mlir_bridge/values/elided.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/containers/containers.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/encode_model.h"
#include "proto/formats/open_input.h"
#include "proto/formats/unpack.h"
#include "proto/os/output_file.h"

namespace graphlift {
namespace {

using OwningModule = mlir::OwningOpRef<mlir::ModuleOp>;

void WarnOfLargeText(const std::vector<Weight>& weights,
                     const std::string& path, const WarningHandler& warn) {
  constexpr uint64_t kMegabyte = 1'000'000;
  constexpr uint64_t kTooLargeToEdit = 50 * kMegabyte;
  uint64_t digits = 0;
  for (const Weight& weight : weights)
    digits += 2 * weight.attr.getRawHandle().getBlob()->getData().size();
  if (!warn || digits < kTooLargeToEdit) return;
  warn(FormatWarning(
      path, absl::StrCat("the weights make this text over ", digits / kMegabyte,
                         " MB; the option `weights` set to external keeps "
                         "them in a .safetensors file instead")));
}

absl::Status CheckStorage(IrFormat format, WeightStorage storage) {
  if (storage == WeightStorage::kInline || format != IrFormat::kBytecode)
    return absl::OkStatus();
  return Invalid("bytecode holds its weights itself; ",
                 storage == WeightStorage::kExternal ? "external weights"
                                                     : "weights as numbers",
                 " need a .mlir file");
}

absl::Status Write(mlir::ModuleOp module, const std::string& path,
                   const WriteIrOptions& options) {
  // A slip of the name must not replace a model, least of all the source.
  if (HasModelExtension(path))
    return Invalid(
        "this name is for a model; MLIR is written to .mlir or .mlirbc");
  if (llvm::StringRef(path).ends_with_insensitive(".gz"))
    return Invalid("MLIR is not written gzipped; pipe standard output to gzip");
  const IrFormat format = options.format.value_or(
      llvm::StringRef(path).ends_with_insensitive(".mlirbc")
          ? IrFormat::kBytecode
          : IrFormat::kText);
  const bool is_external = options.weights == WeightStorage::kExternal;
  RETURN_IF_ERROR(CheckStorage(format, options.weights));
  const std::vector<Weight> weights = FindWeights(module);
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output,
                   OutputFile::Open(path));
  const auto write = [&](std::string_view bytes) { output->Write(bytes); };
  if (format == IrFormat::kBytecode) {
    RETURN_IF_ERROR(WriteBytecode(module, weights, write));
    return output->Commit();
  }
  WeightFile weight_file;
  if (is_external) {
    ASSIGN_OR_RETURN(weight_file,
                     WriteWeightFile(weights, path, module.getContext()));
  }
  RETURN_IF_ERROR(
      WriteText(module, weights,
                {.generic = format == IrFormat::kGenericText,
                 .weight_file = weight_file.attr,
                 .numbers = options.weights == WeightStorage::kNumbers},
                write));
  if (is_external) return CommitPair(weight_file, *output);
  RETURN_IF_ERROR(output->Flush());
  WarnOfLargeText(weights, path == "-" ? "<stdout>" : path, options.warn);
  return output->Commit();
}

}  // namespace

absl::StatusOr<OwningModule> ReadIr(const std::string& path,
                                    mlir::MLIRContext* context) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  if (HoldsMlir(input)) return DecodeInput(input, context);
  ASSIGN_OR_RETURN(const Model model, DecodeModelOrContainer(input, {}));
  return AtPlace(model.bytes().empty()
                     ? Invalid("it is empty, and so holds no graph")
                     : Invalid("this is a ", ModelKindName(model.kind()),
                               ", not MLIR; import it first"),
                 input.path);
}

absl::StatusOr<OwningModule> ParseIr(std::string bytes,
                                     mlir::MLIRContext* context,
                                     const std::string& name) {
  return DecodeInput({.path = name, .bytes = MoveToCord(std::move(bytes))},
                     context);
}

absl::Status WriteIr(mlir::ModuleOp module, const std::string& path,
                     const WriteIrOptions& options) {
  if (!module) return AtPlace(Invalid("the module is null"), "");
  return AtPlace(Write(module, path, options), path == "-" ? "<stdout>" : path);
}

absl::StatusOr<std::string> SerializeIr(mlir::ModuleOp module,
                                        IrFormat format) {
  return SerializeIr(module, format, WeightStorage::kInline);
}

absl::StatusOr<std::string> SerializeIr(mlir::ModuleOp module, IrFormat format,
                                        WeightStorage storage) {
  if (!module) return AtPlace(Invalid("the module is null"), "");
  if (storage == WeightStorage::kExternal)
    return AtPlace(Invalid("external weights need a .mlir file"), "");
  RETURN_IF_ERROR(AtPlace(CheckStorage(format, storage), ""));
  std::string bytes;
  const auto write = [&](std::string_view part) { bytes += part; };
  const std::vector<Weight> weights = FindWeights(module);
  RETURN_IF_ERROR(
      AtPlace(format == IrFormat::kBytecode
                  ? WriteBytecode(module, weights, write)
                  : WriteText(module, weights,
                              {.generic = format == IrFormat::kGenericText,
                               .numbers = storage == WeightStorage::kNumbers},
                              write),
              ""));
  return bytes;
}

absl::StatusOr<Model> LoadModel(const std::string& path,
                                const LoadOptions& options) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  return LoadInput(input, options);
}

absl::StatusOr<Model> LoadModelFromMemory(std::string bytes,
                                          const LoadOptions& options,
                                          const std::string& name) {
  InputFile input = {.path = name, .bytes = MoveToCord(std::move(bytes))};
  RETURN_IF_ERROR(AtPlace(Unpack(input), name));
  return LoadInput(input, options);
}

absl::StatusOr<LoadedModule> LoadModule(const std::string& path,
                                        mlir::MLIRContext* context,
                                        const LoadOptions& options) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  LoadedModule loaded = {.folder = input.folder};
  const ReadOptions& read = options.read;
  // Selecting from a model, and adding a checkpoint or op definitions, are
  // steps of an import.
  if (HoldsMlir(input) && !read.graph_only && read.tags.empty() &&
      !read.variables && read.checkpoint.empty() && options.ops.op().empty()) {
    ASSIGN_OR_RETURN(loaded.module,
                     DecodeTensorFlowIr(input, options, context));
    ASSIGN_OR_RETURN(const ModuleKind kind, KindOf(*loaded.module));
    if (kind != ModuleKind::kTfg) {
      ASSIGN_OR_RETURN(loaded.module,
                       FromTensorFlowDialect(*loaded.module, kind,
                                             {.entry = options.entry,
                                              .warn = options.read.warn}));
    }
    return loaded;
  }
  LoadOptions lenient = options;
  lenient.allow_elided = true;
  ASSIGN_OR_RETURN(const Model model, LoadInput(input, lenient));
  ASSIGN_OR_RETURN(
      loaded.module,
      Import(model, context, {.ops = options.ops, .warn = read.warn}));
  if (HoldsMlir(input)) RestoreElided(*loaded.module);
  return loaded;
}

}  // namespace graphlift
