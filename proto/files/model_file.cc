#include "graphlift/model_file.h"

#include "google/protobuf/text_format.h"
#include "proto/files/decode_model.h"
#include "proto/files/input_file.h"
#include "proto/files/output_file.h"
#include "proto/status.h"

namespace graphlift {

absl::StatusOr<Model> ReadModel(const std::string& path,
                                const ReadOptions& options) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  return DecodeModel(input, options);
}

absl::Status WriteModel(const Model& model, const std::string& path,
                        const WriteOptions& options) {
  ASSIGN_OR_RETURN(const auto output, OutputFile::Open(path));
  if (path == "-" || path.ends_with(".pbtxt")) {
    ASSIGN_OR_RETURN(const proto::GraphDef graph, model.ToGraphDef());
    std::string text;
    if (!google::protobuf::TextFormat::PrintToString(graph, &text)) {
      return AtPlace(Invalid("cannot print"), path);
    }
    output->Write(text);
  } else {
    for (const auto chunk : model.bytes().Chunks()) output->Write(chunk);
  }
  return output->Commit();
}

absl::StatusOr<proto::OpList> ReadOpList(const std::string& path) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  proto::OpList ops;
  if (ops.ParseFromString(input.view()) ||
      google::protobuf::TextFormat::ParseFromString(input.view(), &ops)) {
    return ops;
  }
  return AtPlace(Invalid("not an OpList"), path);
}

}  // namespace graphlift
