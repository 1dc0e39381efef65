#include "mlir_bridge/values/diagnostics.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "llvm/Support/JSON.h"
#include "mlir/IR/Verifier.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

// To check dominance, MLIR numbers the ops of a block on first use, without a
// lock. Once they are numbered its verifier only reads.
void NumberOps(mlir::Operation* root) {
  static absl::Mutex mutex(absl::kConstInit);
  const absl::MutexLock lock(mutex);
  root->walk<mlir::WalkOrder::PreOrder>([](mlir::Operation* op) {
    if (op->getBlock() != nullptr && op->getNextNode() != nullptr)
      op->isBeforeInBlock(op->getNextNode());
    // Order means nothing among nodes.
    return llvm::isa<tfg::GraphOp, tfg::FuncOp>(op)
               ? mlir::WalkResult::skip()
               : mlir::WalkResult::advance();
  });
}

}  // namespace

DiagnosticCapture::DiagnosticCapture(mlir::MLIRContext* context,
                                     Options options)
    : options_(std::move(options)),
      handler_(context, [this, thread = std::this_thread::get_id()](
                            mlir::Diagnostic& diagnostic) {
        // MLIR's own workers hand theirs to the thread that waits for them.
        if (std::this_thread::get_id() != thread) return mlir::failure();
        Handle(diagnostic);
        return mlir::success();
      }) {}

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
  cause = llvm::json::fixUTF8(cause);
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
  if (context->isMultithreadingEnabled()) NumberOps(op);
  const DiagnosticCapture capture(context, {.file = PlaceOf(op)});
  return mlir::succeeded(mlir::verify(op)) ? absl::OkStatus()
                                           : capture.Failure();
}

}  // namespace graphlift
