// Names values after their nodes, so that printed text is easy to follow.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_VALUE_NAMES_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_VALUE_NAMES_H_

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"
#include "mlir/IR/Operation.h"

namespace graphlift {

// The values of one body: %conv, %conv.1, and %conv.1.ctl for its token.
class ValueNames {
 public:
  // `owner` is a graph or a function.
  explicit ValueNames(mlir::Operation* owner);

  // What the names of the op's results start with.
  std::string_view Of(mlir::Operation* op) const { return ops_.lookup(op); }

  void Append(mlir::Value value, std::string& out) const;

 private:
  std::string_view Unique(llvm::StringRef name);

  llvm::BumpPtrAllocator allocator_;
  llvm::StringSaver saver_{allocator_};
  std::string stem_;
  absl::flat_hash_map<std::string, int> uses_of_stem_;
  llvm::SmallVector<std::string_view> arguments_;
  llvm::DenseMap<mlir::Operation*, std::string_view> ops_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_VALUE_NAMES_H_
