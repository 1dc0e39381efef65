// What the fuzzers require of every result.

#ifndef GRAPHLIFT_TESTS_FUZZ_CHECKS_H_
#define GRAPHLIFT_TESTS_FUZZ_CHECKS_H_

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "proto/base/wire.h"

namespace graphlift {

inline void Require(bool holds, std::string_view what) {
  if (holds) return;
  std::fprintf(stderr, "%.*s\n", static_cast<int>(what.size()), what.data());
  std::abort();
}

// Whether all went well. A failure must be fit to show.
inline bool Check(const absl::Status& status) {
  Require(status.ok() || (absl::StrContains(status.message(), "error: ") &&
                          IsUtf8(status.message())),
          status.message());
  return status.ok();
}

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_FUZZ_CHECKS_H_
