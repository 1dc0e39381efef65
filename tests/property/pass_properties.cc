// Properties of the passes, judged on the models that they export.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphlift/convert.h"
#include "gtest/gtest.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/dialect/nodes.h"
#include "proto/base/status.h"
#include "proto/ops/op_table.h"
#include "tests/property/for_all.h"
#include "tests/property/random_model.h"

namespace graphlift::property {
namespace {

using ::google::protobuf::Message;

// The nodes that inputs name but the model lacks.
absl::StatusOr<std::set<std::string>> Dangling(const Model& model) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  ASSIGN_OR_RETURN(auto module, Import(model, &context));
  std::set<std::string> names;
  module->walk([&](mlir::Operation* op) {
    if (tfg::IsExternal(op)) names.insert(tfg::NodeName(op).str());
  });
  return names;
}

std::vector<const proto::GraphDef*> GraphsOf(const Message& message) {
  using ::google::protobuf::DynamicCastMessage;
  if (const auto* graph = DynamicCastMessage<proto::GraphDef>(&message))
    return {graph};
  if (const auto* meta = DynamicCastMessage<proto::MetaGraphDef>(&message))
    return {&meta->graph_def()};
  std::vector<const proto::GraphDef*> graphs;
  for (const proto::MetaGraphDef& meta :
       DynamicCastMessage<proto::SavedModel>(message).meta_graphs())
    graphs.push_back(&meta.graph_def());
  return graphs;
}

absl::Status CheckSoundAndSettled(const Model& model,
                                  std::string_view pipeline) {
  ASSIGN_OR_RETURN(const Model once, Edit(model, pipeline));
  ASSIGN_OR_RETURN(const auto before, Dangling(model));
  ASSIGN_OR_RETURN(const auto after, Dangling(once));
  for (const std::string& name : after) {
    if (!before.contains(name))
      return Invalid(pipeline, " leaves ", Quoted(name), " dangling");
  }
  ASSIGN_OR_RETURN(const Model twice, Edit(once, pipeline));
  return Within(CheckEqual(once, twice), "a second run of", pipeline);
}

// A node whose name needs no quoting and that every graph has, or null.
const proto::NodeDef* PickNode(const Message& message, Random& random) {
  const std::vector<const proto::GraphDef*> graphs = GraphsOf(message);
  if (graphs.empty() || graphs.front()->node().empty()) return nullptr;
  const proto::NodeDef& node = random.Pick(graphs.front()->node());
  const auto has_it = [&](const proto::GraphDef* graph) {
    return llvm::any_of(graph->node(), [&](const proto::NodeDef& other) {
      return other.name() == node.name() && other.op() == node.op();
    });
  };
  return IsPlainName(node.name()) && llvm::all_of(graphs, has_it) ? &node
                                                                  : nullptr;
}

TEST(PassProperty, NothingDanglesAndASecondRunChangesNothing) {
  ForAllModels([](const Message& message, Random& random) {
    const proto::NodeDef* node = PickNode(message, random);
    std::vector<std::string> pipelines = {
        "strip-devices,remove-identity,strip-default-attrs",
        "add-default-attrs,strip-attrs{names=_class,_output_shapes}"};
    if (node != nullptr)
      pipelines.push_back("prune{outputs=" + node->name() + "}");
    absl::Status status;
    for (const std::string& pipeline : pipelines)
      status.Update(CheckSoundAndSettled(ToModel(message), pipeline));
    return status;
  });
}

TEST(PassProperty, SortingChangesOnlyTheOrder) {
  ForAllModels([](const Message& message, Random&) -> absl::Status {
    const Model model = ToModel(message);
    ASSIGN_OR_RETURN(const Model sorted, Edit(model, "toposort"));
    return CheckEqual(model, sorted, {.ignore = {"node-order"}});
  });
}

TEST(PassProperty, RenamingBackRestoresTheModel) {
  ForAllModels([](const Message& message, Random& random) -> absl::Status {
    const proto::NodeDef* node = PickNode(message, random);
    const OpInfo* op = node == nullptr ? nullptr : FindBuiltinOp(node->op());
    // Such a node may gain its old name as an attribute.
    if (node == nullptr || (op != nullptr && op->definition().is_stateful()))
      return absl::OkStatus();
    const Model model = ToModel(message);
    ASSIGN_OR_RETURN(const Model there,
                     Edit(model, "rename{from=" + node->name() + " to=fresh}"));
    if (CheckEqual(model, there).ok()) return Invalid("nothing was renamed");
    ASSIGN_OR_RETURN(const Model back,
                     Edit(there, "rename{from=fresh to=" + node->name() + "}"));
    return CheckEqual(model, back);
  });
}

}  // namespace
}  // namespace graphlift::property
