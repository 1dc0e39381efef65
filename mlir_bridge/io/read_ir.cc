#include "mlir_bridge/io/read_ir.h"

#include <string>
#include <utility>

#include "llvm/Support/MemoryBuffer.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/io/expansion.h"
#include "mlir_bridge/io/lexical_pass.h"
#include "mlir_bridge/io/line_parser.h"
#include "mlir_bridge/io/read_bytecode.h"
#include "mlir_bridge/io/stock_parser.h"
#include "mlir_bridge/io/tfg_regions.h"
#include "mlir_bridge/io/weight_file.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

using OwningModule = mlir::OwningOpRef<mlir::ModuleOp>;

absl::StatusOr<OwningModule> ReadText(const InputFile& input,
                                      PreparedText& prepared,
                                      mlir::MLIRContext* context) {
  ASSIGN_OR_RETURN(prepared, PrepareText(input, context));
  const std::string_view text =
      prepared.rewritten ? *prepared.rewritten : input.view();
  if (OwningModule module = ParseLines(text, input.path, context))
    return module;
  if (!prepared.rewritten)
    prepared.rewritten = text;  // MLIR needs a final NUL.
  MarkRegionOps(*prepared.rewritten, context);
  const NewResources resources(context);
  absl::StatusOr<OwningModule> module =
      ParseWithMlir(*prepared.rewritten, input.path, context);
  for (const BlobHandle handle : resources.List()) AdoptBlob(handle);
  if (module.ok()) return module;
  // The text of a later format may not parse, and then that is the real cause.
  llvm::StringRef stated = llvm::StringRef(*prepared.rewritten)
                               .split((kFormatAttr + " = ").str())
                               .second;
  if (int64_t version = 0; !stated.consumeInteger(10, version))
    RETURN_IF_ERROR(CheckFormatVersion(version));
  return module;
}

void MovePropertiesToAttrs(mlir::ModuleOp module) {
  module.walk([](mlir::Operation* op) {
    if (op->isRegistered() || !llvm::isa_and_present<mlir::DictionaryAttr>(
                                  op->getPropertiesAsAttribute()))
      return;
    op->setDiscardableAttrs(tfg::AttrsWithProperties(op));
    *op->getPropertiesStorage().as<mlir::Attribute*>() = nullptr;
  });
}

absl::StatusOr<OwningModule> Read(const InputFile& input,
                                  mlir::MLIRContext* context) {
  context->loadDialect<tfg::TfgDialect>();
  PreparedText prepared;
  const bool is_bytecode =
      mlir::isBytecode(llvm::MemoryBufferRef(input.view(), ""));
  ASSIGN_OR_RETURN(OwningModule module,
                   is_bytecode ? ReadBytecode(input, context)
                               : ReadText(input, prepared, context));
  if (is_bytecode || prepared.has_aliases)
    RETURN_IF_ERROR(CheckExpansion(*module, input.view().size()));
  RETURN_IF_ERROR(CheckFormatVersion(*module));
  MovePropertiesToAttrs(*module);
  RETURN_IF_ERROR(OutlineTfgRegions(*module));
  RETURN_IF_ERROR(Verify(*module));
  RETURN_IF_ERROR(AttachWeightFile(*module, input.path, prepared.written_keys));
  return module;
}

}  // namespace

absl::StatusOr<OwningModule> DecodeIr(const InputFile& input,
                                      mlir::MLIRContext* context) {
  absl::StatusOr<OwningModule> module = Read(input, context);
  if (!module.ok()) return AtPlace(module.status(), input.path);
  return module;
}

}  // namespace graphlift
