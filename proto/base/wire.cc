#include "proto/base/wire.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/message.h"
#include "google/protobuf/wire_format_lite.h"
#include "proto/base/status.h"
#include "utf8_validity.h"

namespace graphlift {
namespace {

using ::google::protobuf::internal::WireFormatLite;
using ::google::protobuf::io::CodedInputStream;
using ::google::protobuf::io::CodedOutputStream;

const uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

uint32_t LengthDelimitedTag(int number) {
  return WireFormatLite::MakeTag(number,
                                 WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
}

// Whether each `string` field is UTF-8. Protobuf's parser checks that as well,
// but prints what it finds.
bool HasValidText(std::string_view bytes,
                  const google::protobuf::Descriptor& type, int depth) {
  using ::google::protobuf::FieldDescriptor;
  if (depth > kMessageDepthLimit) return false;
  WireReader reader(bytes);
  for (WireField field; reader.Next(field);) {
    if (!field.is_length_delimited) continue;
    const FieldDescriptor* known = type.FindFieldByNumber(field.number);
    if (known == nullptr) continue;
    if (known->requires_utf8_validation() && !IsUtf8(field.payload))
      return false;
    if (known->type() == FieldDescriptor::TYPE_MESSAGE &&
        !HasValidText(field.payload, *known->message_type(), depth + 1)) {
      return false;
    }
  }
  return reader.ok();
}

}  // namespace

absl::Status Malformed(const google::protobuf::MessageLite& message) {
  const std::string_view type = message.GetTypeName();
  return Invalid("not a valid ", type.substr(type.rfind('.') + 1),
                 ": it is damaged, has a name that is not UTF-8, or is nested "
                 "deeper than protobuf's ",
                 kMessageDepthLimit, " levels");
}

absl::Status TooLarge(std::string_view what) {
  return Invalid(what, " is 2 GiB or more, which is protobuf's limit");
}

absl::Status TooDeep() {
  return Invalid("nested deeper than protobuf's limit of ", kMessageDepthLimit,
                 " levels");
}

WireReader::WireReader(std::string_view message)
    : message_(message),
      stream_(Bytes(message), static_cast<int>(message.size())) {}

bool WireReader::Next(WireField& field) {
  const size_t start = stream_.CurrentPosition();
  if (!ok_ || start == message_.size()) return false;
  const uint32_t tag = stream_.ReadTagNoLastTag();
  field.number = WireFormatLite::GetTagFieldNumber(tag);
  field.is_length_delimited = WireFormatLite::GetTagWireType(tag) ==
                              WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
  int size = 0;
  ok_ = field.number != 0 &&
        (field.is_length_delimited
             ? stream_.ReadVarintSizeAsInt(&size) && stream_.Skip(size)
             : WireFormatLite::SkipField(&stream_, tag));
  if (!ok_) return false;
  const size_t end = stream_.CurrentPosition();
  field.payload = message_.substr(end - size, size);
  field.bytes = message_.substr(start, end - start);
  return true;
}

absl::Status MergeWire(std::string_view bytes, int depth,
                       google::protobuf::MessageLite& message) {
  if (bytes.size() >= kMessageSizeLimit) return TooLarge("the message");
  if (depth > kMessageDepthLimit) return TooDeep();
  // Most small messages are plain ASCII, and need no descriptor to be built.
  if (!std::ranges::all_of(bytes, absl::ascii_isascii)) {
    const auto* full =
        google::protobuf::DynamicCastMessage<google::protobuf::Message>(
            &message);
    if (full != nullptr && !HasValidText(bytes, *full->GetDescriptor(), depth))
      return Malformed(message);
  }
  CodedInputStream stream(Bytes(bytes), static_cast<int>(bytes.size()));
  stream.SetRecursionLimit(kMessageDepthLimit - depth);
  if (message.MergeFromCodedStream(&stream) && stream.ConsumedEntireMessage()) {
    return absl::OkStatus();
  }
  return Malformed(message);
}

absl::Status SplitFields(absl::Span<const std::string_view> parts,
                         absl::Span<const FieldSink> sinks, int depth,
                         google::protobuf::MessageLite& rest) {
  for (const std::string_view part : parts) {
    WireReader reader(part);
    for (WireField field; reader.Next(field);) {
      const auto sink =
          std::ranges::find(sinks, field.number, &FieldSink::number);
      if (field.is_length_delimited && sink != sinks.end()) {
        sink->payloads->push_back(field.payload);
      } else {
        RETURN_IF_ERROR(MergeWire(field.bytes, depth, rest));
      }
    }
    if (!reader.ok()) return Malformed(rest);
  }
  return absl::OkStatus();
}

absl::StatusOr<WireParts> SplitField(absl::Span<const std::string_view> parts,
                                     int number, int depth,
                                     google::protobuf::MessageLite& rest) {
  WireParts payloads;
  RETURN_IF_ERROR(SplitFields(parts, {{number, &payloads}}, depth, rest));
  return payloads;
}

std::string SerializeDeterministically(
    const google::protobuf::MessageLite& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  google::protobuf::io::ArrayOutputStream array(bytes.data(),
                                                static_cast<int>(bytes.size()));
  {
    CodedOutputStream stream(&array);
    stream.SetSerializationDeterministic(true);
    message.SerializeWithCachedSizes(&stream);
  }
  return bytes;
}

size_t FieldSize(int number, size_t payload_size) {
  return CodedOutputStream::VarintSize32(LengthDelimitedTag(number)) +
         CodedOutputStream::VarintSize64(payload_size) + payload_size;
}

void AppendFieldHeader(int number, size_t payload_size, std::string& out) {
  uint8_t header[16];
  uint8_t* end =
      CodedOutputStream::WriteTagToArray(LengthDelimitedTag(number), header);
  end = CodedOutputStream::WriteVarint64ToArray(payload_size, end);
  out.append(reinterpret_cast<const char*>(header), end - header);
}

void AppendField(int number, std::string_view payload, std::string& out) {
  AppendFieldHeader(number, payload.size(), out);
  out.append(payload);
}

void AppendField(int number, absl::Cord payload, absl::Cord& out) {
  std::string header;
  AppendFieldHeader(number, payload.size(), header);
  out.Append(header);
  out.Append(std::move(payload));
}

absl::Cord MoveToCord(std::string bytes) {
  auto owner = std::make_unique<std::string>(std::move(bytes));
  const std::string_view view = *owner;
  return absl::MakeCordFromExternal(view, [owner = std::move(owner)] {});
}

bool IsUtf8(std::string_view text) {
  return utf8_range::IsStructurallyValid(text);
}

}  // namespace graphlift
