#include "mlir_bridge/shapes/inference.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/graph/specialize.h"
#include "mlir_bridge/shapes/body_run.h"
#include "mlir_bridge/shapes/branches.h"
#include "mlir_bridge/shapes/stated.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/module_layout.h"

namespace graphlift::shapes {
namespace {

// Calls are followed this deep, which bounds the stack.
constexpr int kDeepestCall = 128;
// Calls with different arguments may cost this many times the whole model, and
// so much more. After that a function runs once more, on unknown arguments.
constexpr int64_t kWorkFactor = 16;
constexpr int64_t kSpareWork = 1 << 22;

// Numbers the symbols in the order in which they occur, so that calls that
// differ only in those are one. Gives what each number stood for.
std::vector<int> NumberSymbols(std::vector<Facts>& arguments) {
  std::vector<int> originals;
  llvm::SmallDenseMap<int, int> numbers;
  for (Facts& argument : arguments) {
    argument.is_dead = false;
    argument.MapSymbols([&](int symbol) {
      const auto [number, is_new] =
          numbers.try_emplace(symbol, originals.size() + 1);
      if (is_new) originals.push_back(symbol);
      return Size::Multiple(1, number->second);
    });
  }
  return originals;
}

// Forgets what `facts` say against `other`.
void Loosen(Facts& facts, const Facts& other) {
  if (!Meet(facts.shape, other.shape)) {
    facts.shape = Join(facts.shape, other.shape);
    facts.elements = nullptr;
  }
  if (facts.contents && other.contents &&
      !Meet(facts.contents->ShapeOf(0), other.contents->ShapeOf(0))) {
    facts.contents = nullptr;
  }
}

}  // namespace

class Inference::Interpreter final : public Caller {
 public:
  Interpreter(const Graph& graph, InferenceOptions options, Inference& result)
      : graph_(graph), options_(options), result_(result) {}

  void Run() {
    std::vector<tfg::FuncOp> functions;
    for (const Body body : graph_.bodies()) {
      if (body.function()) functions.push_back(body.function());
      if (!body.is_generic()) Plan(body);
    }
    has_functions_ = !functions.empty();
    if (tfg::FuncOp entry = options_.entry) {
      std::vector<Facts> arguments;
      for (unsigned i = 0; i < entry.getNumDataArguments(); ++i)
        arguments.push_back(Facts::Of(entry.getDataArgument(i).getType()));
      RunBody(Plan(Body(entry)), std::move(arguments), 0, Purpose::kReal);
    }
    if (const std::optional<Body> main = graph_.main()) {
      if (!options_.as_loaded) fed_ = FindFedShapes(graph_);
      RunBody(*result_.bodies_[&main->block()].plan, {}, 0, Purpose::kReal);
    }
    OpenEntries(functions);
    RunOpenFunctions();
    // What is left is called only in a circle, or from a branch not taken.
    for (tfg::FuncOp function : functions) {
      if (function.getGeneric() || HasRun(function)) continue;
      open_.insert(function);
      RunOpenFunctions();
    }
    if (options_.as_loaded) return;
    for (const Body body : graph_.bodies()) FitToAllBranches(body);
    if (options_.entry) FitToAllBranches(Body(options_.entry));
  }

  std::vector<Facts> Call(mlir::Attribute target, std::vector<Facts> arguments,
                          Purpose purpose) override {
    Instance* instance = options_.as_loaded ? nullptr : Resolve(target);
    if (instance == nullptr) return {};
    if (depth_ == kDeepestCall || instance->is_running ||
        instance->plan->num_arguments != std::ssize(arguments)) {
      // It may then run on anything.
      if (!instance->copy) unbounded_.insert(instance->plan->body.function());
      return {};
    }
    std::vector<int> originals = NumberSymbols(arguments);
    if (work_left_ < 0 && !instance->outcomes.contains(arguments)) {
      llvm::fill(arguments, Facts());
      originals.clear();
    }
    std::vector<Facts> results =
        RunFunction(*instance, std::move(arguments), originals.size(), purpose);
    for (Facts& result : results) {
      result.MapSymbols([&](int symbol) {
        return symbol <= std::ssize(originals)
                   ? Size::Multiple(1, originals[symbol - 1])
                   : Size();
      });
    }
    return results;
  }

 private:
  struct Outcome {
    std::vector<Facts> results;
    Purpose purpose;
  };

  // A function with values for its attributes.
  struct Instance {
    const BodyPlan* plan = nullptr;       // Null if it cannot be made concrete.
    mlir::OwningOpRef<tfg::FuncOp> copy;  // Of a generic function.
    std::unique_ptr<BodyPlan> plan_of_copy;
    absl::flat_hash_map<std::vector<Facts>, Outcome> outcomes;
    bool is_running = false;
  };

