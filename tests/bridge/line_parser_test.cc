// The quick reader on lines that our printer does not write. The property
// tests cover those that it does.

#include "mlir_bridge/io/line_parser.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir_bridge/io/stock_parser.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

class Lines : public testing::Test {
 protected:
  Lines() {
    mlir::DialectRegistry dialects;
    RegisterDialects(dialects);
    context_.appendDialectRegistry(dialects);
    context_.loadAllAvailableDialects();
  }

  static std::string Function(std::string_view header) {
    return absl::StrCat("tfg.func ", header, " {\n  return\n}\n");
  }

  static std::string Print(mlir::ModuleOp module) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    module->print(
        stream, mlir::OpPrintingFlags().enableDebugInfo().printGenericOpForm());
    return text;
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
};

TEST_F(Lines, AHeaderIsReadAsMlirReadsIt) {
  for (const std::string_view header : {
           "@F()",
           R"(private generic @"a(%b: {"(%x: f32, %y: f32 {a = "), {"}))",
           R"(@F(%x: tensor<2xf32, {a = 1}> {b}, %y: f32 loc("a {b}")))",
           "@F(%x: f32 {a},\n  %y: f32 {b = [1,\n2]})\n  -> (f32, \n i1 {c})\n",
           "@F() attributes {tf.a, is_stateful, tf.b = 1, \"tf.c d\", tf.e}",
           "@F() attributes {tf.a = {tf.b}}",
           "@F(%x: f32) attributes {arg_attrs = [{a}, {}]}",
       }) {
    SCOPED_TRACE(header);
    const auto ours = ParseLines(Function(header), "m", &context_);
    const auto theirs = ParseWithMlir(Function(header), "m", &context_);
    ASSERT_EQ(theirs.status(), absl::OkStatus());
    ASSERT_TRUE(ours);
    EXPECT_EQ(Print(*ours), Print(**theirs));
  }
}

TEST_F(Lines, AWrongHeaderIsLeftToMlir) {
  for (const std::string_view header : {
           "@F(%x: f32 {a, a})",
           "@F(%x: f32 {a} {b})",
           "@F(%x: f32 {a}) attributes {arg_attrs = [{b}, {}]}",
           "@F() -> (f32 {a = })",
           "@F() attributes {tf.a, \"tf.a\"}",
           "@F() attributes {tf.a, }",
           "@F() attributes {tf.a, gradient = 1}",
           "@F() {} //",
       }) {
    SCOPED_TRACE(header);
    EXPECT_FALSE(ParseWithMlir(Function(header), "m", &context_).ok());
    EXPECT_FALSE(ParseLines(Function(header), "m", &context_));
  }
}

TEST_F(Lines, AWrongOpIsLeftToMlir) {
  const auto function = [](std::string_view line) {
    return absl::StrCat("tfg.func generic @F(%x: !tf_type.tensor) {\n", line,
                        "\n  return\n}\n");
  };
  EXPECT_TRUE(ParseLines(function(R"(%c = NoOp device("d") name("n") {a})"),
                         "m", &context_));
  EXPECT_TRUE(
      ParseLines(function(R"(%r = get_result(%x) "y" : 0)"), "m", &context_));
  for (const std::string_view line : {
           R"(%c = NoOp name("\q"))",
           R"(%c = NoOp device("\q"))",
           R"(%c = NoOp {a, a})",
           R"(%c = NoOp name("n") 7)",
           R"(%c = NoOp : () -> (f32))",
           R"(%r = get_result(%x) "\q" : 0)",
           R"(%r = get_result(%x) "y" : 0 : f32)",
           R"(return name("n"))",
           R"(return [%x.ctl 7])",
       }) {
    SCOPED_TRACE(line);
    EXPECT_FALSE(ParseWithMlir(function(line), "m", &context_).ok());
    EXPECT_FALSE(ParseLines(function(line), "m", &context_));
  }
}

}  // namespace
}  // namespace graphlift
