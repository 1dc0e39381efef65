#include "tests/support/conversion.h"

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace graphlift {

Model GraphOf(std::string_view text) {
  return *Model::FromMessage(ParseText<proto::GraphDef>(text));
}

std::string ImportText(const Model& model, const ImportOptions& options,
                       IrFormat format) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = Import(model, &context, options);
  const absl::StatusOr<std::string> text =
      module.ok() ? SerializeIr(**module, format) : module.status();
  EXPECT_EQ(text.status(), absl::OkStatus());
  return text.value_or("");
}

absl::StatusOr<Model> ExportText(std::string_view ir,
                                 std::vector<std::string>* warnings) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseIr(std::string(ir), &context, "m.mlir");
  if (!module.ok()) return module.status();
  return Export(**module, {.warn = [&](std::string_view warning) {
    if (warnings != nullptr) warnings->emplace_back(warning);
  }});
}

std::string Edited(std::string text, std::string_view from,
                   std::string_view to) {
  const size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from << " is not in\n"
                                   << text.substr(0, 2000);
  return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file) << "cannot read " << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

void PutFile(const std::string& path, std::string_view bytes) {
  EXPECT_TRUE(std::ofstream(path, std::ios::binary) << bytes)
      << "cannot write " << path;
}

std::string NewFolder() {
  std::string path = testing::TempDir() + "XXXXXX";
  EXPECT_NE(mkdtemp(path.data()), nullptr);
  return path + "/";
}

}  // namespace graphlift
