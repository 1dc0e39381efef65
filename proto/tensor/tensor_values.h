// A tensor's elements, apart from how a TensorProto spells them.

#ifndef GRAPHLIFT_PROTO_TENSOR_TENSOR_VALUES_H_
#define GRAPHLIFT_PROTO_TENSOR_TENSOR_VALUES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"

namespace graphlift {

// The first elements of a tensor, in row-major order. The last of them repeats
// to the end, so that a splat of any size stores one.
struct TensorValues {
  proto::DataType dtype = proto::DT_INVALID;
  int64_t count = 0;  // Of the whole tensor.
  absl::Cord bytes;   // Numbers, laid out as in `tensor_content`. Flat.
  std::vector<std::string> strings;

  std::string_view view() const { return *bytes.TryFlat(); }
  // At least one, unless the tensor is empty.
  int64_t CountStored() const;
  // The bytes of an element, for any `index` below `count`.
  std::string_view At(int64_t index) const;
  // The fewest leading elements that give the same tensor.
  int64_t CountSignificant() const;
  // Stores exactly the first `stored` elements.
  void Resize(int64_t stored);
};

// Whether both have one type and the same bits, however much of it is stored.
bool SameElements(const TensorValues& left, const TensorValues& right);

struct TensorEncoding {
  bool is_content = false;  // Whether `tensor_content` holds the elements.
  int64_t listed = 0;  // If not, how many a typed list such as `int_val` has.

  bool operator==(const TensorEncoding&) const = default;
};

struct DecodedTensor {
  TensorValues values;
  TensorEncoding encoding;
};

// Decodes a tensor of numbers or strings, whose `tensor_content` is given as
// the flat `content` so that it need not be copied. Gives nothing unless
// `EncodeTensor` would restore every value exactly.
std::optional<DecodedTensor> DecodeTensor(const proto::TensorProto& tensor,
                                          absl::Cord content);

// Fills the typed list of `tensor`, or else returns its `tensor_content`.
absl::StatusOr<absl::Cord> EncodeTensor(TensorValues values,
                                        TensorEncoding encoding,
                                        proto::TensorProto& tensor);

// What TensorFlow's Python writes for these elements.
TensorEncoding DefaultEncoding(const TensorValues& values);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_TENSOR_TENSOR_VALUES_H_
