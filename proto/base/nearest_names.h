// Suggestions for a name that was mistyped.

#ifndef GRAPHLIFT_PROTO_BASE_NEAREST_NAMES_H_
#define GRAPHLIFT_PROTO_BASE_NEAREST_NAMES_H_

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace graphlift {

class NearestNames {
 public:
  explicit NearestNames(llvm::StringRef wanted) : wanted_(wanted) {}

  void Consider(llvm::StringRef name);

  // "; the nearest are 'a', 'b', 'c'", or nothing if there was no name at all.
  std::string Suggestion() const;

 private:
  llvm::StringRef wanted_;
  std::vector<std::pair<unsigned, std::string>> nearest_;  // By distance.
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_BASE_NEAREST_NAMES_H_
