// Hashes that guide a pairing. No equality rests on one.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_DIGEST_H_
#define GRAPHLIFT_CONVERTER_COMPARE_DIGEST_H_

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

namespace graphlift::compare {

// The same in every run, and so is a report. A sum of several forgets their
// order.
using Digest = uint64_t;

inline Digest DigestOf(std::string_view bytes) {
  return llvm::xxh3_64bits(llvm::StringRef(bytes));
}

inline Digest Combine(std::initializer_list<Digest> parts) {
  return DigestOf({reinterpret_cast<const char*>(parts.begin()),
                   parts.size() * sizeof(Digest)});
}

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_DIGEST_H_
