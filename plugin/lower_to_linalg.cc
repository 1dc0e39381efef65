#include "plugin/lower_to_linalg.h"

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "converter/frontend/entry_text.h"
#include "converter/frontend/option_names.h"
#include "graphlift/convert.h"
#include "graphlift/model_file.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace graphlift::plugin {
namespace {

// A diagnostic states its own severity.
std::string AsDiagnostic(std::string_view message, llvm::StringRef severity) {
  const std::string named = frontend::NameFlags(message);
  const auto [place, cause] = llvm::StringRef(named).split(severity);
  return (place + cause).str();
}

class LowerToLinalg
    : public mlir::PassWrapper<LowerToLinalg,
                               mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerToLinalg)

  LowerToLinalg() = default;
  // MLIR copies the options' values itself.
  LowerToLinalg(const LowerToLinalg& other) : PassWrapper(other) {}

  llvm::StringRef getArgument() const override { return "lower-to-linalg"; }
  llvm::StringRef getDescription() const override {
    return "Freezes a TensorFlow model and lowers it to MLIR's own dialects";
  }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    if (has_dialects) RegisterDialects(registry);
  }

 private:
  using Text = Option<std::string>;

  absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Lower() {
    if (!has_dialects)
      return absl::FailedPreconditionError("also give --load-dialect-plugin");
    const WarningHandler warn = [&](std::string_view warning) {
      mlir::emitWarning(mlir::UnknownLoc::get(&getContext()),
                        AsDiagnostic(warning, "warning: "));
    };
    const absl::StatusOr<EntryOptions> entry =
        frontend::ParseEntry({.signature = signature_,
                              .function = function_,
                              .inputs = inputs_,
                              .types = types_,
                              .shapes = shapes_,
                              .outputs = outputs_,
                              .control_outputs = control_outputs_});
    if (!entry.ok()) return entry.status();
    absl::StatusOr<Model> model = Export(getOperation(), {.warn = warn});
    if (model.ok()) {
      model = SelectFromModel(
          *model, {.tags = {tags_.begin(), tags_.end()}, .warn = warn});
    }
    if (!model.ok()) return model.status();
    return Import(*model, &getContext(),
                  {.dialect = Dialect::kLinalg,
                   .entry = *entry,
                   .warn = warn,
                   .checkpoint = checkpoint_});
  }

  void runOnOperation() override {
    auto lowered = Lower();
    if (!lowered.ok()) {
      mlir::emitError(mlir::UnknownLoc::get(&getContext()),
                      AsDiagnostic(lowered.status().message(), "error: "));
      return signalPassFailure();
    }
    getOperation().getBodyRegion().takeBody((*lowered)->getBodyRegion());
    getOperation()->setAttrs(lowered->get()->getAttrDictionary());
    getOperation()->setLoc((*lowered)->getLoc());
  }

  Text signature_{*this, "signature", llvm::cl::desc("Its key")};
  Text function_{*this, "function", llvm::cl::desc("A function instead")};
  Text inputs_{*this, "inputs", llvm::cl::desc("The tensors that are fed")};
  Text types_{*this, "input-types", llvm::cl::desc("Their types")};
  Text shapes_{*this, "input-shapes",
               llvm::cl::desc("Their shapes, such as ?,224,224,3:10")};
  Text outputs_{*this, "outputs",
                llvm::cl::desc("The tensors that are fetched")};
  Text control_outputs_{*this, "control-outputs",
                        llvm::cl::desc("Nodes that must run")};
  Text checkpoint_{*this, "checkpoint",
                   llvm::cl::desc("The variables' values, if the IR has none")};
  ListOption<std::string> tags_{*this, "tags",
                                llvm::cl::desc("Those of the MetaGraph")};
};

}  // namespace

void RegisterLowerToLinalg() { mlir::PassRegistration<LowerToLinalg>(); }

}  // namespace graphlift::plugin
