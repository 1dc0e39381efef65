#include "proto/os/page_buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "proto/os/descriptor.h"

namespace graphlift {

PageBuffer::~PageBuffer() {
  if (data_ != nullptr) munmap(data_, capacity_);
}

absl::StatusOr<char*> PageBuffer::Reserve(size_t count) {
  if (capacity_ - size_ < count) {
    const size_t capacity = std::max(size_ + count, capacity_ + capacity_ / 4);
    void* data = data_ == nullptr
                     ? mmap(nullptr, capacity, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                     : mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
    if (data == MAP_FAILED) return SystemError("cannot hold it in memory");
    data_ = static_cast<char*>(data);
    capacity_ = capacity;
  }
  return data_ + size_;
}

absl::Cord PageBuffer::ToFlatCord() && {
  if (size_ == 0) return {};
  char* data = std::exchange(data_, nullptr);
  return absl::MakeCordFromExternal(
      {data, size_}, [data, capacity = capacity_] { munmap(data, capacity); });
}

}  // namespace graphlift
