// Finds a model's variables in an outline of its graph, which has only the
// attributes that tracing looks at.

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "google/protobuf/arena.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/value_tracer.h"
#include "proto/checkpoint/variables.h"

namespace graphlift {
namespace {

using ::graphlift::proto::FunctionDef;
using ::graphlift::proto::GraphDef;
using ::graphlift::proto::MetaGraphDef;
using ::graphlift::proto::NodeDef;

constexpr std::string_view kTracedAttributes[] = {"container", "dtype", "f",
                                                  "shape", "shared_name"};

// The payloads of one field of a message, of which `type` is an example.
absl::StatusOr<WireParts> Payloads(const WireParts& message, int number,
                                   const google::protobuf::MessageLite& type) {
  WireParts payloads;
  for (const std::string_view part : message) {
    WireReader reader(part);
    for (WireField field; reader.Next(field);) {
      if (field.Holds(number)) payloads.push_back(field.payload);
    }
    if (!reader.ok()) return Malformed(type);
  }
  return payloads;
}

std::string_view KeyOf(std::string_view map_entry) {
  std::string_view key;
  WireReader reader(map_entry);
  for (WireField field; reader.Next(field);) {
    if (field.Holds(kMapKeyField)) key = field.payload;
  }
  return key;
}

absl::Status OutlineNode(std::string_view bytes, NodeDef& node) {
  std::string_view value;
  WireReader reader(bytes);
  for (WireField field; reader.Next(field);) {
    if (field.Holds(NodeDef::kAttrFieldNumber)) {
      const std::string_view name = KeyOf(field.payload);
      if (name == "value") value = field.bytes;
      if (std::ranges::count(kTracedAttributes, name) == 0) continue;
    } else if (field.number > NodeDef::kInputFieldNumber) {
      continue;
    }
    RETURN_IF_ERROR(MergeWire(field.bytes, /*depth=*/0, node));
  }
  if (!reader.ok()) return Malformed(node);
  if (AttrOf(node, "dtype").type() != proto::DT_STRING) return absl::OkStatus();
  return MergeWire(value, /*depth=*/0, node);
}

absl::Status OutlineGraph(const WireParts& bytes, GraphDef& graph) {
  ASSIGN_OR_RETURN(const WireParts nodes,
                   Payloads(bytes, GraphDef::kNodeFieldNumber, graph));
  for (const std::string_view node : nodes) {
    RETURN_IF_ERROR(OutlineNode(node, *graph.add_node()));
  }
  ASSIGN_OR_RETURN(const WireParts library,
                   Payloads(bytes, GraphDef::kLibraryFieldNumber, graph));
  ASSIGN_OR_RETURN(
      const WireParts functions,
      Payloads(library, proto::FunctionDefLibrary::kFunctionFieldNumber,
               graph.library()));
  for (const std::string_view function_bytes : functions) {
    FunctionDef& function = *graph.mutable_library()->add_function();
    WireParts body;
    WireParts unused;
    RETURN_IF_ERROR(SplitFields({function_bytes},
                                {{FunctionDef::kNodeDefFieldNumber, &body},
                                 {FunctionDef::kAttrFieldNumber, &unused},
                                 {FunctionDef::kArgAttrFieldNumber, &unused}},
                                /*depth=*/0, function));
    for (const std::string_view node : body) {
      RETURN_IF_ERROR(OutlineNode(node, *function.add_node_def()));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<GraphVariables> FindInGraph(const WireParts& bytes,
                                           const proto::SaverDef* saver) {
  google::protobuf::Arena arena;
  GraphDef& graph = *google::protobuf::Arena::Create<GraphDef>(&arena);
  RETURN_IF_ERROR(OutlineGraph(bytes, graph));
  return FindVariables(graph, saver);
}

absl::StatusOr<GraphVariables> FindInMetaGraph(std::string_view bytes) {
  const MetaGraphDef& type = MetaGraphDef::default_instance();
  ASSIGN_OR_RETURN(const WireParts graph,
                   Payloads({bytes}, MetaGraphDef::kGraphDefFieldNumber, type));
  ASSIGN_OR_RETURN(const WireParts saver_parts,
                   Payloads({bytes}, MetaGraphDef::kSaverDefFieldNumber, type));
  proto::SaverDef saver;
  for (const std::string_view part : saver_parts) {
    RETURN_IF_ERROR(MergeWire(part, /*depth=*/0, saver));
  }
  return FindInGraph(graph, saver_parts.empty() ? nullptr : &saver);
}

absl::StatusOr<std::vector<GraphVariables>> FindInModel(
    ModelKind kind, std::string_view bytes) {
  if (bytes.size() >= kMessageSizeLimit) return TooLarge("the model");
  WireParts messages = {bytes};
  if (kind == ModelKind::kSavedModel) {
    ASSIGN_OR_RETURN(
        messages, Payloads({bytes}, proto::SavedModel::kMetaGraphsFieldNumber,
                           proto::SavedModel::default_instance()));
  }
  std::vector<GraphVariables> found;
  for (const std::string_view message : messages) {
    ASSIGN_OR_RETURN(found.emplace_back(), kind == ModelKind::kGraphDef
                                               ? FindInGraph({message}, nullptr)
                                               : FindInMetaGraph(message));
  }
  return found;
}

}  // namespace

absl::StatusOr<std::vector<GraphVariables>> FindVariables(const Model& model) {
  absl::Cord bytes = model.bytes();
  auto found = FindInModel(model.kind(), bytes.Flatten());
  RETURN_IF_ERROR(AtPlace(found.status(), model.source().path));
  return found;
}

}  // namespace graphlift
