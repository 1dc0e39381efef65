#include "converter/inspect/summary.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/strip.h"
#include "converter/inspect/duplicate_variables.h"
#include "converter/inspect/endpoints.h"
#include "proto/ops/op_table.h"
#include "proto/ops/tensor_name.h"
#include "proto/view/graph_view.h"

namespace graphlift::inspect {
namespace {

constexpr size_t kLargestListed = 5;

std::vector<SignatureTensor> ListTensors(
    const google::protobuf::Map<std::string, proto::TensorInfo>& infos) {
  std::vector<SignatureTensor> tensors;
  for (const auto& [key, info] : infos) {
    SignatureTensor& tensor = tensors.emplace_back();
    tensor.key = key;
    tensor.type = {info.dtype(),
                   info.has_tensor_shape() ? &info.tensor_shape() : nullptr};
    AddTensorNames(info, tensor.names);
  }
  std::ranges::sort(tensors, {}, &SignatureTensor::key);
  return tensors;
}

class Summarizer {
 public:
  Summarizer(const proto::GraphDef& graph,
             const proto::MetaGraphDef& meta_graph, const OpTable& ops)
      : summary_{.graph = &graph, .meta_graph = &meta_graph}, ops_(ops) {
    for (const proto::FunctionDef& function : graph.library().function()) {
      functions_.insert(function.signature().name());
    }
  }

  Summary Run() && {
    const GraphView main(*summary_.graph);
    duplicates_ = FindDuplicateVariables(main);
    AddEndpoints(main);
    AddBody(main, "");
    AddSignatures(main);
    CheckMetaGraph(main);
    const proto::FunctionDefLibrary& library = summary_.graph->library();
    for (const proto::FunctionDef& function : library.function()) {
      AddBody(GraphView(function), function.signature().name());
    }
    for (const proto::GradientDef& gradient : library.gradient()) {
      CheckFunction(gradient.gradient_func(), "", gradient.function_name());
    }
    for (const auto& gradient : library.registered_gradients()) {
      CheckFunction(gradient.gradient_func(), "",
                    gradient.registered_op_type());
    }
    ListOps();
    std::ranges::stable_sort(summary_.largest, std::greater(), &Weight::bytes);
    summary_.largest.resize(std::min(summary_.largest.size(), kLargestListed));
    return std::move(summary_);
  }

 private:
  void AddEndpoints(const GraphView& graph) {
    const auto describe = [&](int index) {
      const Vertex& vertex = graph[index];
      return Endpoint{vertex.name, vertex.op(), TypeOf(*vertex.node, ops_)};
    };
    const Endpoints ends = GuessEndpoints(graph, *summary_.meta_graph, ops_);
    for (const int i : ends.inputs) summary_.inputs.push_back(describe(i));
    for (const int i : ends.outputs) summary_.outputs.push_back(describe(i));
  }

  void AddSignatures(const GraphView& graph) {
    for (const auto& [key, signature] : summary_.meta_graph->signature_def()) {
      summary_.signatures.push_back({key, signature.method_name(),
                                     ListTensors(signature.inputs()),
                                     ListTensors(signature.outputs())});
    }
    std::ranges::sort(summary_.signatures, {}, &Signature::key);
    for (const Signature& signature : summary_.signatures) {
      for (const auto* side : {&signature.inputs, &signature.outputs}) {
        for (const SignatureTensor& tensor : *side) {
          for (const std::string_view name : tensor.names) {
            CheckTensor(graph, "signature", name, signature.key);
          }
        }
      }
    }
  }

  // What a loader looks up by name, apart from the signatures.
  void CheckMetaGraph(const GraphView& graph) {
    const proto::MetaGraphDef& meta_graph = *summary_.meta_graph;
    const proto::SaverDef& saver = meta_graph.saver_def();
    for (const std::string* name :
         {&saver.filename_tensor_name(), &saver.save_tensor_name(),
          &saver.restore_op_name()}) {
      if (!name->empty()) CheckTensor(graph, "saver", *name, "saver_def");
    }
    for (const proto::AssetFileDef& asset : meta_graph.asset_file_def()) {
      if (!asset.tensor_info().has_name()) continue;
      CheckTensor(graph, "asset", asset.tensor_info().name(), asset.filename());
    }
    std::map<std::string_view, const proto::CollectionDef*> sorted;
    for (const auto& [key, collection] : meta_graph.collection_def()) {
      sorted.emplace(key, &collection);
    }
    for (const auto& [key, collection] : sorted) {
      for (const std::string& name : collection->node_list().value()) {
        CheckTensor(graph, "collection", name, key);
      }
    }
  }