  const BodyPlan& Plan(Body body) {
    std::unique_ptr<BodyPlan>& plan = result_.bodies_[&body.block()].plan;
    plan = std::make_unique<BodyPlan>(graph_, body);
    work_left_ += kWorkFactor * plan->cost;
    return *plan;
  }

  bool HasRun(tfg::FuncOp function) {
    return !result_.bodies_[&function.getBlock()].facts.empty();
  }

  void Open(llvm::StringRef name) {
    tfg::FuncOp function = graph_.function(name);
    if (function && !function.getGeneric()) open_.insert(function);
  }

  // Finds the functions that may be called from where no facts come.
  void OpenEntries(llvm::ArrayRef<tfg::FuncOp> functions) {
    llvm::DenseSet<llvm::StringRef> named;
    for (tfg::FuncOp function : functions) {
      for (mlir::Operation* node : Body(function).Nodes()) {
        llvm::SmallVector<llvm::StringRef> names = {
            node->getName().stripDialect()};
        llvm::append_range(names, Callees(node));
        named.insert_range(names);
        if (function.getGeneric()) {
          for (const llvm::StringRef name : names) Open(name);
        }
      }
    }
    const Hint saved = Hint(graph_.module()->getAttr(
        kMetaGraphAttr))["object_graph_def"]["concrete_functions"];
    for (tfg::FuncOp function : functions) {
      const llvm::StringRef name = function.getSymName();
      if (options_.as_loaded || saved[name] ||
          (!named.contains(name) && !function.getGeneric() &&
           !HasRun(function))) {
        Open(name);
      }
    }
  }

  void RunOpenFunctions() {
    while (next_open_ < open_.size() || next_unbounded_ < unbounded_.size()) {
      const bool is_open = next_open_ < open_.size();
      tfg::FuncOp function =
          is_open ? open_[next_open_++] : unbounded_[next_unbounded_++];
      RunFunction(*Instantiate(function, nullptr),
                  is_open ? StatedArguments(function) : std::vector<Facts>(), 0,
                  Purpose::kReal);
    }
  }

  Instance* Resolve(mlir::Attribute target) {
    const auto func = llvm::dyn_cast_if_present<tf_type::FuncAttr>(target);
    tfg::FuncOp function = graph_.function(FunctionName(target));
    if (!function) return nullptr;
    if (!function.getGeneric()) return Instantiate(function, nullptr);
    mlir::NamedAttrList attrs = func ? func.getAttrs() : nullptr;
    if (const mlir::Attribute declared =
            function->getDiscardableAttr(tfg::kAttrDefsAttr))
      work_left_ -= CountItems(declared);
    if (work_left_ < 0) return nullptr;
    const absl::StatusOr<mlir::DictionaryAttr> bindings =
        TakeBindings(function, attrs);
    return bindings.ok() ? Instantiate(function, *bindings) : nullptr;
  }

  Instance* Instantiate(tfg::FuncOp function, mlir::DictionaryAttr bindings) {
    std::unique_ptr<Instance>& instance = instances_[{function, bindings}];
    if (instance == nullptr) {
      instance = std::make_unique<Instance>();
      if (!bindings) {
        instance->plan = result_.bodies_[&function.getBlock()].plan.get();
      } else if (auto copy = Specialize(graph_, function, bindings, &growth_);
                 copy.ok()) {
        instance->copy = *std::move(copy);
        instance->plan_of_copy =
            std::make_unique<BodyPlan>(graph_, Body(*instance->copy));
        instance->plan = instance->plan_of_copy.get();
      }
      // Making a copy takes far longer than a run.
      if (bindings) {
        work_left_ -= kWorkFactor * function.getBlock().getOperations().size();
      }
    }
    return instance->plan != nullptr ? instance.get() : nullptr;
  }

  std::vector<Facts> RunFunction(Instance& instance,
                                 std::vector<Facts> arguments, int num_symbols,
                                 Purpose purpose) {
    // What a copy calls is open anyway.
    if (instance.copy) purpose = Purpose::kTrial;
    if (const auto known = instance.outcomes.find(arguments);
        known != instance.outcomes.end() &&
        (known->second.purpose == Purpose::kReal ||
         purpose == Purpose::kTrial)) {
      return known->second.results;
    }
    ++depth_;
    instance.is_running = true;
    std::vector<Facts> results =
        RunBody(*instance.plan, arguments, num_symbols, purpose);
    instance.is_running = false;
    --depth_;
    instance.outcomes[std::move(arguments)] = {results, purpose};
    return results;
  }

  std::vector<Facts> RunBody(const BodyPlan& plan, std::vector<Facts> arguments,
                             int num_symbols, Purpose purpose) {
    const BodyRun::Setting setting = {options_, fed_, *this, purpose};
    BodyRun run(plan, setting, std::move(arguments), num_symbols);
    work_left_ -= run.sweeps * plan.cost;
    std::vector<Facts> results;
    if (plan.body.function()) {
      for (const mlir::Value value :
           tfg::DataOperands(&plan.body.block().back()))
        results.emplace_back(run.facts[plan.SlotOf(value)]).is_dead = false;
    }
    if (purpose == Purpose::kReal) Record(plan, run);
    return results;
  }

