#include "converter/executor/to_tfg/body.h"

#include <optional>
#include <string>
#include <utility>

#include "converter/executor/to_tfg/describe_node.h"
#include "converter/executor/types.h"
#include "converter/executor/variable_reads.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/IRMapping.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

absl::Status AtOp(const absl::Status& status, mlir::Operation* op) {
  if (status.ok()) return status;
  const llvm::StringRef name = NameIn(op->getLoc());
  return AtPlace(name.empty() ? status : Within(status, "node", name),
                 PlaceOf(op));
}

// The verifier has made sure that each value is defined before its uses.
class BodyConverter {
 public:
  BodyConverter(const ModuleState& module, NodeNamer& nodes)
      : module_(module), nodes_(nodes), reads_(module.ops) {}

  absl::StatusOr<BodyResults> Convert(mlir::Block& body,
                                      mlir::ValueRange arguments) {
    values_.map(body.getArguments(), arguments);
    for (const auto [argument, value] :
         llvm::zip(body.getArguments(), arguments)) {
      if (IsRef(argument.getType())) reads_.AddReference(value);
    }
    body_ = &body;
    BodyResults results;
    Sequence plain;
    bool has_graph = false;
    for (mlir::Operation& op : body.without_terminator()) {
      auto graph = llvm::dyn_cast<tf_executor::GraphOp>(op);
      RETURN_IF_ERROR(graph ? AddGraph(graph) : AddInOrder(&op, plain));
      if ((graph && has_graph) || ((graph || has_graph) && plain.last_effect)) {
        return AtOp(Invalid("a graph cannot be put in order with another graph "
                            "or with side effects outside it"),
                    &op);
      }
      if (!graph) continue;
      has_graph = true;
      results.targets =
          Lookup(tf_executor::ControlOperands(&graph.getBody().front().back()));
    }
    mlir::Operation* end = &body.back();
    if (!llvm::isa<mlir::func::ReturnOp>(end))
      return AtOp(Invalid("a function must end with 'return'"), end);
    NoteAttrs(end);
    results.values = Lookup(end->getOperands());
    results.last_effect = plain.last_effect;
    return results;
  }

 private:
  // Ops that run in order: those of an island, or of a plain function.
  struct Sequence {
    Values gate;  // The control tokens that all of them wait for.
    mlir::Value last_effect;
    Values controls;  // Of each op.
  };

  Values Lookup(mlir::ValueRange values) const {
    Values mapped;
    for (const mlir::Value value : values)
      mapped.push_back(values_.lookup(value));
    return mapped;
  }

  absl::StatusOr<mlir::Operation*> AddNode(mlir::Operation* op,
                                           mlir::ValueRange inputs,
                                           const Values& controls) {
    absl::StatusOr<NodeSpec> node = DescribeNode(op, module_);
    RETURN_IF_ERROR(AtOp(node.status(), op));
    node->inputs = Lookup(inputs);
    node->controls = controls;
    const llvm::SmallVector<mlir::Type> types = node->results;
    mlir::Operation* added = nodes_.Add(*std::move(node));
    reads_.AddNode(added, types);
    return added;
  }

  // Whether it matters when `op` reads its operands.
  bool ReadsChangingValue(mlir::Operation* op) {
    const auto may_change = [&](mlir::Value value) {
      return reads_.MayChange(values_.lookup(value));
    };
    if (llvm::none_of(op->getOperands(), may_change)) return false;
    if (!assigns_) assigns_ = module_.effects.MayAssign(*body_);
    return *assigns_;
  }

  absl::Status AddInOrder(mlir::Operation* op, Sequence& sequence) {
    const bool has_effect = !nodes_.Shares(op) && (module_.effects.OfOp(op) ||
                                                   ReadsChangingValue(op));
    const auto is_local = [&](mlir::Value value) {
      return value.getDefiningOp() && value.getParentBlock() == op->getBlock();
    };
    Values controls;
    if (has_effect && sequence.last_effect) {
      controls = {sequence.last_effect};
    } else if (llvm::none_of(op->getOperands(), is_local)) {
      controls = sequence.gate;
    }
    ASSIGN_OR_RETURN(mlir::Operation * node,
                     AddNode(op, op->getOperands(), controls));
    values_.map(op->getResults(), tfg::DataResults(node));
    sequence.controls.push_back(tfg::ControlResult(node));
    if (has_effect) sequence.last_effect = tfg::ControlResult(node);
    return absl::OkStatus();
  }

  absl::Status AddGraph(tf_executor::GraphOp graph) {
    mlir::Block& body = graph.getBody().front();
    NoteAttrs(graph);
    NoteAttrs(&body.back());
    has_control_flow_ = !llvm::all_of(body.without_terminator(),
                                      llvm::IsaPred<tf_executor::IslandOp>);
    for (mlir::Operation& op : body.without_terminator()) {
      if (auto island = llvm::dyn_cast<tf_executor::IslandOp>(op)) {
        RETURN_IF_ERROR(AddIsland(island));
      } else if (auto source = llvm::dyn_cast<tf_executor::SourceOp>(op)) {
        RETURN_IF_ERROR(AddSource(source));
      } else if (auto sink = llvm::dyn_cast<tf_executor::SinkOp>(op)) {
        values_.lookup(sink.getToken())
            .getDefiningOp()
            ->setOperands(Lookup(sink->getOperands().drop_front()));
      } else {
        RETURN_IF_ERROR(AddWhole(&op, &op));
      }
    }
    values_.map(graph.getResults(),
                Lookup(tf_executor::DataOperands(&body.back())));
    return absl::OkStatus();
  }

