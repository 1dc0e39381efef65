#include "mlir_bridge/passes/freeze/start_up.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/graph/effects.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/passes/prune/liveness.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/saved_model/init_op.h"

namespace graphlift::passes {
namespace {

using Nodes = llvm::SmallVector<mlir::Operation*, 1>;

// The nodes of the graph that fill one resource, by when they run.
struct Fillers {
  Nodes restoring;
  Nodes initializing;
  Nodes serving;  // The outputs need them.
  Nodes other;
};

// How a value of the init op differs from load to load, least first.
enum class Variation { kNone, kRandom, kOther };

class StartUp {
 public:
  StartUp(GraphEdit& edit, const GraphVariables& traced, StoredValues& stored)
      : edit_(edit),
        traced_(traced),
        stored_(stored),
        nodes_(*edit.main(), edit),
        served_(nodes_),
        restore_(nodes_),
        init_(nodes_) {}

  absl::StatusOr<InitializedVariables> Prepare(
      const std::vector<std::string>& outputs) {
    proto::MetaGraphDef& meta = edit_.meta_graph();
    for (const std::string& name : outputs) served_.Keep(served_.Find(name));
    restore_.Keep(restore_.Find(meta.saver_def().restore_op_name()));
    for (const std::string& name : InitOpsOf(meta)) {
      const Source source = init_.Find(name);
      init_.Keep(source);
      if (source.node != nullptr) init_ops_.insert(source.node);
    }
    const bool had_init_op = !init_ops_.empty();
    FindFillers();

    for (const RestoredTable& table : traced_.tables)
      RETURN_IF_ERROR(Within(RestoreTable(table), "table", table.name));
    for (const auto& [resource, fillers] : fillers_) {
      if (IsVariable(resource) || !served_.IsLive(resource)) continue;
      if (!fillers.restoring.empty()) {
        return AtNode(
            Invalid("the saver restores its state, which is neither a "
                    "variable nor a table, and cannot be frozen"),
            resource);
      }
      // A bare graph does not say what has to run first.
      if (!had_init_op && fillers.serving.empty() && !fillers.other.empty() &&
          !restored_.contains(resource)) {
        init_ops_.insert(fillers.other.back());
      }
    }
    RETURN_IF_ERROR(SettleVariables());
    NameInitOp();
    nodes_.Commit();
    return std::move(initialized_);
  }

 private:
  void FindFillers() {
    for (const auto [resource, node] : FindInitializers(edit_, nodes_.body())) {
      Fillers& fillers = fillers_[resource];
      if (restore_.IsLive(node)) fillers.restoring.push_back(node);
      if (init_.IsLive(node)) fillers.initializing.push_back(node);
      if (served_.IsLive(node)) fillers.serving.push_back(node);
      if (!restore_.IsLive(node) && !init_.IsLive(node) &&
          !served_.IsLive(node))
        fillers.other.push_back(node);
    }
  }

  absl::Status RestoreTable(const RestoredTable& table) {
    mlir::Operation* node = nodes_.Find(table.name);
    if (node == nullptr || !served_.IsLive(node)) return absl::OkStatus();
    if (!restored_.insert(node).second)
      return Invalid("several restore ops fill it, from different keys");
    const OpInfo* op = edit_.op(node);
    NodeSpec import = {.op = op && op->gives_ref() ? "LookupTableImport"
                                                   : "LookupTableImportV2",
                       .device = tfg::NodeDevice(node),
                       .inputs = {node->getResult(0)}};
    for (const auto& [source, ending, type_key] :
         {std::tuple(table.keys, "/keys", "Tin"),
          std::tuple(table.values, "/values", "Tout")}) {
      ASSIGN_OR_RETURN(const mlir::TypedAttr value, stored_.Read(source));
      NodeSpec constant = ConstSpec(value);
      const std::string name = table.name + ending;
      constant.name = name;
      import.attrs.set(type_key, constant.attrs.get("dtype"));
      import.inputs.push_back(nodes_.Add(std::move(constant))->getResult(0));
    }
    if (node->getName().stripDialect().contains("Dense"))
      import.inputs[1] = HideShape(import.inputs[1]);
    const std::string name = table.name + "/import";
    import.name = name;
    mlir::Operation* restoring = nodes_.Add(std::move(import));
    init_ops_.insert(restoring);
    Fillers& fillers = fillers_[node];
    fillers.restoring.clear();
    for (mlir::Operation* later : fillers.initializing)
      later->insertOperands(later->getNumOperands(),
                            tfg::ControlResult(restoring));
    return absl::OkStatus();
  }

  // A dense table saves its keys as a matrix, which the kernel of the import
  // wants and its shape function refuses.
  mlir::Value HideShape(mlir::Value keys) {
    const std::string name = SourceOf(keys).name().str() + "/unshaped";
    NodeSpec spec = {
        .op = "PlaceholderWithDefault", .name = name, .inputs = {keys}};
    spec.attrs.set("dtype", mlir::TypeAttr::get(PlainElement(keys.getType())));
    spec.attrs.set("shape", tf_type::ShapeAttr::get(keys.getContext(), {},
                                                    /*unranked=*/true));
    return nodes_.Add(std::move(spec))->getResult(0);
  }

