#ifndef GRAPHLIFT_TESTS_API_HELPERS_H_
#define GRAPHLIFT_TESTS_API_HELPERS_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "graphlift/proto/graph.pb.h"

namespace graphlift {

// Ends the test with the status if there is no value.
template <typename Value>
Value Ok(absl::StatusOr<Value> result) {
  return std::move(result).value();
}

inline constexpr int kWeights = 4096;

// One Const whose floats count up from `first`: large enough to be a blob.
inline proto::GraphDef GraphWithWeights(float first = 0,
                                        std::string_view name = "w") {
  proto::GraphDef graph;
  proto::NodeDef& node = *graph.add_node();
  node.set_name(name);
  node.set_op("Const");
  proto::TensorProto& tensor =
      *(*node.mutable_attr())["value"].mutable_tensor();
  tensor.set_dtype(proto::DT_FLOAT);
  tensor.mutable_tensor_shape()->add_dim()->set_size(kWeights);
  for (int i = 0; i < kWeights; ++i) {
    const float value = first + static_cast<float>(i);
    tensor.mutable_tensor_content()->append(
        reinterpret_cast<const char*>(&value), sizeof(value));
  }
  return graph;
}

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_API_HELPERS_H_
