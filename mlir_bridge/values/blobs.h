// Large tensors are resource blobs, which MLIR neither hashes nor copies. Each
// shares its bytes, and their ownership, with an `absl::Cord`.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_BLOBS_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_BLOBS_H_

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/strings/cord.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace graphlift {

// A tensor of this many bytes or more is large.
inline constexpr size_t kLargeTensorBytes = 1024;

using BlobHandle = mlir::DenseResourceElementsHandle;

// Adds a resource that has no blob yet. Its key starts with `key`.
BlobHandle DeclareBlob(llvm::StringRef key, mlir::MLIRContext* context);

// `bytes` must be flat. Those inside a mapped file have no alignment.
void SetBlob(BlobHandle handle, absl::Cord bytes, size_t alignment = 1);

// Finds the resources that a context gains, as when MLIR reads a file.
class NewResources {
 public:
  explicit NewResources(mlir::MLIRContext* context);

  // With a blob or without.
  std::vector<BlobHandle> List() const;

 private:
  mlir::MLIRContext* context_;
  llvm::DenseSet<llvm::StringRef> earlier_;
};

// Lets a blob that MLIR made be shared like one from `SetBlob`, where it lies.
void AdoptBlob(BlobHandle handle);

// The bytes of a blob, flat, in a cord that may outlive the context. Empty if
// the resource has no blob. It only reads, so it copies a blob that was neither
// set nor adopted here: such a blob has a single owner.
std::optional<absl::Cord> ShareBlob(BlobHandle handle);

// Whether any resource of the context has a blob, or has none.
bool HasBlob(mlir::MLIRContext* context);
bool HasResourceWithoutBlob(mlir::MLIRContext* context);

// A flat cord of `part`, which lies within the flat `owner`.
absl::Cord SharePart(const absl::Cord& owner, std::string_view part);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_BLOBS_H_
