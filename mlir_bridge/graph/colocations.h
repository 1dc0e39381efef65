// The attribute `_class`, whose entries "loc:@node" put a node beside another.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_COLOCATIONS_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_COLOCATIONS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "mlir_bridge/graph/body.h"

namespace graphlift {

inline constexpr llvm::StringLiteral kColocationKey = "_class";

// The names in a `_class`, which may be null.
llvm::SmallVector<llvm::StringRef> ColocatedNames(mlir::Attribute attr);

// The sets of a body's nodes and arguments that must share a device, while
// nodes are bypassed.
class ColocationGroups {
 public:
  explicit ColocationGroups(Body body);

  // Whether `node` can go, and what is colocated with it move to `source`. It
  // cannot if that would join two groups, split one, or change a group's
  // device. If it can, it is taken to have gone.
  bool TryBypass(mlir::Operation* node, const Source& source);

 private:
  struct Group {
    llvm::StringMap<int64_t> devices;  // How many members ask for each.
  };

  // Where the colocations with a name now lead.
  llvm::StringRef Follow(llvm::StringRef name) const {
    return moved_.lookup_or(name, name);
  }
  bool IsTiedOnlyTo(llvm::ArrayRef<llvm::StringRef> names,
                    const Source& source) const;

  std::vector<Group> groups_;
  llvm::DenseMap<llvm::StringRef, size_t> group_of_;  // Unless it is alone.
  llvm::DenseSet<llvm::StringRef> named_;  // By the `_class` of another.
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> moved_;
};

// One spelling for "/device:CPU:0" and "/cpu:0".
std::string CanonicalDevice(mlir::Operation* node);

// Gives the new name for a node's name: nothing to keep it, empty to drop it.
using NameRewrite =
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef)>;

// Rewrites the `_class` attributes in a body. Gives how many names changed.
int64_t RewriteColocations(Body body, NameRewrite rewrite);
// The same for one node.
int64_t RewriteColocations(mlir::Operation* node, NameRewrite rewrite);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_COLOCATIONS_H_
