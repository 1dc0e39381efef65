// Holds binary bytes against a schema, without building a message.

#ifndef GRAPHLIFT_PROTO_FORMATS_WIRE_SURVEY_H_
#define GRAPHLIFT_PROTO_FORMATS_WIRE_SURVEY_H_

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/descriptor.h"

namespace graphlift {

// The counts cover what precedes the fault, if there is one.
struct WireSurvey {
  // Why protobuf would not parse the bytes, with the offset and the node.
  absl::Status fault;
  bool is_truncated = false;

  size_t known_fields = 0;
  size_t unknown_bytes = 0;
  // A newer schema adds numbers, but only another message changes a type.
  bool has_wrong_types = false;
  // Nodes whose op could be an op's name, and those where it could not.
  size_t nodes = 0;
  size_t garbled_nodes = 0;
};

// Visits every field, but never the contents of a `bytes` field.
WireSurvey SurveyWire(std::string_view bytes,
                      const google::protobuf::Descriptor& type);

bool CouldBeOpName(std::string_view name);

// The payload of the first length-delimited field `number`, or nothing.
std::string_view FirstPayload(std::string_view message, int number);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_WIRE_SURVEY_H_
