// A model's signatures, and the tensors that their inputs and outputs consist
// of.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_SIGNATURES_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_SIGNATURES_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift {

inline constexpr std::string_view kDefaultSignature = "serving_default";
// It is no real signature, but names the op that a loader runs once.
inline constexpr std::string_view kInitSignature = "__saved_model_init_op";

// One dense tensor of a TensorInfo, to which it refers.
struct TensorPart {
  std::string_view name;
  proto::DataType dtype;
  const proto::TensorShapeProto* shape = nullptr;  // Null if none is stated.
};

// A sparse or composite tensor has several.
std::vector<TensorPart> PartsOf(const proto::TensorInfo& info);
// Their names, in the same order, to be changed.
std::vector<std::string*> NamesIn(proto::TensorInfo& info);

// The keys of the signatures that a user can call, sorted.
std::vector<std::string> SignatureKeys(const proto::MetaGraphDef& meta);

// Gives `key` if the model has that signature. Without one, it gives the only
// signature, or else the default.
absl::StatusOr<std::string> ChooseSignature(const proto::MetaGraphDef& meta,
                                            const std::string& key);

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
