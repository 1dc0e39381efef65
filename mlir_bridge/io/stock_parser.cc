#include "mlir_bridge/io/stock_parser.h"

#include <optional>
#include <string_view>

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/AsmState.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

void RestoreRealPlaces(const mlir::AsmParserState& state,
                       const llvm::SourceMgr& source, mlir::StringAttr file) {
  const auto& buffer = source.getBufferInfo(source.getMainFileID());
  for (const mlir::AsmParserState::OperationDefinition& definition :
       state.getOpDefs()) {
    const char* name = definition.loc.Start.getPointer();
    const unsigned line = buffer.getLineNumber(name);
    LocationParts parts = SplitLocation(definition.op->getLoc());
    parts.place = mlir::FileLineColLoc::get(
        file, line, name - buffer.getPointerForLineNumber(line) + 1);
    definition.op->setLoc(JoinLocation(parts, file.getContext()));
  }
}

// Nothing of a line with a syntax error is built, but it may name its node.
absl::Status WithNodeOfLine(const absl::Status& error,
                            const llvm::SourceMgr& source, unsigned line) {
  const auto& buffer = source.getBufferInfo(source.getMainFileID());
  const char* start =
      line == 0 ? nullptr : buffer.getPointerForLineNumber(line);
  if (start == nullptr) return error;
  const llvm::StringRef rest(start, buffer.Buffer->getBufferEnd() - start);
  const std::string_view text = rest.split('\n').first.split(" name(").second;
  const std::optional<std::string> name =
      text.starts_with('"')
          ? ParseStringLiteral(text.substr(0, SkipStringLiteral(text, 0)))
          : std::nullopt;
  return name ? Within(error, "node", *name) : error;
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ParseWithMlir(
    const std::string& text, const std::string& name,
    mlir::MLIRContext* context) {
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, name),
                            llvm::SMLoc());
  const DiagnosticCapture capture(context, {.file = name});
  // Recording where ops stand is slow, and needed only if locations are
  // written.
  const bool has_locations = text.find("loc(") != std::string::npos;
  mlir::AsmParserState state;
  mlir::Block block;
  if (mlir::failed(mlir::parseAsmSourceFile(
          source, &block,
          mlir::ParserConfig(context, /*verifyAfterParse=*/false),
          has_locations ? &state : nullptr))) {
    return WithNodeOfLine(capture.Failure(), source, capture.failure_line());
  }
  if (has_locations)
    RestoreRealPlaces(state, source, mlir::StringAttr::get(context, name));
  return TakeModule(block, name, context);
}

mlir::OwningOpRef<mlir::ModuleOp> TakeModule(mlir::Block& block,
                                             const std::string& name,
                                             mlir::MLIRContext* context) {
  mlir::ModuleOp module = llvm::hasSingleElement(block)
                              ? llvm::dyn_cast<mlir::ModuleOp>(block.front())
                              : nullptr;
  if (module) {
    module->remove();
  } else {
    module = mlir::ModuleOp::create(mlir::UnknownLoc::get(context));
    module.getBody()->getOperations().splice(module.getBody()->end(),
                                             block.getOperations());
  }
  if (FileOf(module) != name) {
    LocationParts parts = SplitLocation(module->getLoc());
    parts.place = mlir::FileLineColLoc::get(context, name, 0, 0);
    module->setLoc(JoinLocation(parts, context));
  }
  return module;
}

}  // namespace graphlift