  absl::Status SettleVariables() {
    llvm::MapVector<int, Nodes> twins;
    for (const VariableNode& variable : traced_.variables) {
      if (mlir::Operation* node = nodes_.Find(variable.name))
        twins[variable.first_node].push_back(node);
    }
    FindVariations();
    std::vector<std::pair<mlir::Operation*, mlir::Operation*>> constant, random;
    for (const auto& [first, nodes] : twins) {
      Nodes setters;
      bool is_served = false;
      bool is_set_when_served = false;
      for (mlir::Operation* node : nodes) {
        const Fillers fillers = fillers_.lookup(node);
        llvm::append_range(setters, fillers.initializing);
        is_served |= served_.IsLive(node);
        is_set_when_served |= !fillers.serving.empty();
      }
      // Binding it is what names the node that writes it.
      if (setters.empty() || is_set_when_served) continue;
      const VariableNode& variable = traced_.variables[first];
      const Variation variation = nodes.size() == 1 && setters.size() == 1
                                      ? VariationOf(setters[0], nodes[0])
                                      : Variation::kOther;
      if (is_served && variation == Variation::kNone) {
        constant.emplace_back(nodes[0], setters[0]);
      } else if (is_served && variation == Variation::kRandom &&
                 !variable.sources.empty()) {
        random.emplace_back(nodes[0], setters[0]);
      } else if (is_served && variable.dtype != proto::DT_STRING) {
        return Invalid(
            "the variable ", Quoted(variable.name),
            " cannot become a constant, since the init op sets it in ",
            Quoted(tfg::NodeName(setters[0])));
      } else {
        initialized_.left.insert(first);  // Such as the path of an asset.
      }
    }
    for (const auto [variable, setter] : constant)
      BindToInitialValue(variable, setter);
    for (const auto [variable, setter] : random) {
      edit_.report().Warn(absl::StrCat("the init op gives the variable ",
                                       Quoted(tfg::NodeName(variable)),
                                       " new random values at each load; it is "
                                       "frozen with those of the checkpoint"));
      Disarm(setter, variable);
    }
    return absl::OkStatus();
  }

  void FindVariations() {
    // A loader feeds such nodes, as it does the names of assets.
    const auto mark_fed = [&](std::string& name, const Holder& holder) {
      if (holder.grip == Grip::kEssential)
        variations_[init_.Find(name).node] = Variation::kOther;
    };
    edit_.VisitReferences(nodes_.body(), mark_fed);
    for (mlir::Operation* node : init_.nodes()) {
      Variation variation =
          std::max(variations_.lookup(node), OwnVariation(node));
      for (const mlir::Value input : node->getOperands())
        variation =
            std::max(variation, variations_.lookup(SourceOf(input).node));
      variations_[node] = variation;
    }
  }

  Variation OwnVariation(mlir::Operation* node) const {
    const auto is_zero = [&](llvm::StringRef key) {
      const auto seed =
          llvm::dyn_cast_if_present<mlir::IntegerAttr>(edit_.attr(node, key));
      return seed && seed.getValue().isZero();
    };
    if (is_zero("seed") && is_zero("seed2")) return Variation::kRandom;
    const bool is_fed =
        node->getName().stripDialect().starts_with("Placeholder");
    return is_fed || IsOp(node, {"VarHandleOp"}) || EffectsOf(node, edit_) != 0
               ? Variation::kOther
               : Variation::kNone;
  }

  // Of the value that `setter` gives `variable`.
  Variation VariationOf(mlir::Operation* setter,
                        mlir::Operation* variable) const {
    const mlir::OperandRange inputs = tfg::DataOperands(setter);
    const bool is_plain = IsOp(setter, {"Assign", "AssignVariableOp"}) &&
                          inputs.size() == 2 &&
                          inputs[0].getDefiningOp() == variable &&
                          KnownElementType(inputs[1].getType());
    return is_plain ? variations_.lookup(inputs[1].getDefiningOp())
                    : Variation::kOther;
  }

  void BindToInitialValue(mlir::Operation* variable, mlir::Operation* setter) {
    mlir::Operation* bound =
        nodes_.AddInPlaceOf(variable, IdentitySpec(setter->getOperand(1)));
    nodes_.Rewire(variable, bound->getResult(0), tfg::ControlResult(bound));
    Disarm(setter, bound);
    initialized_.bound[tfg::NodeName(bound)] = !IsOp(variable, {"VarHandleOp"});
    edit_.report().Count("bound # variable(s)");
  }

  // What read the assignment reads `variable`, and what waited for it still
  // does.
  void Disarm(mlir::Operation* setter, mlir::Operation* variable) {
    mlir::Operation* done =
        nodes_.AddInPlaceOf(setter, NoOpSpec(tfg::ControlOperands(setter)));
    nodes_.Rewire(setter, variable->getResult(0), tfg::ControlResult(done));
    if (init_ops_.remove(setter)) init_ops_.insert(done);
  }

  void NameInitOp() {
    if (init_ops_.empty()) return;
    mlir::Operation* init = init_ops_.front();
    if (init_ops_.size() > 1) {
      NodeSpec all = {.op = "NoOp", .name = "init_op"};
      for (mlir::Operation* node : init_ops_)
        all.controls.push_back(tfg::ControlResult(node));
      init = nodes_.Add(std::move(all));
    }
    SetInitOp(tfg::NodeName(init).str(), edit_.meta_graph());
  }

  GraphEdit& edit_;
  const GraphVariables& traced_;
  StoredValues& stored_;
  BodyEdit nodes_;
  Liveness served_;
  Liveness restore_;
  Liveness init_;
  llvm::SetVector<mlir::Operation*> init_ops_;
  llvm::MapVector<mlir::Operation*, Fillers> fillers_;
  llvm::DenseSet<mlir::Operation*> restored_;
  llvm::DenseMap<mlir::Operation*, Variation> variations_;
  InitializedVariables initialized_;
};

}  // namespace

absl::StatusOr<InitializedVariables> PrepareStartUp(
    GraphEdit& edit, const std::vector<std::string>& outputs,
    const GraphVariables& traced, StoredValues& stored) {
  return StartUp(edit, traced, stored).Prepare(outputs);
}

}  // namespace graphlift::passes