  void CheckTensor(const GraphView& graph, std::string_view kind,
                   std::string_view name, std::string_view user) {
    if (!graph.Find(SplitGraphInput(name).node)) {
      summary_.dangling.push_back({kind, name, "", user});
    }
  }

  void AddBody(const GraphView& body, std::string_view function) {
    for (const Vertex& vertex : body.vertices()) {
      for (const Edge& edge : vertex.inputs) {
        if (body[edge.source].role != Vertex::Role::kMissing) continue;
        summary_.dangling.push_back(
            {"input", body[edge.source].name, function, vertex.name});
      }
      if (vertex.node == nullptr) continue;
      ++counts_[vertex.op()];
      if (IsWeight(*vertex.node) && !duplicates_.contains(vertex.node))
        AddWeight(*vertex.node, function);
      CheckColocations(*vertex.node, body, function);
      for (const std::string_view name : FunctionsNamedBy(*vertex.node)) {
        CheckFunction(name, function, vertex.name);
      }
    }
  }

  void AddWeight(const proto::NodeDef& node, std::string_view function) {
    const bool is_variable = IsVariable(node.op());
    WeightTotal& total = is_variable ? summary_.variables : summary_.constants;
    ++total.count;
    if (const std::optional<int64_t> bytes = WeightBytes(node, ops_)) {
      total.bytes = AddBytes(total.bytes, *bytes);
      summary_.largest.push_back(
          {node.name(), function, is_variable, TypeOf(node, ops_), *bytes});
    }
  }

  void CheckColocations(const proto::NodeDef& node, const GraphView& body,
                        std::string_view function) {
    const auto classes = node.attr().find("_class");
    if (classes == node.attr().end()) return;
    for (std::string_view name : classes->second.list().s()) {
      if (absl::ConsumePrefix(&name, "loc:@") && !body.Find(name)) {
        summary_.dangling.push_back(
            {"colocation", name, function, node.name()});
      }
    }
  }

  // An op may stand where a function does, as in SymbolicGradient.
  void CheckFunction(std::string_view name, std::string_view function,
                     std::string_view user) {
    if (ops_.Find(name) == nullptr) {
      summary_.dangling.push_back({"function", name, function, user});
    }
  }

  void ListOps() {
    for (const auto& [op, count] : counts_) summary_.ops.push_back({op, count});
    std::ranges::sort(summary_.ops, {}, [](const OpCount& entry) {
      return std::pair(-entry.count, entry.op);
    });
    for (const OpCount& entry : summary_.ops) {
      if (!functions_.contains(entry.op) && !FindBuiltinOp(entry.op)) {
        summary_.custom_ops.push_back(entry);
      }
    }
  }

  Summary summary_;
  const OpTable& ops_;
  absl::flat_hash_set<std::string_view> functions_;
  DuplicateVariables duplicates_;
  absl::flat_hash_map<std::string_view, int64_t> counts_;
};

}  // namespace

Summary Summarize(const proto::GraphDef& graph,
                  const proto::MetaGraphDef& meta_graph, const OpTable& ops) {
  return Summarizer(graph, meta_graph, ops).Run();
}

std::optional<int> ProducerOf(const proto::GraphDef& graph) {
  if (graph.has_versions()) return graph.versions().producer();
  if (graph.version() != 0) return graph.version();
  return std::nullopt;
}

std::string_view EncodingName(const ModelSource& source) {
  if (source.is_mlir) return "mlir";
  if (source.encoding == Encoding::kBinary) return "binary";
  return source.encoding == Encoding::kText ? "text" : "json";
}

}  // namespace graphlift::inspect
