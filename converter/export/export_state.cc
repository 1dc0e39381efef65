#include "converter/export/export_state.h"

#include <string>
#include <utility>

#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/values/shared_context.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {

std::vector<mlir::Operation*> OpsIn(mlir::Block& block) {
  std::vector<mlir::Operation*> ops;
  for (mlir::Operation& op : block) ops.push_back(&op);
  return ops;
}

absl::Status ExportState::WriteRuns(const std::vector<mlir::Operation*>& ops,
                                    size_t length, WriteRun write,
                                    absl::Cord& out) {
  if (ops.size() <= length) return write(ops, *this, out);
  struct Written {
    absl::Status status;
    absl::Cord bytes;
    std::vector<std::string> warnings;
  };
  return MapRunsIn(
      ops.front()->getContext(), ops, length,
      [&](absl::Span<mlir::Operation* const> run) {
        Written written;
        const WarningHandler hold = [&](std::string_view warning) {
          written.warnings.emplace_back(warning);
        };
        ExportState state = {.warn = hold};
        written.status = write(run, state, written.bytes);
        return written;
      },
      [&](Written written) {
        if (warn) llvm::for_each(written.warnings, warn);
        out.Append(std::move(written.bytes));
        if (out.size() >= kMessageSizeLimit)
          written.status.Update(TooLarge("the model"));
        return written.status;
      });
}

absl::Status ExportState::WriteNodes(absl::Span<mlir::Operation* const> ops,
                                     InputSpeller& speller, int number,
                                     int depth, absl::Cord& out) {
  for (mlir::Operation& op : llvm::make_pointee_range(ops)) {
    if (!tfg::IsNode(&op) || tfg::IsExternal(&op)) {
      WarnOfDropped(&op, op.getRawDictionaryAttrs(), [](llvm::StringRef name) {
        return name == tfg::kNameAttr;
      });
      continue;
    }
    const LocationParts location = SplitLocation(op.getLoc());
    const std::string_view name = speller.NameOf(&op);
    const auto inputs = speller.SpellInputs(&op, Hint(location.hints));
    absl::Status status = inputs.ok()
                              ? nodes.Write({&op, tfg::AttrsWithProperties(&op),
                                             location, name, *inputs, depth},
                                            number, out)
                              : inputs.status();
    if (status.ok() && out.size() >= kMessageSizeLimit)
      status = TooLarge("with this node, the model");
    if (!status.ok())
      return AtPlace(Within(status, "node", name), PlaceOf(&op));
  }
  return absl::OkStatus();
}

void ExportState::WarnOfDropped(
    mlir::Operation* op, mlir::DictionaryAttr attrs,
    llvm::function_ref<bool(llvm::StringRef)> is_exported) const {
  for (const mlir::NamedAttribute attr : attrs) {
    if (!warn || is_exported(attr.getName())) continue;
    warn(FormatWarning(
        PlaceOf(op),
        absl::StrCat("attribute ", Quoted(attr.getName().getValue()), " in ",
                     Quoted(op->getName().getStringRef()),
                     " has no place in a model, and is left out")));
  }
}

}  // namespace graphlift
