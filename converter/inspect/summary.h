// The facts that `DescribeModel` reports, before they are put into words.

#ifndef GRAPHLIFT_CONVERTER_INSPECT_SUMMARY_H_
#define GRAPHLIFT_CONVERTER_INSPECT_SUMMARY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "converter/inspect/node_facts.h"
#include "graphlift/inspect.h"
#include "graphlift/model.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/ops/op_table.h"

namespace graphlift::inspect {

struct Endpoint {
  std::string_view name;
  std::string_view op;
  TensorType type;
};

struct SignatureTensor {
  std::string_view key;
  std::vector<std::string_view> names;  // Several if sparse or composite.
  TensorType type;
};

struct Signature {
  std::string_view key;
  std::string_view method;
  std::vector<SignatureTensor> inputs;
  std::vector<SignatureTensor> outputs;
};

struct OpCount {
  std::string_view op;
  int64_t count = 0;
};

struct Weight {
  std::string_view name;
  std::string_view function;  // Empty in the main graph.
  bool is_variable = false;
  TensorType type;
  int64_t bytes = 0;  // In memory, however little of it is spelled out.
};

struct WeightTotal {
  int64_t count = 0;
  int64_t bytes = 0;
};

// A name that nothing defines.
struct Dangling {
  std::string_view kind;  // Such as "input"; docs/inspect.md lists them.
  std::string_view name;
  std::string_view function;  // Empty in the main graph.
  std::string_view user;      // Such as the node that gives the name.
};

// Of one graph with what surrounds it. Refers to the messages.
struct Summary {
  const proto::GraphDef* graph = nullptr;
  const proto::MetaGraphDef* meta_graph = nullptr;  // Empty for a bare graph.
  std::vector<Signature> signatures;
  std::vector<Endpoint> inputs;
  std::vector<Endpoint> outputs;
  // These count the nodes of functions too, and start with the commonest.
  std::vector<OpCount> ops;
  std::vector<OpCount> custom_ops;
  WeightTotal constants;
  WeightTotal variables;
  std::vector<Weight> largest;
  std::vector<Dangling> dangling;
  const std::vector<Layer>* layers = nullptr;  // Null unless asked for.
};

Summary Summarize(const proto::GraphDef& graph,
                  const proto::MetaGraphDef& meta_graph, const OpTable& ops);

// Graphs older than `versions` give the producer in `version`.
std::optional<int> ProducerOf(const proto::GraphDef& graph);

// "binary", "text", "json" or "mlir".
std::string_view EncodingName(const ModelSource& source);

std::string SummariesAsText(const Model& model,
                            const std::vector<Summary>& summaries,
                            const std::optional<Checkpoint>& checkpoint);
std::string SummariesAsJson(const Model& model,
                            const std::vector<Summary>& summaries,
                            const std::optional<Checkpoint>& checkpoint);

}  // namespace graphlift::inspect

#endif  // GRAPHLIFT_CONVERTER_INSPECT_SUMMARY_H_
