#include "mlir_bridge/io/read_ir.h"

#include <memory>
#include <string>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/io/bytecode_seal.h"
#include "mlir_bridge/io/lexical_pass.h"
#include "mlir_bridge/io/line_parser.h"
#include "mlir_bridge/io/stock_parser.h"
#include "mlir_bridge/io/weight_file.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

using OwningModule = mlir::OwningOpRef<mlir::ModuleOp>;

// Keeps the input alive for as long as a blob that was read from it is.
class SharedBuffer : public llvm::MemoryBuffer {
 public:
  explicit SharedBuffer(InputFile input) : input_(std::move(input)) {
    const std::string_view view = input_.view();
    init(view.data(), view.data() + view.size(),
         /*RequiresNullTerminator=*/false);
  }

  llvm::StringRef getBufferIdentifier() const override { return input_.path; }
  BufferKind getBufferKind() const override { return MemoryBuffer_MMap; }

 private:
  InputFile input_;
};

std::unique_ptr<llvm::MemoryBuffer> AlignedBuffer(const InputFile& input) {
  // Bytecode aligns its blobs relative to its start.
  constexpr llvm::Align kAlignment = llvm::Align::Constant<64>();
  const std::string_view view = input.view();
  if (llvm::isAddrAligned(kAlignment, view.data()))
    return std::make_unique<SharedBuffer>(input);
  auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      view.size(), input.path, kAlignment);
  if (copy != nullptr) view.copy(copy->getBufferStart(), view.size());
  return copy;
}

absl::StatusOr<OwningModule> ReadBytecode(const InputFile& input,
                                          mlir::MLIRContext* context) {
  if (HasBrokenSeal(input.view()))
    return Invalid(
        "damaged or truncated bytecode: its checksum does not match");
  std::unique_ptr<llvm::MemoryBuffer> buffer = AlignedBuffer(input);
  if (buffer == nullptr) return absl::ResourceExhaustedError("out of memory");
  const auto source = std::make_shared<llvm::SourceMgr>();
  source->AddNewSourceBuffer(std::move(buffer), llvm::SMLoc());
  const DiagnosticCapture capture(context, {.file = input.path});
  mlir::Block block;
  if (mlir::failed(mlir::readBytecodeFile(
          source, &block,
          mlir::ParserConfig(context, /*verifyAfterParse=*/false)))) {
    return Within(capture.Failure(), "damaged or truncated bytecode in",
                  input.path);
  }
  return TakeModule(block, input.path, context);
}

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
  absl::StatusOr<OwningModule> module =
      ParseWithMlir(*prepared.rewritten, input.path, context);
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
  llvm::DenseSet<const void*> earlier;  // Their blobs are not ours to adopt.
  for (const BlobHandle handle : ResourcesOf(context))
    earlier.insert(handle.getResource());
  PreparedText prepared;
  const bool is_bytecode =
      mlir::isBytecode(llvm::MemoryBufferRef(input.view(), ""));
  ASSIGN_OR_RETURN(OwningModule module,
                   is_bytecode ? ReadBytecode(input, context)
                               : ReadText(input, prepared, context));
  for (const BlobHandle handle : ResourcesOf(context)) {
    if (!earlier.contains(handle.getResource())) AdoptBlob(handle);
  }
  RETURN_IF_ERROR(CheckFormatVersion(*module));
  MovePropertiesToAttrs(*module);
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
