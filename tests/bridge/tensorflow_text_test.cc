// What TensorFlow prints and we never do is read, or refused by its name.

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;

// The text of `ir` after a trip through bytecode.
absl::StatusOr<std::string> Reprint(std::string ir) {
  for (const IrFormat format : {IrFormat::kBytecode, IrFormat::kText}) {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    const auto module = ParseIr(ir, &context, "m.mlir");
    if (!module.ok()) return module.status();
    ir = SerializeIr(**module, format).value();
  }
  return ir;
}

TEST(TensorFlowText, GpuDeviceMetadata) {
  const auto with = [](std::string_view fields) {
    return Reprint(absl::StrCat(
        "module attributes {tf.devices = {gpu = #tf_type.gpu_device_metadata<",
        fields, ">}} {}"));
  };
  for (const char* fields :
       {"cc_major = 8, cc_minor = 6", "cc_minor = 6, cc_major = 8"})
    EXPECT_THAT(with(fields).value(),
                HasSubstr("metadata<cc_major = 8, cc_minor = 6>"));
  EXPECT_THAT(with("cc_major = 8"), FailsWith("expected both"));
}

TEST(TensorFlowText, ArithConstant) {
  for (
      const char* op :
      {"arith.constant dense<2.0> : tensor<f32>",
       R"("arith.constant"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>)",
       R"("arith.constant"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>)"}) {
    EXPECT_THAT(
        Reprint(absl::StrCat("func.func @main() -> tensor<f32> {\n%c = ", op,
                             "\nreturn %c : tensor<f32>\n}"))
            .value(),
        HasSubstr("arith.constant dense<2.000000e+00> : tensor<f32>"));
  }
}

TEST(TensorFlowText, ANodeMayBeNamedLikeARegionOp) {
  // The comment in the dictionary keeps the line parser out.
  EXPECT_THAT(
      ExportText(R"(tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
      %a = IfRegion
      %b = WhileRegion [%a] {_mlir_name = "b" // %
      }
      %c = ForRegion name("c")
  })")
          .status(),
      absl::OkStatus());
}

}  // namespace
}  // namespace graphlift