  // TensorFlow's verifiers hold a result also against the branches that are
  // never taken. What reads the result keeps what is known.
  void FitToAllBranches(Body nodes) {
    if (nodes.is_generic()) return;
    BodyFacts& body = result_.bodies_[&nodes.block()];
    for (const BodyPlan::Step& step : body.plan->steps) {
      if (step.num_outputs == 0) continue;
      if (step.dataflow == Dataflow::kMerge) {
        for (const int slot : body.plan->InputsOf(step))
          Loosen(body.facts[step.slot], body.facts[slot]);
      }
      if (!has_functions_ || !HasBranches(step.node)) continue;
      for (const mlir::Attribute branch : BranchesOf(step.node)) {
        tfg::FuncOp function = graph_.function(FunctionName(branch));
        if (!function || function.getGeneric()) continue;
        for (const auto [port, value] :
             llvm::zip(llvm::seq(step.num_outputs),
                       tfg::DataOperands(&function.getBlock().back()))) {
          Loosen(body.facts[step.slot + port], result_[value]);
        }
      }
    }
  }

  void Record(const BodyPlan& plan, BodyRun& run) {
    for (auto& [node, cause] : run.contradictions) {
      if (!cause.empty())
        result_.contradictions_.try_emplace(node, std::move(cause));
    }
    for (const BodyPlan::Step& step : plan.steps) {
      if (!has_functions_) break;
      for (const mlir::StringAttr callee : Callees(step.node)) {
        if (!run.calls.contains({step.node, callee.strref()})) Open(callee);
      }
      if (step.op == nullptr) Open(step.node->getName().stripDialect());
    }
    BodyFacts& kept = result_.bodies_[&plan.body.block()];
    if (kept.facts.empty()) {
      kept.facts = std::move(run.facts);
      kept.is_dead = std::move(run.is_dead);
      return;
    }
    for (int slot = 0; slot < plan.num_slots; ++slot) {
      kept.facts[slot] = Join(kept.facts[slot], run.facts[slot]);
      kept.is_dead[slot] = kept.is_dead[slot] && run.is_dead[slot];
    }
  }

  const Graph& graph_;
  const InferenceOptions options_;
  Inference& result_;
  FedShapes fed_;
  bool has_functions_ = false;
  llvm::DenseMap<std::pair<mlir::Operation*, mlir::Attribute>,
                 std::unique_ptr<Instance>>
      instances_;
  // Functions that also run on the shapes that they state, or on any.
  llvm::SetVector<tfg::FuncOp> open_;
  llvm::SetVector<tfg::FuncOp> unbounded_;
  size_t next_open_ = 0;
  size_t next_unbounded_ = 0;
  Growth growth_;
  int64_t work_left_ = kSpareWork;
  int depth_ = 0;
};

Inference::Inference(const Graph& graph, InferenceOptions options)
    : interpreter_(std::make_unique<Interpreter>(graph, options, *this)) {
  interpreter_->Run();
}

std::vector<Facts> Inference::Try(mlir::Attribute function,
                                  std::vector<Facts> arguments) {
  return interpreter_->Call(function, std::move(arguments),
                            Caller::Purpose::kTrial);
}

Inference::~Inference() = default;

const Facts& Inference::operator[](mlir::Value tensor) const {
  const auto body = bodies_.find(tensor.getParentBlock());
  if (body == bodies_.end()) return unknown_;
  return body->second.facts[body->second.plan->SlotOf(tensor)];
}

bool Inference::IsDead(mlir::Operation* node) const {
  const auto body = bodies_.find(node->getBlock());
  return body != bodies_.end() &&
         body->second
             .is_dead[body->second.plan->SlotOf(tfg::ControlResult(node))];
}

void RefineTypes(const Inference& inference, Body body) {
  if (body.is_generic()) return;
  const auto refine = [&](mlir::Value value) {
    value.setType(inference[value].Refine(value.getType()));
  };
  for (mlir::Operation* node : body.Nodes())
    llvm::for_each(tfg::DataResults(node), refine);
  tfg::FuncOp function = body.function();
  if (!function) return;
  llvm::for_each(body.block().getArguments(), refine);
  // A result keeps its declared element type, which is what is exported.
  auto results = llvm::to_vector(function.getFunctionType().getResults());
  for (auto [type, value] :
       llvm::zip(results, tfg::DataOperands(&body.block().back()))) {
    type = inference[value].Refine(type);
  }
  function.setFunctionType(mlir::FunctionType::get(
      body.context(), body.block().getArgumentTypes(), results));
}

}  // namespace graphlift::shapes
