#include "mlir_bridge/values/diagnostics.h"

#include <algorithm>
#include <utility>

#include "llvm/Support/JSON.h"
#include "mlir/IR/Verifier.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift {

DiagnosticCapture::DiagnosticCapture(mlir::MLIRContext* context,
                                     Options options)
    : options_(std::move(options)),
      handler_(context,
               [this](mlir::Diagnostic& diagnostic) { Handle(diagnostic); }) {}

absl::Status DiagnosticCapture::Failure() const {
  if (!first_error_.ok()) return first_error_;
  return AtPlace(Invalid("MLIR failed without giving a reason"), options_.file);
}

void DiagnosticCapture::Handle(mlir::Diagnostic& diagnostic) {
  // MLIR may quote a whole attribute, and that may be a tensor.
  constexpr size_t kLongestCause = 600;
  std::string cause = diagnostic.str();
  // MLIR's own advice is a flag that this program does not have.
  if (cause.starts_with("operation being parsed with an unregistered dialect"))
    cause = "this op is of an unknown dialect, and has no GraphDef form";
  // The character may well be one that no editor shows.
  if (cause == "unexpected character")
    cause += "; look for a no-break space, a curly quote or a control code";
  cause.resize(
      std::min(cause.size(), cause.find(". If this is intended, please call")));
  if (cause.size() > kLongestCause)
    cause.replace(kLongestCause, std::string::npos, "...");
  if (!llvm::json::isUTF8(cause)) cause = llvm::json::fixUTF8(cause);
  std::string place = PlaceOf(diagnostic.getLocation());
  if (place.empty()) place = options_.file;
  if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error) {
    if (!first_error_.ok()) return;
    first_error_ = AtPlace(Invalid(cause), place);
    const mlir::FileLineColRange line =
        SplitLocation(diagnostic.getLocation()).place;
    failure_line_ = line ? line.getStartLine() : 0;
  } else if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Warning &&
             options_.warn) {
    options_.warn(FormatWarning(place, cause));
  }
}

absl::Status Verify(mlir::Operation* op) {
  mlir::MLIRContext* context = op->getContext();
  // Otherwise each error prints its op, with all weights, into a note.
  const bool prints_ops = context->shouldPrintOpOnDiagnostic();
  context->printOpOnDiagnostic(false);
  const DiagnosticCapture capture(context, {.file = PlaceOf(op)});
  const bool is_valid = mlir::succeeded(mlir::verify(op));
  context->printOpOnDiagnostic(prints_ops);
  return is_valid ? absl::OkStatus() : capture.Failure();
}

}  // namespace graphlift
