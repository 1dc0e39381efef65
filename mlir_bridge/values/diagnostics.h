// MLIR's diagnostics as statuses.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_DIAGNOSTICS_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_DIAGNOSTICS_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "mlir/IR/Diagnostics.h"

namespace graphlift {

// While it lives, keeps the diagnostics of its own thread from being printed.
class DiagnosticCapture {
 public:
  struct Options {
    // The place of a diagnostic that has none.
    std::string file;
    // Receives warnings, formatted.
    std::function<void(std::string_view)> warn;
  };

  DiagnosticCapture(mlir::MLIRContext* context, Options options);

  // The first error, with its place. Call it after a step has failed.
  absl::Status Failure() const;
  // The line of that error, or zero.
  unsigned failure_line() const { return failure_line_; }

 private:
  void Handle(mlir::Diagnostic& diagnostic);

  Options options_;
  absl::Status first_error_;
  unsigned failure_line_ = 0;
  mlir::ScopedDiagnosticHandler handler_;
};

// Runs MLIR's verifier on `op` and everything in it. Several threads may do so
// at once.
absl::Status Verify(mlir::Operation* op);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_DIAGNOSTICS_H_
