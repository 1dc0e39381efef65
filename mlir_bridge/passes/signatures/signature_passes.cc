// The passes `keep-signatures`, `rename-signature` and `rename-key`.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "mlir_bridge/passes/signatures/python_keys.h"
#include "mlir_bridge/passes/signatures/signature_objects.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_KEEPSIGNATURES
#define GEN_PASS_DEF_RENAMEKEY
#define GEN_PASS_DEF_RENAMESIGNATURE
#include "mlir_bridge/passes/passes.h.inc"

namespace {

// One of the MetaGraphs must have it.
absl::Status CheckSignature(
    const std::vector<std::unique_ptr<GraphEdit>>& graphs,
    const std::string& name) {
  NearestNames nearest(name);
  for (const auto& edit : graphs) {
    for (const std::string& key : SignatureKeys(edit->meta_graph())) {
      if (key == name) return absl::OkStatus();
      nearest.Consider(key);
    }
  }
  return Invalid("the model has no signature ", Quoted(name),
                 nearest.Suggestion());
}

template <typename Map>
void MoveEntry(const std::string& from, const std::string& to, Map& map) {
  const auto found = map.find(from);
  if (found == map.end()) return;
  auto value = std::move(found->second);
  map.erase(found);
  map[to] = std::move(value);
}

class KeepSignatures : public impl::KeepSignaturesBase<KeepSignatures> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (names.empty())
      return Invalid("name them, as in keep-signatures{names=a,b}");
    for (const std::string& name : names)
      RETURN_IF_ERROR(CheckSignature(graphs, name));
    return absl::OkStatus();
  }

  absl::Status Apply(GraphEdit& edit) override {
    proto::MetaGraphDef& meta = edit.meta_graph();
    const auto goes = [&](const std::string& key) {
      return !llvm::is_contained(*names, key);
    };
    for (const std::string& key : SignatureKeys(meta)) {
      if (!goes(key)) continue;
      meta.mutable_signature_def()->erase(key);
      edit.report().Count("dropped # signature(s)");
    }
    DropSignatureObjects(meta, goes);
    return absl::OkStatus();
  }
};

class RenameSignature : public impl::RenameSignatureBase<RenameSignature> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (from.empty() || to.empty())
      return Invalid("give both names, as in rename-signature{from=a to=b}");
    if (!IsUtf8(to) || to.getValue().starts_with("__saved_model_"))
      return Invalid("no signature can be named ", Quoted(to));
    return CheckSignature(graphs, from);
  }

  absl::Status Apply(GraphEdit& edit) override {
    proto::MetaGraphDef& meta = edit.meta_graph();
    if (from.getValue() == to.getValue() ||
        !meta.signature_def().contains(from.getValue())) {
      return absl::OkStatus();
    }
    if (meta.signature_def().contains(to.getValue()) ||
        !ReferencesToSignature(meta, to).empty()) {
      return Invalid("the model has a signature ", Quoted(to),
                     " already; keep-signatures can drop it first");
    }
    MoveEntry(from, to, *meta.mutable_signature_def());
    for (ObjectReference* reference : ReferencesToSignature(meta, from))
      reference->set_local_name(to.getValue());
    edit.report().Count("renamed # signature(s)");
    return absl::OkStatus();
  }
};

class RenameKey : public impl::RenameKeyBase<RenameKey> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (from.empty() || to.empty())
      return Invalid("give both keys, as in rename-key{from=a to=b}");
    if (!IsUtf8(to)) return Invalid("no key can be ", Quoted(to));
    return signature.empty() ? absl::OkStatus()
                             : CheckSignature(graphs, signature);
  }

  absl::Status Apply(GraphEdit& edit) override {
    proto::MetaGraphDef& meta = edit.meta_graph();
    if (!signature.empty() &&
        !meta.signature_def().contains(signature.getValue())) {
      return absl::OkStatus();
    }
    if (SignatureKeys(meta).empty())
      return Invalid("the model has no signatures");
    ASSIGN_OR_RETURN(const std::string name, ChooseSignature(meta, signature));
    return Within(RenameIn(name, edit), "signature", name);
  }

  absl::Status RenameIn(const std::string& name, GraphEdit& edit) {
    proto::SignatureDef& changed =
        edit.meta_graph().mutable_signature_def()->at(name);
    NearestNames nearest(from);
    bool is_found = false;
    for (auto* side : {changed.mutable_inputs(), changed.mutable_outputs()}) {
      for (const auto& [key, info] : *side) nearest.Consider(key);
      if (!side->contains(from.getValue())) continue;
      is_found = true;
      if (from.getValue() == to.getValue()) continue;
      if (side->contains(to.getValue()))
        return Invalid("the key ", Quoted(to), " is taken");
      const KeyChange change = {name, from, to};
      if (side == &changed.inputs()) {
        RETURN_IF_ERROR(RenameInputForPython(change, edit));
        MoveEntry(from, to, *changed.mutable_defaults());
        edit.report().Count("renamed # input(s)");
      } else {
        RETURN_IF_ERROR(RenameOutputForPython(change, edit));
        edit.report().Count("renamed # output(s)");
      }
      MoveEntry(from, to, *side);
    }
    if (is_found) return absl::OkStatus();
    return Invalid("it has no key ", Quoted(from), nearest.Suggestion());
  }
};

}  // namespace
}  // namespace graphlift::passes
