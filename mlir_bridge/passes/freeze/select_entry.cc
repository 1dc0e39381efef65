#include "mlir_bridge/passes/freeze/select_entry.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "mlir_bridge/passes/freeze/entry_nodes.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/unused_functions.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/init_op.h"
#include "proto/tensor/dtype.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_SELECTENTRY
#include "mlir_bridge/passes/passes.h.inc"

namespace {

absl::StatusOr<proto::TensorShapeProto> ParseShape(std::string_view text) {
  proto::TensorShapeProto shape;
  shape.set_unknown_rank(text == "*");
  if (text == "*" || text == "scalar") return shape;
  for (const std::string_view item : absl::StrSplit(text, 'x')) {
    int64_t size = -1;
    if (item != "?" && (!absl::SimpleAtoi(item, &size) || size < 0))
      return Invalid(Quoted(text), " is no shape; write it like ?x3 or scalar");
    shape.add_dim()->set_size(size);
  }
  return shape;
}

// An input "x:1" is fed as "x_1", and "x:0" as "x".
std::string KeyOfInput(const std::string& tensor, const BodyEdit& nodes) {
  if (nodes.Find(tensor) != nullptr) return tensor;
  const TensorName name = SplitGraphInput(tensor);
  const int port = PortNumber(name.port).value_or(0);
  return port == 0 ? std::string(name.node)
                   : absl::StrCat(name.node, "_", port);
}

void Describe(const Endpoint& endpoint, proto::TensorInfo& info) {
  info.set_name(endpoint.tensor);
  info.set_dtype(endpoint.dtype);
  if (endpoint.shape) *info.mutable_tensor_shape() = *endpoint.shape;
}

// Python's loader takes a tensor without a shape for a scalar.
void StateShapes(google::protobuf::Map<std::string, proto::TensorInfo>& infos) {
  for (auto& [key, info] : infos) {
    if (info.has_name() && !info.has_tensor_shape())
      info.mutable_tensor_shape()->set_unknown_rank(true);
  }
}

// Drops all that describes other entries, or names nodes in a form that cannot
// follow them.
void DropOtherEntries(const std::string& kept, BodyEdit& nodes) {
  GraphEdit& edit = nodes.graph();
  proto::MetaGraphDef& meta = edit.meta_graph();
  for (const std::string& key : SortedKeys(meta.signature_def())) {
    if (key == kept || key == kInitSignature) continue;
    meta.mutable_signature_def()->erase(key);
    edit.report().Count("dropped # signature(s)");
  }
  edit.DropObjectGraph();
  const auto is_node = [&](const std::string& text) {
    return nodes.Find(nodes.body().NodeIn(text)) != nullptr;
  };
  for (const CollectionItem& item : edit.collection_items()) {
    const auto* texts = std::get_if<CollectionItem::Opaque>(&item.value);
    if (texts != nullptr && llvm::any_of(*texts, is_node))
      edit.DropCollection(std::string(item.collection));
  }
  const std::vector<std::string> init_ops = InitOpsOf(meta);
  if (meta.signature_def().contains(kInitSignature) && init_ops.size() == 1)
    SetInitOp(init_ops.front(), meta);
}

class SelectEntry : public impl::SelectEntryBase<SelectEntry> {
 public:
  using Base::Base;

  EntryKeys* keys = nullptr;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (!signature.empty() + !function.empty() +
            !(inputs.empty() && outputs.empty()) >
        1)
      return Invalid(
          "give a signature, a function, or inputs and outputs, but only one "
          "of these; control outputs count as outputs");
    if (signature.getValue() == kInitSignature)
      return Invalid(Quoted(kInitSignature), " is the init op, and no entry");
    if (!inputs.empty() && outputs.empty())
      return Invalid("the option `inputs` needs the option `outputs`");
    if (graphs.size() == 1 && graphs[0]->main()) return absl::OkStatus();
    if (graphs.size() == 1) return Invalid("the model has no graph");
    return Invalid("the model has ", graphs.size(),
                   " MetaGraphs; choose one with the option `tags`");
  }

