// Reading a module changes nothing, so threads may share one.

#include <cstddef>
#include <latch>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "graphlift/matchers.h"
#include "graphlift/node.h"
#include "gtest/gtest.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "tests/api/helpers.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

constexpr IrFormat kFormats[] = {IrFormat::kText, IrFormat::kGenericText,
                                 IrFormat::kBytecode};

void OnThreads(absl::FunctionRef<void(int)> work) {
  constexpr int kThreads = 4;
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      for (int round = 0; round < 10; ++round) work(thread);
    });
  }
}

// Read from text, so that each op has a place, which writers leave out.
Module ModuleWithPlaces(Dialect dialect, mlir::MLIRContext& context) {
  proto::GraphDef graph = GraphWithWeights();
  (*graph.mutable_node(0)->mutable_attr())["dtype"].set_type(proto::DT_FLOAT);
  for (int i = 0; i < 50; ++i) {
    proto::NodeDef& node = *graph.add_node();
    node.set_name(absl::StrCat("n", i));
    node.set_op("Neg");
    node.add_input(graph.node(i).name());
    (*node.mutable_attr())["T"].set_type(proto::DT_FLOAT);
  }
  return Ok(
      ParseIr(ImportText(Ok(Model::FromMessage(graph)), {.dialect = dialect}),
              &context));
}

// The location and the attributes of each op, and all there is to each blob.
auto StateOf(mlir::ModuleOp module) {
  std::vector<const void*> ops;
  std::vector<std::tuple<const void*, size_t, bool>> blobs;
  module.walk([&](mlir::Operation* op) {
    ops.push_back(op->getLoc().getAsOpaquePointer());
    ops.push_back(op->getRawDictionaryAttrs().getAsOpaquePointer());
    if (const auto weights =
            op->getAttrOfType<mlir::DenseResourceElementsAttr>("value")) {
      const mlir::AsmResourceBlob& blob = *weights.getRawHandle().getBlob();
      blobs.emplace_back(blob.getData().data(), blob.getDataAlignment(),
                         blob.isMutable());
    }
  });
  EXPECT_EQ(blobs.size(), 1);
  return std::tuple(ops, blobs);
}

TEST(SharedModule, ThreadsExportAndWriteItWhileItStaysUntouched) {
  for (const Dialect dialect : {Dialect::kTfg, Dialect::kExecutor}) {
    mlir::MLIRContext lockless;
    lockless.disableMultithreading();
    const Module alone = ModuleWithPlaces(dialect, lockless);
    const auto state_alone = StateOf(*alone);
    const Model model = Ok(Export(*alone));
    std::vector<std::string> files;
    for (const IrFormat format : kFormats)
      files.push_back(Ok(SerializeIr(*alone, format)));
    EXPECT_EQ(StateOf(*alone), state_alone);

    mlir::MLIRContext context;
    const Module shared = ModuleWithPlaces(dialect, context);
    const auto state = StateOf(*shared);
    const std::string folder = NewFolder();
    const std::jthread watcher([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        ASSERT_EQ(StateOf(*shared), state);
        std::this_thread::yield();
      }
    });
    OnThreads([&](int thread) {
      EXPECT_THAT(Export(*shared), EqualsModel(model));
      for (size_t i = 0; i < files.size(); ++i)
        EXPECT_TRUE(Ok(SerializeIr(*shared, kFormats[i])) == files[i]);
      EXPECT_EQ(WriteIr(*shared, absl::StrCat(folder, thread, ".mlir"),
                        {.weights = WeightStorage::kExternal}),
                absl::OkStatus());
    });
  }
}

TEST(SharedModule, EachThreadGetsItsOwnError) {
  mlir::MLIRContext context;
  std::vector<Module> modules;
  for (int thread = 0; thread < 4; ++thread) {
    modules.push_back(ModuleWithPlaces(Dialect::kTfg, context));
    FindNode(*modules.back(), absl::StrCat("n", thread))
        ->control_result()
        .setType(mlir::NoneType::get(&context));
  }
  OnThreads([&](int thread) {
    EXPECT_THAT(Export(*modules[thread]),
                FailsWith(absl::StrCat("node 'n", thread, "'")));
  });
}

TEST(SharedModule, AUsersBlobIsLeftAloneAndWhatIsReadOutlivesIt) {
  const proto::GraphDef expected = GraphWithWeights(/*first=*/7);
  const std::string& bytes =
      expected.node(0).attr().at("value").tensor().tensor_content();
  std::optional<Model> exported;
  std::optional<Constant> constant;
  {
    mlir::MLIRContext context;
    const Module module = Ok(Import(GraphWithWeights(), &context));
    const Node node = FindNode(*module, "w").value();
    llvm::cast<mlir::DenseResourceElementsAttr>(node.GetAttr("value"))
        .getRawHandle()
        .getResource()
        ->setBlob(mlir::HeapAsmResourceBlob::allocateAndCopyWithAlign(
            {bytes.data(), bytes.size()}, alignof(float)));
    const auto state = StateOf(*module);
    exported = Ok(Export(*module));
    constant = Ok(node.ReadConstant());
    for (const IrFormat format : kFormats)
      EXPECT_THAT(ExportText(Ok(SerializeIr(*module, format))),
                  EqualsModel(expected));
    EXPECT_EQ(StateOf(*module), state);
  }
  EXPECT_THAT(*exported, EqualsModel(expected));
  EXPECT_EQ(constant->NumberAt(1), 8);
}

TEST(SharedModule, TheWeightsOfBytecodeAreNotCopied) {
  mlir::MLIRContext context;
  const Module module =
      Ok(ParseIr(ImportText(Ok(Model::FromMessage(GraphWithWeights())), {},
                            IrFormat::kBytecode),
                 &context));
  const Node node = FindNode(*module, "w").value();
  const void* stored =
      llvm::cast<mlir::DenseResourceElementsAttr>(node.GetAttr("value"))
          .getData()
          .data();
  EXPECT_EQ(Ok(node.ReadConstant()).BytesAt(0)->data(), stored);
}

}  // namespace
}  // namespace graphlift
