#include "mlir_bridge/blobs.h"

#include <utility>

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinDialect.h"

namespace graphlift {
namespace {

void SetAlignedBlob(BlobHandle handle, absl::Cord bytes, size_t alignment) {
  // A short cord stores its bytes in itself, so it must not move afterwards.
  auto owner = std::make_unique<absl::Cord>(std::move(bytes));
  const std::string_view view = owner->Flatten();
  handle.getResource()->setBlob(
      mlir::UnmanagedAsmResourceBlob::allocateWithAlign(
          {view.data(), view.size()}, alignment,
          [owner = std::move(owner)](void*, size_t, size_t) {}));
}

}  // namespace

BlobHandle DeclareBlob(llvm::StringRef key, mlir::MLIRContext* context) {
  return BlobHandle::getManagerInterface(context).insert(key);
}

void SetBlob(BlobHandle handle, absl::Cord bytes) {
  SetAlignedBlob(handle, std::move(bytes), /*alignment=*/1);
}

std::optional<absl::Cord> ShareBlob(BlobHandle handle) {
  mlir::AsmResourceBlob* blob = handle.getBlob();
  if (blob == nullptr) return std::nullopt;
  const std::string_view view(blob->getData().data(), blob->getData().size());
  if (view.empty()) return absl::Cord();
  // A blob has a single owner, whoever made it. So the cord takes the blob
  // over, and the context gets one that holds the cord.
  const size_t alignment = blob->getDataAlignment();
  absl::Cord bytes =
      absl::MakeCordFromExternal(view, [owner = std::move(*blob)] {});
  SetAlignedBlob(handle, bytes, alignment);
  return bytes;
}

absl::Cord SharePart(const absl::Cord& owner, std::string_view part) {
  return owner.Subcord(part.data() - owner.TryFlat()->data(), part.size());
}

}  // namespace graphlift
