#include "mlir_bridge/passes/inline_calls/splice.h"

#include <cstddef>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/colocations.h"
#include "mlir_bridge/graph/ref_types.h"
#include "proto/ops/conventions.h"

namespace graphlift::passes {
namespace {

using Tokens = llvm::SmallSetVector<mlir::Value, 4>;

// "The gate" is all that the body has to wait for: the call's control inputs,
// and those of its data inputs whose past matters.
class Splicer {
 public:
  Splicer(const Call& call, llvm::StringRef scope, Host& host)
      : call_(call),
        callee_(*call.callee),
        function_(callee_.function.get()),
        host_(host),
        site_({call.node, scope, tfg::NodeDevice(call.node)}),
        inputs_(tfg::DataOperands(call.node)),
        controls_(tfg::ControlOperands(call.node)) {}

  Spliced Run(llvm::ArrayRef<CallUse> uses) {
    ReadReferences();
    FindGate();
    if (is_steered() && has_gate()) GateInputs();
    copies_ = host_.cloner.Clone(
        callee_.outline.nodes, site_, [&](mlir::BlockArgument argument) {
          const unsigned index = argument.getArgNumber() / 2;
          return tfg::IsControl(argument) ? TokenOfInput(index)
                                          : inputs_[index];
        });
    if (has_gate()) GateNodes();
    NoteEffects();

    Spliced spliced;
    mlir::Operation* heir = call_.keeps_name ? AddHeir() : nullptr;
    if (heir == nullptr) host_.edit.Erase(call_.node);
    llvm::DenseMap<int64_t, mlir::Value> outputs;
    for (const CallUse& use : uses) {
      mlir::Value& value = outputs[use.port];
      if (!value && use.port == kControlPort)
        value = heir != nullptr ? tfg::ControlResult(heir) : Done();
      if (!value)
        value = heir != nullptr ? heir->getResult(use.port) : Output(use.port);
      spliced.replacements.push_back(value);
    }
    for (Call inner : callee_.outline.calls) {
      inner.node = copies_[inner.node];
      inner.write_follows |= call_.write_follows;
      spliced.calls.push_back(inner);
    }
    return spliced;
  }

 private:
  bool is_steered() const { return (callee_.effects & kSteers) != 0; }
  bool has_gate() const { return whole_gate_ != 0; }
  Effects PastOf(mlir::Value value) const {
    return host_.upstream.lookup(SourceOf(value).node);
  }

  mlir::Operation* Add(NodeSpec spec) {
    mlir::Operation* node = host_.cloner.Add(std::move(spec), site_);
    SpreadEffects(node, host_.upstream);
    return node;
  }

  // The values of the host may be opaque, so `typed` are those of the callee.
  static NodeSpec Forwarding(mlir::ValueRange values, mlir::ValueRange typed,
                             mlir::ValueRange controls) {
    NodeSpec spec = IdentitySpec(typed, controls);
    spec.inputs = values;
    return spec;
  }
  mlir::Value Forward(mlir::Value value, mlir::Value typed,
                      mlir::ValueRange controls = {}) {
    return Add(Forwarding(value, typed, controls))->getResult(0);
  }

  mlir::Value Join(const Tokens& tokens) {
    if (tokens.size() == 1) return tokens.front();
    return tfg::ControlResult(Add(NoOpSpec(tokens.getArrayRef())));
  }

  // A control token that is there just when the tensor is.
  mlir::Value TokenOf(mlir::Value value, mlir::Value typed) {
    mlir::Value& token = tokens_[value];
    if (token) return token;
    mlir::Operation* node = SourceOf(value).node;
    if (node == nullptr) {
      if (auto selection = value.getDefiningOp<tfg::GetResultOp>())
        value = selection->getOperand(0);
      const auto argument = llvm::cast<mlir::BlockArgument>(value);
      return token =
                 argument.getOwner()->getArgument(argument.getArgNumber() + 1);
    }
    // The token of a Switch is there for either branch, and that of a node
    // whose output is fed would make the node run after all.
    if (DataflowOf(node) == Dataflow::kSwitch || host_.feedable.contains(node))
      node = Forward(value, typed).getDefiningOp();
    return token = tfg::ControlResult(node);
  }
  mlir::Value TokenOfInput(unsigned index) {
    return TokenOf(inputs_[index], function_.getDataArgument(index));
  }

