#include "converter/export/export_state.h"

#include "mlir_bridge/dialect/nodes.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {

absl::Status ExportState::WriteNodes(mlir::Block& body, InputSpeller& speller,
                                     int number, int depth, absl::Cord& out) {
  for (mlir::Operation& op : body) {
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
