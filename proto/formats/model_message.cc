#include "proto/formats/model_message.h"

#include <cstddef>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/wire_survey.h"
#include "proto/os/descriptor.h"

namespace graphlift {
namespace {

using ::google::protobuf::Arena;
using ::google::protobuf::Descriptor;
using ::google::protobuf::DynamicCastMessage;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;
using ::google::protobuf::Reflection;

std::string DescribeStep(const FieldDescriptor& field, const Message& value) {
  if (const auto* node = DynamicCastMessage<proto::NodeDef>(&value)) {
    return absl::StrCat("node ", Quoted(node->name()), ": ");
  }
  if (const auto* function = DynamicCastMessage<proto::FunctionDef>(&value)) {
    return absl::StrCat("function ", Quoted(function->signature().name()),
                        ": ");
  }
  if (!field.is_map()) return "";
  const FieldDescriptor* key = field.message_type()->map_key();
  if (key->type() != FieldDescriptor::TYPE_STRING) return "";
  return absl::StrCat(
      field.name() == "attr" ? "attribute"
                             : absl::StripSuffix(field.name(), "_def"),
      " ", Quoted(value.GetReflection()->GetString(value, key)), ": ");
}

}  // namespace

const Descriptor& DescriptorOf(ModelKind kind) {
  if (kind == ModelKind::kGraphDef) return *proto::GraphDef::descriptor();
  if (kind == ModelKind::kMetaGraph) return *proto::MetaGraphDef::descriptor();
  return *proto::SavedModel::descriptor();
}

absl::Status WrongKind(ModelKind actual, ModelKind requested) {
  return Invalid("this is a ", ModelKindName(actual), ", not a ",
                 ModelKindName(requested), " as the option `kind` says");
}

Message& NewMessage(const Descriptor& type, Arena& arena) {
  return *google::protobuf::MessageFactory::generated_factory()
              ->GetPrototype(&type)
              ->New(&arena);
}

absl::StatusOr<Message*> ParseMessage(std::string_view bytes,
                                      const Descriptor& type, Arena& arena) {
  if (bytes.size() >= kMessageSizeLimit) return TooLarge("the message");
  // Protobuf itself gives no cause, and logs some to standard error.
  RETURN_IF_ERROR(SurveyWire(bytes, type).fault);
  Message& message = NewMessage(type, arena);
  RETURN_IF_ERROR(MergeWire(bytes, /*depth=*/0, message));
  return &message;
}

absl::StatusOr<Message*> ParseModel(const Model& model, Arena& arena) {
  absl::Cord bytes = model.bytes();
  const absl::StatusOr<Message*> message =
      ParseMessage(bytes.Flatten(), DescriptorOf(model.kind()), arena);
  RETURN_IF_ERROR(AtPlace(message.status(), model.source().path));
  return *message;
}

const Descriptor* FindPayloadType(std::string_view type_url) {
  const size_t slash = type_url.rfind('/');
  if (slash == std::string_view::npos) return nullptr;
  std::string_view name = type_url.substr(slash + 1);
  const google::protobuf::FileDescriptor& file =
      *proto::SavedModel::descriptor()->file();
  if (absl::ConsumePrefix(&name, "tensorflow.")) {
    return file.pool()->FindMessageTypeByName(
        absl::StrCat(file.package(), ".", name));
  }
  // Of protobuf's own types, only the wrappers: no others are certain to be
  // linked, and parsers do not bound the depth of an Any within an Any.
  const Descriptor* type = file.pool()->FindMessageTypeByName(name);
  return type != nullptr &&
                 type->file()->name() == "google/protobuf/wrappers.proto"
             ? type
             : nullptr;
}

absl::Status NormalizePayload(google::protobuf::Any& any) {
  const Descriptor* type = FindPayloadType(any.type_url());
  if (type == nullptr) return absl::OkStatus();
  Arena arena;
  const absl::StatusOr<Message*> payload =
      ParseMessage(any.value(), *type, arena);
  RETURN_IF_ERROR(Within(payload.status(), "payload", any.type_url()));
  any.set_value(SerializeDeterministically(**payload));
  return absl::OkStatus();
}

std::string DescribeTrail(const Trail& trail) {
  constexpr int kMostSteps = 4;
  std::string text;
  int steps = 0;
  for (const auto& [field, value] : trail) {
    const std::string step = DescribeStep(*field, *value);
    text += step;
    if (!step.empty() && ++steps == kMostSteps) break;
  }
  return text;
}

absl::Status VisitMessages(Message& root, Trail& trail,
                           absl::FunctionRef<absl::Status(Message&)> visit) {
  if (trail.size() > kMessageDepthLimit) return TooDeep();
  RETURN_IF_ERROR(visit(root));
  const Reflection& reflection = *root.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(root, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    const bool is_repeated = field->is_repeated();
    const int count = is_repeated ? reflection.FieldSize(root, field) : 1;
    for (int i = 0; i < count; ++i) {
      Message& value = is_repeated
                           ? *reflection.MutableRepeatedMessage(&root, field, i)
                           : *reflection.MutableMessage(&root, field);
      trail.emplace_back(field, &value);
      const absl::Status status = VisitMessages(value, trail, visit);
      trail.pop_back();
      RETURN_IF_ERROR(status);
    }
  }
  return absl::OkStatus();
}

const FieldDescriptor* FindMalformedString(const Message& message) {
  const Descriptor& type = *message.GetDescriptor();
  const Reflection& reflection = *message.GetReflection();
  std::string scratch;
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->type() != FieldDescriptor::TYPE_STRING) continue;
    const bool is_repeated = field->is_repeated();
    const int count = is_repeated ? reflection.FieldSize(message, field) : 1;
    for (int j = 0; j < count; ++j) {
      if (!IsUtf8(is_repeated ? reflection.GetRepeatedStringReference(
                                    message, field, j, &scratch)
                              : reflection.GetStringReference(message, field,
                                                              &scratch))) {
        return field;
      }
    }
  }
  return nullptr;
}

}  // namespace graphlift
