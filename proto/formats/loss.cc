#include "proto/formats/loss.h"

#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <map>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/reflection.h"
#include "google/protobuf/unknown_field_set.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/model_message.h"

namespace graphlift {
namespace {

using ::google::protobuf::Any;
using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;
using ::google::protobuf::Reflection;

enum class Loss { kUnknownField, kNanBits, kPayload, kPayloadOrder, kString };

class LossRemover {
 public:
  explicit LossRemover(Encoding encoding)
      : is_json_(encoding == Encoding::kJson) {}

  absl::Status Visit(Message& root) {
    return VisitMessages(root, trail_, [this](Message& message) {
      RemoveUnknownFields(message);
      SimplifyNans(message);
      if (!is_json_) return absl::OkStatus();
      RemoveMalformedStrings(message);
      // Text gives a payload as bytes, but JSON has to spell it out.
      auto* any = google::protobuf::DynamicCastMessage<Any>(&message);
      return any != nullptr ? VisitPayload(*any) : absl::OkStatus();
    });
  }

  std::vector<std::string> Report() const {
    std::vector<std::string> report;
    for (const auto& [loss, tally] : tallies_) {
      report.push_back(tally.count == 1
                           ? tally.example
                           : absl::StrCat(tally.example, " (and ",
                                          tally.count - 1, " more like it)"));
    }
    return report;
  }

 private:
  struct Tally {
    size_t count = 0;
    std::string example;
  };

  void Record(Loss loss, std::string_view what) {
    std::string example =
        absl::StrCat(DescribeTrail(trail_), is_json_ ? "JSON" : "text",
                     " cannot hold ", what);
    // Maps are visited in no fixed order, so the first would vary.
    Tally& tally = tallies_[loss];
    if (tally.count++ == 0 || example < tally.example) {
      tally.example = std::move(example);
    }
    ++recorded_;
  }

  void RemoveUnknownFields(Message& message) {
    const Reflection& reflection = *message.GetReflection();
    const auto& unknown = reflection.GetUnknownFields(message);
    if (unknown.empty()) return;
    for (int i = 0; i < unknown.field_count(); ++i) {
      Record(Loss::kUnknownField,
             absl::StrCat("unknown field ", unknown.field(i).number(), " of ",
                          message.GetDescriptor()->name()));
    }
    reflection.MutableUnknownFields(&message)->Clear();
  }

  // What `value` reads back as. Text has "nan" and "-nan", and JSON just one.
  template <typename Float>
  Float Simplify(Float value, const FieldDescriptor& field) {
    if (!std::isnan(value)) return value;
    Float plain = std::numeric_limits<Float>::quiet_NaN();
    if (!is_json_) plain = std::copysign(plain, value);
    if (std::memcmp(&plain, &value, sizeof(Float)) != 0) {
      Record(Loss::kNanBits,
             absl::StrCat("the ", is_json_ ? "sign or " : "",
                          "payload of a NaN in '", field.name(), "'"));
    }
    return plain;
  }

  template <typename Float>
  void SimplifyList(Message& message, const FieldDescriptor& field) {
    const Reflection& reflection = *message.GetReflection();
    if (reflection.FieldSize(message, &field) == 0) return;
    const auto list =
        reflection.GetMutableRepeatedFieldRef<Float>(&message, &field);
    for (int i = 0, size = list.size(); i < size; ++i) {
      const Float value = list.Get(i);
      if (std::isnan(value)) list.Set(i, Simplify(value, field));
    }
  }

  void SimplifyNans(Message& message) {
    const Descriptor& type = *message.GetDescriptor();
    const Reflection& reflection = *message.GetReflection();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor* field = type.field(i);
      const bool is_float = field->type() == FieldDescriptor::TYPE_FLOAT;
      if (!is_float && field->type() != FieldDescriptor::TYPE_DOUBLE) continue;
      if (field->is_repeated()) {
        is_float ? SimplifyList<float>(message, *field)
                 : SimplifyList<double>(message, *field);
      } else if (!reflection.HasField(message, field)) {
        continue;
      } else if (is_float) {
        reflection.SetFloat(
            &message, field,
            Simplify(reflection.GetFloat(message, field), *field));
      } else {
        reflection.SetDouble(
            &message, field,
            Simplify(reflection.GetDouble(message, field), *field));
      }
    }
  }

  // Only debug info, whose schema is proto2, can have these.
  void RemoveMalformedStrings(Message& message) {
    while (const FieldDescriptor* field = FindMalformedString(message)) {
      Record(Loss::kString,
             absl::StrCat("field '", field->name(), "', which is not UTF-8"));
      message.GetReflection()->ClearField(&message, field);
    }
  }

  absl::Status VisitPayload(Any& any) {
    if (any.type_url().empty() && any.value().empty()) return absl::OkStatus();
    const std::string what =
        absl::StrCat("the Any payload ", Quoted(any.type_url()));
    const Descriptor* type = FindPayloadType(any.type_url());
    google::protobuf::Arena arena;
    Message* payload =
        type ? ParseMessage(any.value(), *type, arena).value_or(nullptr)
             : nullptr;
    if (payload == nullptr) {
      Record(Loss::kPayload,
             what + (type ? ", which is damaged"
                          : ", whose schema is not known here"));
      any.Clear();
      return absl::OkStatus();
    }
    const size_t recorded_before = recorded_;
    RETURN_IF_ERROR(Visit(*payload));
    std::string bytes = SerializeDeterministically(*payload);
    if (bytes != any.value() && recorded_ == recorded_before) {
      Record(Loss::kPayloadOrder, "the order of the fields in " + what);
    }
    any.set_value(std::move(bytes));
    return absl::OkStatus();
  }

  const bool is_json_;
  Trail trail_;
  std::map<Loss, Tally> tallies_;
  size_t recorded_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> RemoveWhatIsLost(Message& message,
                                                          Encoding encoding) {
  LossRemover remover(encoding);
  RETURN_IF_ERROR(remover.Visit(message));
  return remover.Report();
}

}  // namespace graphlift
