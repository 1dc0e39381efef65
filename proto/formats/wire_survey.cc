#include "proto/formats/wire_survey.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format.h"
#include "google/protobuf/wire_format_lite.h"
#include "graphlift/proto/graph.pb.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::internal::WireFormat;
using ::google::protobuf::internal::WireFormatLite;
using ::google::protobuf::io::CodedInputStream;

WireFormatLite::WireType WireTypeOf(std::string_view field) {
  return WireFormatLite::GetTagWireType(static_cast<uint8_t>(field[0]));
}

bool HasTypeOf(const FieldDescriptor& declared, const WireField& field) {
  return WireTypeOf(field.bytes) ==
             WireFormat::WireTypeForFieldType(declared.type()) ||
         (declared.is_packable() && field.is_length_delimited);
}

// Whether `payload` is a whole number of the packed field's elements.
bool IsWholeList(const FieldDescriptor& declared, std::string_view payload) {
  switch (WireFormat::WireTypeForFieldType(declared.type())) {
    case WireFormatLite::WIRETYPE_FIXED32:
      return payload.size() % sizeof(uint32_t) == 0;
    case WireFormatLite::WIRETYPE_FIXED64:
      return payload.size() % sizeof(uint64_t) == 0;
    default:
      return payload.empty() || (payload.back() & 0x80) == 0;
  }
}

class Surveyor {
 public:
  explicit Surveyor(std::string_view file) : file_(file) {}

  WireSurvey Run(const Descriptor& type) && {
    survey_.fault = VisitMessage(file_, type, /*depth=*/0, /*is_open=*/true);
    return survey_;
  }

 private:
  size_t OffsetOf(std::string_view part) const {
    return part.data() - file_.data();
  }

  // `is_open` if nothing but the end of the file bounds the message.
  absl::Status VisitMessage(std::string_view message, const Descriptor& type,
                            int depth, bool is_open) {
    if (depth > kMessageDepthLimit) return TooDeep();
    WireReader reader(message);
    std::string_view rest = message;
    for (WireField field; reader.Next(field);) {
      RETURN_IF_ERROR(VisitField(field, type, depth));
      rest.remove_prefix(field.bytes.size());
    }
    if (reader.ok()) return absl::OkStatus();
    return is_open ? ExplainLastField(rest, type, depth) : Damaged(rest);
  }

  absl::Status VisitField(const WireField& field, const Descriptor& type,
                          int depth) {
    const FieldDescriptor* declared = type.FindFieldByNumber(field.number);
    if (declared == nullptr || !HasTypeOf(*declared, field)) {
      survey_.unknown_bytes += field.bytes.size();
      survey_.has_wrong_types |= declared != nullptr;
      return absl::OkStatus();
    }
    ++survey_.known_fields;
    if (declared == op_field_) {
      ++(CouldBeOpName(field.payload) ? survey_.nodes : survey_.garbled_nodes);
    }
    if (declared->message_type() != nullptr) {
      return VisitNested(field.payload, *declared, depth, /*is_open=*/false);
    }
    if (declared->requires_utf8_validation() && !IsUtf8(field.payload)) {
      return Invalid("field '", declared->name(), "' at offset ",
                     OffsetOf(field.bytes), " is not UTF-8");
    }
    if (declared->is_packable() && !IsWholeList(*declared, field.payload)) {
      return Damaged(field.bytes);
    }
    return absl::OkStatus();
  }

  absl::Status VisitNested(std::string_view payload,
                           const FieldDescriptor& declared, int depth,
                           bool is_open) {
    const Descriptor& type = *declared.message_type();
    absl::Status fault = VisitMessage(payload, type, depth + 1, is_open);
    if (fault.ok()) return fault;
    // Names and keys all have the number 1.
    const std::string_view first = FirstPayload(payload, 1);
    if (first.empty()) return fault;
    if (&type == op_field_->containing_type()) {
      return Within(fault, "node", first);
    }
    if (&type == proto::FunctionDef::descriptor()) {
      return Within(fault, "function", FirstPayload(first, 1));
    }
    return declared.containing_type() == op_field_->containing_type() &&
                   declared.is_map()
               ? Within(fault, "attribute", first)
               : fault;
  }

  // `rest` runs from a field that cannot be read to the end of the file.
  absl::Status ExplainLastField(std::string_view rest, const Descriptor& type,
                                int depth) {
    CodedInputStream stream(reinterpret_cast<const uint8_t*>(rest.data()),
                            static_cast<int>(rest.size()));
    const uint32_t tag = stream.ReadTag();
    const FieldDescriptor* declared =
        type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
    const bool has_length =
        WireTypeOf(rest) == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
    if (declared == nullptr ||
        (!has_length && WireTypeOf(rest) != WireFormat::WireTypeForFieldType(
                                                declared->type()))) {
      return Damaged(rest);
    }
    int size = 0;
    if (has_length && stream.ReadVarintSizeAsInt(&size)) {
      const std::string_view payload = rest.substr(stream.CurrentPosition());
      missing_ = std::max<size_t>(missing_, size - payload.size());
      if (declared->message_type() != nullptr) {
        RETURN_IF_ERROR(
            VisitNested(payload, *declared, depth, /*is_open=*/true));
      }
    } else if (constexpr size_t kLongestHeader = 12;
               rest.size() > kLongestHeader) {
      return Damaged(rest);
    }
    survey_.is_truncated = true;
    return Invalid("the file is truncated: it ends at offset ", file_.size(),
                   ", inside field '", declared->name(), "', and at least ",
                   missing_, missing_ == 1 ? " byte is" : " bytes are",
                   " missing");
  }

  absl::Status Damaged(std::string_view field) const {
    const size_t offset = OffsetOf(field);
    if (file_.find_first_not_of('\0', offset) == std::string_view::npos) {
      return Invalid("the file holds only zeros from offset ", offset,
                     " on, as a truncated download may");
    }
    return Invalid("the file is damaged: no valid field starts at offset ",
                   offset);
  }

  const std::string_view file_;
  const FieldDescriptor* const op_field_ =
      proto::NodeDef::descriptor()->FindFieldByNumber(
          proto::NodeDef::kOpFieldNumber);
  WireSurvey survey_;
  size_t missing_ = 1;
};

}  // namespace

WireSurvey SurveyWire(std::string_view bytes, const Descriptor& type) {
  return Surveyor(bytes).Run(type);
}

bool CouldBeOpName(std::string_view name) {
  return !name.empty() && std::ranges::none_of(name, absl::ascii_iscntrl);
}

std::string_view FirstPayload(std::string_view message, int number) {
  WireReader reader(message);
  for (WireField field; reader.Next(field);) {
    if (field.Holds(number)) return field.payload;
  }
  return {};
}

}  // namespace graphlift
