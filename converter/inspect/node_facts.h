// What one node says about itself.

#ifndef GRAPHLIFT_CONVERTER_INSPECT_NODE_FACTS_H_
#define GRAPHLIFT_CONVERTER_INSPECT_NODE_FACTS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/tensor.pb.h"
#include "proto/ops/op_table.h"

namespace graphlift::inspect {

// Either part may be unknown. Refers to the message that it is taken from.
struct TensorType {
  proto::DataType dtype = proto::DT_INVALID;
  const proto::TensorShapeProto* shape = nullptr;
};

bool IsPlaceholder(std::string_view op);
bool IsVariable(std::string_view op);

// Up to producer 21, a placeholder's empty shape meant any shape. Says so in
// today's terms.
void UpdateLegacyShapes(proto::GraphDef& graph);

// The value of a constant; null for any other node.
const proto::TensorProto* ConstantValue(const proto::NodeDef& node);

// Of the value of a constant or a variable, and else of the first output.
// Nothing is inferred from other nodes.
TensorType TypeOf(const proto::NodeDef& node, const OpTable& ops);

// Whether the node is a constant or a variable.
bool IsWeight(const proto::NodeDef& node);

// What a weight takes in memory, however little of it is spelled out. Empty for
// a variable whose type and shape do not say.
std::optional<int64_t> WeightBytes(const proto::NodeDef& node,
                                   const OpTable& ops);

// Stops at the largest int64_t, which a splat can reach.
int64_t AddBytes(int64_t left, int64_t right);

// The functions that the node's attributes name, sorted.
std::vector<std::string_view> FunctionsNamedBy(const proto::NodeDef& node);

}  // namespace graphlift::inspect

#endif  // GRAPHLIFT_CONVERTER_INSPECT_NODE_FACTS_H_
