// The versions of this library and of what it was built with.

#ifndef GRAPHLIFT_VERSION_H_
#define GRAPHLIFT_VERSION_H_

#include <cstdint>
#include <string_view>

namespace graphlift {

struct Versions {
  std::string_view program;   // "1.0.0"
  int64_t format = 0;         // The newest IR format that is written and read.
  std::string_view mlir;      // "21.1.8"
  std::string_view op_table;  // "TensorFlow 2.19.1"
};

Versions GetVersions();

}  // namespace graphlift

#endif  // GRAPHLIFT_VERSION_H_
