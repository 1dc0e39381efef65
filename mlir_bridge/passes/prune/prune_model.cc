#include "mlir_bridge/passes/prune/prune_model.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/body_edit.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/graph/trim.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/prune/feeds.h"
#include "mlir_bridge/passes/prune/liveness.h"
#include "mlir_bridge/passes/prune/unused_functions.h"
#include "mlir_bridge/passes/signatures/signature_objects.h"
#include "proto/base/status.h"

namespace graphlift::passes {

namespace {

bool IsEssential(const Holder& holder) {
  return holder.grip == Grip::kEssential || holder.grip == Grip::kOpaque;
}

// TensorFlow runs the stateful nodes of a function even if nothing uses them.
bool MayHaveSideEffects(mlir::Operation* node, const Graph& graph) {
  const OpInfo* op = graph.op(node);
  return op == nullptr || op->definition().is_stateful() || op->takes_ref() ||
         (op->definition().output_arg().empty() && !IsOp(node, {"NoOp"}));
}

void PruneFunction(Body body, GraphEdit& edit) {
  BodyEdit nodes(body, edit);
  Liveness liveness(nodes);
  liveness.Keep({.node = &body.block().back()});
  for (mlir::Operation* node : body.Nodes()) {
    if (MayHaveSideEffects(node, edit)) liveness.Keep({.node = node});
  }
  edit.VisitReferences(body, [&](std::string& name, const Holder&) {
    liveness.Keep(liveness.Find(name));
  });
  const std::vector<mlir::Operation*> dead = liveness.DeadNodes();
  edit.report().Count("removed # node(s) in functions", dead.size());
  for (mlir::Operation* node : dead) nodes.Erase(node);
  nodes.Commit();
}

class GraphPruner {
 public:
  GraphPruner(Body graph, GraphEdit& edit, const PruneRequest& request)
      : request_(request),
        graph_(graph),
        edit_(edit),
        nodes_(graph, edit),
        liveness_(nodes_, &feeds_) {}

  absl::Status Run(llvm::ArrayRef<std::string> outputs) {
    for (const std::string& name : request_.inputs)
      RETURN_IF_ERROR(AddInput(name));
    RETURN_IF_ERROR(CheckEssentialsAreNotCut());
    liveness_.AddDependencies(
        DependenciesOf(edit_.meta_graph(), edit_.collection_items()));
    for (const std::string& name : outputs) {
      ASSIGN_OR_RETURN(const Source output, Resolve(name));
      if (tfg::IsExternal(output.node) && !feeds_.contains(output.node))
        return NoSuchNode(name, graph_);
      liveness_.Keep(output);
    }
    KeepUnusedInputs();
    edit_.VisitReferences(graph_, [&](std::string& name, const Holder& holder) {
      if (IsEssential(holder)) liveness_.Keep(liveness_.Find(name));
    });
    if (feeds_.empty()) KeepInputsOfWholeSignatures();
    return Cut();
  }

 private:
  absl::StatusOr<Source> Resolve(const std::string& name) const {
    const Source source = liveness_.Find(name);
    if (source.node == nullptr) return NoSuchNode(graph_.NodeIn(name), graph_);
    if (tfg::NodeName(source.node) != name) RETURN_IF_ERROR(CheckPort(source));
    return source;
  }

  absl::Status CheckPort(const Source& source) const {
    const std::optional<ArgLayout> layout = edit_.outputs(source.node);
    if (!layout || source.port < layout->size()) return absl::OkStatus();
    return AtNode(Invalid("it has no output ", source.port), source.node);
  }

  absl::Status AddInput(const std::string& name) {
    ASSIGN_OR_RETURN(const Source input, Resolve(name));
    RETURN_IF_ERROR(CheckPort(input));
    if (IsOp(input.node, {"Placeholder"}) &&
        input.node->getNumOperands() == 0) {
      given_placeholders_.push_back(input.node);
    } else if (tfg::NodeName(input.node) == name) {
      feeds_[input.node].is_whole = true;
    } else {
      feeds_[input.node].ports.insert(input.port);
    }
    return absl::OkStatus();
  }

  // Nobody would feed a placeholder while a model loads.
  absl::Status CheckEssentialsAreNotCut() {
    if (feeds_.empty()) return absl::OkStatus();
    Liveness essential(nodes_);
    absl::Status refusal;
    edit_.VisitReferences(graph_, [&](std::string& name, const Holder& holder) {
      if (!refusal.ok() || !IsEssential(holder)) return;
      essential.Keep(essential.Find(name));
      for (const auto& [node, feed] : feeds_) {
        if (!essential.IsLive(node)) continue;
        refusal.Update(Invalid("node ", Quoted(tfg::NodeName(node)),
                               " cannot become a placeholder, since ",
                               holder.description, " needs it for ",
                               Quoted(name)));
      }
    });
    return refusal;
  }

