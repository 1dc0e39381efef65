// Short ways to write a graph with variables, and to read a frozen one.

#ifndef GRAPHLIFT_TESTS_FREEZE_HELPERS_H_
#define GRAPHLIFT_TESTS_FREEZE_HELPERS_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "graphlift/freeze.h"
#include "gtest/gtest.h"
#include "proto/checkpoint/write_checkpoint.h"
#include "tests/support/conversion.h"
#include "tests/support/parse_text.h"

namespace graphlift {

inline std::string Attr(std::string_view key, std::string_view value) {
  return absl::StrCat("attr { key: '", key, "' value { ", value, " } } ");
}

inline std::string TypeAttr(std::string_view key,
                            std::string_view type = "FLOAT") {
  return Attr(key, absl::StrCat("type: DT_", type));
}

// The fields of a NodeDef.
inline std::string Fields(std::string_view name, std::string_view op,
                          const std::vector<std::string>& inputs,
                          std::string_view attrs) {
  std::string text = absl::StrCat("name: '", name, "' op: '", op, "' ");
  for (const std::string& input : inputs)
    absl::StrAppend(&text, "input: '", input, "' ");
  return absl::StrCat(text, attrs);
}

inline std::string NodeText(std::string_view name, std::string_view op,
                            const std::vector<std::string>& inputs = {},
                            std::string_view attrs = "") {
  return absl::StrCat("node { ", Fields(name, op, inputs, attrs), "}\n");
}

inline std::string Placeholder(std::string_view name,
                               std::string_view shape = "unknown_rank: true") {
  return NodeText(
      name, "Placeholder", {},
      TypeAttr("dtype") + Attr("shape", absl::StrCat("shape {", shape, "}")));
}

// Of two floats.
inline std::string Variable(std::string_view name,
                            std::string_view op = "VarHandleOp") {
  return NodeText(name, op, {},
                  TypeAttr("dtype") +
                      Attr("shape", "shape { dim { size: 2 } }") +
                      Attr("shared_name", absl::StrCat("s: '", name, "'")));
}

// Gives its prefix.
inline std::string NewCheckpoint(
    const std::map<std::string, std::vector<float>>& values) {
  std::vector<CheckpointTensor> tensors;
  for (const auto& [key, numbers] : values) {
    CheckpointTensor& tensor = tensors.emplace_back(key);
    tensor.shape.add_dim()->set_size(std::ssize(numbers));
    tensor.values = {.dtype = proto::DT_FLOAT,
                     .count = std::ssize(numbers),
                     .bytes = absl::Cord(std::string_view(
                         reinterpret_cast<const char*>(numbers.data()),
                         numbers.size() * sizeof(float)))};
  }
  const std::string prefix = NewFolder() + "model";
  EXPECT_EQ(WriteCheckpoint(tensors, prefix), absl::OkStatus());
  return prefix;
}

struct Frozen {
  std::string error;
  std::vector<std::string> warnings;
  proto::MetaGraphDef meta_graph;

  // Each as "name = Op(a, b)".
  static std::vector<std::string> Lines(
      const google::protobuf::RepeatedPtrField<proto::NodeDef>& nodes) {
    std::vector<std::string> lines;
    for (const proto::NodeDef& node : nodes) {
      lines.push_back(absl::StrCat(node.name(), " = ", node.op(), "(",
                                   absl::StrJoin(node.input(), ", "), ")"));
    }
    return lines;
  }
  std::vector<std::string> lines() const {
    EXPECT_EQ(error, "");
    return Lines(meta_graph.graph_def().node());
  }

  const proto::AttrValue& attr(std::string_view name,
                               std::string_view key) const {
    for (const proto::NodeDef& node : meta_graph.graph_def().node()) {
      if (node.name() == name && node.attr().contains(key))
        return node.attr().at(key);
    }
    ADD_FAILURE() << name << " has no " << key;
    return proto::AttrValue::default_instance();
  }
};

// `graph` is the text of a GraphDef's fields, and `around` of a MetaGraph's.
inline Frozen FreezeText(std::string_view graph, FreezeOptions options,
                         std::string_view around = "") {
  Frozen frozen;
  options.warn = [&](std::string_view text) {
    frozen.warnings.emplace_back(text);
  };
  const auto source = ParseText<proto::MetaGraphDef>(absl::StrCat(
      "graph_def { versions { producer: 1000 } ", graph, "}", around));
  const absl::StatusOr<Model> model =
      Freeze(*(around.empty() ? Model::FromMessage(source.graph_def())
                              : Model::FromMessage(source)),
             options);
  if (!model.ok()) {
    frozen.error = model.status().message();
  } else if (options.kind == ModelKind::kGraphDef) {
    *frozen.meta_graph.mutable_graph_def() = model->ToGraphDef().value();
  } else {
    frozen.meta_graph = model->ToSavedModel().value().meta_graphs(0);
  }
  return frozen;
}

}  // namespace graphlift

#endif  // GRAPHLIFT_TESTS_FREEZE_HELPERS_H_
