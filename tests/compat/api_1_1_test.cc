// A program that was written against release 1.1, and names every public
// function and field that it added. Every later release must compile and pass
// it unchanged.

#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "graphlift/check.h"
#include "graphlift/compare.h"
#include "graphlift/convert.h"
#include "graphlift/freeze.h"
#include "graphlift/inspect.h"
#include "graphlift/ir_file.h"
#include "graphlift/model_file.h"
#include "graphlift/passes.h"
#include "graphlift/problem.h"
#include "graphlift/shapes.h"
#include "graphlift/signature.h"
#include "graphlift/threads.h"
#include "graphlift/weights.h"
#include "gtest/gtest.h"

namespace graphlift {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kFolder = "testdata/compat/v2/keras/model";
constexpr const char* kKernel = "net/dense/kernel_1";

class Api : public testing::Test {
 protected:
  std::string Lift(const ImportOptions& options) {
    return *SerializeIr(**Import(model_, &context_, options), IrFormat::kText,
                        WeightStorage::kNumbers);
  }

  const Model model_ = *ReadModel(kFolder);
  const WarningHandler warn_ = [](std::string_view) {};
  mlir::MLIRContext context_;
};

TEST_F(Api, Reads) {
  SetFileAccess(FileAccess::kCopy);
  const Model with_values = *ApplyReadOptions(
      *ReadModel(kFolder), {.variables = true, .checkpoint = ""});
  SetFileAccess(FileAccess::kMap);
  EXPECT_NE(with_values.source().checkpoint, nullptr);
  EXPECT_FALSE(with_values.source().is_frozen);
  const Model back = *LoadModelFromMemory(
      *SerializeIr(**Import(with_values, &context_), IrFormat::kBytecode),
      {.trust_bytecode = false,
       .warn_of_problems = true,
       .entry = EntryNodes::kPlaceholders},
      "name");
  const Comparison comparison = *Compare(model_, back, {.variables = true});
  EXPECT_TRUE(comparison.equal() && comparison.variables);
  const std::string input = testing::TempDir() + "/input.pb";
  ASSERT_TRUE(WriteModel(model_, input).ok());
  EXPECT_FALSE(CheckSparesInputs({.path = input,
                                  .weights = WeightStorage::kInline,
                                  .copy_from = "",
                                  .edits = "",
                                  .checkpoint = ""},
                                 {input})
                   .ok());
}

TEST_F(Api, ImportsEachDialect) {
  EXPECT_THAT(Lift({.infer_shapes = true}), HasSubstr("tensor<?x20xf32>"));
  EXPECT_THAT(Lift({.dialect = Dialect::kLinalg, .checkpoint = kFolder}),
              HasSubstr("linalg.matmul"));
  EXPECT_THAT(Lift({.dialect = Dialect::kSavedModel,
                    .entry = {.function = "",
                              .graph_as_function = false,
                              .convert_legacy_fed_inputs = false,
                              .exported_names = {"serve"},
                              .object_graph = false},
                    .lift_variables = true,
                    .upgrade_legacy = false,
                    .splat_weights = false}),
              HasSubstr("tf_saved_model.global_tensor"));
  EXPECT_TRUE(RunPipeline(**Import(model_, &context_), "bind-variables",
                          {.folder = kFolder})
                  .ok());
}

TEST_F(Api, FreezesAndRepackages) {
  const Model frozen = *Freeze(model_, {.entry = {.signature = "serve"},
                                        .checkpoint = "",
                                        .kind = ModelKind::kGraphDef,
                                        .ops = {},
                                        .warn = warn_});
  const Model served = *Repackage(frozen, {.kind = ModelKind::kSavedModel,
                                           .entry = {.outputs = {"output_0"}},
                                           .ops = {},
                                           .warn = warn_});
  const Model part = *ExtractSignature(served, {.signature = "", .ops = {}});
  EXPECT_THAT(*DrawModel(part, {.ops = {}, .shapes = true, .layers = true}),
              HasSubstr("digraph"));
  EXPECT_TRUE(CompareSignatures(served, served,
                                {.signature = "", .compare = {}, .warn = warn_})
                  ->equal());
}

TEST_F(Api, KnowsShapes) {
  EXPECT_TRUE(InferShapes(model_, {.ops = {}}).ok());
  const auto layers = *MeasureLayers(model_);
  const Layer& layer = layers.at(0).at(0);
  EXPECT_THAT(layer.ops, Contains("MatMul"));
  EXPECT_EQ(layer.dtype, proto::DT_FLOAT);
  EXPECT_EQ(layer.shape.dim(1).size(), 20);
  EXPECT_EQ(layer.parameters, 16 * 20 + 20);
  EXPECT_EQ(layer.multiply_adds, 16 * 20);
  EXPECT_THAT(*DescribeModel(model_, {.ops = {}, .warn = {}, .layers = layers}),
              HasSubstr(layer.name));
}

TEST_F(Api, Checks) {
  EXPECT_THAT(*CheckFile(kFolder), IsEmpty());
  const Model bad =
      *LoadModelFromMemory("node { name: 'a' op: 'NoOp' input: '^b' }");
  const std::vector<Problem> problems = *Check(bad, {.ops = {}});
  const Problem& problem = problems.at(0);
  EXPECT_EQ(problem.severity, Problem::Severity::kError);
  EXPECT_NE(problem.severity, Problem::Severity::kWarning);
  EXPECT_EQ(problem.file + problem.function + problem.node, "<memory>a");
  EXPECT_EQ(problem.line + problem.column, 0);
  EXPECT_THAT(FormatProblem(problem), HasSubstr(problem.cause));
  EXPECT_FALSE(IsSound(problems));
  EXPECT_THAT(ProblemsAsJson(problems), HasSubstr("\"sound\": false"));
  int warnings = 0;
  WarnOfProblems(**Import(bad, &context_), {},
                 [&](std::string_view) { ++warnings; });
  EXPECT_EQ(warnings, 1);
}

TEST_F(Api, SharesWork) {
  const ThreadLimit limit(2);
  std::vector<int> made(3);
  EXPECT_TRUE(ForEachInOrder(
                  made.size(), [&](size_t index) { made[index] = 1; },
                  [](size_t) { return absl::OkStatus(); })
                  .ok());
  EXPECT_THAT(made, ElementsAre(1, 1, 1));
}

TEST_F(Api, ReplacesWeights) {
  EXPECT_THAT(*ReadWeights(model_, {.warn = warn_}),
              Contains(Field(&NamedTensor::name, kKernel)));
  const NamedTensor zeros = {.name = kKernel,
                             .dtype = proto::DT_FLOAT,
                             .shape = {16, 20},
                             .bytes = absl::Cord({"\0\0\0\0", 4}),
                             .strings = {}};
  const Comparison comparison =
      *Compare(model_, *ReplaceWeights(model_, {zeros}), {.variables = true});
  EXPECT_THAT(comparison.differences,
              Contains(Field(&Difference::variable, kKernel)));
  EXPECT_TRUE(comparison.differences.at(0).key.has_value());

  const std::string prefix = testing::TempDir() + "/values";
  ASSERT_TRUE(WriteCheckpoint({zeros}, prefix).ok());
  const NamedTensor stored = ReadCheckpoint(prefix)->at(0);
  EXPECT_THAT(stored.shape, ElementsAre(16, 20));
  EXPECT_EQ(stored.bytes, std::string(sizeof(float) * 16 * 20, '\0'));
}

}  // namespace
}  // namespace graphlift
