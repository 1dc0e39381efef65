#include "proto/formats/decode_model.h"

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/binary_kind.h"
#include "proto/formats/json_proto.h"
#include "proto/formats/model_message.h"
#include "proto/formats/sniff.h"
#include "proto/formats/text_proto.h"
#include "proto/formats/text_runs.h"
#include "proto/formats/wire_survey.h"

namespace graphlift {
namespace {

using ::google::protobuf::Descriptor;

void Warn(const InputFile& input, const ReadOptions& options,
          std::string_view cause) {
  if (options.warn) options.warn(FormatWarning(input.path, cause));
}

Model MakeModel(const InputFile& input, ModelKind kind, Encoding encoding,
                absl::Cord bytes) {
  ModelSource source = {.path = input.path, .encoding = encoding};
  if (kind == ModelKind::kSavedModel) source.folder = input.folder;
  if (encoding == Encoding::kText) source.text = input.bytes;
  return {kind, std::move(bytes), std::move(source)};
}

// No two kinds have a field of the same name, so the first one tells.
std::optional<ModelKind> KindWithField(std::string_view name) {
  for (const ModelKind kind : kModelKinds) {
    if (DescriptorOf(kind).FindFieldByName(name) != nullptr ||
        DescriptorOf(kind).FindFieldByCamelcaseName(name) != nullptr) {
      return kind;
    }
  }
  return std::nullopt;
}

bool IsText(std::string_view bytes, const TextStart& start) {
  // Strings may hold any byte, so a field's name outweighs those.
  return KindWithField(start.first_field) ||
         !HasControlBytes(start.is_blank ? bytes : bytes.substr(0, 4096));
}

absl::StatusOr<ModelKind> ChooseTextKind(std::string_view text,
                                         const TextStart& start,
                                         std::optional<ModelKind> requested) {
  const std::optional<ModelKind> found = KindWithField(start.first_field);
  if (found && requested && found != requested) {
    return WrongKind(*found, *requested);
  }
  if (found || requested) return found ? *found : *requested;
  if (const auto other = DescribeOtherMessage(start)) return Invalid(*other);
  if (start.first_field.empty()) {
    // The parser can point at the fault in what is otherwise a model.
    if (start.is_blank || start.is_json ||
        absl::StrContains(text.substr(0, kSniffedBytes), "node {")) {
      return ModelKind::kGraphDef;
    }
    return Invalid(
        "this is text, but not a text proto or a JSON object: it "
        "starts with ",
        Quoted(text.substr(0, 40)));
  }
  for (const ModelKind kind : kModelKinds) {
    if (FindSimilarField(DescriptorOf(kind), start.first_field)) return kind;
  }
  return Invalid("this is ", start.is_json ? "JSON" : "a text proto",
                 " of some other message: no GraphDef, MetaGraph or SavedModel "
                 "has the field ",
                 Quoted(start.first_field));
}

// Gives the binary encoding of a text proto or of JSON.
absl::StatusOr<std::string> TextToWire(const InputFile& input,
                                       const TextStart& start,
                                       const Descriptor& type,
                                       const WarningHandler& warn) {
  if (start.is_json) return JsonToWire(input.view(), input.path, type);
  if (&type == proto::GraphDef::descriptor()) {
    if (auto wire = ParseGraphInRuns(input.view())) return *std::move(wire);
  }
  google::protobuf::Arena arena;
  google::protobuf::Message& message = NewMessage(type, arena);
  RETURN_IF_ERROR(ParseTextProto(input.view(), input.path, warn, message));
  if (message.ByteSizeLong() >= kMessageSizeLimit) return TooLarge("the model");
  return SerializeDeterministically(message);
}

absl::StatusOr<Model> DecodeText(const InputFile& input, const TextStart& start,
                                 const ReadOptions& options) {
  const absl::StatusOr<ModelKind> kind =
      ChooseTextKind(input.view(), start, options.kind);
  if (!kind.ok() && !start.first_field.empty()) {
    const size_t offset = start.first_field.data() - input.view().data();
    return AtPlace(kind.status(),
                   input.path + LineAndColumn(input.view(), offset));
  }
  RETURN_IF_ERROR(kind.status());
  ASSIGN_OR_RETURN(std::string bytes,
                   TextToWire(input, start, DescriptorOf(*kind), options.warn));
  if (start.is_blank) {
    Warn(input, options,
         absl::StrCat("the file has no fields; reading it as an empty ",
                      ModelKindName(*kind)));
  }
  input.ReleasePages(input.view());
  return MakeModel(input, *kind,
                   start.is_json ? Encoding::kJson : Encoding::kText,
                   MoveToCord(std::move(bytes)));
}

absl::StatusOr<Model> Decode(const InputFile& input,
                             const ReadOptions& options) {
  const std::string_view bytes = input.view();
  if (bytes.empty()) {
    const ModelKind kind = options.kind.value_or(ModelKind::kGraphDef);
    Warn(input, options,
         absl::StrCat("the file is empty; reading it as an empty ",
                      ModelKindName(kind)));
    return MakeModel(input, kind, Encoding::kBinary, {});
  }
  const bool is_too_large = bytes.size() >= kMessageSizeLimit;
  // A binary model can begin like anything else, so it has the first say.
  const absl::StatusOr<BinaryReading> binary =
      is_too_large ? TooLarge("the file")
                   : ChooseBinaryReading(bytes, options.kind);
  if (!binary.ok() || !binary->is_convincing) {
    if (const auto other = DescribeOtherFormat(bytes)) return Invalid(*other);
    if (!is_too_large) {
      const TextStart start = ReadTextStart(bytes);
      if (IsText(bytes, start)) return DecodeText(input, start, options);
    }
    if (const auto side = DescribeSideFile(input.path)) return Invalid(*side);
    RETURN_IF_ERROR(binary.status());
  }
  if (!binary->warning.empty()) Warn(input, options, binary->warning);
  return MakeModel(input, binary->kind, Encoding::kBinary, input.bytes);
}

absl::StatusOr<proto::OpList> DecodeOps(const InputFile& input) {
  const std::string_view bytes = input.view();
  if (bytes.size() >= kMessageSizeLimit) return TooLarge("the file");
  const Descriptor& type = *proto::OpList::descriptor();
  const WireSurvey survey = SurveyWire(bytes, type);
  proto::OpList ops;
  if (survey.fault.ok() && !survey.has_wrong_types &&
      survey.unknown_bytes * 2 <= bytes.size()) {
    RETURN_IF_ERROR(MergeWire(bytes, /*depth=*/0, ops));
    return ops;
  }
  if (const auto other = DescribeOtherFormat(bytes)) return Invalid(*other);
  const TextStart start = ReadTextStart(bytes);
  if (start.first_field != "op" && !IsText(bytes, start)) {
    if (survey.is_truncated) return survey.fault;
    return Invalid("not an OpList, in binary, text or JSON");
  }
  ASSIGN_OR_RETURN(const std::string wire,
                   TextToWire(input, start, type, /*warn=*/nullptr));
  RETURN_IF_ERROR(MergeWire(wire, /*depth=*/0, ops));
  return ops;
}

}  // namespace

bool HoldsMlir(const InputFile& input) { return StartsLikeMlir(input.view()); }

absl::StatusOr<Model> DecodeModel(const InputFile& input,
                                  const ReadOptions& options) {
  absl::StatusOr<Model> model = Decode(input, options);
  RETURN_IF_ERROR(AtPlace(model.status(), input.path));
  return model;
}

absl::StatusOr<proto::OpList> DecodeOpList(const InputFile& input) {
  absl::StatusOr<proto::OpList> ops = DecodeOps(input);
  RETURN_IF_ERROR(AtPlace(ops.status(), input.path));
  return ops;
}

std::string PlaceOf(const Model& model, const NodeAddress& address) {
  const ModelSource& source = model.source();
  if (source.text.empty() || (!address.function && !address.node)) {
    return source.path;
  }
  absl::Cord kept = source.text;
  const std::string_view text = kept.Flatten();
  // The model may be a part of what the text holds.
  const std::optional<ModelKind> kind =
      KindWithField(ReadTextStart(text).first_field);
  if (!kind) return source.path;
  std::vector<FieldStep> steps;
  if (kind == ModelKind::kSavedModel) {
    steps.push_back(
        {proto::SavedModel::kMetaGraphsFieldNumber, address.meta_graph});
  }
  if (kind != ModelKind::kGraphDef) {
    steps.push_back({proto::MetaGraphDef::kGraphDefFieldNumber});
  }
  if (address.function) {
    steps.push_back({proto::GraphDef::kLibraryFieldNumber});
    steps.push_back(
        {proto::FunctionDefLibrary::kFunctionFieldNumber, *address.function});
  }
  if (address.node) {
    steps.push_back({address.function
                         ? int{proto::FunctionDef::kNodeDefFieldNumber}
                         : int{proto::GraphDef::kNodeFieldNumber},
                     *address.node});
  }
  return source.path + LocateInTextProto(text, DescriptorOf(*kind), steps);
}

}  // namespace graphlift
