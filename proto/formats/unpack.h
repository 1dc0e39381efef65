// Undoes the ways in which an input may have been stored.

#ifndef GRAPHLIFT_PROTO_FORMATS_UNPACK_H_
#define GRAPHLIFT_PROTO_FORMATS_UNPACK_H_

#include <string_view>

#include "absl/status/status.h"
#include "proto/os/input_file.h"

namespace graphlift {

// Whether an input that begins with `start` may be 2 GiB or more. MLIR may.
bool MayExceedMessageLimit(std::string_view start);

// Unzips gzip, and makes text plain UTF-8 with no byte-order mark. An input
// that needs neither stays as it is.
absl::Status Unpack(InputFile& input);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_UNPACK_H_
