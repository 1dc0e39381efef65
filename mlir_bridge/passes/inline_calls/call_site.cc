#include "mlir_bridge/passes/inline_calls/call_site.h"

#include <cstddef>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/graph/specialize.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::passes {
namespace {

// Without it, the names in a chain of calls would take quadratic space.
constexpr size_t kLongestScope = 200;

bool IsPartitionedCall(mlir::Operation* node) {
  return IsOp(node, {"PartitionedCall", "StatefulPartitionedCall"});
}

// Whether the value may stand for any other number of tensors than one.
bool MayBeList(mlir::Value value, const Graph& graph) {
  auto selection = value.getDefiningOp<tfg::GetResultOp>();
  if (selection && !selection.getWhole()) return false;
  const Source source = SourceOf(value);
  if (source.node == nullptr) {
    return source.argument.contains(tfg::kArgNumberAttrAttr) ||
           source.argument.contains(tfg::kArgTypeListAttrAttr);
  }
  if (!selection) return false;
  const std::optional<ArgLayout> layout = graph.outputs(source.node);
  const ArgLayout::Arg* output =
      layout ? layout->FindOutput(selection.getName()) : nullptr;
  return output == nullptr || output->count != 1;
}

// A type that is not known fits any.
bool Differ(mlir::Type one, mlir::Type other) {
  if (!one || !other) return false;
  const proto::DataType first = DataTypeOf(one);
  const proto::DataType second = DataTypeOf(other);
  return first != second && first != proto::DT_INVALID &&
         second != proto::DT_INVALID;
}

absl::Status CheckInputs(mlir::Operation* call, tfg::FuncOp callee,
                         const Graph& graph) {
  const mlir::OperandRange inputs = tfg::DataOperands(call);
  if (llvm::any_of(inputs, [&](auto input) { return MayBeList(input, graph); }))
    return Invalid("one of its inputs may be a list of tensors");
  const unsigned count = callee.getNumDataArguments();
  if (inputs.size() != count) {
    return Invalid("it has ", inputs.size(),
                   " input(s), and the function takes ", count);
  }
  const std::optional<ArgLayout> stated = graph.inputs(call);
  if (!stated || stated->size() != count)
    return Invalid("its attributes do not give the types of its inputs");
  for (unsigned i = 0; i < count; ++i) {
    const mlir::Type type = callee.getDataArgument(i).getType();
    if (Differ(type, inputs[i].getType()) ||
        Differ(type, stated->ElementType(i))) {
      return Invalid("the function takes another type for input ", i);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckOutputs(mlir::Operation* call, tfg::FuncOp callee,
                          const Graph& graph) {
  const mlir::OperandRange outputs =
      tfg::DataOperands(&callee.getBlock().back());
  const std::optional<ArgLayout> stated = graph.outputs(call);
  if (!stated || stated->size() != static_cast<int64_t>(outputs.size())) {
    return Invalid("the function gives ", outputs.size(),
                   " output(s), which is not what the call expects");
  }
  for (const auto [i, output] : llvm::enumerate(outputs)) {
    if (Differ(output.getType(), stated->ElementType(static_cast<int64_t>(i))))
      return Invalid("the function gives another type for output ", i);
  }
  return UsesOfCall(call, graph).status();
}

// Neither absent, nor false, nor empty.
bool IsSet(mlir::Attribute attr) {
  if (const auto flag = llvm::dyn_cast_if_present<mlir::BoolAttr>(attr))
    return flag.getValue();
  const auto text = llvm::dyn_cast_if_present<mlir::StringAttr>(attr);
  return text ? !text.empty() : static_cast<bool>(attr);
}

// "name" for "name_12".
llvm::StringRef WithoutNumber(llvm::StringRef name) {
  const auto [stem, number] = name.rsplit('_');
  return !number.empty() && llvm::all_of(number, llvm::isDigit) ? stem : name;
}

}  // namespace

bool IsCall(mlir::Operation* node, const Graph& graph) {
  const OpInfo* op = graph.op(node);
  return op != nullptr && (op->is_function() || IsPartitionedCall(node));
}

absl::StatusOr<CallTarget> TargetOf(mlir::Operation* call, const Graph& graph) {
  for (const llvm::StringRef key :
       {"_tpu_replicate", "_replication_info", "_xla_compile_id",
        "_xla_outside_compilation"}) {
    if (call->hasAttr(key))
      return Invalid("its attribute ", Quoted(key), " puts it in a cluster");
  }
  llvm::StringRef name = graph.op(call)->name();
  mlir::NamedAttrList attrs;
  const mlir::Attribute named = call->getDiscardableAttr("f");
  if (graph.op(call)->is_function()) {
    attrs = call->getRawDictionaryAttrs();
  } else if (const auto func =
                 llvm::dyn_cast_if_present<tf_type::FuncAttr>(named)) {
    name = func.getFunction().getRootReference();
    attrs = func.getAttrs();
  } else if (const auto symbol =
                 llvm::dyn_cast_if_present<mlir::SymbolRefAttr>(named)) {
    name = symbol.getRootReference();
  } else {
    return Invalid("its attribute 'f' names no function");
  }
  const tfg::FuncOp function = graph.function(name);
  if (!function) return Invalid("there is no function ", Quoted(name));
  ASSIGN_OR_RETURN(const mlir::DictionaryAttr bindings,
                   TakeBindings(function, attrs));
  return CallTarget{function, bindings};
}

absl::Status CheckFit(mlir::Operation* call, tfg::FuncOp callee,
                      const Graph& graph) {
  RETURN_IF_ERROR(CheckInputs(call, callee, graph));
  return CheckOutputs(call, callee, graph);
}

absl::StatusOr<std::vector<CallUse>> UsesOfCall(mlir::Operation* call,
                                                const Graph& graph) {
  const std::optional<ArgLayout> layout = graph.outputs(call);
  if (!layout) return Invalid("its attributes do not count its outputs");
  std::vector<CallUse> uses;
  for (mlir::OpOperand* use : UsesOf(call)) {
    int64_t port = SourceOf(use->get()).port;
    auto selection = use->get().getDefiningOp<tfg::GetResultOp>();
    if (selection && (selection.getWhole() || !selection.getName().empty())) {
      const ArgLayout::Arg* output = layout->FindOutput(selection.getName());
      if (output == nullptr || port >= output->count)
        return Invalid("an output that it lacks is read");
      if (selection.getWhole() && output->count != 1)
        return Invalid("its outputs are read as a list");
      port += output->first;
    }
    if (port >= layout->size())
      return Invalid("an output that it lacks is read");
    uses.push_back({use, port});
  }
  return uses;
}

std::vector<std::string> LostByInlining(mlir::Operation* call,
                                        tfg::FuncOp callee) {
  std::vector<std::string> lost;
  for (const llvm::StringRef key :
       {"_noinline", "_XlaMustCompile", "_implements", "api_implements",
        "executor_type"}) {
    if (IsSet(call->getDiscardableAttr(key)) ||
        IsSet(callee->getDiscardableAttr((tfg::kTfAttrPrefix + key).str()))) {
      lost.push_back("the attribute " + Quoted(key));
    }
  }
  if (const auto gradient = callee.getGradient())
    lost.push_back("the gradient " + Quoted(*gradient));
  return lost;
}

std::string ScopeOf(mlir::Operation* call, llvm::StringRef callee,
                    llvm::StringRef outer) {
  const llvm::StringRef name = tfg::NodeName(call);
  const llvm::StringRef path = name.take_front(name.rfind('/') + 1);
  llvm::StringRef last = name.drop_front(path.size()).ltrim('_');
  // Unless it is told a name, TensorFlow names a call after its op.
  callee = callee.ltrim('_');
  if (WithoutNumber(last) == "PartitionedCall" ||
      WithoutNumber(last) == "StatefulPartitionedCall") {
    last = "";
  } else if ((last == callee || WithoutNumber(last) == callee) &&
             (callee.consume_front("inference_") ||
              callee.consume_front("forward_") ||
              callee.consume_front("backward_"))) {
    last = WithoutNumber(callee).trim('_');
  }
  std::string scope = (outer + path + last + (last.empty() ? "" : "/")).str();
  return scope.size() > kLongestScope ? outer.str() : scope;
}

}  // namespace graphlift::passes
