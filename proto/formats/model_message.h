// A model as a parsed message, whatever its kind.

#ifndef GRAPHLIFT_PROTO_FORMATS_MODEL_MESSAGE_H_
#define GRAPHLIFT_PROTO_FORMATS_MODEL_MESSAGE_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "graphlift/model.h"

namespace graphlift {

// In the order in which they win a tie.
inline constexpr ModelKind kModelKinds[] = {
    ModelKind::kGraphDef, ModelKind::kMetaGraph, ModelKind::kSavedModel};

const google::protobuf::Descriptor& DescriptorOf(ModelKind kind);

absl::Status WrongKind(ModelKind actual, ModelKind requested);

// An empty message that `arena` owns.
google::protobuf::Message& NewMessage(const google::protobuf::Descriptor& type,
                                      google::protobuf::Arena& arena);

// Parses into `arena`. A failure names the offset and the node.
absl::StatusOr<google::protobuf::Message*> ParseMessage(
    std::string_view bytes, const google::protobuf::Descriptor& type,
    google::protobuf::Arena& arena);
absl::StatusOr<google::protobuf::Message*> ParseModel(
    const Model& model, google::protobuf::Arena& arena);

// Our schema for "type.googleapis.com/tensorflow.X", or null.
const google::protobuf::Descriptor* FindPayloadType(std::string_view type_url);

// Serializes the payload again as TensorFlow would have, with sorted maps.
absl::Status NormalizePayload(google::protobuf::Any& any);

// The fields that lead from the outermost message to another, with their
// values.
using Trail = std::vector<std::pair<const google::protobuf::FieldDescriptor*,
                                    const google::protobuf::Message*>>;

// "function 'f': node 'n': attribute 'a': ", or nothing.
std::string DescribeTrail(const Trail& trail);

// Calls `visit` on `root` and then on each message within, until it fails.
// `trail` leads to `root`, and is kept up to date for `visit` to look at.
absl::Status VisitMessages(
    google::protobuf::Message& root, Trail& trail,
    absl::FunctionRef<absl::Status(google::protobuf::Message&)> visit);

// A `string` field of `message` itself that is not UTF-8, or null.
const google::protobuf::FieldDescriptor* FindMalformedString(
    const google::protobuf::Message& message);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_MODEL_MESSAGE_H_
