#include "converter/executor/to_tfg/main_graph.h"

#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "converter/executor/names.h"
#include "converter/executor/to_tfg/attribute_rules.h"
#include "converter/executor/to_tfg/body.h"
#include "converter/executor/types.h"
#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/graph/growth.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"
#include "proto/ops/tensor_name.h"

namespace graphlift::executor {
namespace {

constexpr std::string_view kEndpointAttrs =
    "attributes of arguments and results";

struct Endpoint {
  std::string node;
  int port = 0;
};

struct EntryNames {
  std::vector<Endpoint> inputs;
  std::vector<Endpoint> outputs;
  std::vector<Endpoint> control_outputs;
};

// Takes the list `key` out of `entry`.
absl::StatusOr<std::vector<Endpoint>> TakeNames(mlir::NamedAttrList& entry,
                                                llvm::StringRef key,
                                                Losses& losses) {
  const auto text =
      llvm::dyn_cast_if_present<mlir::StringAttr>(entry.erase(key));
  if (!text) {
    return Invalid(Quoted(kEntryAttr), " needs the string ", Quoted(key),
                   ", even if it is empty");
  }
  std::vector<Endpoint> names;
  for (const std::string_view name : absl::StrSplit(
           std::string_view(text.getValue()), ',', absl::SkipEmpty())) {
    const TensorName parts = SplitGraphInput(name);
    const int port = PortNumber(parts.port).value_or(kMostTensors);
    if (parts.node.empty() || port >= kMostTensors)
      return Invalid(Quoted(name), " in ", Quoted(kEntryAttr),
                     " names no tensor");
    names.push_back({LegalName(parts.node, losses), port});
  }
  return names;
}

// Makes up names where the function gives none.
absl::Status Complete(std::vector<Endpoint>& names, size_t count,
                      std::string_view noun) {
  if (!names.empty() && names.size() != count) {
    return Invalid(Quoted(kEntryAttr), " names ", names.size(), " ", noun,
                   "s, but the function has ", count);
  }
  while (names.size() < count)
    names.push_back({absl::StrCat(noun, "_", names.size())});
  return absl::OkStatus();
}

absl::StatusOr<EntryNames> NamesOf(mlir::func::FuncOp function,
                                   Losses& losses) {
  constexpr std::string_view kDropped = "the attributes of the entry function";
  mlir::NamedAttrList attrs = function->getDiscardableAttrDictionary();
  EntryNames names;
  if (const mlir::Attribute stated = attrs.erase(kEntryAttr)) {
    mlir::NamedAttrList entry = llvm::dyn_cast<mlir::DictionaryAttr>(stated);
    ASSIGN_OR_RETURN(names.inputs, TakeNames(entry, "inputs", losses));
    ASSIGN_OR_RETURN(names.outputs, TakeNames(entry, "outputs", losses));
    if (entry.get("control_outputs")) {
      ASSIGN_OR_RETURN(names.control_outputs,
                       TakeNames(entry, "control_outputs", losses));
    }
    losses.NoteEach(kDropped, entry);
  }
  losses.NoteEach(kDropped, attrs);
  RETURN_IF_ERROR(Complete(names.inputs, function.getNumArguments(), "input"));
  RETURN_IF_ERROR(Complete(names.outputs, function.getNumResults(), "output"));
  return names;
}

class MainConverter {
 public:
  MainConverter(mlir::func::FuncOp function, EntryNodes style,
                const ModuleState& module, mlir::Block& graph)
      : function_(function),
        is_runnable_(style == EntryNodes::kPlaceholders),
        module_(module),
        builder_(function.getContext()),
        nodes_(graph, function.getContext(), module.losses) {}

