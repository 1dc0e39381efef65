// What a program that embeds the library relies on: threads, the ownership of
// weights, silence, and the use of its own context.

#include <filesystem>
#include <latch>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/convert.h"
#include "graphlift/inspect.h"
#include "graphlift/ir_file.h"
#include "graphlift/matchers.h"
#include "graphlift/model_file.h"
#include "graphlift/node.h"
#include "graphlift/passes.h"
#include "graphlift/values.h"
#include "gtest/gtest.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "tests/api/helpers.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;

std::string PathFor(std::string_view name) {
  return absl::StrCat(testing::TempDir(), "/", name);
}

bool IsMapped(std::string_view name) {
  return absl::StrContains(ReadFile("/proc/self/maps"),
                           absl::StrCat("/", name));
}

// Takes `shared` through a pass and one of the stored forms.
void ConvertAndCheck(const Model& shared, int thread) {
  const std::string path =
      PathFor(absl::StrCat("thread", thread, thread % 3 ? ".mlir" : ".mlirbc"));
  const std::string name = absl::StrCat("w", thread);
  {
    mlir::MLIRContext context;
    const auto module = Ok(Import(shared, &context));
    FindNode(*module, "w").value().SetName(name);
    EXPECT_EQ(RunPipeline(*module, "toposort"), absl::OkStatus());
    const WeightStorage weights =
        thread % 3 == 1 ? WeightStorage::kExternal : WeightStorage::kInline;
    EXPECT_EQ(WriteIr(*module, path, {.weights = weights}), absl::OkStatus());
  }
  EXPECT_THAT(LoadModel(path),
              EqualsModel(GraphWithWeights(/*first=*/0, name)));
  EXPECT_TRUE(DescribeModel(shared).ok());
}

// This comes first, so that the threads also race to use each table first.
TEST(Threads, ConvertOneModelWithAContextEach) {
  constexpr int kThreads = 9;
  const Model shared = Ok(Model::FromMessage(GraphWithWeights()));
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      for (int round = 0; round < 5; ++round) {
        EXPECT_NO_THROW(ConvertAndCheck(shared, thread));
      }
    });
  }
}

TEST(Ownership, TheLastUserOfAMappedFileReleasesIt) {
  const std::string path = PathFor("mapped.pb");
  ASSERT_EQ(WriteModel(Ok(Model::FromMessage(GraphWithWeights())), path),
            absl::OkStatus());
  std::optional<Model> exported;
  std::optional<Constant> constant;
  {
    mlir::MLIRContext context;
    const auto module = Ok(Import(Ok(ReadModel(path)), &context));
    std::filesystem::remove(path);
    EXPECT_TRUE(IsMapped("mapped.pb")) << "the module outlives its Model";
    exported = Ok(Export(*module));
    constant = Ok(FindNode(*module, "w").value().ReadConstant());
  }
  EXPECT_THAT(*exported, EqualsModel(GraphWithWeights()));
  exported.reset();
  EXPECT_TRUE(IsMapped("mapped.pb")) << "a Constant outlives everything else";
  EXPECT_EQ(constant->NumberAt(kWeights - 1), kWeights - 1);
  constant.reset();
  EXPECT_FALSE(IsMapped("mapped.pb"));
}

TEST(Ownership, AnExportedModelOutlivesItsContextAndItsFiles) {
  for (const std::string_view name : {"a.mlir", "a.mlirbc", "external.mlir"}) {
    SCOPED_TRACE(name);
    const std::string folder = PathFor("stored");
    const std::string path = absl::StrCat(folder, "/", name);
    std::filesystem::create_directories(folder);
    Model exported;
    {
      mlir::MLIRContext writer;
      mlir::MLIRContext reader;
      const WeightStorage weights = name == "external.mlir"
                                        ? WeightStorage::kExternal
                                        : WeightStorage::kInline;
      ASSERT_EQ(WriteIr(*Ok(Import(GraphWithWeights(), &writer)), path,
                        {.weights = weights}),
                absl::OkStatus());
      const auto module = Ok(ReadIr(path, &reader));
      std::filesystem::remove_all(folder);
      exported = Ok(Export(*module));
    }
    EXPECT_THAT(exported, EqualsModel(GraphWithWeights()));
    exported = Model();
    EXPECT_FALSE(IsMapped("stored/"));
  }
}

