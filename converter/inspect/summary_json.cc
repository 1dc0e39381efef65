// A summary for a program. Every key is always there, and null where unknown.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "converter/inspect/summary.h"
#include "converter/inspect/wording.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include "proto/base/json.h"
#include "proto/base/status.h"

namespace graphlift::inspect {
namespace {

using ::llvm::json::Value;

template <typename Texts>
Value TextList(const Texts& texts) {
  llvm::json::Array list;
  for (const auto& text : texts) list.push_back(JsonText(text));
  return list;
}

Value Shape(const proto::TensorShapeProto* shape) {
  if (shape == nullptr || shape->unknown_rank()) return nullptr;
  llvm::json::Array sizes;
  for (const auto& dim : shape->dim()) {
    sizes.push_back(dim.size() < 0 ? Value(nullptr) : Value(dim.size()));
  }
  return sizes;
}

class JsonWriter {
 public:
  explicit JsonWriter(llvm::raw_ostream& out) : json_(out, /*IndentSize=*/2) {}

  void Write(const Model& model, const std::vector<Summary>& summaries,
             const std::optional<Checkpoint>& checkpoint) {
    json_.object([&] {
      json_.attribute("file", TextOrNull(model.source().path));
      json_.attribute("kind", JsonText(ModelKindName(model.kind())));
      json_.attribute("encoding", JsonText(EncodingName(model.source())));
      List("graphs", summaries);
      if (checkpoint) {
        List("checkpoint", checkpoint->entries());
      } else {
        json_.attribute("checkpoint", nullptr);
      }
    });
  }

 private:
  template <typename Items>
  void List(llvm::StringRef key, const Items& items) {
    json_.attributeArray(key, [&] {
      for (const auto& item : items) json_.object([&] { Members(item); });
    });
  }

  void Counts(llvm::StringRef key, const std::vector<OpCount>& ops) {
    json_.attributeObject(key, [&] {
      for (const auto& [op, count] : ops) json_.attribute(op, count);
    });
  }

  void Members(const Summary& summary) {
    const auto& info = summary.meta_graph->meta_info_def();
    json_.attribute("tags", TextList(info.tags()));
    json_.attribute("tensorflow_version",
                    TextOrNull(info.tensorflow_version()));
    json_.attribute("producer", ProducerOf(*summary.graph));
    json_.attribute("min_consumer", summary.graph->versions().min_consumer());
    json_.attribute("nodes", summary.graph->node_size());
    List("signatures", summary.signatures);
    List("inputs", summary.inputs);
    List("outputs", summary.outputs);
    Counts("ops", summary.ops);
    Counts("custom_ops", summary.custom_ops);
    List("functions", summary.graph->library().function());
    json_.attributeObject("weights", [&] {
      json_.attribute("constants", summary.constants.count);
      json_.attribute("constant_bytes", summary.constants.bytes);
      json_.attribute("variables", summary.variables.count);
      json_.attribute("variable_bytes", summary.variables.bytes);
      List("largest", summary.largest);
    });
    List("dangling", summary.dangling);
    if (summary.layers != nullptr) List("layers", *summary.layers);
  }

  void Members(const Layer& layer) {
    json_.attribute("name", JsonText(layer.name));
    json_.attribute("ops", TextList(layer.ops));
    Members(TensorType{layer.dtype, &layer.shape});
    json_.attribute("parameters", layer.parameters);
    json_.attribute("multiply_adds", layer.multiply_adds);
  }

  void Members(const TensorType& type) {
    json_.attribute("dtype", type.dtype == proto::DT_INVALID
                                 ? Value(nullptr)
                                 : Value(TypeName(type.dtype)));
    json_.attribute("shape", Shape(type.shape));
  }

  void Members(const Signature& signature) {
    json_.attribute("key", JsonText(signature.key));
    json_.attribute("method", TextOrNull(signature.method));
    List("inputs", signature.inputs);
    List("outputs", signature.outputs);
  }

  void Members(const SignatureTensor& tensor) {
    json_.attribute("key", JsonText(tensor.key));
    json_.attribute("tensors", TextList(tensor.names));
    Members(tensor.type);
  }

  void Members(const Endpoint& endpoint) {
    json_.attribute("name", JsonText(endpoint.name));
    json_.attribute("op", JsonText(endpoint.op));
    Members(endpoint.type);
  }

  void Members(const proto::FunctionDef& function) {
    json_.attribute("name", JsonText(function.signature().name()));
    json_.attribute("nodes", function.node_def_size());
    json_.attribute("arguments", function.signature().input_arg_size());
    json_.attribute("results", function.signature().output_arg_size());
  }

  void Members(const Weight& weight) {
    json_.attribute("name", JsonText(weight.name));
    json_.attribute("function", TextOrNull(weight.function));
    json_.attribute("variable", weight.is_variable);
    json_.attribute("bytes", weight.bytes);
    Members(weight.type);
  }

  void Members(const CheckpointEntry& entry) {
    json_.attribute("key", JsonText(entry.key));
    Members(TensorType{entry.dtype, &entry.shape});
  }

  void Members(const Dangling& dangling) {
    json_.attribute("kind", JsonText(dangling.kind));
    json_.attribute("name", JsonText(dangling.name));
    json_.attribute("named_by", JsonText(dangling.user));
    json_.attribute("function", TextOrNull(dangling.function));
  }

  llvm::json::OStream json_;
};

}  // namespace

std::string SummariesAsJson(const Model& model,
                            const std::vector<Summary>& summaries,
                            const std::optional<Checkpoint>& checkpoint) {
  std::string text;
  llvm::raw_string_ostream out(text);
  JsonWriter(out).Write(model, summaries, checkpoint);
  out << '\n';
  return EscapedJson(text);
}

}  // namespace graphlift::inspect
