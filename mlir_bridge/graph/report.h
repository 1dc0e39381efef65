// What a pass tells its user.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_REPORT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_REPORT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"

namespace graphlift {

class Report {
 public:
  // Adds to a tally of changes. In `pattern`, "#" stands for the number and
  // "(s)" for a plural ending: "removed # node(s)".
  void Count(llvm::StringLiteral pattern, int64_t count = 1);
  // The same for what the pass left alone.
  void CountUnchanged(llvm::StringLiteral pattern);
  // A change that has no number.
  void Note(std::string change);
  // A warning is given once, however often it is raised.
  void Warn(std::string cause);

  // One line: "removed 2 nodes; moved 1 colocation", or "changed nothing".
  std::string Summary() const;
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  using Tallies = llvm::MapVector<llvm::StringRef, int64_t>;

  Tallies changed_;
  Tallies unchanged_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_REPORT_H_
