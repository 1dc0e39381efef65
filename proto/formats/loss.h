// What a binary protobuf can hold and text or JSON cannot.

#ifndef GRAPHLIFT_PROTO_FORMATS_LOSS_H_
#define GRAPHLIFT_PROTO_FORMATS_LOSS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "graphlift/model.h"

namespace graphlift {

// Takes from `message` what `encoding` cannot hold. Returns a sentence for each
// sort of thing that went, with the place of one and the number of the others.
absl::StatusOr<std::vector<std::string>> RemoveWhatIsLost(
    google::protobuf::Message& message, Encoding encoding);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_LOSS_H_