  absl::Status Convert() {
    ASSIGN_OR_RETURN(const EntryNames names,
                     NamesOf(function_, module_.losses));
    Values arguments;
    for (const auto [index, name] : llvm::enumerate(names.inputs)) {
      const absl::StatusOr<mlir::Value> argument = AddInput(index, name);
      RETURN_IF_ERROR(Within(argument.status(), "input", name.node));
      arguments.push_back(*argument);
    }
    ASSIGN_OR_RETURN(const BodyResults results,
                     ConvertBody(function_, arguments, module_, nodes_));
    // Whoever fetches an output must also run what has no name to be run by.
    Values waits;
    if (results.last_effect) waits = {results.last_effect};
    if (is_runnable_) {
      if (names.control_outputs.empty())
        llvm::append_range(waits, results.targets);
      if (waits.size() > 1 && results.values.size() > 1)
        waits = {nodes_.Join(waits, function_.getLoc())};
      RETURN_IF_ERROR(NameOutputs(names.outputs, results.values, waits));
      NameTargets(names.control_outputs, results);
    } else {
      RETURN_IF_ERROR(AddRetvals(names.outputs, results.values, waits));
      if (!results.targets.empty())
        module_.losses.Note("the list of the entry function's control outputs",
                            "");
    }
    nodes_.NameTheRest();
    if (is_runnable_) nodes_.DropStaleColocations();
    return absl::OkStatus();
  }

 private:
  // A node with the device and the attributes of an argument or a result.
  absl::StatusOr<NodeSpec> Describe(std::string op,
                                    mlir::DictionaryAttr stated) {
    NodeSpec node = {.op = std::move(op), .location = function_.getLoc()};
    mlir::NamedAttrList attrs = stated;
    if (const mlir::Attribute device = attrs.erase(kArgDeviceAttr)) {
      if (!llvm::isa<mlir::StringAttr>(device))
        return Invalid("the attribute ", Quoted(kArgDeviceAttr),
                       " must be a string");
      node.device = llvm::cast<mlir::StringAttr>(device).getValue();
    }
    // TensorFlow's exporter leaves this one out too.
    if (constexpr llvm::StringLiteral kAlias = "tf.aliasing_output";
        attrs.erase(kAlias))
      module_.losses.Note(kEndpointAttrs, kAlias);
    ASSIGN_OR_RETURN(const mlir::NamedAttrList values, ToAttrValues(attrs));
    for (const mlir::NamedAttribute value : values) {
      // A session objects to attributes that the op does not declare.
      if (is_runnable_ && !value.getName().strref().starts_with("_")) {
        module_.losses.Note(kEndpointAttrs, value.getName().strref());
      } else {
        node.attrs.append(value);
      }
    }
    return node;
  }

  void AddHandleData(mlir::Type type, NodeSpec& node) {
    if (!IsResource(type) || Subtypes(type).empty()) return;
    llvm::SmallVector<mlir::Attribute> shapes;
    for (const mlir::Type held : Subtypes(type))
      shapes.push_back(ShapeOf(held));
    node.attrs.set(kHandleTypesAttr, builder_.getTypeArrayAttr(Subtypes(type)));
    node.attrs.set(kHandleShapesAttr, builder_.getArrayAttr(shapes));
  }

  absl::StatusOr<mlir::Value> AddInput(unsigned index, const Endpoint& name) {
    const mlir::Type type = function_.getArgumentTypes()[index];
    ASSIGN_OR_RETURN(NodeSpec node,
                     Describe(is_runnable_ ? "Placeholder" : "_Arg",
                              function_.getArgAttrDict(index)));
    node.results = {type};
    const auto element = mlir::TypeAttr::get(PlainElement(type));
    if (is_runnable_) {
      node.attrs.set("dtype", element);
      node.attrs.set("shape", ShapeOf(type));
    } else {
      node.attrs.set("T", element);
      node.attrs.set("index", builder_.getI64IntegerAttr(index));
      node.attrs.set(kOutputShapesKey, builder_.getArrayAttr(ShapeOf(type)));
    }
    AddHandleData(type, node);
    std::string unique = name.node;
    if (name.port != 0) {
      module_.losses.Note("the ports of inputs, so that 'x:1' is fed as 'x_1'",
                          absl::StrCat(name.node, ":", name.port));
      absl::StrAppend(&unique, "_", name.port);
    }
    if (is_runnable_ && nodes_.IsTaken(unique))
      return Invalid("it is named twice");
    mlir::Operation* input = nodes_.Add(node);
    nodes_.Name(input, unique);
    return input->getResult(0);
  }

