// A buffer for an input that cannot be mapped.

#ifndef GRAPHLIFT_PROTO_OS_PAGE_BUFFER_H_
#define GRAPHLIFT_PROTO_OS_PAGE_BUFFER_H_

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"

namespace graphlift {

// Bytes of unknown length. They grow without being copied and start on a page,
// as MLIR's bytecode reader needs.
class PageBuffer {
 public:
  PageBuffer() = default;
  PageBuffer(const PageBuffer&) = delete;
  PageBuffer& operator=(const PageBuffer&) = delete;
  ~PageBuffer();

  // Where `count` more bytes may be written; `Advance` takes them in.
  absl::StatusOr<char*> Reserve(size_t count);
  void Advance(size_t count) { size_ += count; }

  std::string_view view() const { return {data_, size_}; }
  absl::Cord ToFlatCord() &&;

 private:
  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_PAGE_BUFFER_H_
