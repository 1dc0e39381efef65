// What `Check` finds. Nothing here needs MLIR.

#ifndef GRAPHLIFT_PROBLEM_H_
#define GRAPHLIFT_PROBLEM_H_

#include <string>
#include <vector>

namespace graphlift {

struct Problem {
  enum class Severity {
    kError,  // TensorFlow would refuse the model, or could never run the node.
    kWarning,  // It would load the model.
  };

  Severity severity = Severity::kError;
  std::string file;
  int line = 0;  // In MLIR text, and else 0.
  int column = 0;
  std::string function;  // Empty in the main graph.
  std::string node;      // Empty if it is no node's problem.
  std::string cause;
};

// "file:line:column: error: function 'f': node 'n': cause".
std::string FormatProblem(const Problem& problem);

// Whether none is an error.
bool IsSound(const std::vector<Problem>& problems);

// One JSON object, which docs/check.md describes.
std::string ProblemsAsJson(const std::vector<Problem>& problems);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROBLEM_H_
