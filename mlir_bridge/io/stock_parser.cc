#include "mlir_bridge/io/stock_parser.h"

#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/AsmState.h"
#include "mlir_bridge/io/costly_tokens.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

void RestoreRealPlaces(const mlir::AsmParserState& state,
                       const llvm::SourceMgr& source, mlir::StringAttr file) {
  const auto& buffer = source.getBufferInfo(source.getMainFileID());
  // An op comes after those inside it.
  struct {
    mlir::Operation* op = nullptr;
    mlir::LocationAttr written;
    unsigned line = 0;
  } last;
  for (const mlir::AsmParserState::OperationDefinition& definition :
       state.getOpDefs()) {
    mlir::Operation* op = definition.op;
    const char* name = definition.loc.Start.getPointer();
    const unsigned line = buffer.getLineNumber(name);
    const mlir::LocationAttr written = op->getLoc();
    if (line == last.line && written == last.written &&
        op == last.op->getParentOp()) {
      // An island keeps sharing the location of the op that it wraps.
      op->setLoc(last.op->getLoc());
    } else {
      LocationParts parts = SplitLocation(written);
      parts.place = mlir::FileLineColLoc::get(
          file, line, name - buffer.getPointerForLineNumber(line) + 1);
      op->setLoc(JoinLocation(parts, file.getContext()));
    }
    last = {op, written, line};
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
  if (const std::optional<CostlyToken> token = FindCostlyToken(text)) {
    const auto [line, column] =
        source.getLineAndColumn(llvm::SMLoc::getFromPointer(&text[token->at]));
    return WithNodeOfLine(AtPlace(Invalid(token->cause),
                                  absl::StrCat(name, ":", line, ":", column)),
                          source, line);
  }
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

// Each stands in a list of its own, which shows that it has not reached into
// the next.
std::string JoinPieces(const std::vector<std::string>& pieces) {
  std::string joined = "module attributes {tfg.pieces = [unit";
  for (const std::string& piece : pieces)
    absl::StrAppend(&joined, ",\n[", piece, "]");
  return joined + "\n]} {}";
}

absl::StatusOr<std::vector<mlir::Attribute>> ParsePieces(
    const std::string& joined, size_t count, const std::string& name,
    mlir::MLIRContext* context) {
  ASSIGN_OR_RETURN(const auto module, ParseWithMlir(joined, name, context));
  const auto lists = module.get()->getAttrOfType<mlir::ArrayAttr>("tfg.pieces");
  std::vector<mlir::Attribute> pieces;
  if (lists && lists.size() == count + 1) {
    for (const mlir::Attribute item : lists.getValue().drop_front()) {
      const auto list = llvm::dyn_cast<mlir::ArrayAttr>(item);
      if (list && list.size() == 1) pieces.push_back(list[0]);
    }
  }
  if (pieces.size() != count) return Invalid("expected exactly one attribute");
  return pieces;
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