  // A call takes the value that a reference has when the call starts.
  void ReadReferences() {
    llvm::SmallVector<unsigned> references;
    for (unsigned i = 0; i < inputs_.size(); ++i) {
      if (!function_.getDataArgument(i).use_empty() &&
          MayBeRef(SourceOf(inputs_[i]), host_.edit.graph())) {
        references.push_back(i);
      }
    }
    if (references.empty()) return;
    Tokens earlier(controls_.begin(), controls_.end());
    for (unsigned i = 0; i < inputs_.size(); ++i) {
      if ((PastOf(inputs_[i]) & kWrites) != 0 &&
          !llvm::equal(references, llvm::ArrayRef(i))) {
        earlier.insert(TokenOfInput(i));
      }
    }
    const Values start = earlier.empty() ? Values() : Values{Join(earlier)};
    for (const unsigned i : references)
      inputs_[i] = Forward(inputs_[i], function_.getDataArgument(i), start);
  }

  void FindGate() {
    Effects matters = kWrites | kSteers;
    if (call_.write_follows || (callee_.effects & kWrites) != 0)
      matters |= kReads;
    gates_all_ = !controls_.empty();
    // Bit 0 is for what no single input vouches for.
    if (gates_all_) whole_gate_ = 1;
    input_bits_.resize(inputs_.size());
    llvm::DenseMap<mlir::Value, Bits> bits;
    for (unsigned i = 0; i < inputs_.size(); ++i) {
      const Effects past = PastOf(inputs_[i]);
      if ((past & matters) == 0) continue;
      gates_all_ |= (past & kSteers) != 0;
      gate_inputs_.push_back(i);
      input_bits_[i] =
          bits.try_emplace(inputs_[i], Bit(bits.size() + 1)).first->second;
      whole_gate_ |= input_bits_[i] != 0 ? input_bits_[i] : 1;
    }
  }

  mlir::Value Gate() {
    if (gate_) return gate_;
    Tokens tokens(controls_.begin(), controls_.end());
    for (const unsigned i : gate_inputs_) tokens.insert(TokenOfInput(i));
    return gate_ = Join(tokens);
  }

  // A Merge does not heed a dead control input, and the gate cannot reach into
  // a loop. So a body with those is gated at its arguments.
  void GateInputs() {
    for (unsigned i = 0; i < inputs_.size(); ++i) {
      const mlir::Value argument = function_.getDataArgument(i);
      if (input_bits_[i] == whole_gate_ ||
          (argument.use_empty() &&
           function_.getControlArgument(i).use_empty())) {
        continue;
      }
      inputs_[i] = Forward(inputs_[i], argument, Gate());
      input_bits_[i] = whole_gate_;
    }
  }

  // The parts of the gate that come before a value of the callee.
  Bits GateBefore(mlir::Value value) const {
    if (const auto argument = llvm::dyn_cast<mlir::BlockArgument>(value))
      return input_bits_[argument.getArgNumber() / 2];
    return gate_before_.lookup(value.getDefiningOp());
  }

  void GateNodes() {
    llvm::DenseSet<mlir::Operation*> calls;
    for (const Call& inner : callee_.outline.calls) calls.insert(inner.node);
    for (mlir::Operation* node : callee_.outline.nodes) {
      Bits before = 0;
      for (const mlir::Value input : node->getOperands())
        before |= GateBefore(input);
      bool waits = before != whole_gate_ &&
                   (gates_all_ || callee_.outline.effects.lookup(node) != 0);
      // Only a control input reaches the constants of an inner call.
      waits |= !controls_.empty() && calls.contains(node);
      if (is_steered()) waits = node->getNumOperands() == 0;
      mlir::Operation* copy = copies_[node];
      if (waits && !llvm::is_contained(copy->getOperands(), Gate()))
        copy->insertOperands(copy->getNumOperands(), Gate());
      gate_before_[node] = waits || is_steered() ? whole_gate_ : before;
    }
  }

  void NoteEffects() {
    std::vector<mlir::Operation*> copies;
    for (mlir::Operation* node : callee_.outline.nodes) {
      copies.push_back(copies_[node]);
      host_.upstream[copies.back()] = callee_.outline.effects.lookup(node);
    }
    SpreadEffects(copies, host_.upstream);
  }

