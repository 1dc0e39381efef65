#include "mlir_bridge/values/blobs.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectInterface.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

std::string_view ViewOf(const mlir::AsmResourceBlob& blob) {
  return {blob.getData().data(), blob.getData().size()};
}

mlir::DialectResourceBlobManager& ManagerOf(mlir::MLIRContext* context) {
  return BlobHandle::getManagerInterface(context).getBlobManager();
}

std::vector<llvm::StringRef> KeysOf(mlir::MLIRContext* context) {
  std::vector<llvm::StringRef> keys;
  ManagerOf(context).getBlobMap(
      [&](const auto& entries) { llvm::append_range(keys, entries.keys()); });
  return keys;
}

// The cords that own a context's blobs. MLIR hides a blob's owner in its
// deleter, from where it cannot be had back.
class BlobOwners : public mlir::DialectInterface::Base<BlobOwners> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BlobOwners)

  explicit BlobOwners(mlir::Dialect* dialect) : Base(dialect) {}

  static void Record(BlobHandle handle, std::weak_ptr<const absl::Cord> owner) {
    mlir::Dialect* dialect = handle.getDialect();
    auto* self = dialect->getRegisteredInterface<BlobOwners>();
    if (self == nullptr) self = &dialect->addInterface<BlobOwners>();
    const absl::MutexLock lock(self->mutex_);
    self->owners_[handle.getResource()] = std::move(owner);
  }

  // Null unless the resource still has the blob that `SetBlob` gave it.
  static std::shared_ptr<const absl::Cord> Find(BlobHandle handle) {
    auto* self = handle.getDialect()->getRegisteredInterface<BlobOwners>();
    if (self == nullptr) return nullptr;
    const absl::ReaderMutexLock lock(self->mutex_);
    std::shared_ptr<const absl::Cord> owner =
        self->owners_.lookup(handle.getResource()).lock();
    const std::string_view data = ViewOf(*handle.getBlob());
    const bool is_current = owner != nullptr && owner->size() == data.size() &&
                            owner->TryFlat()->data() == data.data();
    return is_current ? owner : nullptr;
  }

 private:
  absl::Mutex mutex_;
  llvm::DenseMap<const void*, std::weak_ptr<const absl::Cord>> owners_;
};

bool HasResource(mlir::MLIRContext* context,
                 llvm::function_ref<bool(const mlir::AsmResourceBlob*)> suits) {
  bool has_one = false;
  ManagerOf(context).getBlobMap([&](const auto& entries) {
    for (const auto& entry : entries) has_one |= suits(entry.second.getBlob());
  });
  return has_one;
}

}  // namespace

void SetBlob(BlobHandle handle, absl::Cord bytes, size_t alignment) {
  // A short cord stores its bytes in itself, so it must not move afterwards.
  auto owner = std::make_shared<absl::Cord>(std::move(bytes));
  const std::string_view view = owner->Flatten();
  BlobOwners::Record(handle, owner);
  handle.getResource()->setBlob(
      mlir::UnmanagedAsmResourceBlob::allocateWithAlign(
          {view.data(), view.size()}, alignment,
          [owner = std::move(owner)](void*, size_t, size_t) {}));
}

BlobHandle DeclareBlob(llvm::StringRef key, mlir::MLIRContext* context) {
  return BlobHandle::getManagerInterface(context).insert(key);
}

NewResources::NewResources(mlir::MLIRContext* context)
    : context_(context), earlier_(llvm::from_range, KeysOf(context)) {}

std::vector<BlobHandle> NewResources::List() const {
  auto* dialect = context_->getLoadedDialect<mlir::BuiltinDialect>();
  std::vector<BlobHandle> handles;
  for (const llvm::StringRef key : KeysOf(context_)) {
    if (!earlier_.contains(key))
      handles.emplace_back(ManagerOf(context_).lookup(key), dialect);
  }
  return handles;
}

void AdoptBlob(BlobHandle handle) {
  mlir::AsmResourceBlob* blob = handle.getBlob();
  if (blob == nullptr || BlobOwners::Find(handle) != nullptr) return;
  const std::string_view view = ViewOf(*blob);
  const size_t alignment = blob->getDataAlignment();
  SetBlob(handle,
          absl::MakeCordFromExternal(view, [owner = std::move(*blob)] {}),
          alignment);
}

std::optional<absl::Cord> ShareBlob(BlobHandle handle) {
  if (handle.getBlob() == nullptr) return std::nullopt;
  if (const std::shared_ptr<const absl::Cord> owner = BlobOwners::Find(handle))
    return *owner;
  return MoveToCord(std::string(ViewOf(*handle.getBlob())));
}

bool HasBlob(mlir::MLIRContext* context) {
  return HasResource(context, [](const auto* blob) { return blob != nullptr; });
}

bool HasResourceWithoutBlob(mlir::MLIRContext* context) {
  return HasResource(context, [](const auto* blob) { return blob == nullptr; });
}

absl::Cord SharePart(const absl::Cord& owner, std::string_view part) {
  return owner.Subcord(part.data() - owner.TryFlat()->data(), part.size());
}

}  // namespace graphlift
