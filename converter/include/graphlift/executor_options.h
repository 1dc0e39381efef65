// Options for TensorFlow's `tf` and `tf_executor` dialects, in which a graph is
// the function `@main`. docs/executor.md describes them.

#ifndef GRAPHLIFT_EXECUTOR_OPTIONS_H_
#define GRAPHLIFT_EXECUTOR_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "graphlift/proto/tensor.pb.h"

namespace graphlift {

// A tensor of the graph that becomes an argument.
struct EntryInput {
  // "node" or "node:1". Inputs without names stand for those of the signature
  // or function, in their order.
  std::string name;
  // By default, these two are what the graph says.
  std::optional<proto::DataType> dtype;
  std::optional<proto::TensorShapeProto> shape;
  // What a resource or a variant holds.
  std::vector<proto::ResourceHandleProto::DtypeAndShape> subtypes = {};
};

// The arguments and results that an import gives `@main`.
struct EntryOptions {
  std::vector<EntryInput> inputs;
  std::vector<std::string> outputs;
  // Nodes that must run, though they give no result.
  std::vector<std::string> control_outputs;
  // Takes the inputs and the outputs from this signature of a MetaGraph, each
  // in the order of their keys, and prunes.
  std::string signature;
  // Leaves out the nodes that no output needs.
  bool prune = false;
  // Takes the inputs and the outputs from this function: a name in the library,
  // or a path in the object graph such as "encoder.call".
  std::string function;
  // Takes the inputs and the outputs from the `_Arg` and `_Retval` nodes.
  bool graph_as_function = false;
  // Takes each `LegacyFedInput` among the inputs for a Placeholder.
  bool convert_legacy_fed_inputs = false;
  // These two are for the `tf_saved_model` dialect, which has many entries.
  //
  // The signatures or the functions to export; by default all.
  std::vector<std::string> exported_names = {};
  // Exports functions of the object graph, and no signatures.
  bool object_graph = false;
};

// What an export makes of the arguments and results of `@main`.
enum class EntryNodes {
  kPlaceholders,  // They are fed and fetched by their names in a session.
  kArgRetval,     // `_Arg` and `_Retval` nodes, as TensorFlow writes them.
};

}  // namespace graphlift

#endif  // GRAPHLIFT_EXECUTOR_OPTIONS_H_
