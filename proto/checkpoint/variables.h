// A graph's variables, and the keys of a checkpoint that restore them.

#ifndef GRAPHLIFT_PROTO_CHECKPOINT_VARIABLES_H_
#define GRAPHLIFT_PROTO_CHECKPOINT_VARIABLES_H_

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"
#include "proto/checkpoint/checkpoint.h"

namespace graphlift {

// Whether it is a resource, its container, and its name there. Nodes with one
// id are one variable.
using VariableId = std::tuple<bool, std::string_view, std::string_view>;
VariableId IdOfVariable(const proto::NodeDef& node);

// Where in a checkpoint a value comes from.
struct RestoreSource {
  std::string key;
  std::string slice;         // Empty for the whole, or like "6 4 3,3:-".
  bool is_reshaped = false;  // Whether only the number of elements must agree.

  bool operator==(const RestoreSource&) const = default;
};

// A Variable, VariableV2 or VarHandleOp of the main graph.
struct VariableNode {
  std::string name;
  proto::DataType dtype = proto::DT_INVALID;
  proto::TensorShapeProto shape;  // As declared, so it may be partly unknown.
  // Nodes with one container and `shared_name` are one variable. This is the
  // position of the first of them in `GraphVariables::variables`.
  int first_node = 0;
  // None if nothing restores it. Several if restore ops disagree, as those of
  // two savers may; `ReadVariable` refuses both cases.
  std::vector<RestoreSource> sources;
};

struct RestoredTable {
  std::string name;  // Of the table's node in the main graph.
  RestoreSource keys;
  RestoreSource values;
};

struct GraphVariables {
  std::vector<VariableNode> variables;  // In the order of the graph.
  std::vector<RestoredTable> tables;
  // Whether no restore op was found, so that each key is only a node's name.
  bool keys_are_names = false;
};

// Traces the restore op of `saver`. If that is null or its op is not in the
// graph, traces every assignment that a restore op feeds. Fails only if calls
// multiply past the limit. The error has no place yet.
absl::StatusOr<GraphVariables> FindVariables(const proto::GraphDef& graph,
                                             const proto::SaverDef* saver);

// The same for each graph of a model, without parsing or copying its weights.
absl::StatusOr<std::vector<GraphVariables>> FindVariables(const Model& model);

// The shape that `variable` gets from `source`, going by the index alone.
// Fails, with the key but no place, unless the type and the shape fit the
// variable's.
absl::StatusOr<proto::TensorShapeProto> RestoredShape(
    const Checkpoint& checkpoint, const VariableNode& variable,
    const RestoreSource& source);

// The value that `variable` is restored to, which must be of its type and
// shape. An error names the file, the variable and the key.
absl::StatusOr<CheckpointTensor> ReadVariable(const Checkpoint& checkpoint,
                                              const VariableNode& variable);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_CHECKPOINT_VARIABLES_H_