TEST(Ownership, ReplacingTheFileLeavesAModuleAsItWas) {
  const std::string path = PathFor("replaced.pb");
  const auto write = [&](float first) {
    return WriteModel(Ok(Model::FromMessage(GraphWithWeights(first))), path);
  };
  ASSERT_EQ(write(1), absl::OkStatus());
  mlir::MLIRContext context;
  const auto module = Ok(Import(Ok(ReadModel(path)), &context));
  ASSERT_EQ(write(2), absl::OkStatus());
  EXPECT_THAT(Export(*module), EqualsModel(GraphWithWeights(1)));
}

TEST(Ownership, TheCallersBytesAreSharedUntilTheContextGoes) {
  const std::string bytes = GraphWithWeights().SerializeAsString();
  bool released = false;
  {
    mlir::MLIRContext context;
    const auto module = Ok(Import(
        Model(ModelKind::kGraphDef,
              absl::MakeCordFromExternal(bytes, [&] { released = true; })),
        &context));
    const Constant weights = Ok(FindNode(*module, "w").value().ReadConstant());
    EXPECT_TRUE(weights.BytesAt(0)->data() > bytes.data() &&
                weights.BytesAt(0)->data() < bytes.data() + bytes.size());
    EXPECT_FALSE(released);
  }
  EXPECT_TRUE(released);
}

// Every status from giving `bytes` to each entry point that takes any.
std::vector<absl::Status> FailuresFor(std::string_view bytes) {
  const std::string path = PathFor("bad");
  PutFile(path, bytes);
  const Model model(ModelKind::kGraphDef, absl::Cord(bytes));
  absl::Cord pieces = absl::MakeCordFromExternal(bytes, [] {});
  pieces.Append(Ok(Model::FromMessage(GraphWithWeights())).bytes());
  mlir::MLIRContext context;
  return {ReadModel(path).status(),
          ReadOpList(path).status(),
          ReadIr(path, &context).status(),
          LoadModel(path).status(),
          model.ToGraphDef().status(),
          Import(model, &context).status(),
          Compare(model, Model()).status(),
          Compare(Model(model.kind(), pieces), Model()).status(),
          DescribeModel(model).status(),
          CheckPipeline(bytes)};
}

TEST(Silence, BadInputGivesAStatusAndPrintsNothing) {
  constexpr std::string_view kInputs[] = {
      "\xff\xfe\xfd",
      "\x0a\x03\x0a\x01\xff",  // A node whose name is not UTF-8.
      "node { name: 3 }",
      R"({"node": [{"name": 3}]})",
      "ML\xefR\x0d truncated",
      "module { tfg.graph { oops",
      R"(module { "tfg.return"() : () -> () })",
  };
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  std::vector<absl::Status> failures;
  for (const std::string_view input : kInputs) {
    for (const absl::Status& failure : FailuresFor(input))
      failures.push_back(failure);
  }

  mlir::MLIRContext context;
  // A warning, which has no handler to go to.
  const auto module = Ok(
      Import(GraphOf("node { name: 'n' op: 'A' input: 'absent' }"), &context));
  failures.push_back(RunPipeline(*module, "prune{outputs=none}"));
  failures.push_back(RunPipeline(*module, "prune{no_such_option=1}"));
  FindNode(*module, "n")
      ->control_result()
      .setType(mlir::NoneType::get(&context));
  failures.push_back(Export(*module).status());

  const std::string errors = testing::internal::GetCapturedStderr();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(errors, "");
  for (size_t i = 0; i < failures.size(); ++i)
    EXPECT_THAT(failures[i].message(), HasSubstr("error: ")) << "number " << i;
}

