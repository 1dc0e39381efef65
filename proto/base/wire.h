// Protobuf's wire format, for the places where generated code would copy
// weights or build what is never looked at.

#ifndef GRAPHLIFT_PROTO_BASE_WIRE_H_
#define GRAPHLIFT_PROTO_BASE_WIRE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/types/span.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/message_lite.h"

namespace graphlift {

// A message must be smaller than this.
inline constexpr uint64_t kMessageSizeLimit = uint64_t{1} << 31;
// How many levels of messages protobuf parses below the outermost one.
inline constexpr int kMessageDepthLimit = 100;

// The fields of a map's entry.
inline constexpr int kMapKeyField = 1;
inline constexpr int kMapValueField = 2;

// The refusals that name those limits. `what` is the subject, as in "the file".
absl::Status TooLarge(std::string_view what);
absl::Status TooDeep();

struct WireField {
  int number = 0;
  bool is_length_delimited = false;
  std::string_view payload;  // Empty unless length-delimited.
  std::string_view bytes;    // The whole field, with its tag.

  bool Holds(int field_number) const {
    return is_length_delimited && number == field_number;
  }
};

// Visits the fields of one message without copying them.
class WireReader {
 public:
  explicit WireReader(std::string_view message);

  // False at the end of the message, and at a malformed field.
  bool Next(WireField& field);
  // Whether every byte so far belonged to a well-formed field.
  bool ok() const { return ok_; }

 private:
  std::string_view message_;
  google::protobuf::io::CodedInputStream stream_;
  bool ok_ = true;
};

// Merges `bytes` into `message`, which stands `depth` levels below the
// outermost message of its file.
absl::Status MergeWire(std::string_view bytes, int depth,
                       google::protobuf::MessageLite& message);

// A singular message that occurs more than once is the concatenation of its
// payloads, so a message is a list of parts, as a repeated field is.
using WireParts = std::vector<std::string_view>;

struct FieldSink {
  int number;
  WireParts* payloads;
};

// Gives each sink views of the payloads of its length-delimited field, and
// merges all other fields into `rest`.
absl::Status SplitFields(absl::Span<const std::string_view> parts,
                         absl::Span<const FieldSink> sinks, int depth,
                         google::protobuf::MessageLite& rest);

// The same for one field.
absl::StatusOr<WireParts> SplitField(absl::Span<const std::string_view> parts,
                                     int number, int depth,
                                     google::protobuf::MessageLite& rest);

// The error for bytes that are no well-formed `message`.
absl::Status Malformed(const google::protobuf::MessageLite& message);

// Serializes with map entries in order, so that equal messages give equal
// bytes.
std::string SerializeDeterministically(
    const google::protobuf::MessageLite& message);

// The bytes that a length-delimited field takes, with tag and length.
size_t FieldSize(int number, size_t payload_size);

// Appends the tag and length of a length-delimited field.
void AppendFieldHeader(int number, size_t payload_size, std::string& out);

void AppendField(int number, std::string_view payload, std::string& out);
void AppendField(int number, absl::Cord payload, absl::Cord& out);

// Takes over `bytes` without a copy. Cord's own members for a std::string&& do
// not link: Clang mangles their names unlike the GCC that built Abseil.
absl::Cord MoveToCord(std::string bytes);

// Whether a `string` field can hold `text`.
bool IsUtf8(std::string_view text);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_BASE_WIRE_H_