  mlir::Value CopyOf(mlir::Value value) const {
    if (const auto argument = llvm::dyn_cast<mlir::BlockArgument>(value))
      return inputs_[argument.getArgNumber() / 2];
    return copies_.lookup(value.getDefiningOp())
        ->getResult(llvm::cast<mlir::OpResult>(value).getResultNumber());
  }

  // What the call's end waits for, besides the outputs that `counts`.
  template <typename Counts>
  Tokens LooseEnds(Counts counts) {
    Tokens tokens;
    Bits before = 0;
    for (mlir::Operation* node : callee_.loose_ends) {
      tokens.insert(tfg::ControlResult(copies_[node]));
      before |= gate_before_.lookup(node);
    }
    for (const mlir::Value output : callee_.outputs()) {
      if (counts(output)) before |= GateBefore(output);
    }
    if (before != whole_gate_) tokens.insert(Gate());
    return tokens;
  }

  // The token for the end of the call.
  mlir::Value Done() {
    if (done_) return done_;
    const auto is_computed = llvm::IsaPred<mlir::OpResult>;
    Tokens tokens = LooseEnds(is_computed);
    for (const mlir::Value output : callee_.outputs()) {
      if (is_computed(output)) tokens.insert(TokenOf(CopyOf(output), output));
    }
    // A control output of the host must be a node.
    if (tokens.size() == 1 && llvm::isa<mlir::BlockArgument>(tokens.front()))
      return done_ = tfg::ControlResult(Add(NoOpSpec(tokens.front())));
    return done_ = Join(tokens);
  }

  mlir::Value Output(size_t index) {
    const mlir::Value output = callee_.outputs()[index];
    const mlir::Value value = CopyOf(output);
    const bool reads_matter =
        call_.write_follows && (callee_.effects & kReads) != 0;
    if ((callee_.has_duties && (callee_.after_duties & Bit(index)) == 0) ||
        (reads_matter && (callee_.after_reads & Bit(index)) == 0)) {
      return Forward(value, output, Done());
    }
    if (GateBefore(output) != whole_gate_)
      return Forward(value, output, Gate());
    // A function gives a value, never a reference.
    return MayBeRef(SourceOf(value), host_.edit.graph())
               ? Forward(value, output)
               : value;
  }

  // Adds the node that takes the call's name, with all its outputs.
  mlir::Operation* AddHeir() {
    const Tokens tokens = LooseEnds([](mlir::Value) { return true; });
    Values values;
    for (const mlir::Value output : callee_.outputs())
      values.push_back(CopyOf(output));
    NodeSpec spec = values.empty() ? NoOpSpec(tokens.getArrayRef())
                                   : Forwarding(values, callee_.outputs(),
                                                tokens.getArrayRef());
    spec.name = tfg::NodeName(call_.node);
    for (const llvm::StringRef key :
         {llvm::StringRef(kColocationKey), llvm::StringRef(kOutputShapesKey)}) {
      if (const mlir::Attribute attr = call_.node->getDiscardableAttr(key))
        spec.attrs.set(key, attr);
    }
    mlir::Operation* heir = Add(std::move(spec));
    if (host_.feedable.contains(call_.node)) host_.feedable.insert(heir);
    host_.edit.Supplant(call_.node, heir);
    return heir;
  }

  const Call& call_;
  const Callee& callee_;
  tfg::FuncOp function_;
  Host& host_;
  NodeCloner::Site site_;
  Values inputs_;
  Values controls_;
  NodeCloner::Copies copies_;
  llvm::DenseMap<mlir::Value, mlir::Value> tokens_;

  llvm::SmallVector<unsigned> gate_inputs_;
  // Whether nodes without effects wait for the gate too.
  bool gates_all_ = false;
  // The parts of the gate: all, and those before each input and callee node.
  Bits whole_gate_ = 0;
  llvm::SmallVector<Bits> input_bits_;
  llvm::DenseMap<mlir::Operation*, Bits> gate_before_;
  // These are made when they are first needed.
  mlir::Value gate_;
  mlir::Value done_;
};

}  // namespace

Spliced Splice(const Call& call, llvm::ArrayRef<CallUse> uses,
               llvm::StringRef scope, Host& host) {
  return Splicer(call, scope, host).Run(uses);
}

}  // namespace graphlift::passes
