#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/passes/fold_constants/fates.h"
#include "mlir_bridge/passes/fold_constants/rewrite.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/prune/unused_functions.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_FOLDCONSTANTS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

class FoldConstants : public impl::FoldConstantsBase<FoldConstants> {
 public:
  using Base::Base;

 private:
  absl::Status Apply(GraphEdit& edit) override {
    const shapes::Inference inference(edit);
    FoldContext context = {edit, inference, edit.report()};
    bool has_lost_branch = false;
    for (const Body body : edit.bodies()) {
      if (body.is_generic()) continue;
      EffectMap effects = EffectsIn(body, edit);
      const Fates fates =
          DecideFates(body, PinsOf(body, edit), effects, context);
      if (fates.empty()) continue;
      has_lost_branch |= llvm::any_of(fates, [](const auto& entry) {
        return entry.second.kind == Fate::Kind::kCall ||
               entry.second.kind == Fate::Kind::kDead;
      });
      Rewrite(body, fates, std::move(effects), edit);
    }
    if (has_lost_branch && edit.main()) DropUnusedFunctions(edit, [](Body) {});
    return absl::OkStatus();
  }

  Pins PinsOf(Body body, GraphEdit& edit) {
    Pins pins;
    const auto node_in = [&](llvm::StringRef tensor) {
      return mlir::StringAttr::get(edit.context(), body.NodeIn(tensor))
          .getValue();
    };
    edit.VisitReferences(body, [&](std::string& name, const Holder& holder) {
      if (holder.grip != Grip::kListed) pins.named.insert(node_in(name));
      if (holder.grip >= Grip::kEssential) pins.essential.insert(node_in(name));
    });
    if (body.function()) return pins;
    for (const std::string& name : keep) pins.named.insert(node_in(name));
    for (auto& [key, signature] : *edit.meta_graph().mutable_signature_def()) {
      for (auto* side :
           {signature.mutable_inputs(), signature.mutable_outputs()}) {
        for (auto& [name, info] : *side) {
          for (const std::string* tensor : NamesIn(info))
            pins.essential.insert(node_in(*tensor));
        }
      }
    }
    return pins;
  }
};

}  // namespace
}  // namespace graphlift::passes
