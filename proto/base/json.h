// Text as a value of the JSON reports.

#ifndef GRAPHLIFT_PROTO_BASE_JSON_H_
#define GRAPHLIFT_PROTO_BASE_JSON_H_

#include <string_view>

#include "llvm/Support/JSON.h"

namespace graphlift {

// A name need not be UTF-8, but JSON must be.
inline llvm::json::Value JsonText(std::string_view text) {
  return llvm::json::fixUTF8(text);
}

inline llvm::json::Value TextOrNull(std::string_view text) {
  return text.empty() ? llvm::json::Value(nullptr) : JsonText(text);
}

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_BASE_JSON_H_
