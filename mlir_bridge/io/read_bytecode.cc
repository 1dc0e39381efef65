#include "mlir_bridge/io/read_bytecode.h"

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir_bridge/io/bytecode_counts.h"
#include "mlir_bridge/io/bytecode_cursor.h"
#include "mlir_bridge/io/bytecode_outline.h"
#include "mlir_bridge/io/bytecode_seal.h"
#include "mlir_bridge/io/lexical_pass.h"
#include "mlir_bridge/io/stock_parser.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/diagnostics.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

// Entries that are stored as text are held to the limits of text.
absl::StatusOr<std::vector<mlir::Attribute>> ParseTexts(
    const std::vector<std::string>& texts, const std::string& path,
    mlir::MLIRContext* context) {
  const std::string name = absl::StrCat(path, " (its text entries)");
  const InputFile joined = {.path = name,
                            .bytes = MoveToCord(JoinPieces(texts))};
  ASSIGN_OR_RETURN(const PreparedText prepared, PrepareText(joined, context));
  return ParsePieces(prepared.rewritten.value_or(std::string(joined.view())),
                     texts.size(), name, context);
}

// Gives the reader the entries that the outline left out.
void SupplyTexts(const std::vector<mlir::Attribute>& parsed,
                 mlir::BytecodeReaderConfig& config) {
  AttachToBoth(
      [&parsed]<typename Value>(mlir::DialectBytecodeReader& reader,
                                llvm::StringRef /*dialect*/, Value& value) {
        uint64_t mark = 0;
        uint64_t index = 0;
        if (reader.readVarInt(mark).failed() || mark != kTextEntryMark)
          return mlir::success();
        if (reader.readVarInt(index).failed() || index >= parsed.size())
          return mlir::failure();
        if constexpr (std::is_same_v<Value, mlir::Attribute>) {
          value = parsed[index];
        } else if (auto type = llvm::dyn_cast<mlir::TypeAttr>(parsed[index])) {
          value = type.getValue();
        }
        return mlir::success(static_cast<bool>(value));
      },
      config);
}

// Replaces the index that the outline gave a blob by the bytes in the file.
void SupplyBlob(BlobHandle handle, const std::vector<StoredBlob>& blobs,
                const InputFile& input) {
  if (handle.getBlob() == nullptr) return;
  const llvm::ArrayRef<char> index = handle.getBlob()->getData();
  const StoredBlob& blob =
      blobs[BytecodeCursor({index.data(), index.size()}).Number()];
  const bool is_aligned =
      llvm::isAddrAligned(llvm::Align(blob.alignment), blob.data.data());
  SetBlob(handle, SharePart(input.bytes, blob.data),
          is_aligned ? blob.alignment : 1);
}

absl::Status ReadOps(const InputFile& input, mlir::MLIRContext* context,
                     mlir::Block& block) {
  ASSIGN_OR_RETURN(BytecodeOutline outline, OutlineBytecode(input.view()));
  ASSIGN_OR_RETURN(const std::vector<mlir::Attribute> parsed,
                   ParseTexts(outline.texts, input.path, context));
  const auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      outline.bytes.size(), input.path, llvm::Align(kOutlineAlignment));
  if (buffer == nullptr) return absl::ResourceExhaustedError("out of memory");
  std::exchange(outline.bytes, {})
      .copy(buffer->getBufferStart(), buffer->getBufferSize());

  const mlir::ParserConfig config(context, /*verifyAfterParse=*/false);
  SupplyTexts(parsed, config.getBytecodeReaderConfig());
  CheckValueCounts(input.view().size(), config.getBytecodeReaderConfig());
  const NewResources resources(context);
  const DiagnosticCapture capture(context, {.file = input.path});
  if (mlir::readBytecodeFile(*buffer, &block, config).failed())
    return capture.Failure();
  for (const BlobHandle handle : resources.List())
    SupplyBlob(handle, outline.blobs, input);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ReadBytecode(
    const InputFile& input, mlir::MLIRContext* context) {
  if (HasBrokenSeal(input.view()))
    return Invalid(
        "damaged or truncated bytecode: its checksum does not match");
  mlir::Block block;
  RETURN_IF_ERROR(Within(ReadOps(input, context, block),
                         "damaged or truncated bytecode in", input.path));
  return TakeModule(block, input.path, context);
}

}  // namespace graphlift
