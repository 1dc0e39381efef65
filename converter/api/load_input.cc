#include "converter/api/load_input.h"

#include "converter/api/lockless_context.h"
#include "converter/api/tensorflow_dialects.h"
#include "graphlift/check.h"
#include "mlir_bridge/graph/module_kind.h"
#include "mlir_bridge/io/bytecode_seal.h"
#include "mlir_bridge/io/read_ir.h"
#include "mlir_bridge/values/elided.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"
#include "proto/containers/containers.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/open_input.h"
#include "proto/saved_model/model_checkpoint.h"

namespace graphlift {
namespace {

using OwningModule = mlir::OwningOpRef<mlir::ModuleOp>;

absl::StatusOr<Model> DecodeAndExport(const InputFile& input,
                                      const LoadOptions& options) {
  LocklessContext context;
  ASSIGN_OR_RETURN(const OwningModule module,
                   DecodeTensorFlowIr(input, options, &context));
  if (options.allow_elided) MarkElided(*module);
  ASSIGN_OR_RETURN(Model model, Export(*module, {.ops = options.ops,
                                                 .assume_verified = true,
                                                 .entry = options.entry,
                                                 .warn = options.read.warn}));
  if (options.warn_of_problems)
    WarnOfProblems(*module, {.ops = options.ops}, options.read.warn);
  return model;
}

}  // namespace

absl::StatusOr<OwningModule> DecodeInput(const InputFile& input,
                                         mlir::MLIRContext* context) {
  mlir::DialectRegistry registry;
  RegisterDialects(registry);
  context->appendDialectRegistry(registry);
  return DecodeIr(input, context);
}

absl::StatusOr<OwningModule> DecodeTensorFlowIr(const InputFile& input,
                                                const LoadOptions& options,
                                                mlir::MLIRContext* context) {
  if (!options.trust_bytecode && IsUnsealedBytecode(input.view())) {
    return AtPlace(
        Invalid("this bytecode lacks graphlift's checksum, and MLIR's reader "
                "may fault on a damaged file; it is read only with "
                "the option `trust_bytecode`"),
        input.path);
  }
  // The parsers of Linalg and its kin fault on some text, and give no model.
  mlir::DialectRegistry registry;
  RegisterTensorFlowDialects(registry);
  context->appendDialectRegistry(registry);
  absl::StatusOr<OwningModule> module = DecodeIr(input, context);
  if (!module.ok() && llvm::StringRef(input.view()).contains(kOneWayAttr))
    return AtPlace(RefuseOneWay(), input.path);
  return module;
}

absl::StatusOr<Model> LoadInput(const InputFile& input,
                                const LoadOptions& options) {
  ASSIGN_OR_RETURN(const Model model,
                   HoldsMlir(input)
                       ? DecodeAndExport(input, options)
                       : DecodeModelOrContainer(input, options.read));
  return ApplyReadOptions(model, options.read);
}

}  // namespace graphlift
