#include "proto/saved_model/side_files.h"

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/wire_format_lite.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/wire_survey.h"

namespace graphlift {
namespace {

using ::google::protobuf::Any;
using ::google::protobuf::internal::WireFormatLite;
using ::graphlift::proto::CollectionDef;
using ::graphlift::proto::MetaGraphDef;

// Visits the length-delimited fields of a message that is in pieces, as an
// exported one is. False if it is malformed.
bool VisitPayloads(const absl::Cord& message,
                   absl::FunctionRef<void(int, absl::Cord)> visit) {
  google::protobuf::io::CordInputStream pieces(&message);
  google::protobuf::io::CodedInputStream stream(&pieces);
  while (const uint32_t tag = stream.ReadTag()) {
    if (WireFormatLite::GetTagWireType(tag) !=
        WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      if (!WireFormatLite::SkipField(&stream, tag)) return false;
      continue;
    }
    int size = 0;
    if (!stream.ReadVarintSizeAsInt(&size)) return false;
    const int start = stream.CurrentPosition();
    if (!stream.Skip(size)) return false;
    visit(WireFormatLite::GetTagFieldNumber(tag), message.Subcord(start, size));
  }
  return stream.ConsumedEntireMessage();
}

void AddAsset(std::string_view asset_file_def, SideFiles& files) {
  files.assets.emplace(
      FirstPayload(asset_file_def, proto::AssetFileDef::kFilenameFieldNumber));
}

void AddCollection(std::string_view entry, SideFiles& files) {
  const std::string_view key = FirstPayload(entry, kMapKeyField);
  const std::string_view value = FirstPayload(entry, kMapValueField);
  files.has_variables |= key == "variables" && !value.empty();
  if (key != "saved_model_assets") return;
  WireReader list(FirstPayload(value, CollectionDef::kAnyListFieldNumber));
  for (WireField any; list.Next(any);) {
    if (!any.Holds(CollectionDef::AnyList::kValueFieldNumber)) continue;
    AddAsset(FirstPayload(any.payload, Any::kValueFieldNumber), files);
  }
}

void AddField(int number, absl::Cord& payload, SideFiles& files) {
  switch (number) {
    // A loader restores a checkpoint for either, even one with no variables.
    case MetaGraphDef::kSaverDefFieldNumber:
    case MetaGraphDef::kObjectGraphDefFieldNumber:
      files.has_variables |= !payload.empty();
      break;
    case MetaGraphDef::kMetaInfoDefFieldNumber:
      files.is_assembled |=
          FirstPayload(
              payload.Flatten(),
              MetaGraphDef::MetaInfoDef::kMetaGraphVersionFieldNumber) ==
          kAssembledVersion;
      break;
    case MetaGraphDef::kAssetFileDefFieldNumber:
      AddAsset(payload.Flatten(), files);
      break;
    case MetaGraphDef::kCollectionDefFieldNumber:
      AddCollection(payload.Flatten(), files);
      break;
    default:
      break;
  }
}

}  // namespace

absl::StatusOr<SideFiles> FindSideFiles(const Model& saved_model) {
  SideFiles files;
  bool are_meta_graphs_whole = true;
  const bool is_whole = VisitPayloads(
      saved_model.bytes(), [&](int number, const absl::Cord& meta_graph) {
        if (number != proto::SavedModel::kMetaGraphsFieldNumber) return;
        are_meta_graphs_whole &=
            VisitPayloads(meta_graph, [&](int inner, absl::Cord payload) {
              AddField(inner, payload, files);
            });
      });
  if (is_whole && are_meta_graphs_whole) return files;
  return Invalid("the SavedModel's message is damaged");
}

}  // namespace graphlift
