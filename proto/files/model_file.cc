#include "graphlift/model_file.h"

#include "proto/files/decode_model.h"
#include "proto/files/encode_model.h"
#include "proto/files/input_file.h"
#include "proto/files/output_file.h"
#include "proto/files/saved_model_folder.h"
#include "proto/status.h"

namespace graphlift {

absl::StatusOr<Model> ReadModel(const std::string& path,
                                const ReadOptions& options) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  return DecodeModel(input, options);
}

absl::Status WriteModel(const Model& model, const std::string& path,
                        const WriteOptions& options) {
  if (path.ends_with('/')) return WriteSavedModelFolder(model, path, options);
  ASSIGN_OR_RETURN(const FileFormat format, ChooseFormat(path, options));
  ASSIGN_OR_RETURN(const auto output, OutputFile::Open(path));
  RETURN_IF_ERROR(EncodeModel(model, format, options, *output));
  return output->Commit();
}

absl::Status WriteFile(std::string_view bytes, const std::string& path) {
  ASSIGN_OR_RETURN(const auto output, OutputFile::Open(path));
  output->Write(bytes);
  return output->Commit();
}

absl::StatusOr<proto::OpList> ReadOpList(const std::string& path) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  return DecodeOpList(input);
}

}  // namespace graphlift
