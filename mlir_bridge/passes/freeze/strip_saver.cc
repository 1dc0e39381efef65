// The pass `strip-saver`.

#include <algorithm>
#include <string>
#include <variant>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/liveness.h"
#include "mlir_bridge/passes/prune/prune_model.h"
#include "proto/base/status.h"
#include "proto/saved_model/init_op.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPSAVER
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// Whether what `init` runs may change what `served` gives.
bool MayAffect(const Liveness& init, const Liveness& served,
               const Graph& graph) {
  llvm::DenseSet<mlir::Attribute> shared_names;
  for (mlir::Operation* node : served.nodes())
    shared_names.insert(FindAttr(node, "shared_name"));
  shared_names.erase(nullptr);
  shared_names.erase(mlir::StringAttr::get(graph.context()));
  return llvm::any_of(init.nodes(), [&](mlir::Operation* node) {
    const OpInfo* op = graph.op(node);
    return op == nullptr || op->is_function() || !Callees(node).empty() ||
           (served.IsLive(node) && op->definition().is_stateful()) ||
           shared_names.contains(FindAttr(node, "shared_name"));
  });
}

class StripSaver : public impl::StripSaverBase<StripSaver> {
  absl::Status Apply(GraphEdit& edit) override {
    proto::MetaGraphDef& meta = edit.meta_graph();
    const std::vector<std::string> outputs = SignatureOutputs(meta);
    if (outputs.empty() || !edit.main())
      return Invalid("the model has no signature that says what to keep");
    const BodyEdit nodes(*edit.main(), edit);
    Liveness needed(nodes);
    for (const std::string& name : outputs) needed.Keep(needed.Find(name));
    Liveness init(nodes);
    const std::vector<std::string> init_ops = InitOpsOf(meta);
    for (const std::string& name : init_ops) init.Keep(init.Find(name));

    llvm::StringSet<> kept;
    if (MayAffect(init, needed, edit)) {
      for (const std::string& name : init_ops) needed.Keep(needed.Find(name));
      kept = {"saved_model_main_op", "legacy_init_op", "table_initializer"};
    } else {
      meta.mutable_signature_def()->erase(kInitSignature);
    }
    const auto is_unused = [&](const proto::AssetFileDef& asset) {
      return !needed.IsLive(needed.Find(asset.tensor_info().name()).node);
    };
    auto& assets = *meta.mutable_asset_file_def();
    assets.erase(std::remove_if(assets.begin(), assets.end(), is_unused),
                 assets.end());
    for (const CollectionItem& item : edit.collection_items()) {
      const auto* asset = std::get_if<proto::AssetFileDef>(&item.value);
      if (asset != nullptr && !is_unused(*asset)) kept.insert(item.collection);
    }
    for (const std::string& name : SortedKeys(meta.collection_def())) {
      if (!kept.contains(name)) edit.DropCollection(name);
    }
    if (meta.has_saver_def()) {
      edit.report().Note("dropped the saver");
      if (llvm::any_of(needed.nodes(), IsVariable))
        edit.report().Warn("nothing restores the model's variables any more");
    }
    meta.clear_saver_def();
    edit.DropObjectGraph();
    return PruneModel(edit, {.warns_of_initializers = false});
  }
};

}  // namespace
}  // namespace graphlift::passes
