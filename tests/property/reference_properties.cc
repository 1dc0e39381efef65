// Passes keep true what a MetaGraph says of its graph. Random graphs are given
// a signature, a collection and a saver that name their nodes.

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "graphlift/proto/model.pb.h"
#include "gtest/gtest.h"
#include "proto/base/status.h"
#include "tests/property/for_all.h"
#include "tests/property/random_model.h"

namespace graphlift::property {
namespace {

using ::google::protobuf::Message;

// For each holder, such as "output b", the node that it names.
using References = std::map<std::string, std::string>;

proto::MetaGraphDef WithReferences(const proto::GraphDef& graph,
                                   const std::vector<std::string>& names,
                                   Random& random) {
  proto::MetaGraphDef meta;
  *meta.mutable_graph_def() = graph;
  proto::SignatureDef& signature = (*meta.mutable_signature_def())["serve"];
  for (const char* key : {"a", "b"})
    (*signature.mutable_outputs())[key].set_name(random.Pick(names) + ":0");
  for (const char* key : {"c", "d"}) {
    (*meta.mutable_collection_def())[key].mutable_node_list()->add_value(
        random.Pick(names));
  }
  if (random.OneIn(2))
    meta.mutable_saver_def()->set_restore_op_name(random.Pick(names));
  return meta;
}

Model InEitherKind(const proto::MetaGraphDef& meta, Random& random) {
  if (random.OneIn(2)) return ToModel(meta);
  proto::SavedModel saved_model;
  *saved_model.add_meta_graphs() = meta;
  return ToModel(saved_model);
}

absl::StatusOr<proto::MetaGraphDef> MetaGraphOf(const Model& model) {
  if (model.kind() == ModelKind::kMetaGraph) return model.ToMetaGraphDef();
  ASSIGN_OR_RETURN(const proto::SavedModel saved_model, model.ToSavedModel());
  return saved_model.meta_graphs(0);
}

References ReferencesOf(const proto::MetaGraphDef& meta) {
  References references;
  for (const auto& [unused, signature] : meta.signature_def()) {
    for (const auto& [key, info] : signature.outputs())
      references["output " + key] =
          info.name().substr(0, info.name().find(':'));
  }
  for (const auto& [key, collection] : meta.collection_def()) {
    for (const std::string& name : collection.node_list().value())
      references["collection " + key] = name;
  }
  if (meta.has_saver_def())
    references["saver"] = meta.saver_def().restore_op_name();
  return references;
}

bool HasNode(const proto::MetaGraphDef& meta, std::string_view name) {
  for (const proto::NodeDef& node : meta.graph_def().node()) {
    if (node.name() == name) return true;
  }
  return false;
}

// Only pruning may drop a reference, with its node, and never the saver's.
absl::Status CheckReferences(const Model& model, const std::string& pipeline,
                             const References& expected) {
  ASSIGN_OR_RETURN(const Model edited, Edit(model, pipeline));
  ASSIGN_OR_RETURN(const proto::MetaGraphDef meta, MetaGraphOf(edited));
  References actual = ReferencesOf(meta);
  for (const auto& [holder, name] : expected) {
    const bool stays = HasNode(meta, name);
    if (!stays && (holder == "saver" || !pipeline.starts_with("prune")))
      return Invalid(pipeline, " removes the node of the ", holder);
    if (actual[holder] != (stays ? name : ""))
      return Invalid(pipeline, " leaves ", Quoted(actual[holder]), " in the ",
                     holder);
  }
  return absl::OkStatus();
}

TEST(PassProperty, SignaturesCollectionsAndTheSaverStayTrue) {
  ForAllModels([](const Message& message, Random& random) -> absl::Status {
    const auto* graph =
        google::protobuf::DynamicCastMessage<proto::GraphDef>(&message);
    if (graph == nullptr) return absl::OkStatus();
    std::vector<std::string> names;
    for (const proto::NodeDef& node : graph->node()) {
      if (IsPlainName(node.name())) names.push_back(node.name());
    }
    if (names.empty()) return absl::OkStatus();
    const proto::MetaGraphDef meta = WithReferences(*graph, names, random);
    const Model model = InEitherKind(meta, random);
    const std::string& chosen = random.Pick(names);

    References references = ReferencesOf(meta);
    RETURN_IF_ERROR(
        CheckReferences(model, "remove-identity,toposort", references));
    RETURN_IF_ERROR(CheckReferences(
        model, absl::StrCat("prune{outputs=", chosen, "}"), references));
    for (auto& [holder, name] : references) {
      if (name == chosen) name = "fresh";
    }
    return CheckReferences(
        model, absl::StrCat("rename{from=", chosen, " to=fresh}"), references);
  });
}

}  // namespace
}  // namespace graphlift::property
