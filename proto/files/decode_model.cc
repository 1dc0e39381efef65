#include "proto/files/decode_model.h"

#include <string_view>

#include "absl/strings/match.h"
#include "google/protobuf/text_format.h"
#include "proto/status.h"
#include "proto/wire.h"

namespace graphlift {

bool HoldsMlir(const InputFile& input) {
  const std::string_view start = input.view().substr(0, 4096);
  return start.starts_with("ML\xEFR") || start.starts_with("module") ||
         absl::StrContains(start, "tfg.");
}

absl::StatusOr<Model> DecodeModel(const InputFile& input,
                                  const ReadOptions& options) {
  if (input.bytes.size() >= kMessageSizeLimit) {
    return AtPlace(TooLarge("the file"), input.path);
  }
  WireReader reader(input.view());
  for (WireField field; reader.Next(field);) {
  }
  if (reader.ok()) {
    return Model(options.kind.value_or(ModelKind::kGraphDef), input.bytes,
                 {.path = input.path});
  }
  proto::GraphDef graph;
  if (!google::protobuf::TextFormat::ParseFromString(input.view(), &graph)) {
    return AtPlace(Invalid("not a GraphDef"), input.path);
  }
  return Model(ModelKind::kGraphDef,
               absl::Cord(SerializeDeterministically(graph)),
               {.path = input.path, .encoding = Encoding::kText});
}

absl::StatusOr<Model> SelectFromModel(const Model& model,
                                      const ReadOptions& options) {
  if (options.tags.empty() && !options.graph_only) return model;
  return AtPlace(Invalid("cannot select from this model"), model.source().path);
}

std::string PlaceOf(const Model& model, const NodeAddress& address) {
  return model.source().path;
}

}  // namespace graphlift
