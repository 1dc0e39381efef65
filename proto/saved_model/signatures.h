// The tensors that a signature's inputs and outputs consist of.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_SIGNATURES_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_SIGNATURES_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "graphlift/proto/model.pb.h"

namespace graphlift {

// One dense tensor of a TensorInfo, to which it refers.
struct TensorPart {
  std::string_view name;
  proto::DataType dtype;
  const proto::TensorShapeProto* shape = nullptr;  // Null if none is stated.
};

// A sparse or composite tensor has several.
std::vector<TensorPart> PartsOf(const proto::TensorInfo& info);
// Their names, to be changed.
std::vector<std::string*> NamesIn(proto::TensorInfo& info);

// The order of a protobuf map changes from run to run.
template <typename Map>
std::vector<std::string> SortedKeys(const Map& map) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : map) keys.push_back(key);
  std::ranges::sort(keys);
  return keys;
}

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_SIGNATURES_H_
