#include "proto/containers/tfjs_model.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/containers/tfjs_weights.h"
#include "proto/formats/json_proto.h"
#include "proto/formats/sniff.h"
#include "proto/os/paths.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

namespace json = llvm::json;

// LLVM's parser recurses without a limit.
absl::Status CheckNesting(std::string_view text) {
  int depth = 0;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_quoted && c == '\\') ++at;
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (c == '}' || c == ']') --depth;
    if ((c == '{' || c == '[') && ++depth > kMessageDepthLimit)
      return TooDeep();
  }
  return absl::OkStatus();
}

// `text` starts with a brace.
absl::StatusOr<json::Object> ParseObject(std::string_view text) {
  if (text.size() >= kMessageSizeLimit) return TooLarge("the file");
  RETURN_IF_ERROR(CheckNesting(text));
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value) {
    return Invalid("this TensorFlow.js model is no valid JSON: ",
                   llvm::toString(value.takeError()));
  }
  return std::move(*value->getAsObject());
}

// A string may be an array of bytes, where protobuf wants base64.
void EncodeBytes(json::Value& value) {
  const json::Array* items = value.getAsArray();
  if (items == nullptr) return;
  std::string bytes;
  for (const json::Value& item : *items) {
    const std::optional<int64_t> byte = item.getAsInteger();
    if (!byte || *byte < 0 || *byte > UINT8_MAX) return;
    bytes += static_cast<char>(*byte);
  }
  value = absl::Base64Escape(bytes);
}

// `outer_key` is that of the field which holds `value`.
void RespellStrings(json::Value& value, llvm::StringRef outer_key = "") {
  if (json::Array* items = value.getAsArray()) {
    for (json::Value& item : *items) RespellStrings(item);
  } else if (json::Object* fields = value.getAsObject()) {
    for (auto& [name, field] : *fields) {
      const llvm::StringRef key = name;
      if (key != "s" || field.getAsArray() == nullptr) {
        RespellStrings(field, key);
      } else if (outer_key == "list") {
        llvm::for_each(*field.getAsArray(), EncodeBytes);
      } else {
        EncodeBytes(field);
      }
    }
  }
}

absl::Status ParsePart(json::Value& part, std::string_view name,
                       google::protobuf::Message& message) {
  RespellStrings(part);
  const absl::StatusOr<std::string> bytes = JsonToWire(
      llvm::formatv("{0}", part).str(), name, *message.GetDescriptor());
  if (bytes.ok()) return MergeWire(*bytes, /*depth=*/0, message);
  // Its line and column are not those of the file.
  const llvm::StringRef said = bytes.status().message();
  return Within(Invalid(std::string_view(said.split("error: ").second)),
                "field", name);
}

bool IsLayersModel(const json::Object& model) {
  const json::Object* topology = model.getObject("modelTopology");
  return model.getString("format") == "layers-model" ||
         (topology != nullptr &&
          (topology->get("model_config") || topology->get("class_name")));
}

// Gives each constant the weight of its name.
class ConstantFiller {
 public:
  explicit ConstantFiller(const TfjsWeights& weights) : weights_(weights) {}

  absl::Status Fill(proto::GraphDef& graph) {
    for (proto::NodeDef& node : *graph.mutable_node())
      RETURN_IF_ERROR(Fill(node, node.name()));
    if (!graph.has_library()) return absl::OkStatus();
    // A function's constant may have the name of one of these by chance.
    const absl::flat_hash_set<std::string_view> of_graph = used_;
    for (auto& function : *graph.mutable_library()->mutable_function()) {
      const std::string& name = function.signature().name();
      for (proto::NodeDef& node : *function.mutable_node_def()) {
        // The converter renames the node itself, or only its weight.
        const std::string scoped = absl::StrCat(name, "/", node.name());
        const bool is_scoped =
            weights_.contains(scoped) || of_graph.contains(node.name());
        RETURN_IF_ERROR(Within(Fill(node, is_scoped ? scoped : node.name()),
                               "function", name));
      }
    }
    return absl::OkStatus();
  }

  std::vector<std::string_view> Unused() const {
    std::vector<std::string_view> names;
    for (const auto& [name, weight] : weights_) {
      if (!used_.contains(name)) names.push_back(name);
    }
    return names;
  }

 private:
  absl::Status Fill(proto::NodeDef& node, const std::string& name) {
    if (node.op() != "Const") return absl::OkStatus();
    const auto value = node.mutable_attr()->find("value");
    if (value == node.mutable_attr()->end() || !value->second.has_tensor())
      return Within(Invalid("it has no tensor"), "node", node.name());
    return Within(Fill(*value->second.mutable_tensor(), name), "node",
                  node.name());
  }

  absl::Status Fill(proto::TensorProto& tensor, const std::string& name) {
    proto::TensorProto bare;
    bare.set_dtype(tensor.dtype());
    if (tensor.has_tensor_shape())
      *bare.mutable_tensor_shape() = tensor.tensor_shape();
    const auto weight = weights_.find(name);
    if (weight == weights_.end()) {
      const bool is_whole = bare.ByteSizeLong() != tensor.ByteSizeLong() ||
                            CountElements(tensor.tensor_shape()) == 0;
      return is_whole ? absl::OkStatus()
                      : Invalid("the manifest has no weight for it");
    }
    used_.insert(weight->first);
    tensor = std::move(bare);
    return StoreWeight(weight->second, room_, tensor);
  }

