// Reads any bytes as MLIR text, and as a weight file. What is read must print
// and read back, and what is exported must be a model that protobuf can read.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "graphlift/ir_file.h"
#include "mlir_bridge/io/safetensors.h"
#include "tests/fuzz/checks.h"

namespace graphlift {
namespace {

void FuzzWeightFile(std::string_view bytes) {
  const auto file =
      SafetensorsFile::Parse(absl::MakeCordFromExternal(bytes, [] {}));
  if (file.ok()) file->Read("w", {"F32", {300}}).IgnoreError();
}

void FuzzText(std::string_view bytes) {
  if (bytes.starts_with("ML\xefR")) return;  // Bytecode is MLIR's to read.
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseIr(std::string(bytes), &context);
  if (!Check(module.status())) return;
  const absl::StatusOr<Model> model =
      Export(**module, {.warn = [](std::string_view) {}});
  if (!Check(model.status())) return;
  Require(model->ToGraphDef().ok() || model->ToMetaGraphDef().ok() ||
              model->ToSavedModel().ok(),
          "protobuf cannot read the export");
  const absl::StatusOr<std::string> printed = SerializeIr(**module);
  if (!Check(printed.status())) return;
  const auto parsed = ParseIr(*printed, &context);
  Require(parsed.ok(), parsed.status().message());
}

}  // namespace
}  // namespace graphlift

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  graphlift::FuzzWeightFile(bytes);
  graphlift::FuzzText(bytes);
  return 0;
}
