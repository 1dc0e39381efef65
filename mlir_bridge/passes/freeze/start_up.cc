#include "mlir_bridge/passes/freeze/start_up.h"

#include <tuple>
#include <utility>

#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/graph/initializers.h"
#include "mlir_bridge/passes/freeze/variations.h"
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

// A dense table saves its keys as a matrix, which the kernel of the import
// wants and its shape function refuses.
mlir::Value HideShape(mlir::Value keys, BodyEdit& nodes) {
  const std::string name = SourceOf(keys).name().str() + "/unshaped";
  NodeSpec spec = {
      .op = "PlaceholderWithDefault", .name = name, .inputs = {keys}};
  spec.attrs.set("dtype", mlir::TypeAttr::get(PlainElement(keys.getType())));
  spec.attrs.set("shape", tf_type::ShapeAttr::get(keys.getContext(), {},
                                                  /*unranked=*/true));
  return nodes.Add(std::move(spec))->getResult(0);
}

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
    }
    AdoptInitializers();
    WarnOfUnfilled();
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

  // A bare graph does not say what has to run first. These resources fail until
  // they are filled, so if there is one way to do that, it changes no result.
  void AdoptInitializers() {
    Nodes sole;
    Liveness upstream(nodes_);
    for (const auto& [resource, fillers] : fillers_) {
      if (served_.IsLive(resource) && fillers.other.size() == 1 &&
          fillers.initializing.empty() && fillers.serving.empty() &&
          !restored_.contains(resource) &&
          IsOp(resource,
               {"HashTable", "HashTableV2", "Iterator", "IteratorV2"})) {
        sole.push_back(fillers.other[0]);
        upstream.Keep({.node = sole.back()});
      }
    }
    llvm::DenseSet<mlir::Operation*> fed;
    const auto is_fed = [&](mlir::Value input) {
      return fed.contains(SourceOf(input).node);
    };
    for (mlir::Operation* node : upstream.nodes()) {
      if (IsOp(node, {"Placeholder", "PlaceholderV2"}) ||
          llvm::any_of(node->getOperands(), is_fed))
        fed.insert(node);
    }
    for (mlir::Operation* node : sole) {
      if (!fed.contains(node)) init_ops_.insert(node);
    }
  }

  void WarnOfUnfilled() {
    Liveness start(nodes_);
    for (mlir::Operation* node : init_ops_) start.Keep({.node = node});
    std::vector<Initializer> lost =
        FindLostInitializers(edit_, nodes_.body(), [&](mlir::Operation* node) {
          return served_.IsLive(node) || start.IsLive(node);
        });
    std::erase_if(lost,
                  [](Initializer each) { return IsVariable(each.resource); });
    for (const std::string& cause : DescribeLosses(lost))
      edit_.report().Warn(cause + "; the init op does not run it");
  }

  absl::Status RestoreTable(const RestoredTable& table) {
    mlir::Operation* node = nodes_.Find(table.name);
    if (node == nullptr || !served_.IsLive(node) ||
        tfg::DataResults(node).size() != 1)
      return absl::OkStatus();
    if (!restored_.insert(node).second)
      return Invalid("several restore ops fill it, from different keys");
    ASSIGN_OR_RETURN(mlir::Operation * restoring,
                     AddTableImport(table, node, stored_, nodes_));
    init_ops_.insert(restoring);
    Fillers& fillers = fillers_[node];
    fillers.restoring.clear();
    for (mlir::Operation* later : fillers.initializing)
      later->insertOperands(later->getNumOperands(),
                            tfg::ControlResult(restoring));
    return absl::OkStatus();
  }

  absl::Status SettleVariables() {
    llvm::MapVector<int, Nodes> twins;
    for (const VariableNode& variable : traced_.variables) {
      if (mlir::Operation* node = nodes_.Find(variable.name))
        twins[variable.first_node].push_back(node);
    }
    const Variations variations(nodes_, init_);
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
                                      ? variations.Of(setters[0], nodes[0])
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
        RETURN_IF_ERROR(RestoreForInitOp(variable, nodes));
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

  // A variable that stays has no saver either, and the init op may read it.
  absl::Status RestoreForInitOp(const VariableNode& variable,
                                const Nodes& twins) {
    if (traced_.keys_are_names || variable.sources.empty())
      return absl::OkStatus();
    llvm::SetVector<mlir::Operation*> users;
    for (mlir::Operation* twin : twins) {
      for (mlir::Operation* user : twin->getResult(0).getUsers()) {
        if (init_.IsLive(user)) users.insert(user);
      }
    }
    if (users.size() == 1 && IsOp(users[0], {"Assign", "AssignVariableOp"}))
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const mlir::TypedAttr value, stored_.Read(variable));
    NodeSpec constant = ConstSpec(value);
    const std::string stored = variable.name + "/stored";
    constant.name = stored;
    const bool is_ref = !IsOp(twins[0], {"VarHandleOp"});
    const std::string name = variable.name + "/restore";
    NodeSpec assign = {.op = is_ref ? "Assign" : "AssignVariableOp",
                       .name = name,
                       .device = tfg::NodeDevice(twins[0])};
    assign.attrs.set(is_ref ? "T" : "dtype", constant.attrs.get("dtype"));
    assign.inputs = {twins[0]->getResult(0),
                     nodes_.Add(std::move(constant))->getResult(0)};
    const mlir::Value done = tfg::ControlResult(nodes_.Add(std::move(assign)));
    for (mlir::Operation* user : users) {
      if (served_.IsLive(user)) {
        return Invalid("the init op sets the variable ", Quoted(variable.name),
                       ", and shares the node ", Quoted(tfg::NodeName(user)),
                       " that reads it with the outputs");
      }
      user->insertOperands(user->getNumOperands(), done);
    }
    return absl::OkStatus();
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
  InitializedVariables initialized_;
};

}  // namespace

absl::StatusOr<mlir::Operation*> AddTableImport(const RestoredTable& table,
                                                mlir::Operation* node,
                                                StoredValues& stored,
                                                BodyEdit& nodes) {
  const OpInfo* op = nodes.graph().op(node);
  NodeSpec import = {
      .op = op && op->gives_ref() ? "LookupTableImport" : "LookupTableImportV2",
      .device = tfg::NodeDevice(node),
      .inputs = {node->getResult(0)}};
  for (const auto& [source, ending, type_key] :
       {std::tuple(table.keys, "/keys", "Tin"),
        std::tuple(table.values, "/values", "Tout")}) {
    ASSIGN_OR_RETURN(const mlir::TypedAttr value, stored.Read(source));
    NodeSpec constant = ConstSpec(value);
    const std::string name = table.name + ending;
    constant.name = name;
    import.attrs.set(type_key, constant.attrs.get("dtype"));
    import.inputs.push_back(nodes.Add(std::move(constant))->getResult(0));
  }
  // A call may make any kind of table.
  if (!IsOp(node, {"MutableHashTable", "MutableHashTableV2",
                   "MutableHashTableOfTensors", "MutableHashTableOfTensorsV2"}))
    import.inputs[1] = HideShape(import.inputs[1], nodes);
  const std::string name = table.name + "/import";
  import.name = name;
  return nodes.Add(std::move(import));
}

absl::StatusOr<InitializedVariables> PrepareStartUp(
    GraphEdit& edit, const std::vector<std::string>& outputs,
    const GraphVariables& traced, StoredValues& stored) {
  return StartUp(edit, traced, stored).Prepare(outputs);
}

}  // namespace graphlift::passes
