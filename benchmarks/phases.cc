// Times each phase of a conversion, on the models that the arguments name or
// else on two generated ones: many nodes, and large weights.

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmark/benchmark.h"
#include "graphlift/ir_file.h"
#include "mlir/IR/Verifier.h"

namespace graphlift {
namespace {

template <typename Value>
Value OrExit(absl::StatusOr<Value> result) {
  if (result.ok()) return *std::move(result);
  absl::FPrintF(stderr, "%s\n", result.status().message());
  std::exit(2);
}

proto::NodeDef& AddFloatNode(proto::GraphDef& graph, const std::string& op,
                             const std::string& type_attr) {
  proto::NodeDef& node = *graph.add_node();
  node.set_name(absl::StrCat("block_", graph.node_size() / 100, "/", op, "_",
                             graph.node_size()));
  node.set_op(op);
  (*node.mutable_attr())[type_attr].set_type(proto::DT_FLOAT);
  return node;
}

Model ManyNodes() {
  proto::GraphDef graph;
  AddFloatNode(graph, "Placeholder", "dtype");
  for (int i = 1; i < 100'000; ++i) {
    proto::NodeDef& node = AddFloatNode(graph, "AddV2", "T");
    node.add_input(graph.node(i - 1).name());
    node.add_input(graph.node(i / 2).name());
    (*node.mutable_attr())["_output_shapes"]
        .mutable_list()
        ->add_shape()
        ->add_dim()
        ->set_size(i % 64);
  }
  return OrExit(Model::FromMessage(graph));
}

Model LargeWeights() {
  constexpr int kFloats = 500'000;
  std::minstd_rand random;
  proto::GraphDef graph;
  for (int i = 0; i < 50; ++i) {
    proto::TensorProto& tensor =
        *(*AddFloatNode(graph, "Const", "dtype").mutable_attr())["value"]
             .mutable_tensor();
    tensor.set_dtype(proto::DT_FLOAT);
    tensor.mutable_tensor_shape()->add_dim()->set_size(kFloats);
    tensor.mutable_tensor_content()->resize(kFloats * sizeof(float));
    for (char& byte : *tensor.mutable_tensor_content())
      byte = static_cast<char>(random());
  }
  return OrExit(Model::FromMessage(graph));
}

// A fresh context, which caches nothing from an earlier iteration.
struct Ir {
  Ir() { context.disableMultithreading(); }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::string bytes;
};

using Step = std::function<void(Ir&)>;

// Times `phase` alone: neither `prepare` nor the teardown counts.
void Register(const std::string& name, const Step& prepare, const Step& phase) {
  benchmark::RegisterBenchmark(name,
                               [=](benchmark::State& state) {
                                 std::unique_ptr<Ir> ir;
                                 for (auto _ : state) {
                                   state.PauseTiming();
                                   ir = std::make_unique<Ir>();
                                   prepare(*ir);
                                   state.ResumeTiming();
                                   phase(*ir);
                                 }
                               })
      ->Unit(benchmark::kMillisecond)
      ->Iterations(5);
}

void RegisterPhases(const std::string& name, const Model& model) {
  const Step import = [=](Ir& ir) {
    ir.module = OrExit(Import(model, &ir.context));
  };
  Register(name + "/import", [](Ir&) {}, import);
  Register(name + "/verify", import,
           [](Ir& ir) { benchmark::DoNotOptimize(mlir::verify(*ir.module)); });
  Register(name + "/export", import, [](Ir& ir) {
    OrExit(Export(*ir.module, {.assume_verified = true}));
  });
  for (const auto& [form, format] :
       {std::pair("text", IrFormat::kText),
        std::pair("bytecode", IrFormat::kBytecode)}) {
    const Step write = [format](Ir& ir) {
      ir.bytes = OrExit(SerializeIr(*ir.module, format));
    };
    const Step write_elsewhere = [=](Ir& ir) {
      Ir source;
      import(source);
      write(source);
      ir.bytes = std::move(source.bytes);
    };
    Register(absl::StrCat(name, "/write_", form), import, write);
    Register(absl::StrCat(name, "/read_and_verify_", form), write_elsewhere,
             [](Ir& ir) {
               ir.module = OrExit(ParseIr(std::move(ir.bytes), &ir.context));
             });
  }
}

}  // namespace
}  // namespace graphlift

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i)
    graphlift::RegisterPhases(argv[i],
                              graphlift::OrExit(graphlift::ReadModel(argv[i])));
  if (argc == 1) {
    graphlift::RegisterPhases("many_nodes", graphlift::ManyNodes());
    graphlift::RegisterPhases("large_weights", graphlift::LargeWeights());
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
