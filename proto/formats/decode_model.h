// Recognises what an input holds.

#ifndef GRAPHLIFT_PROTO_FORMATS_DECODE_MODEL_H_
#define GRAPHLIFT_PROTO_FORMATS_DECODE_MODEL_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "graphlift/model_file.h"
#include "proto/os/input_file.h"

namespace graphlift {

// Whether the input is MLIR, text or bytecode, well-formed or not.
bool HoldsMlir(const InputFile& input);

// Applies only `kind` of `options`. Fails, with the input's real nature where
// that is known, unless it is a model.
absl::StatusOr<Model> DecodeModel(const InputFile& input,
                                  const ReadOptions& options);

absl::StatusOr<proto::OpList> DecodeOpList(const InputFile& input);

// Positions in the repeated fields on the way to a function or a node.
struct NodeAddress {
  int meta_graph = 0;
  std::optional<int> function;
  std::optional<int> node;
};

// "file:line:column" in a text proto, else "file". Slow: for errors only.
std::string PlaceOf(const Model& model, const NodeAddress& address);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_DECODE_MODEL_H_
