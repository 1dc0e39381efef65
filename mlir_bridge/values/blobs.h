// Large tensors are resource blobs, which MLIR neither hashes nor copies. Each
// shares its bytes, and their ownership, with an `absl::Cord`.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_BLOBS_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_BLOBS_H_

#include <cstddef>
#include <optional>

#include "absl/strings/cord.h"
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

// The bytes of a blob, flat, in a cord that may outlive the context. Empty if
// the resource has no blob.
std::optional<absl::Cord> ShareBlob(BlobHandle handle);

// A flat cord of `part`, which lies within the flat `owner`.
absl::Cord SharePart(const absl::Cord& owner, std::string_view part);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_BLOBS_H_
