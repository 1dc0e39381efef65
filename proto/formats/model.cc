#include "graphlift/model.h"

#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

absl::StatusOr<Model> Serialize(ModelKind kind,
                                const google::protobuf::MessageLite& message) {
  if (message.ByteSizeLong() >= kMessageSizeLimit) {
    return AtPlace(TooLarge("the model"), "");
  }
  return Model(kind, MoveToCord(SerializeDeterministically(message)));
}

template <typename Message>
absl::StatusOr<Message> Parse(const Model& model, ModelKind kind) {
  if (model.kind() != kind) {
    return AtPlace(Invalid("this is a ", ModelKindName(model.kind()),
                           ", not a ", ModelKindName(kind)),
                   model.source().path);
  }
  Message message;
  absl::Cord bytes = model.bytes();
  RETURN_IF_ERROR(AtPlace(MergeWire(bytes.Flatten(), /*depth=*/0, message),
                          model.source().path));
  return message;
}

}  // namespace

absl::StatusOr<Model> Model::FromMessage(const proto::GraphDef& graph) {
  return Serialize(ModelKind::kGraphDef, graph);
}

absl::StatusOr<Model> Model::FromMessage(
    const proto::MetaGraphDef& meta_graph) {
  return Serialize(ModelKind::kMetaGraph, meta_graph);
}

absl::StatusOr<Model> Model::FromMessage(const proto::SavedModel& saved_model) {
  return Serialize(ModelKind::kSavedModel, saved_model);
}

absl::StatusOr<proto::GraphDef> Model::ToGraphDef() const {
  return Parse<proto::GraphDef>(*this, ModelKind::kGraphDef);
}

absl::StatusOr<proto::MetaGraphDef> Model::ToMetaGraphDef() const {
  return Parse<proto::MetaGraphDef>(*this, ModelKind::kMetaGraph);
}

absl::StatusOr<proto::SavedModel> Model::ToSavedModel() const {
  return Parse<proto::SavedModel>(*this, ModelKind::kSavedModel);
}

std::string_view ModelKindName(ModelKind kind) {
  switch (kind) {
    case ModelKind::kGraphDef:
      return "GraphDef";
    case ModelKind::kMetaGraph:
      return "MetaGraph";
    case ModelKind::kSavedModel:
      return "SavedModel";
  }
  return "model";
}

std::string EscapeForDisplay(std::string_view text) { return Escaped(text); }

}  // namespace graphlift
