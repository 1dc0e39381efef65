#include "graphlift/roundtrip.h"

#include <string>
#include <utility>

#include "converter/api/lockless_context.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

absl::StatusOr<std::string> ImportAndPrint(const Model& model,
                                           const RoundTripOptions& options) {
  LocklessContext context;
  ASSIGN_OR_RETURN(
      const auto module,
      Import(model, &context, {.ops = options.ops, .warn = options.warn}));
  return SerializeIr(*module, options.format);
}

// Gets no op definitions, since the IR has to carry what it needs.
absl::StatusOr<Model> ParseAndExport(std::string ir, const std::string& name,
                                     const WarningHandler& warn) {
  LocklessContext context;
  ASSIGN_OR_RETURN(const auto module, ParseIr(std::move(ir), &context, name));
  return Export(*module, {.assume_verified = true, .warn = warn});
}

}  // namespace

absl::StatusOr<Comparison> RoundTrip(const Model& model,
                                     const RoundTripOptions& options) {
  ASSIGN_OR_RETURN(std::string ir, ImportAndPrint(model, options));
  ASSIGN_OR_RETURN(
      const Model exported,
      ParseAndExport(std::move(ir), model.source().path + " (as MLIR)",
                     options.warn));
  return Compare(model, exported,
                 {.variables = model.source().checkpoint != nullptr});
}

}  // namespace graphlift
