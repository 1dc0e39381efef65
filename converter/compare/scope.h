// What the graph and the function around a node say about its spelling.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_SCOPE_H_
#define GRAPHLIFT_CONVERTER_COMPARE_SCOPE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"
#include "proto/ops/op_table.h"

namespace graphlift::compare {

// The definitions that one model has from outside its message.
struct ExtraOps {
  const proto::OpList& carried = proto::OpList::default_instance();
  const proto::OpList& given = proto::OpList::default_instance();
};

// Follows a comparison through one of its two models. Nothing is indexed until
// a rule asks.
class Scope {
 public:
  explicit Scope(ExtraOps extra_ops) : extra_ops_(extra_ops) {}

  void Enter(const proto::MetaGraphDef& meta_graph);
  void Enter(const proto::GraphDef& graph);
  void Enter(const proto::FunctionDef& function);
  void LeaveFunction() { function_ = nullptr; }

  // Null if the op is unknown or gives the attribute no default.
  const proto::AttrValue* FindDefault(std::string_view op,
                                      std::string_view attr);

  // The same text for all spellings of one data input, such as "x" and "x:0".
  std::string TensorKey(std::string_view input);

 private:
  // What a name in a function stands for. One of the two is set.
  struct Definition {
    const proto::OpDef::ArgDef* argument = nullptr;
    const proto::NodeDef* node = nullptr;
  };

  using Definitions = absl::flat_hash_map<std::string_view, Definition>;

  const OpTable& Ops();
  const Definitions& DefinitionsInFunction();
  std::optional<int64_t> CountTensors(const proto::NodeDef& node,
                                      const proto::OpDef::ArgDef& output);
  std::string NamedPort(const proto::NodeDef& node, std::string_view port);

  ExtraOps extra_ops_;
  const proto::OpList* stripped_ops_ = &proto::OpList::default_instance();
  const proto::GraphDef* graph_ = &proto::GraphDef::default_instance();
  const proto::FunctionDef* function_ = nullptr;
  std::optional<OpTable> ops_;
  std::optional<Definitions> definitions_;
};

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_SCOPE_H_
