// Reads and writes the text proto of a large graph a run of nodes at a time,
// side by side, with protobuf's own parser and printer. Most nodes repeat the
// attributes of others, and those get each distinct one of a run just once.
//
// These are shortcuts: at an error, a warning or a loss they give nothing, and
// the whole is done anew.

#ifndef GRAPHLIFT_PROTO_FORMATS_TEXT_RUNS_H_
#define GRAPHLIFT_PROTO_FORMATS_TEXT_RUNS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/cord.h"

namespace graphlift {

// Gives the binary encoding of a GraphDef.
std::optional<std::string> ParseGraphInRuns(std::string_view text);

// Gives the text of a binary GraphDef.
std::optional<absl::Cord> PrintGraphInRuns(absl::Cord wire);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_TEXT_RUNS_H_
