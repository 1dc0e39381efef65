// Protobuf's text format, as TensorFlow reads and writes it.

#ifndef GRAPHLIFT_PROTO_FORMATS_TEXT_PROTO_H_
#define GRAPHLIFT_PROTO_FORMATS_TEXT_PROTO_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream.h"
#include "google/protobuf/message.h"
#include "graphlift/model.h"

namespace graphlift {

// Fills `message`. Errors and warnings name `path` with the line and column.
absl::Status ParseTextProto(std::string_view text, std::string_view path,
                            const WarningHandler& warn,
                            google::protobuf::Message& message);

struct FieldStep {
  int number;
  int index = -1;  // For a field that is not repeated.
};

// ":line:column" of the field that `steps` lead to, or nothing.
std::string LocateInTextProto(std::string_view text,
                              const google::protobuf::Descriptor& type,
                              absl::Span<const FieldStep> steps);

// False if `out` fails.
bool PrintTextProto(const google::protobuf::Message& message,
                    google::protobuf::io::ZeroCopyOutputStream& out);

// The field that `name` is probably a misspelling of, or null.
const google::protobuf::FieldDescriptor* FindSimilarField(
    const google::protobuf::Descriptor& type, std::string_view name);

// ":line:column" of the byte at `offset`.
std::string LineAndColumn(std::string_view text, size_t offset);

// A parser's complaint with our package left out, short and safe to show.
std::string TidyComplaint(std::string_view complaint);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_TEXT_PROTO_H_
