// The safetensors format: the length of a JSON header, the header, and the
// data.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_SAFETENSORS_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_SAFETENSORS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"
#include "llvm/ADT/ArrayRef.h"

namespace graphlift {

struct StoredType {
  std::string dtype;  // "F32"
  std::vector<int64_t> shape;

  bool operator==(const StoredType&) const = default;
  std::string ToString() const;
};

// A quantized or narrow type that the format lacks is stored as the integer
// that holds it, and a complex number as a last dimension of two. `dtype` is
// numeric.
StoredType StoredTypeOf(proto::DataType dtype, llvm::ArrayRef<int64_t> shape);

struct StoredTensor {
  std::string name;
  StoredType type;
  absl::Cord bytes;  // Flat.
};

// `id` goes into the header's `__metadata__`.
void WriteSafetensors(std::vector<StoredTensor> tensors, std::string_view id,
                      absl::FunctionRef<void(std::string_view)> write);

class SafetensorsFile {
 public:
  // `bytes` must be flat. Tensors share them.
  static absl::StatusOr<SafetensorsFile> Parse(absl::Cord bytes);

  // Empty if the file has none, as when another tool has written it.
  const std::string& id() const { return id_; }

  // Fails if the tensor is missing, has another type or is cut short.
  absl::StatusOr<absl::Cord> Read(const std::string& name,
                                  const StoredType& type) const;

 private:
  struct Entry {
    StoredType type;
    std::vector<int64_t> offsets;
  };

  std::string id_;
  absl::Cord data_;
  absl::flat_hash_map<std::string, Entry> entries_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_SAFETENSORS_H_
