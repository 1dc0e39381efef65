// Imports any bytes as a model. What protobuf can read, and import accepts,
// must come back exactly.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "graphlift/roundtrip.h"
#include "proto/formats/decode_model.h"
#include "tests/fuzz/checks.h"

namespace graphlift {
namespace {

void Fuzz(std::string_view bytes) {
  const absl::StatusOr<Model> model = DecodeModel(
      {.path = "input", .bytes = absl::MakeCordFromExternal(bytes, [] {})}, {});
  if (!model.ok()) return;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  if (!Check(Import(*model, &context).status())) return;
  if (!model->ToGraphDef().ok() && !model->ToMetaGraphDef().ok() &&
      !model->ToSavedModel().ok())
    return;
  constexpr IrFormat kFormats[] = {IrFormat::kText, IrFormat::kGenericText,
                                   IrFormat::kBytecode};
  const absl::StatusOr<Comparison> comparison =
      RoundTrip(*model, {.format = kFormats[bytes.size() % 3]});
  Require(comparison.ok(), comparison.status().message());
  Require(comparison->equal(), comparison->ToText());
}

}  // namespace
}  // namespace graphlift

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  graphlift::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
