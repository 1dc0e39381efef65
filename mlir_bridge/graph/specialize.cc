#include "mlir_bridge/graph/specialize.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/values/hints.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

// Replaces the placeholders in `attr`.
absl::StatusOr<mlir::Attribute> Bind(mlir::Attribute attr,
                                     mlir::DictionaryAttr bindings,
                                     Growth& growth) {
  mlir::MLIRContext* context = attr.getContext();
  if (const auto open = llvm::dyn_cast<tf_type::PlaceholderAttr>(attr)) {
    const mlir::Attribute value = bindings.get(open.getValue());
    if (!value) return attr;
    RETURN_IF_ERROR(growth.Add(CountItems(value), "placeholders"));
    return value;
  }
  if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(attr)) {
    ASSIGN_OR_RETURN(const mlir::Attribute attrs,
                     Bind(func.getAttrs(), bindings, growth));
    return tf_type::FuncAttr::get(context, func.getFunction(),
                                  llvm::cast<mlir::DictionaryAttr>(attrs));
  }
  if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
    llvm::SmallVector<mlir::Attribute> bound;
    for (const mlir::Attribute item : items) {
      ASSIGN_OR_RETURN(bound.emplace_back(), Bind(item, bindings, growth));
    }
    return mlir::ArrayAttr::get(context, bound);
  }
  const auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(attr);
  if (!entries) return attr;
  mlir::NamedAttrList bound;
  for (const mlir::NamedAttribute entry : entries) {
    ASSIGN_OR_RETURN(const mlir::Attribute value,
                     Bind(entry.getValue(), bindings, growth));
    bound.append(entry.getName(), value);
  }
  return bound.getDictionary(context);
}

bool IsOpaque(mlir::Type type) {
  return llvm::isa<tf_type::OpaqueTensorType>(type);
}

absl::Status TooManyTensors() {
  return Invalid("more than ", kMostTensors, " tensors are not supported");
}

absl::Status NoOutput(mlir::Operation* node, int64_t port) {
  return Invalid("node ", Quoted(tfg::NodeName(node)), " has no output ", port);
}

// One more than the highest output that is read by its number.
int64_t CountOutputsInUse(mlir::Operation* node) {
  int64_t count = 0;
  for (mlir::OpOperand* use : UsesOf(node)) {
    auto selection = use->get().getDefiningOp<tfg::GetResultOp>();
    // An output that has a name is not where its number says.
    const bool is_named = selection && !selection.getName().empty();
    count = std::max(count, is_named ? 1 : SourceOf(use->get()).port + 1);
  }
  return count;
}

class ResultSpeller {
 public:
  ResultSpeller(const Graph& graph, Body body, Growth& growth)
      : graph_(graph), body_(body), growth_(growth) {}

  // Says that an opaque argument stands for these tensors.
  void MapArgument(mlir::Value argument, mlir::ValueRange tensors) {
    arguments_[argument] = tensors;
  }

  absl::Status Run() {
    mlir::Block& block = body_.block();
    for (mlir::Operation& op : llvm::make_early_inc_range(block)) {
      if (!tfg::IsNode(&op)) continue;
      const llvm::StringRef name = tfg::NodeName(&op);
      RETURN_IF_ERROR(Within(AddResults(&op), "node", name));
    }
    const auto selections = llvm::to_vector(block.getOps<tfg::GetResultOp>());
    if (selections.empty() && arguments_.empty() && unfit_.empty())
      return absl::OkStatus();
    for (mlir::Operation& op : block) {
      if (llvm::isa<tfg::GetResultOp>(op)) continue;
      const absl::Status status = Connect(&op);
      RETURN_IF_ERROR(tfg::IsNode(&op)
                          ? Within(status, "node", tfg::NodeName(&op))
                          : status);
    }
    for (tfg::GetResultOp selection : selections) selection.erase();
    for (const auto [node, count] : unfit_) {
      ChangeResults(node, tfg::DataResults(node).take_front(count).getTypes());
    }
    return absl::OkStatus();
  }

 private:
  // Results that are too many stay for now, since a `get_result` may use one.
  absl::Status AddResults(mlir::Operation* node) {
    const bool is_known = graph_.op(node) != nullptr;
    const std::optional<ArgLayout> layout = graph_.outputs(node);
    if (is_known && !layout)
      return Invalid("an attribute that counts its outputs is missing");
    const int64_t count = layout ? layout->size() : CountOutputsInUse(node);
    if (count > kMostTensors) return TooManyTensors();

    const int64_t present = node->getNumResults() - 1;
    const int64_t declared = layout ? std::ssize(layout->args()) : 0;
    RETURN_IF_ERROR(
        growth_.Add(std::max(count, declared) - present, "outputs"));
    if (count > present) {
      auto types = llvm::to_vector(tfg::DataResults(node).getTypes());
      types.resize(count, tf_type::OpaqueTensorType::get(body_.context()));
      node = ChangeResults(node, types);
    } else if (count < present) {
      unfit_[node] = count;
    }
    for (mlir::OpResult result : tfg::DataResults(node)) {
      if (layout && IsOpaque(result.getType()))
        result.setType(layout->ValueType(result.getResultNumber()));
    }
    return absl::OkStatus();
  }

