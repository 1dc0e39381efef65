// The pass `strip-meta-graph`.

#include <string>
#include <variant>
#include <vector>

#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/liveness.h"
#include "mlir_bridge/passes/prune/prune_model.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPMETAGRAPH
#include "mlir_bridge/passes/passes.h.inc"

namespace {

constexpr char kAdvice[] = "; a SavedModel folder keeps that";

std::vector<std::string> SignatureTensors(const proto::MetaGraphDef& meta) {
  std::vector<std::string> names = SignatureOutputs(meta);
  for (const std::string& key : SignatureKeys(meta)) {
    for (const auto& [name, input] : meta.signature_def().at(key).inputs()) {
      for (const TensorPart& part : PartsOf(input))
        names.emplace_back(part.name);
    }
  }
  return names;
}

void WarnOfLosses(GraphEdit& edit, const std::vector<std::string>& kept) {
  const BodyEdit nodes(*edit.main(), edit);
  Liveness liveness(nodes);
  for (const std::string& name : kept) liveness.Keep(liveness.Find(name));
  const std::vector<Initializer> lost = FindLostInitializers(
      edit, nodes.body(),
      [&](mlir::Operation* node) { return liveness.IsLive(node); });
  for (const std::string& cause : DescribeLosses(lost))
    edit.report().Warn(cause + kAdvice);

  std::vector<proto::AssetFileDef> assets(
      edit.meta_graph().asset_file_def().begin(),
      edit.meta_graph().asset_file_def().end());
  for (const CollectionItem& item : edit.collection_items()) {
    if (const auto* asset = std::get_if<proto::AssetFileDef>(&item.value))
      assets.push_back(*asset);
  }
  for (const Initializer& each : lost) liveness.Keep({.node = each.node});
  for (const proto::AssetFileDef& asset : assets) {
    if (!liveness.IsLive(liveness.Find(asset.tensor_info().name()).node))
      continue;
    edit.report().Warn(absl::StrCat("the outputs need the asset ",
                                    Quoted(asset.filename()),
                                    ", which is dropped", kAdvice));
  }
}

class StripMetaGraph : public impl::StripMetaGraphBase<StripMetaGraph> {
  absl::Status Check(const Graphs& graphs) override {
    if (graphs.size() == 1 && graphs[0]->module() == getOperation())
      return absl::OkStatus();
    return Invalid("the model has ", graphs.size(),
                   " MetaGraphs; choose one with the option `tags`");
  }

  absl::Status Apply(GraphEdit& edit) override {
    if (!edit.module()->hasAttr(kMetaGraphAttr)) return absl::OkStatus();
    const std::vector<std::string> kept = SignatureTensors(edit.meta_graph());
    if (kept.empty() || !edit.main())
      return Invalid("the model has no signature that says what to keep");
    WarnOfLosses(edit, kept);
    edit.meta_graph().Clear();
    edit.collection_items().clear();
    edit.module()->removeAttr(kMetaGraphAttr);
    edit.module()->removeAttr(kSavedModelAttr);
    edit.report().Note("dropped the MetaGraph");
    return PruneModel(edit, {.outputs = kept, .warns_of_initializers = false});
  }
};

}  // namespace
}  // namespace graphlift::passes