  absl::Status AddRetvals(const std::vector<Endpoint>& names,
                          const Values& values, const Values& waits) {
    for (const auto [index, name, value] : llvm::enumerate(names, values)) {
      ASSIGN_OR_RETURN(NodeSpec node,
                       Describe("_Retval", function_.getResultAttrDict(index)));
      node.inputs = {value};
      node.controls = waits;
      node.attrs.set("T", mlir::TypeAttr::get(PlainElement(value.getType())));
      node.attrs.set("index", builder_.getI64IntegerAttr(index));
      nodes_.Name(nodes_.Add(node), name.node);
    }
    return absl::OkStatus();
  }

  absl::Status NameOutputs(const std::vector<Endpoint>& names,
                           const Values& values, const Values& waits) {
    llvm::MapVector<llvm::StringRef, std::map<int, mlir::Value>> by_node;
    for (const auto [index, name, value] : llvm::enumerate(names, values)) {
      if (const mlir::DictionaryAttr attrs =
              function_.getResultAttrDict(index)) {
        module_.losses.NoteEach(kEndpointAttrs, attrs.getValue());
      }
      if (by_node[name.node].emplace(name.port, value).first->second != value) {
        return Invalid("two results are named ",
                       Quoted(absl::StrCat(name.node, ":", name.port)));
      }
    }
    for (const auto& [name, ports] : by_node)
      RETURN_IF_ERROR(Within(NameOutput(name, ports, waits), "output", name));
    return absl::OkStatus();
  }

  // Makes "`name`:N" fetch `ports[N]`.
  absl::Status NameOutput(llvm::StringRef name,
                          const std::map<int, mlir::Value>& ports,
                          Values waits) {
    const mlir::Value first = ports.begin()->second;
    mlir::Operation* producer = first.getDefiningOp();
    const bool has_all = llvm::all_of(ports, [&](const auto& port) {
      return port.first < static_cast<int>(producer->getNumResults()) &&
             producer->getResult(port.first) == port.second;
    });
    // The node that takes the name runs its own producer anyway.
    llvm::erase(waits, tfg::ControlResult(producer));
    const bool is_input = tfg::NodeName(producer) == name;
    if (has_all && (waits.empty() || is_input) && nodes_.Offer(producer, name))
      return absl::OkStatus();
    if (nodes_.IsTaken(name))
      return Invalid("an input has that name, and is another value");
    RETURN_IF_ERROR(
        growth_.Add(ports.rbegin()->first - std::ssize(ports), "outputs"));
    // Ports that no result has repeat the first.
    Values inputs(ports.rbegin()->first + 1, first);
    for (const auto& [port, value] : ports) inputs[port] = value;
    nodes_.Name(nodes_.AddIdentity(inputs, waits, function_.getLoc()), name);
    return absl::OkStatus();
  }

  void NameTargets(const std::vector<Endpoint>& names,
                   const BodyResults& results) {
    mlir::Value all = results.last_effect;
    for (const auto [index, name] : llvm::enumerate(names)) {
      const bool is_paired = names.size() == results.targets.size();
      if (!is_paired && !all)
        all = tfg::ControlResult(
            nodes_.AddNoOp(results.targets, function_.getLoc()));
      const mlir::Value target = is_paired ? results.targets[index] : all;
      if (!nodes_.Offer(target.getDefiningOp(), name.node) &&
          !nodes_.IsTaken(name.node)) {
        nodes_.Name(nodes_.AddNoOp({target}, function_.getLoc()), name.node);
      }
    }
  }

  mlir::func::FuncOp function_;
  bool is_runnable_;
  const ModuleState& module_;
  mlir::Builder builder_;
  NodeNamer nodes_;
  Growth growth_;
};

}  // namespace

absl::Status ConvertMain(mlir::func::FuncOp function, EntryNodes style,
                         const ModuleState& module, mlir::Block& graph) {
  return MainConverter(function, style, module, graph).Convert();
}

}  // namespace graphlift::executor