  absl::Status Connect(mlir::Operation* user) {
    Values operands;
    for (const mlir::Value value : tfg::DataOperands(user)) {
      ASSIGN_OR_RETURN(const Values tensors, Resolve(value));
      RETURN_IF_ERROR(growth_.Add(std::ssize(tensors), "lists of inputs"));
      llvm::append_range(operands, tensors);
    }
    llvm::append_range(operands, tfg::ControlOperands(user));
    user->setOperands(operands);
    return absl::OkStatus();
  }

  absl::StatusOr<Values> Resolve(mlir::Value value) {
    auto selection = value.getDefiningOp<tfg::GetResultOp>();
    if (selection) value = selection->getOperand(0);
    mlir::Operation* node = value.getDefiningOp();
    if (node == nullptr) {
      const auto found = arguments_.find(value);
      const mlir::ValueRange tensors = found != arguments_.end()
                                           ? mlir::ValueRange(found->second)
                                           : mlir::ValueRange(value);
      if (!selection || selection.getWhole()) return Values(tensors);
      if (selection.getNumber() < tensors.size())
        return Values{tensors[selection.getNumber()]};
      return Invalid("an input reads past the end of an argument");
    }
    if (!selection)
      return Select(node, llvm::cast<mlir::OpResult>(value).getResultNumber());
    if (selection.getName().empty()) return Select(node, selection.getNumber());
    if (tfg::IsExternal(node)) return Select(node, 0);
    return SelectByName(node, selection);
  }

  absl::StatusOr<Values> Select(mlir::Operation* node, int64_t port) const {
    const auto unfit = unfit_.find(node);
    if (port >= (unfit != unfit_.end() ? unfit->second
                                       : node->getNumResults() - int64_t{1})) {
      return NoOutput(node, port);
    }
    return Values{node->getResult(port)};
  }

  absl::StatusOr<Values> SelectByName(mlir::Operation* node,
                                      tfg::GetResultOp selection) {
    const auto [entry, is_new] = layouts_.try_emplace(node);
    if (is_new) entry->second = graph_.outputs(node);
    if (!entry->second) {
      return Invalid("the op ", Quoted(tfg::TensorFlowOpName(node->getName())),
                     " is unknown, and so is the position of its output ",
                     Quoted(selection.getName()),
                     "; define it with the option `ops`");
    }
    const ArgLayout::Arg* output =
        entry->second->FindOutput(selection.getName());
    if (output != nullptr && selection.getWhole())
      return Values(node->getResults().slice(output->first, output->count));
    if (output != nullptr && selection.getNumber() < output->count)
      return Values{node->getResult(output->first + selection.getNumber())};
    return Invalid(
        "node ", Quoted(tfg::NodeName(node)), " has no output ",
        Quoted(selection.getName()),
        output == nullptr ? "" : absl::StrCat(" ", selection.getNumber()));
  }

  const Graph& graph_;
  Body body_;
  Growth& growth_;
  llvm::DenseMap<mlir::Value, Values> arguments_;
  // The nodes that have too many results, and how many they should have.
  llvm::MapVector<mlir::Operation*, int64_t> unfit_;
  // Of the nodes whose outputs are read by name, as each takes linear time.
  llvm::DenseMap<mlir::Operation*, std::optional<ArgLayout>> layouts_;
};

// The attributes of a generic function's argument, as a concrete one has them.
mlir::DictionaryAttr ConcreteArgumentAttrs(mlir::DictionaryAttr generic) {
  mlir::NamedAttrList attrs = generic;
  for (const llvm::StringRef name :
       {tfg::kArgTypeAttr, tfg::kArgTypeAttrAttr, tfg::kArgNumberAttrAttr,
        tfg::kArgTypeListAttrAttr}) {
    attrs.erase(name);
  }
  if (const auto apart = llvm::dyn_cast_if_present<mlir::DictionaryAttr>(
          attrs.erase(tfg::kGenericArgAttrsAttr))) {
    for (const mlir::NamedAttribute attr : apart) {
      attrs.append((tfg::kTfAttrPrefix + attr.getName().strref()).str(),
                   attr.getValue());
    }
  }
  return attrs.getDictionary(generic.getContext());
}

