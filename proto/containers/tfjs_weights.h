// The weights that the manifest of a TensorFlow.js model lists.

#ifndef GRAPHLIFT_PROTO_CONTAINERS_TFJS_WEIGHTS_H_
#define GRAPHLIFT_PROTO_CONTAINERS_TFJS_WEIGHTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/tensor.pb.h"
#include "llvm/Support/JSON.h"

namespace graphlift {

struct TfjsWeight {
  proto::DataType dtype = proto::DT_INVALID;
  proto::TensorShapeProto shape;
  // Another type if it is quantized. An integer `q` is `q * scale + min`.
  proto::DataType stored_as = proto::DT_INVALID;
  double scale = 1;
  double min = 0;
  absl::Cord bytes;  // Shared with the shards.
  std::vector<std::string> strings;
};

using TfjsWeights = std::map<std::string, TfjsWeight>;

// `manifest` may be null. Reads no file outside the folder of `model_path`.
absl::StatusOr<TfjsWeights> ReadTfjsWeights(const llvm::json::Value* manifest,
                                            const std::string& model_path);

std::vector<std::string> ShardNames(const llvm::json::Value* manifest);

// Fills `tensor`, which has its type and shape, and takes its size from `room`.
absl::Status StoreWeight(const TfjsWeight& weight, uint64_t& room,
                         proto::TensorProto& tensor);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CONTAINERS_TFJS_WEIGHTS_H_
