#include "proto/containers/containers.h"

#include <system_error>

#include "proto/base/status.h"
#include "proto/containers/event_file.h"
#include "proto/containers/tfjs_model.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/model_message.h"

namespace graphlift {

absl::StatusOr<Model> DecodeModelOrContainer(const InputFile& input,
                                             const ReadOptions& options) {
  const bool is_events = IsEventFile(input.view());
  if (!is_events && !IsTfjsModel(input.view()))
    return DecodeModel(input, options);
  absl::StatusOr<Model> model =
      options.kind == ModelKind::kSavedModel
          ? WrongKind(ModelKind::kGraphDef, *options.kind)
      : is_events ? DecodeEventFile(input, options)
                  : DecodeTfjsModel(input, options);
  RETURN_IF_ERROR(AtPlace(model.status(), input.path));
  return model;
}

std::vector<std::filesystem::path> FilesOfContainer(
    const std::filesystem::path& file) {
  // A pipe can be read only once.
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    return {};
  const absl::StatusOr<InputFile> input = MapFile(file);
  if (!input.ok()) return {};
  if (IsEventFile(input->view())) return {file};
  if (!IsTfjsModel(input->view())) return {};
  std::vector<std::filesystem::path> files = ShardsOfTfjsModel(*input);
  files.push_back(file);
  return files;
}

}  // namespace graphlift