  absl::Status Apply(GraphEdit& edit) override {
    auto& signatures = *edit.meta_graph().mutable_signature_def();
    BodyEdit nodes(*edit.main(), edit);
    std::string key;
    Endpoints endpoints;
    if (!function.empty()) {
      Captures captures(checkpoint, nodes);
      ASSIGN_OR_RETURN(endpoints, AddCall(function, captures, nodes));
    } else if (!outputs.empty()) {
      for (const std::string& tensor : inputs)
        endpoints.inputs.push_back({KeyOfInput(tensor, nodes), tensor});
      for (const std::string& tensor : outputs)
        endpoints.outputs.push_back({.tensor = tensor});
    } else {
      ASSIGN_OR_RETURN(key, ChooseSignature(edit.meta_graph(), signature));
      endpoints = EndpointsOf(signatures.at(key));
      // The graph knows the shapes best, and signatures do get them wrong.
      for (Endpoint& input : endpoints.inputs) input.shape.reset();
    }
    if (endpoints.outputs.empty())
      return Invalid("the signature ", Quoted(key), " has no outputs");
    const bool is_explicit = function.empty() && !outputs.empty();
    if (is_explicit && inputs.empty())
      RETURN_IF_ERROR(AddNeededPlaceholders(nodes, endpoints));
    RETURN_IF_ERROR(ApplyShapesAndTypes(endpoints.inputs));
    if (is_explicit) RETURN_IF_ERROR(AddNeededPlaceholders(nodes, endpoints));

    DropOtherEntries(key, nodes);
    RETURN_IF_ERROR(MakeEntryNodes(nodes, endpoints));
    proto::SignatureDef& chosen =
        signatures[key.empty() ? std::string(kDefaultSignature) : key];
    if (key.empty()) chosen.set_method_name("tensorflow/serving/predict");
    for (const Endpoint& input : endpoints.inputs) {
      if (input.mention != nullptr) *input.mention = input.tensor;
      if (key.empty() || chosen.inputs().contains(input.key))
        Describe(input, (*chosen.mutable_inputs())[input.key]);
    }
    for (const auto [i, output] : llvm::enumerate(endpoints.outputs)) {
      if (output.mention != nullptr) *output.mention = output.tensor;
      if (key.empty())
        Describe(
            output,
            (*chosen.mutable_outputs())[is_explicit ? outputs[i] : output.key]);
    }
    StateShapes(*chosen.mutable_outputs());
    if (keys != nullptr && !key.empty()) {
      *keys = {.signature = key};
    } else if (keys != nullptr) {
      *keys = {.signature = std::string(kDefaultSignature)};
      for (const Endpoint& input : endpoints.inputs)
        keys->inputs.push_back(input.key);
      for (const auto [i, output] : llvm::enumerate(endpoints.outputs))
        keys->outputs.push_back(is_explicit ? outputs[i] : output.key);
    }
    if (!key.empty()) edit.report().Note("chose the signature " + Quoted(key));
    DropUnusedFunctions(edit, [](Body) {});
    return absl::OkStatus();
  }

  absl::Status ApplyShapesAndTypes(std::vector<Endpoint>& endpoints) {
    for (const size_t count : {shapes.size(), types.size()}) {
      if (count == 0 || count == endpoints.size()) continue;
      std::vector<std::string> keys;
      for (const Endpoint& input : endpoints) keys.push_back(Quoted(input.key));
      return Invalid(count, count == shapes.size() ? " shapes" : " types",
                     " are given for ", endpoints.size(),
                     " inputs: ", absl::StrJoin(keys, ", "));
    }
    for (auto [input, text] : llvm::zip(endpoints, *shapes)) {
      ASSIGN_OR_RETURN(input.shape, ParseShape(text));
    }
    for (auto [input, name] : llvm::zip(endpoints, *types)) {
      if (name == "?") continue;
      const proto::DataType signed_as = RemoveRef(input.dtype);
      if (!proto::DataType_Parse(name, &input.dtype))
        return Invalid(Quoted(name), " is no type; write it like DT_FLOAT");
      if (signed_as != proto::DT_INVALID && signed_as != input.dtype) {
        return Invalid("input ", Quoted(input.key), " has the type ",
                       DataTypeName(signed_as), ", not ", name);
      }
    }
    return absl::OkStatus();
  }
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateSelectEntry(SelectEntryOptions options,
                                              EntryKeys* keys) {
  auto pass = std::make_unique<SelectEntry>(std::move(options));
  pass->keys = keys;
  return pass;
}

}  // namespace graphlift::passes
