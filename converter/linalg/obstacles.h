// What cannot be lowered. A tensor that depends on such a node has no value,
// which is an error only if a result or a side effect needs it.

#ifndef GRAPHLIFT_CONVERTER_LINALG_OBSTACLES_H_
#define GRAPHLIFT_CONVERTER_LINALG_OBSTACLES_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Operation.h"

namespace graphlift::linalg {

class Obstacles {
 public:
  using Id = int;
  static constexpr Id kNone = -1;

  enum class Remedy { kCut, kShapes };

  // `cause` is empty for a node that only depends on the `earlier` ones.
  Id Add(mlir::Operation* node, std::string cause,
         llvm::ArrayRef<Id> earlier = {}, Remedy remedy = Remedy::kCut);
  void Need(Id id);

  // Lists each op that is in the way of what is needed.
  absl::Status Report() const;

 private:
  struct Obstacle {
    mlir::Operation* node;
    std::string cause;
    Remedy remedy;
    llvm::SmallVector<Id, 2> earlier;
  };

  std::vector<Obstacle> obstacles_;  // Each after its `earlier` ones.
  std::vector<bool> is_needed_;
};

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_OBSTACLES_H_
