#include "mlir_bridge/values/blobs.h"

#include <memory>
#include <string_view>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectInterface.h"

namespace graphlift {
namespace {

// The cords that a context's blobs have been moved into. Without them, each
// read of a blob would wrap the last, in a chain too long to destroy.
struct SharedBlobs : mlir::DialectInterface::Base<SharedBlobs> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SharedBlobs)

  explicit SharedBlobs(mlir::Dialect* dialect) : Base(dialect) {}

  static SharedBlobs& Of(mlir::Dialect* dialect) {
    auto* known = dialect->getRegisteredInterface<SharedBlobs>();
    return known ? *known : dialect->addInterface<SharedBlobs>();
  }

  llvm::DenseMap<const mlir::AsmResourceBlob*, absl::Cord> cords;
};

}  // namespace

void SetBlob(BlobHandle handle, absl::Cord bytes, size_t alignment) {
  // A short cord stores its bytes in itself, so it must not move afterwards.
  auto owner = std::make_unique<absl::Cord>(std::move(bytes));
  const std::string_view view = owner->Flatten();
  handle.getResource()->setBlob(
      mlir::UnmanagedAsmResourceBlob::allocateWithAlign(
          {view.data(), view.size()}, alignment,
          [owner = std::move(owner)](void*, size_t, size_t) {}));
}

BlobHandle DeclareBlob(llvm::StringRef key, mlir::MLIRContext* context) {
  return BlobHandle::getManagerInterface(context).insert(key);
}

std::optional<absl::Cord> ShareBlob(BlobHandle handle) {
  mlir::AsmResourceBlob* blob = handle.getBlob();
  if (blob == nullptr) return std::nullopt;
  const std::string_view view(blob->getData().data(), blob->getData().size());
  if (view.empty()) return absl::Cord();
  absl::Cord& bytes = SharedBlobs::Of(handle.getDialect()).cords[blob];
  // The resource may have been given other data since.
  if (bytes.size() == view.size() && bytes.TryFlat()->data() == view.data()) {
    return bytes;
  }
  // A blob has a single owner, whoever made it. So the cord takes the blob
  // over, and the context gets one that holds the cord.
  const size_t alignment = blob->getDataAlignment();
  bytes = absl::MakeCordFromExternal(view, [owner = std::move(*blob)] {});
  SetBlob(handle, bytes, alignment);
  return bytes;
}

absl::Cord SharePart(const absl::Cord& owner, std::string_view part) {
  return owner.Subcord(part.data() - owner.TryFlat()->data(), part.size());
}

}  // namespace graphlift
