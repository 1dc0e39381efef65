// Protobuf's JSON mapping, with TensorFlow's names for `Any` payloads.

#ifndef GRAPHLIFT_PROTO_FORMATS_JSON_PROTO_H_
#define GRAPHLIFT_PROTO_FORMATS_JSON_PROTO_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace graphlift {

// Gives the binary encoding. Errors name `path` with the line and column.
absl::StatusOr<std::string> JsonToWire(
    std::string_view json, std::string_view path,
    const google::protobuf::Descriptor& type);

// Fails unless the JSON reads back as the same message.
absl::StatusOr<std::string> PrintJson(const google::protobuf::Message& message);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_JSON_PROTO_H_