  const TfjsWeights& weights_;
  absl::flat_hash_set<std::string_view> used_;
  uint64_t room_ = kMessageSizeLimit;
};

// TensorFlow.js needs only a name. Python's loader takes a name without a port
// for an op, and a missing shape for a scalar's.
void Complete(proto::TensorInfo& info) {
  if (info.name().empty()) return;
  if (!absl::StrContains(info.name(), ':')) info.set_name(info.name() + ":0");
  if (!info.has_tensor_shape())
    info.mutable_tensor_shape()->set_unknown_rank(true);
}

absl::StatusOr<Model> WithSignature(json::Object& model,
                                    proto::GraphDef graph) {
  json::Value* given = model.get("signature");
  if (json::Object* metadata = model.getObject("userDefinedMetadata");
      given == nullptr && metadata != nullptr) {
    given = metadata->get("signature");
  }
  if (given == nullptr || given->getAsObject() == nullptr)
    return Invalid("this TensorFlow.js model has no signature");
  // Which resource of the initializer an input stands for.
  if (json::Object* inputs = given->getAsObject()->getObject("inputs")) {
    for (auto& [key, input] : *inputs) {
      if (json::Object* fields = input.getAsObject())
        fields->erase("resourceId");
    }
  }
  proto::MetaGraphDef meta;
  meta.mutable_meta_info_def()->add_tags("serve");
  proto::SignatureDef& signature =
      (*meta.mutable_signature_def())["serving_default"];
  RETURN_IF_ERROR(ParsePart(*given, "signature", signature));
  if (signature.inputs().empty()) {
    for (const proto::NodeDef& node : graph.node()) {
      if (node.op() != "Placeholder") continue;
      (*signature.mutable_inputs())[node.name()].set_name(node.name() + ":0");
    }
  }
  for (auto* side : {signature.mutable_inputs(), signature.mutable_outputs()}) {
    for (auto& [key, info] : *side) Complete(info);
  }
  // A server refuses a signature without one.
  if (signature.method_name().empty())
    signature.set_method_name("tensorflow/serving/predict");
  *meta.mutable_graph_def() = std::move(graph);
  return Model::FromMessage(meta);
}

}  // namespace

bool IsTfjsModel(std::string_view bytes) {
  static constexpr std::string_view kFields[] = {
      "convertedBy",      "format",
      "generatedBy",      "initializerSignature",
      "modelInitializer", "modelTopology",
      "signature",        "userDefinedMetadata",
      "weightsManifest"};
  const TextStart start = ReadTextStart(bytes.substr(0, kSniffedBytes));
  return start.is_json && llvm::is_contained(kFields, start.first_field);
}

absl::StatusOr<Model> DecodeTfjsModel(const InputFile& input,
                                      const ReadOptions& options) {
  ASSIGN_OR_RETURN(json::Object model, ParseObject(input.view()));
  if (IsLayersModel(model)) {
    return Invalid(
        "this is a TensorFlow.js layers model, which lists Keras layers and "
        "holds no graph; convert it to a graph model, or use the SavedModel "
        "that it was made from");
  }
  if (model.getObject("modelTopology") == nullptr) {
    return Invalid(
        "this is JSON, but no model: a TensorFlow.js model has the field "
        "'modelTopology'");
  }
  proto::GraphDef graph;
  RETURN_IF_ERROR(
      ParsePart(*model.get("modelTopology"), "modelTopology", graph));
  ASSIGN_OR_RETURN(const TfjsWeights weights,
                   ReadTfjsWeights(model.get("weightsManifest"), input.path));
  ConstantFiller filler(weights);
  RETURN_IF_ERROR(filler.Fill(graph));

  ASSIGN_OR_RETURN(const Model read,
                   options.kind == ModelKind::kMetaGraph
                       ? WithSignature(model, std::move(graph))
                       : Model::FromMessage(graph));
  const auto warn = [&](std::string_view cause) {
    if (options.warn) options.warn(FormatWarning(input.path, cause));
  };
  if (model.getObject("modelInitializer") != nullptr) {
    warn("its 'modelInitializer' is left out, so nothing fills its tables");
  } else if (const auto unused = filler.Unused(); !unused.empty()) {
    warn(absl::StrCat("no constant takes the weight ", Quoted(unused.front()),
                      unused.size() > 1
                          ? absl::StrCat(" and ", unused.size() - 1, " more")
                          : ""));
  }
  return Model(read.kind(), read.bytes(),
               {.path = input.path, .encoding = Encoding::kJson});
}

std::vector<std::filesystem::path> ShardsOfTfjsModel(const InputFile& input) {
  const absl::StatusOr<json::Object> model = ParseObject(input.view());
  if (!model.ok()) return {};
  std::vector<std::filesystem::path> shards;
  for (const std::string& name : ShardNames(model->get("weightsManifest")))
    shards.push_back(FolderOf(input.path) / name);
  return shards;
}

}  // namespace graphlift
