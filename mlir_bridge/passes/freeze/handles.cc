#include "mlir_bridge/passes/freeze/handles.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/walk.h"
#include "mlir_bridge/passes/freeze/handle_uses.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"

namespace graphlift::passes {
namespace {

constexpr int kDeepestCall = 200;
// Copies of functions may have this many nodes, and so many times the model's.
constexpr int64_t kFreeNodes = 1 << 18;
constexpr int64_t kLargestGrowth = 16;

using ValueTypes = llvm::SmallDenseMap<int64_t, mlir::TensorType>;

int64_t CountOps(Body body) { return body.block().getOperations().size(); }

bool IsLoop(mlir::Operation* node) {
  return IsOp(node, {"While", "StatelessWhile"});
}

// The input from which on a node hands its inputs to its functions.
std::optional<unsigned> FirstArgument(const Graph& graph,
                                      mlir::Operation* node) {
  const OpInfo* op = graph.op(node);
  if (op == nullptr) return std::nullopt;
  if (op->is_function() || IsLoop(node) ||
      IsOp(node,
           {"BatchFunction", "PartitionedCall", "StatefulPartitionedCall"}))
    return 0;
  if (IsOp(node, {"Case", "If", "StatelessCase", "StatelessIf"})) return 1;
  return std::nullopt;
}

mlir::Attribute ShapeAttrOf(mlir::TensorType type) {
  return LiftShape(LowerShape(llvm::cast<mlir::ShapedType>(type)),
                   type.getContext());
}

// A list with a shape for each tensor, in which those of handles are replaced.
mlir::Attribute WithShapes(mlir::Attribute list, const ValueTypes& types) {
  const auto shapes = llvm::dyn_cast_if_present<mlir::ArrayAttr>(list);
  if (!shapes) return list;
  auto changed = llvm::to_vector(shapes);
  for (const auto [position, type] : types) {
    if (position < std::ssize(changed)) changed[position] = ShapeAttrOf(type);
  }
  return mlir::ArrayAttr::get(list.getContext(), changed);
}

// The attributes of arguments or results, without what described a handle.
mlir::ArrayAttr WithoutHandleData(mlir::ArrayAttr all, const ValueTypes& types,
                                  int stride) {
  if (!all) return all;
  auto changed = llvm::to_vector(all);
  for (const auto [position, type] : types) {
    mlir::NamedAttrList attrs =
        llvm::cast<mlir::DictionaryAttr>(changed[stride * position]);
    attrs.erase(tfg::kArgHandleDataAttr);
    attrs.erase(tfg::kArgFullTypeAttr);
    attrs.erase("tf._output_shapes");
    changed[stride * position] = attrs.getDictionary(all.getContext());
  }
  return mlir::ArrayAttr::get(all.getContext(), changed);
}

void UpdateSignature(tfg::FuncOp function, const ValueTypes& arguments,
                     const ValueTypes& results) {
  auto result_types = llvm::to_vector(function.getFunctionType().getResults());
  for (const auto [position, type] : results)
    result_types[position] =
        mlir::UnrankedTensorType::get(type.getElementType());
  function.setFunctionType(mlir::FunctionType::get(
      function.getContext(), function.getBlock().getArgumentTypes(),
      result_types));
  function.setArgAttrsAttr(
      WithoutHandleData(function.getArgAttrsAttr(), arguments, 2));
  function.setResAttrsAttr(
      WithoutHandleData(function.getResAttrsAttr(), results, 1));
  mlir::NamedAttrList hints = HintsOf(function).As<mlir::DictionaryAttr>();
  hints.erase(hint::kArguments);
  hints.erase(hint::kResults);
  SetHints(function, hints.getDictionary(function.getContext()));

  // These tie it to functions that still take the handles.
  function.removeGradientAttr();
  function.removeResourceArgUniqueIdsKeysAttr();
  function.removeResourceArgUniqueIdsValuesAttr();
  RewriteFunctionAttrs(
      function,
      [&](llvm::StringRef key, mlir::Attribute value) -> mlir::Attribute {
        if (key == "_input_shapes") return WithShapes(value, arguments);
        if (key.starts_with("api_") || key.ends_with("ward_function_name"))
          return {};
        return value;
      });
}

}  // namespace

mlir::Operation* Retarget(mlir::Operation* node, llvm::StringRef op,
                          const mlir::NamedAttrList& attrs,
                          mlir::TypeRange results) {
  const bool is_handle =
      !tfg::DataResults(node).empty() &&
      DataTypeOf(node->getResultTypes()[0]) == proto::DT_RESOURCE;
  for (const mlir::NamedAttribute attr : node->getRawDictionaryAttrs()) {
    const llvm::StringRef key = attr.getName();
    if (!key.starts_with("_") || key.starts_with("_handle_") ||
        (is_handle && key == kOutputShapesKey)) {
      RemoveAttr(node, key);
    }
  }
  node->removeDiscardableAttr(tfg::kFullTypeAttr);
  for (const mlir::NamedAttribute attr : attrs)
    SetAttr(node, attr.getName(), {attr.getValue()});
  return ChangeOp(node, op, results);
}

HandleRewriter::HandleRewriter(GraphEdit& edit)
    : edit_(edit), spare_nodes_(kFreeNodes) {
  for (const Body body : edit.bodies())
    spare_nodes_ += kLargestGrowth * CountOps(body);
}

absl::Status HandleRewriter::Rewrite(Body body, Handles handles) {
  RETURN_IF_ERROR(RewriteBody(body, handles));
  if (!body.function()) return absl::OkStatus();
  for (const mlir::Value result : body.block().back().getOperands()) {
    if (!handles.contains(result) || handles.at(result).is_ref) continue;
    return body.Locate(
        Invalid("it makes and returns the handle of the variable ",
                Quoted(handles.at(result).variable)));
  }
  return absl::OkStatus();
}

absl::Status HandleRewriter::RewriteBody(Body body, Handles& handles) {
  const auto is_handle = [&](mlir::Value value) {
    return handles.contains(value);
  };
  const auto is_resource = [&](mlir::Value value) {
    return is_handle(value) && !handles.at(value).is_ref;
  };
  BodyEdit nodes(body, edit_);
  mlir::Operation* cycle = nullptr;
  const std::vector<mlir::Operation*> order =
      EarliestFirst(body, [&](mlir::Operation* node) { cycle = node; });
  if (cycle != nullptr)
    return AtNode(Invalid("it is on a cycle that is no loop"), cycle);
  for (mlir::Operation* node : order) {
    if (llvm::none_of(node->getOperands(), is_handle)) continue;
    const llvm::StringRef name = tfg::NodeName(node);
    const std::optional<unsigned> first = FirstArgument(edit_, node);
    const bool is_caller =
        first && llvm::any_of(node->getOperands(), is_resource);
    const absl::Status status = is_caller ? RewriteCaller(node, *first, handles)
                                          : RewriteUse(node, nodes, handles);
    RETURN_IF_ERROR(body.Locate(Within(status, "node", name)));
  }
  // This comes last, since a loop's Merge stands before its second input.
  for (mlir::Operation* node : body.Nodes()) {
    if (DataflowOf(node) == Dataflow::kMerge)
      RETURN_IF_ERROR(AtNode(CheckMerge(node, handles), node));
  }
  nodes.Commit();
  return absl::OkStatus();
}

absl::Status HandleRewriter::RewriteCaller(mlir::Operation* node,
                                           unsigned first_argument,
                                           Handles& handles) {
  const std::optional<ArgLayout> inputs = edit_.inputs(node);
  const std::optional<ArgLayout> outputs = edit_.outputs(node);
  const mlir::OperandRange operands = tfg::DataOperands(node);
  const size_t result_count = tfg::DataResults(node).size();
  if (!inputs || !outputs ||
      std::cmp_not_equal(inputs->size(), operands.size()) ||
      std::cmp_not_equal(outputs->size(), result_count)) {
    return Invalid("its inputs or outputs do not fit its op");
  }
  const mlir::ValueRange arguments = operands.drop_front(first_argument);

  // What a loop gets, it must give back. Other ops give what all callees do.
  std::optional<std::vector<std::optional<Handle>>> results;
  bool has_callee = false;  // A loop's condition does not count.
  const auto instantiate =
      [&](llvm::StringRef name,
          llvm::StringRef key) -> absl::StatusOr<mlir::FlatSymbolRefAttr> {
    ASSIGN_OR_RETURN(Instance instance, Instantiate(name, arguments, handles));
    if (key == "cond") return instance.name;
    if (instance.results.size() != result_count)
      return Invalid("its outputs do not fit the function ", Quoted(name));
    const auto type_of = [](const std::optional<Handle>& handle) {
      return handle ? handle->type : nullptr;
    };
    if (results &&
        !std::ranges::equal(*results, instance.results, {}, type_of, type_of))
      return Invalid("its branches give different kinds of resources");
    results = std::move(instance.results);
    has_callee = true;
    return instance.name;
  };
  if (IsLoop(node)) {
    results.emplace();
    for (const mlir::Value argument : arguments) {
      const auto found = handles.find(argument);
      results->emplace_back();
      if (found != handles.end() && !found->second.is_ref)
        results->back() = found->second;
    }
  }
  const auto redirect =
      [&](mlir::Attribute value,
          llvm::StringRef key) -> absl::StatusOr<mlir::Attribute> {
    const auto func = llvm::dyn_cast<tf_type::FuncAttr>(value);
    if (!func) return Invalid("its attribute ", Quoted(key), " is no function");
    ASSIGN_OR_RETURN(const auto name,
                     instantiate(func.getFunction().getValue(), key));
    return tf_type::FuncAttr::get(edit_.context(), name, func.getAttrs());
  };

  const OpInfo& op = *edit_.op(node);
  mlir::FlatSymbolRefAttr callee;
  if (op.is_function()) {
    ASSIGN_OR_RETURN(callee, instantiate(op.name(), ""));
  }
  for (const llvm::StringRef key :
       {"f", "cond", "body", "then_branch", "else_branch", "branches"}) {
    mlir::Attribute value = op.is_function() ? nullptr : FindAttr(node, key);
    if (const auto list = llvm::dyn_cast_if_present<mlir::ArrayAttr>(value)) {
      auto branches = llvm::to_vector(list);
      for (mlir::Attribute& branch : branches) {
        ASSIGN_OR_RETURN(branch, redirect(branch, key));
      }
      value = mlir::ArrayAttr::get(edit_.context(), branches);
    } else if (value) {
      ASSIGN_OR_RETURN(value, redirect(value, key));
    }
    if (value) node->setDiscardableAttr(key, value);
  }
  if (!results) return Invalid("it names no function");
  if (!has_callee) return Invalid("it names no function as its body");

  ValueTypes input_types;
  for (const auto [i, operand] : llvm::enumerate(operands)) {
    if (handles.contains(operand) && !handles.at(operand).is_ref)
      input_types[i] = handles.at(operand).type;
  }
  SetArgTypes(node, *inputs, input_types);
  RemoveAttr(node, "_read_only_resource_inputs");
  if (callee)
    node = ChangeOp(node, callee.getValue(), tfg::DataResults(node).getTypes());

  ValueTypes output_types;
  for (const auto [i, result] : llvm::enumerate(*results)) {
    if (!result) continue;
    const Handle handle =
        handles.at(node->getOperand(first_argument + result->argument));
    PassOn(node->getResult(i), handle, handles);
    output_types[i] = handle.type;
  }
  if (output_types.empty()) return absl::OkStatus();
  SetArgTypes(node, *outputs, output_types);
  for (const llvm::StringRef key : {"output_shapes", kOutputShapesKey}) {
    if (const mlir::Attribute shapes = FindAttr(node, key))
      SetAttr(node, key, {WithShapes(shapes, output_types)});
  }
  node->removeDiscardableAttr(tfg::kFullTypeAttr);
  return absl::OkStatus();
}

absl::StatusOr<HandleRewriter::Instance> HandleRewriter::Instantiate(
    llvm::StringRef name, mlir::ValueRange arguments, const Handles& handles) {
  ValueTypes argument_types;
  llvm::SmallVector<mlir::Attribute> pattern;
  llvm::StringRef example;
  for (const auto [i, argument] : llvm::enumerate(arguments)) {
    const auto found = handles.find(argument);
    if (found == handles.end() || found->second.is_ref) {
      pattern.push_back(mlir::UnitAttr::get(edit_.context()));
      continue;
    }
    pattern.push_back(
        mlir::TypeAttr::get(argument_types[i] = found->second.type));
    example = found->second.variable;
  }
  const auto refuse = [&](std::string_view cause) {
    return Invalid("the variable ", Quoted(example), " goes into the function ",
                   Quoted(name), ", which ", cause);
  };
  tfg::FuncOp original = edit_.function(name);
  if (!original) return refuse("the model lacks");
  if (original.getGeneric()) {
    return refuse(
        "is generic; if it has a custom op, define that with the option `ops`");
  }
  if (original.getNumDataArguments() != arguments.size())
    return refuse("takes another number of arguments");

  const std::pair<mlir::Operation*, mlir::Attribute> key = {
      original, mlir::ArrayAttr::get(edit_.context(), pattern)};
  if (const auto [known, is_new] = instances_.try_emplace(key); !is_new) {
    if (!known->second.name) return refuse("calls itself");
    return known->second;
  }
  if (depth_ == kDeepestCall)
    return refuse(absl::StrCat("is more than ", kDeepestCall, " calls deep"));
  if ((spare_nodes_ -= CountOps(Body(original)) + arguments.size()) < 0)
    return refuse("would have to be copied too often");

  // It keeps its name while messages may give that.
  mlir::OwningOpRef<tfg::FuncOp> copy = original.clone();
  Handles inner;
  for (const auto [i, type] : argument_types) {
    mlir::BlockArgument argument = copy->getDataArgument(i);
    argument.setType(mlir::UnrankedTensorType::get(type.getElementType()));
    inner[argument] = {.variable = handles.at(arguments[i]).variable,
                       .type = type,
                       .argument = static_cast<int>(i)};
  }
  ++depth_;
  const absl::Status status = RewriteBody(Body(*copy), inner);
  --depth_;
  RETURN_IF_ERROR(status);

  Instance instance;
  ValueTypes result_types;
  for (const auto [i, result] :
       llvm::enumerate(tfg::DataOperands(&copy->getBlock().back()))) {
    instance.results.emplace_back();
    if (!inner.contains(result)) continue;
    instance.results.back() = inner.at(result);
    result_types[i] = inner.at(result).type;
  }
  UpdateSignature(*copy, argument_types, result_types);
  copy->setSymName((name + "_frozen").str());
  instance.name = mlir::FlatSymbolRefAttr::get(edit_.Add(std::move(copy)));
  return instances_[key] = std::move(instance);
}

}  // namespace graphlift::passes
