// What a graph is fed and what is fetched from it, as users write that.

#ifndef GRAPHLIFT_CONVERTER_FRONTEND_ENTRY_TEXT_H_
#define GRAPHLIFT_CONVERTER_FRONTEND_ENTRY_TEXT_H_

#include <string>

#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"

namespace graphlift::frontend {

struct EntryText {
  bool IsGiven() const;

  std::string signature;
  std::string function;
  // Lists as they were written, since an empty item has a meaning in some.
  std::string inputs;
  std::string types;
  std::string shapes;
  std::string outputs;
  std::string control_outputs;
};

// Fills in `entry`, whose other fields the caller may have options for.
absl::StatusOr<EntryOptions> ParseEntry(const EntryText& text,
                                        EntryOptions entry = {});

}  // namespace graphlift::frontend

#endif  // GRAPHLIFT_CONVERTER_FRONTEND_ENTRY_TEXT_H_