TEST(Mistakes, NullIrGivesAStatus) {
  mlir::MLIRContext context;
  mlir::OpBuilder builder(&context);
  for (const absl::Status& status :
       {Export({}).status(), WriteIr({}, PathFor("null.mlir")),
        SerializeIr({}).status(), RunPipeline({}, "toposort"),
        LowerNode(nullptr).status(),
        LiftNode({}, llvm::SmallVector<mlir::Value>(1), builder).status()}) {
    EXPECT_THAT(status.message(), HasSubstr(" is null"));
  }
}

TEST(Mistakes, AnyInputThatWasDroppedFailsTheVerifier) {
  const Model model = GraphOf(R"(
      node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_BOOL } } }
      node { name: "y" op: "F" input: ["x", "^x"] }
      library { function {
        signature { name: "F" input_arg { name: "a" type: DT_BOOL }
                    output_arg { name: "b" type: DT_BOOL } }
        node_def { name: "n" op: "LogicalNot" input: "a" }
        ret { key: "b" value: "n:y:0" } } })");
  for (const Dialect dialect : {Dialect::kTfg, Dialect::kExecutor}) {
    mlir::MLIRContext context;
    const auto module = Ok(Import(model, &context, {.dialect = dialect}));
    int dropped = 0;
    module.get().walk([&](mlir::Operation* op) {
      for (mlir::OpOperand& input : op->getOpOperands()) {
        const mlir::Value value = input.get();
        input.drop();
        EXPECT_THAT(Export(*module), FailsWith("null"));
        input.set(value);
        ++dropped;
      }
    });
    EXPECT_GE(dropped, 4);
  }
}

TEST(Mistakes, PassesRefuseTheExecutorDialect) {
  mlir::MLIRContext context;
  const auto module = Ok(Import(GraphOf("node { name: 'n' op: 'NoOp' }"),
                                &context, {.dialect = Dialect::kExecutor}));
  EXPECT_THAT(RunPipeline(*module, "toposort").message(),
              HasSubstr("works on the tfg dialect only"));
}

TEST(CustomContext, KeepsItsSettingsAndItsHandler) {
  mlir::MLIRContext context;
  std::vector<std::string> seen;
  const mlir::ScopedDiagnosticHandler handler(
      &context,
      [&](mlir::Diagnostic& diagnostic) { seen.push_back(diagnostic.str()); });

  const auto module = Ok(Import(GraphWithWeights(), &context));
  EXPECT_EQ(RunPipeline(*module, "toposort"), absl::OkStatus());
  EXPECT_TRUE(ParseIr(Ok(SerializeIr(*module)), &context).ok());
  EXPECT_FALSE(ParseIr("module { oops", &context).ok());
  mlir::emitError(module.get().getLoc()) << "the caller's own";

  EXPECT_THAT(seen, testing::ElementsAre("the caller's own"));
  EXPECT_TRUE(context.isMultithreadingEnabled());
  EXPECT_FALSE(context.allowsUnregisteredDialects());
}

TEST(CustomContext, ReadsOurTextWithMlirsOwnParser) {
  mlir::MLIRContext first;
  const std::string text =
      Ok(SerializeIr(*Ok(Import(GraphWithWeights(), &first))));

  mlir::DialectRegistry registry;
  RegisterDialects(registry);
  mlir::MLIRContext second(registry);
  const auto module = mlir::parseSourceString<mlir::ModuleOp>(text, &second);
  ASSERT_TRUE(module);
  EXPECT_THAT(Export(*module), EqualsModel(GraphWithWeights()));
}

TEST(CustomContext, HoldsSeveralModelsWhoseWeightsHaveOneName) {
  mlir::MLIRContext context;
  const auto first = Ok(Import(GraphWithWeights(1), &context));
  const auto second = Ok(Import(GraphWithWeights(2), &context));
  const auto third =
      Ok(ParseIr(Ok(SerializeIr(*first, IrFormat::kBytecode)), &context));
  EXPECT_THAT(Export(*first), EqualsModel(GraphWithWeights(1)));
  EXPECT_THAT(Export(*second), EqualsModel(GraphWithWeights(2)));
  EXPECT_THAT(Export(*third), EqualsModel(GraphWithWeights(1)));
}

}  // namespace
}  // namespace graphlift