  // The user will feed them all the same.
  void KeepUnusedInputs() {
    const auto warn = [&](mlir::Operation* node) {
      edit_.report().Warn("no output needs a value from the input " +
                          Quoted(tfg::NodeName(node)));
    };
    for (mlir::Operation* node : given_placeholders_) {
      if (!liveness_.IsLive(node)) warn(node);
      liveness_.Keep({.node = node});
    }
    for (auto& [node, feed] : feeds_) {
      if (!feed.ports.empty()) continue;
      warn(node);
      feed.ports.insert(0);
    }
  }

  // Callers of a signature that is otherwise untouched may pass unused inputs.
  void KeepInputsOfWholeSignatures() {
    std::vector<Source> inputs;
    for (auto& [key, signature] : *edit_.meta_graph().mutable_signature_def()) {
      const std::vector<Source> outputs = Find(*signature.mutable_outputs());
      if (llvm::all_of(outputs, [&](const Source& output) {
            return liveness_.IsLive(output.node);
          })) {
        llvm::append_range(inputs, Find(*signature.mutable_inputs()));
      }
    }
    for (const Source& input : inputs) liveness_.Keep(input);
  }

  std::vector<Source> Find(
      google::protobuf::Map<std::string, proto::TensorInfo>& tensors) const {
    std::vector<Source> sources;
    for (auto& [key, info] : tensors) {
      for (const std::string* name : NamesIn(info))
        sources.push_back(liveness_.Find(*name));
    }
    return sources;
  }

  void WarnOfLostInitializers(
      llvm::function_ref<bool(mlir::Operation*)> stays) {
    for (const std::string& cause :
         DescribeLosses(FindLostInitializers(edit_, graph_, stays)))
      edit_.report().Warn(cause + "; name it among the outputs to keep it");
  }

  absl::Status Cut() {
    const auto stays = [&](mlir::Operation* op) {
      return liveness_.IsLive(op);
    };
    if (request_.warns_of_initializers) WarnOfLostInitializers(stays);
    std::vector<mlir::Operation*> dead = liveness_.DeadNodes();
    ASSIGN_OR_RETURN(const std::vector<FedTensor> placeholders,
                     InsertPlaceholders(feeds_, stays, nodes_));
    int64_t removed = dead.size();
    for (const auto& [node, feed] : feeds_) {
      if (stays(node)) continue;
      if (tfg::IsExternal(node)) {
        dead.push_back(node);
      } else if (feed.ports.contains(0)) {
        --removed;  // It lives on as a placeholder.
      }
    }
    edit_.report().Count("removed # node(s)", removed);
    for (mlir::Operation* node : dead) nodes_.Erase(node);
    nodes_.Commit();
    for (const FedTensor& fed : placeholders)
      AddToSignatures(fed.placeholder, edit_);
    return absl::OkStatus();
  }

  const PruneRequest& request_;
  Body graph_;
  GraphEdit& edit_;
  BodyEdit nodes_;
  Feeds feeds_;
  std::vector<mlir::Operation*> given_placeholders_;
  Liveness liveness_;
};

void UpdateSignatureObjects(
    const google::protobuf::Map<std::string, proto::SignatureDef>& before,
    GraphEdit& edit) {
  const auto& after = edit.meta_graph().signature_def();
  DropSignatureObjects(edit.meta_graph(), [&](const std::string& key) {
    if (!before.contains(key)) return false;
    if (!after.contains(key)) return true;
    if (SortedKeys(before.at(key).inputs()) !=
            SortedKeys(after.at(key).inputs()) ||
        before.at(key).outputs_size() != after.at(key).outputs_size()) {
      edit.report().Warn(
          "Python's loader still offers the whole of signature " + Quoted(key) +
          "; freezing the model would cut it too");
    }
    return false;
  });
}

}  // namespace

absl::Status PruneModel(GraphEdit& edit, const PruneRequest& request) {
  const std::vector<std::string> outputs =
      request.outputs.empty() ? SignatureOutputs(edit.meta_graph())
                              : request.outputs;
  if (outputs.empty()) return Invalid("name the outputs, as in outputs=a,b");
  const std::optional<Body> graph = edit.main();
  if (!graph) return NoSuchNode(outputs.front(), {});
  const auto before = edit.meta_graph().signature_def();
  RETURN_IF_ERROR(GraphPruner(*graph, edit, request).Run(outputs));
  UpdateSignatureObjects(before, edit);
  DropUnusedFunctions(edit, [&](Body body) { PruneFunction(body, edit); });
  return absl::OkStatus();
}

std::vector<std::string> SignatureOutputs(const proto::MetaGraphDef& meta) {
  std::vector<std::string> names;
  for (const std::string& key : SignatureKeys(meta)) {
    const auto& outputs = meta.signature_def().at(key).outputs();
    for (const std::string& output : SortedKeys(outputs)) {
      for (const TensorPart& part : PartsOf(outputs.at(output)))
        names.emplace_back(part.name);
    }
  }
  return names;
}

}  // namespace graphlift::passes