  // Makes one node of `op`, with the control edges and results of `outer`.
  absl::Status AddWhole(mlir::Operation* op, mlir::Operation* outer) {
    ASSIGN_OR_RETURN(mlir::Operation * node,
                     AddNode(op, tf_executor::DataOperands(op),
                             Lookup(tf_executor::ControlOperands(outer))));
    values_.map(outer->getResults(), node->getResults());
    return absl::OkStatus();
  }

  // The node gets its inputs when the sink is reached.
  absl::Status AddSource(tf_executor::SourceOp source) {
    mlir::Operation* sink = *source.getToken().user_begin();
    for (const mlir::NamedAttribute attr : source->getAttrs()) {
      if (sink->getAttr(attr.getName()) != attr.getValue())
        module_.losses.NoteEach(
            "the attributes that a NextIteration's sink does not share", attr);
    }
    ASSIGN_OR_RETURN(mlir::Operation * node, AddNode(sink, {}, {}));
    values_.map(source.getOutput(), node->getResult(0));
    values_.map(source.getToken(), tfg::ControlResult(node));
    values_.map(source.getControl(), tfg::ControlResult(node));
    return absl::OkStatus();
  }

  absl::Status AddIsland(tf_executor::IslandOp island) {
    mlir::Block& body = island.getBody().front();
    NoteAttrs(island);
    NoteAttrs(&body.back());
    if (mlir::Operation* wrapped = tf_executor::WrappedOp(island))
      return AddWhole(wrapped, island);
    Sequence sequence = {.gate = Lookup(island.getControlInputs())};
    if (has_control_flow_) AwaitCaptures(body, sequence.gate);
    // Many ops or results must not each get many control edges.
    if (sequence.gate.size() > 1 &&
        (llvm::hasNItemsOrMore(body, 3) || island.getOutputs().size() > 1)) {
      sequence.gate = {nodes_.Join(sequence.gate, island.getLoc())};
    }
    for (mlir::Operation& op : body.without_terminator())
      RETURN_IF_ERROR(AddInOrder(&op, sequence));
    for (auto [result, yielded] :
         llvm::zip_equal(island.getOutputs(), body.back().getOperands())) {
      // What an island yields is ready only when the island is done.
      const mlir::Value value = values_.lookup(yielded);
      Values waits;
      if (sequence.last_effect) {
        if (sequence.last_effect.getDefiningOp() != value.getDefiningOp())
          waits = {sequence.last_effect};
      } else if (yielded.getParentBlock() != &body) {
        waits = sequence.gate;
      }
      values_.map(result,
                  waits.empty() || reads_.IsReference(value)
                      ? value
                      : nodes_.AddIdentity({value}, waits, island.getLoc())
                            ->getResult(0));
    }
    if (island.getControl().use_empty()) return absl::OkStatus();
    values_.map(island.getControl(),
                nodes_.Join(sequence.controls.empty() ? sequence.gate
                                                      : sequence.controls,
                            island.getLoc()));
    return absl::OkStatus();
  }

  // An island runs in the frame of the values that it reads, and only if they
  // are all live. Its constants, for one, need control edges to do the same.
  void AwaitCaptures(mlir::Block& body, Values& gate) {
    llvm::SetVector<mlir::Value> captures;
    for (mlir::Operation& op : body) {
      for (const mlir::Value value : op.getOperands()) {
        mlir::Operation* producer = value.getDefiningOp();
        if (producer != nullptr && producer->getBlock() != &body &&
            llvm::isa<mlir::TensorType>(value.getType())) {
          captures.insert(value);
        }
      }
    }
    for (const mlir::Value capture : captures) {
      const mlir::Value value = values_.lookup(capture);
      // Another island may have passed it on from an argument or a switch.
      mlir::Operation* node = value.getDefiningOp();
      if (node == nullptr) continue;
      // The control token of a switch is live whichever output it takes.
      if (DataflowOf(node) == Dataflow::kSwitch)
        node = nodes_.AddIdentity({value}, {}, capture.getLoc());
      gate.push_back(tfg::ControlResult(node));
    }
  }

  // For an op that holds nodes, or that ends such an op.
  void NoteAttrs(mlir::Operation* op) {
    module_.losses.NoteEach("the attributes of ops that are no nodes",
                            op->getAttrs());
  }

  const ModuleState& module_;
  NodeNamer& nodes_;
  mlir::IRMapping values_;
  VariableReads reads_;
  mlir::Block* body_ = nullptr;
  std::optional<bool> assigns_;  // Found out when a variable is first read.
  bool has_control_flow_ = false;
};

}  // namespace

absl::StatusOr<BodyResults> ConvertBody(mlir::func::FuncOp function,
                                        mlir::ValueRange arguments,
                                        const ModuleState& module,
                                        NodeNamer& nodes) {
  if (!function.getBody().hasOneBlock())
    return Invalid("only a body of one block has a GraphDef form");
  return BodyConverter(module, nodes)
      .Convert(function.getBody().front(), arguments);
}

}  // namespace graphlift::executor