// Appends an argument for each tensor, and gives the attributes of them all.
// The opaque arguments stay in front of them for now.
absl::StatusOr<mlir::ArrayAttr> AddArguments(tfg::FuncOp function,
                                             const ArgLayout& layout,
                                             ResultSpeller& speller) {
  mlir::Builder builder(function.getContext());
  mlir::Block& block = function.getBlock();
  llvm::SmallVector<mlir::Attribute> all_attrs;
  for (const auto [index, arg] : llvm::enumerate(layout.args())) {
    const mlir::DictionaryAttr attrs =
        ConcreteArgumentAttrs(function.getDataArgumentAttrs(index));
    mlir::BlockArgument token = function.getControlArgument(index);
    Values tensors;
    for (int64_t i = arg.first; i < arg.first + arg.count; ++i) {
      if (!layout.ElementType(i)) {
        return Within(Invalid("its type is not known"), "argument",
                      arg.definition->name());
      }
      tensors.push_back(block.addArgument(layout.ValueType(i), token.getLoc()));
      const mlir::Value own =
          block.addArgument(token.getType(), token.getLoc());
      token.replaceAllUsesWith(own);
      all_attrs.append({attrs, builder.getDictionaryAttr({})});
    }
    // The token of an empty list is always ready.
    while (!token.use_empty()) {
      mlir::OpOperand& use = *token.use_begin();
      use.getOwner()->eraseOperand(use.getOperandNumber());
    }
    speller.MapArgument(function.getDataArgument(index), tensors);
  }
  return builder.getArrayAttr(all_attrs);
}

absl::Status MakeConcrete(const Graph& graph, tfg::FuncOp function,
                          mlir::DictionaryAttr bindings, Growth& growth) {
  const std::optional<ArgLayout> inputs =
      ArgLayout::OfInputs(*graph.ops().Find(function.getSymName()), bindings);
  if (!inputs) return Invalid("an attribute that counts tensors has no value");
  if (inputs->size() > kMostTensors) return TooManyTensors();
  for (const auto [index, arg] : llvm::enumerate(inputs->args())) {
    if (arg.count <= 1) continue;
    RETURN_IF_ERROR(
        growth.Add(arg.count * CountItems(function.getDataArgumentAttrs(index)),
                   "lists of arguments"));
  }
  ResultSpeller speller(graph, Body(function), growth);
  ASSIGN_OR_RETURN(const mlir::ArrayAttr arg_attrs,
                   AddArguments(function, *inputs, speller));
  RETURN_IF_ERROR(speller.Run());
  mlir::Block& block = function.getBlock();
  block.eraseArguments(0, function.getFunctionType().getNumInputs());
  function.setFunctionType(
      mlir::FunctionType::get(function.getContext(), block.getArgumentTypes(),
                              tfg::DataOperands(&block.back()).getTypes()));
  function.setArgAttrsAttr(arg_attrs);
  function.removeResAttrsAttr();
  function.setGeneric(false);
  return absl::OkStatus();
}

}  // namespace

absl::Status SpellOutResults(const Graph& graph, Body body, Growth* growth) {
  Growth own;
  return ResultSpeller(graph, body, growth != nullptr ? *growth : own).Run();
}

absl::StatusOr<mlir::DictionaryAttr> TakeBindings(tfg::FuncOp function,
                                                  mlir::NamedAttrList& attrs) {
  const auto declared =
      function->getAttrOfType<mlir::DictionaryAttr>(tfg::kAttrDefsAttr);
  if (!declared) return mlir::DictionaryAttr::get(function.getContext());
  const mlir::DictionaryAttr stated = TakeDeclaredAttrs(function, attrs);
  mlir::NamedAttrList bindings;
  for (const mlir::NamedAttribute entry : declared) {
    mlir::Attribute value = stated.get(entry.getName());
    if (!value) value = Hint(entry.getValue())[tfg::kAttrDefDefaultKey].attr();
    if (!value) {
      return Invalid("the function ", Quoted(function.getSymName()),
                     " needs a value for its attribute ",
                     Quoted(entry.getName().strref()));
    }
    bindings.append(entry.getName(), value);
  }
  return bindings.getDictionary(function.getContext());
}

mlir::DictionaryAttr TakeDeclaredAttrs(tfg::FuncOp function,
                                       mlir::NamedAttrList& attrs) {
  const Hint declared(function->getDiscardableAttr(tfg::kAttrDefsAttr));
  mlir::NamedAttrList taken;
  mlir::NamedAttrList left;
  for (const mlir::NamedAttribute attr : attrs)
    (declared[attr.getName()] ? taken : left).append(attr);
  attrs = std::move(left);
  return taken.getDictionary(function.getContext());
}

absl::StatusOr<mlir::OwningOpRef<tfg::FuncOp>> Specialize(
    const Graph& graph, tfg::FuncOp function, mlir::DictionaryAttr bindings,
    Growth* growth) {
  Growth own;
  if (growth == nullptr) growth = &own;
  mlir::OwningOpRef<tfg::FuncOp> copy = function.clone();
  (*copy)->removeDiscardableAttr(tfg::kAttrDefsAttr);
  if (!bindings.empty()) {
    for (mlir::Operation* node : Body(*copy).Nodes()) {
      const absl::StatusOr<mlir::Attribute> bound =
          Bind(node->getRawDictionaryAttrs(), bindings, *growth);
      RETURN_IF_ERROR(Within(bound.status(), "node", tfg::NodeName(node)));
      node->setAttrs(llvm::cast<mlir::DictionaryAttr>(*bound));
    }
  }
  RETURN_IF_ERROR(function.getGeneric()
                      ? MakeConcrete(graph, *copy, bindings, *growth)
                      : SpellOutResults(graph, Body(*copy), growth));
  return copy;
}

}  // namespace graphlift
