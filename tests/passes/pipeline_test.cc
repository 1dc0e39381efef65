// The library's side of passes. The lit tests beside this file cover what each
// pass does.

#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/convert.h"
#include "graphlift/passes.h"
#include "gtest/gtest.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

namespace graphlift {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A placeholder "n0" and a chain of identities up to "n<length>", last first.
proto::GraphDef Chain(int length) {
  proto::GraphDef graph;
  for (int i = length; i >= 0; --i) {
    proto::NodeDef& node = *graph.add_node();
    node.set_name(absl::StrCat("n", i));
    node.set_op(i == 0 ? "Placeholder" : "Identity");
    if (i != 0) node.add_input(absl::StrCat("n", i - 1));
  }
  return graph;
}

// The reports, and then the nodes as "name<-input"; or the failure.
std::vector<std::string> Outcome(const proto::GraphDef& graph,
                                 std::string_view pipeline) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  auto module = Import(graph, &context).value();
  std::vector<std::string> lines;
  const auto report = [&](std::string_view pass, std::string_view summary) {
    lines.push_back(absl::StrCat(pass, ": ", summary));
  };
  const absl::Status status =
      RunPipeline(*module, pipeline, {.report = report});
  if (!status.ok()) return {std::string(status.message())};
  const proto::GraphDef edited = Export(*module).value().ToGraphDef().value();
  for (const proto::NodeDef& node : edited.node()) {
    lines.push_back(node.input().empty()
                        ? node.name()
                        : absl::StrCat(node.name(), "<-", node.input(0)));
  }
  return lines;
}

TEST(Pipeline, ReportsEachPassInOrder) {
  EXPECT_THAT(
      Outcome(Chain(2),
              "builtin.module( toposort,\n rename{ from=n1\tto='m' } )"),
      ElementsAre("toposort: moved 2 nodes", "rename: renamed 1 node", "n0",
                  "m<-n0", "n2<-m"));
}

TEST(Pipeline, TakesListsBareQuotedAndInBraces) {
  for (const char* list : {"n1,n0", "{n1,n0}", "{'n1','n0'}", "\"n1\""}) {
    EXPECT_THAT(Outcome(Chain(2), absl::StrCat("prune{outputs=", list, "}")),
                ElementsAre("prune: removed 1 node", "n1<-n0", "n0"))
        << list;
  }
}

TEST(Pipeline, RefusesBadSyntaxBeforeAnyPassRuns) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "lacks a pass"},
      {"toposort,", "lacks a pass"},
      {"topsort", "there is no pass 'topsort'; the nearest are 'toposort'"},
      {"prune{output=a}", "it is written as prune{outputs=A,B inputs=C}"},
      {"prune{outputs=a, b}", "'b' is no option"},
      {"toposort{a=b}", "'a=b' is no option"},
      {"rename{from=a to=b from=c to=d}", "option 'from' is given twice"},
      {"prune{outputs=a", "a closing } is missing"},
      {"prune{outputs=a(}", "is missing"},
      {"prune{outputs=it's}", "is missing"},
      {"prune{outputs=(a b)}", "is no option"},
      {"prune{outputs=a}b", "expected PASS or PASS{option=value}"},
      {"tfg.func(toposort)", "expected PASS or PASS{option=value}"},
      {"prune" + std::string(1000, '{'), "nests too deeply"},
  };
  for (const auto& [pipeline, cause] : cases) {
    const std::string message(CheckPipeline(pipeline).message());
    EXPECT_THAT(message, ::testing::StartsWith("<pipeline>: error: "));
    EXPECT_THAT(message, HasSubstr(cause));
    EXPECT_THAT(Outcome(Chain(0), pipeline), ElementsAre(message));
  }
}

TEST(Pipeline, TakesTheUsageOfEveryPass) {
  EXPECT_EQ(ListPasses().size(), 21);
  for (const PassDescription& pass : ListPasses()) {
    EXPECT_EQ(CheckPipeline(pass.usage), absl::OkStatus());
    EXPECT_FALSE(pass.summary.empty()) << pass.name;
  }
}

TEST(Pipeline, RefusesInvalidIr) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  auto module = Import(Chain(0), &context).value();
  mlir::Operation& graph = module->getBody()->front();
  graph.getRegion(0).front().front().setAttr("_mlir_device",
                                             mlir::UnitAttr::get(&context));
  EXPECT_THAT(
      RunPipeline(*module, "toposort").message(),
      HasSubstr("node 'n0': attribute '_mlir_device' must be a string"));
}

// Recursion along it would overflow the stack.
TEST(Pipeline, CopesWithALongChain) {
  EXPECT_THAT(
      Outcome(Chain(100'000), "prune{outputs=n99999},toposort,remove-identity"),
      ElementsAre("prune: removed 1 node", "toposort: moved 100000 nodes",
                  "remove-identity: bypassed 99998 nodes; kept 1 as output",
                  "n0", "n99999<-n0"));
}

TEST(Pipeline, RunsOnManyThreads) {
  constexpr std::string_view kPipeline = "rename{from=n9 to=y},remove-identity";
  std::vector<std::vector<std::string>> outcomes(8);
  std::vector<std::thread> threads;
  for (std::vector<std::string>& outcome : outcomes)
    threads.emplace_back([&] { outcome = Outcome(Chain(9), kPipeline); });
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(outcomes,
              Each(ElementsAre(HasSubstr("renamed 1"), HasSubstr("bypassed 8"),
                               "y<-n0", "n0")));
}

TEST(Pipeline, PassesRunInAnyPassManager) {
  RegisterPasses();
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  auto module = Import(Chain(2), &context).value();
  std::vector<std::string> remarks;
  const mlir::ScopedDiagnosticHandler handler(
      &context,
      [&](mlir::Diagnostic& remark) { remarks.push_back(remark.str()); });
  mlir::PassManager manager(&context);
  ASSERT_TRUE(
      mlir::parsePassPipeline("prune{outputs=n0}", manager).succeeded());
  ASSERT_TRUE(manager.run(*module).succeeded());
  EXPECT_THAT(remarks, ElementsAre("removed 2 nodes"));
  EXPECT_EQ(Export(*module).value().ToGraphDef().value().node_size(), 1);
}

}  // namespace
}  // namespace graphlift
