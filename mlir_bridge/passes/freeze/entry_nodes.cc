#include "mlir_bridge/passes/freeze/entry_nodes.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/resource_names.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/prune/liveness.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"
#include "proto/tensor/dtype.h"

namespace graphlift::passes {
namespace {

bool IsPlaceholder(mlir::Operation* node) {
  return IsOp(node, {"Placeholder", "PlaceholderV2"});
}

bool HasResult(const Source& source) {
  return std::cmp_less(source.port, tfg::DataResults(source.node).size());
}

// An output without a port may be an op that gives no value.
absl::StatusOr<Source> Find(const Liveness& names, const BodyEdit& nodes,
                            const std::string& tensor) {
  const Source source = names.Find(tensor);
  if (source.node == nullptr)
    return NoSuchNode(nodes.body().NodeIn(tensor), nodes.body());
  const std::optional<ArgLayout> outputs = nodes.graph().outputs(source.node);
  if (source.port >= (outputs ? outputs->size() : kMostTensors) &&
      tfg::NodeName(source.node) != tensor) {
    return AtNode(Invalid("it has no output ", source.port), source.node);
  }
  return source;
}

// Cuts the graph at the inputs, and finds what the outputs need.
class Cut {
 public:
  explicit Cut(const BodyEdit& nodes)
      : nodes_(nodes), needed_(nodes, &feeds_) {}

  absl::Status Make(const Endpoints& endpoints) {
    for (const Endpoint& input : endpoints.inputs) {
      ASSIGN_OR_RETURN(const Source source,
                       Find(needed_, nodes_, input.tensor));
      inputs_.push_back(source);
      if (IsPlaceholder(source.node) && source.node->getNumOperands() == 0)
        continue;
      if (nodes_.graph().op(source.node) != nullptr && !HasResult(source))
        return AtNode(Invalid("it has no output to feed"), source.node);
      feeds_[source.node].ports.insert(source.port);
      if (input.dtype != proto::DT_INVALID) {
        feeds_[source.node].types[source.port] =
            LiftDataType(RemoveRef(input.dtype), nodes_.body().context());
      }
    }
    for (const Endpoint& output : endpoints.outputs) {
      ASSIGN_OR_RETURN(outputs_.emplace_back(),
                       Find(needed_, nodes_, output.tensor));
      needed_.Keep(outputs_.back());
    }
    for (mlir::Operation* node : needed_.nodes()) {
      if (!tfg::IsExternal(node)) continue;
      return Invalid(
          "the outputs need the node ", Quoted(tfg::NodeName(node)),
          ", which the graph lacks; the option `inputs` can stand in for it");
    }
    return absl::OkStatus();
  }

  const Feeds& feeds() const { return feeds_; }
  const Liveness& needed() const { return needed_; }
  // These have an item for each endpoint.
  std::vector<Source>& inputs() { return inputs_; }
  std::vector<Source>& outputs() { return outputs_; }

 private:
  const BodyEdit& nodes_;
  Feeds feeds_;
  Liveness needed_;
  std::vector<Source> inputs_;
  std::vector<Source> outputs_;
};

// Nothing if the two contradict each other.
std::optional<proto::TensorShapeProto> MergeShapes(
    proto::TensorShapeProto known, const proto::TensorShapeProto& wanted) {
  if (wanted.unknown_rank()) return known;
  if (known.unknown_rank()) return wanted;
  if (known.dim_size() != wanted.dim_size()) return std::nullopt;
  for (auto [ours, theirs] : llvm::zip(*known.mutable_dim(), wanted.dim())) {
    if (ours.size() < 0) ours.set_size(theirs.size());
    if (theirs.size() >= 0 && ours.size() != theirs.size()) return std::nullopt;
  }
  return known;
}

proto::TensorShapeProto ShapeOf(mlir::Operation* placeholder) {
  const auto stated =
      Hint(FindAttr(placeholder, "shape")).As<tf_type::ShapeAttr>();
  const int producer = llvm::cast<tfg::GraphOp>(placeholder->getParentOp())
                           .getVersion()
                           .getProducer();
  if (stated &&
      !(stated.getSizes().empty() && producer <= kLastProducerWithoutScalars))
    return LowerShape(stated);
  proto::TensorShapeProto any;
  any.set_unknown_rank(true);
  return any;
}

absl::Status DescribeInput(mlir::Operation* placeholder, Endpoint& input,
                           Report& report) {
  const proto::DataType dtype = DataTypeOf(placeholder->getResultTypes()[0]);
  if (dtype == proto::DT_INVALID) return Invalid("its type is not known");
  if (input.mention == nullptr && input.dtype != proto::DT_INVALID &&
      input.dtype != dtype) {
    return Invalid("the graph gives it the type ", DataTypeName(dtype),
                   ", not ", DataTypeName(input.dtype));
  }
  input.dtype = dtype;
  const proto::TensorShapeProto known = ShapeOf(placeholder);
  const std::optional<proto::TensorShapeProto> wanted =
      std::exchange(input.shape, known);
  if (!wanted) return absl::OkStatus();
  input.shape = MergeShapes(known, *wanted);
  if (!input.shape) {
    return Invalid("the graph gives it the shape ", ShapeText(known), ", not ",
                   ShapeText(*wanted));
  }
  if (ShapeText(*input.shape) != ShapeText(*wanted) &&
      !wanted->unknown_rank()) {
    report.Warn(absl::StrCat("input ", Quoted(input.key),
                             " keeps the sizes that the graph was built for: ",
                             ShapeText(*input.shape)));
  }
  if (ShapeText(*input.shape) == ShapeText(known)) return absl::OkStatus();
  const mlir::Attribute shape =
      LiftShape(*input.shape, placeholder->getContext());
  SetAttr(placeholder, "shape", {shape});
  if (FindAttr(placeholder, kOutputShapesKey))
    SetAttr(placeholder, kOutputShapesKey,
            {mlir::ArrayAttr::get(shape.getContext(), shape)});
  return absl::OkStatus();
}

// Hands out the names of the endpoints' nodes.
class Namer {
 public:
  explicit Namer(BodyEdit& nodes)
      : nodes_(nodes), given_(nodes.body().context()) {}

  // Keys that can stay as they are have the first claim to their names.
  void Reserve(const std::vector<Endpoint>& endpoints) {
    for (const Endpoint& endpoint : endpoints) {
      if (IsValidNodeName(endpoint.key) && given_.Insert(endpoint.key))
        unchanged_.insert(&endpoint);
    }
  }

  void Name(mlir::Operation* node, const Endpoint& endpoint) {
    llvm::StringRef name = endpoint.key;
    if (!unchanged_.contains(&endpoint)) {
      name = given_.Take(Legal(endpoint.key));
      nodes_.graph().report().Warn(absl::StrCat(
          "the node for ", Quoted(endpoint.key), " is named ", Quoted(name),
          ", since ",
          IsValidNodeName(endpoint.key) ? "an input has that name"
                                        : "no node can have that name"));
    }
    mlir::Operation* other = nodes_.Find(name);
    if (other == node) return;
    if (other != nullptr) {
      PinResourceName(other);
      llvm::StringRef aside;
      do {
        aside = nodes_.names().Take(name);
      } while (given_.Contains(aside));
      nodes_.Rename(other, aside);
    }
    nodes_.Rename(node, name);
  }

 private:
  static std::string Legal(std::string key) {
    for (char& c : key) {
      if (!IsValidNodeName(std::string{'a', c})) c = '_';
    }
    return IsValidNodeName(key) ? key : "node" + key;
  }

  BodyEdit& nodes_;
  NameSet given_;
  llvm::DenseSet<const Endpoint*> unchanged_;
};

// The signature tells the type that an unknown op does not.
absl::StatusOr<mlir::Value> ValueOf(const Source& source,
                                    const Endpoint& output) {
  if (HasResult(source) &&
      KnownElementType(source.node->getResultTypes()[source.port]))
    return source.node->getResult(source.port);
  if (output.dtype == proto::DT_INVALID || !HasResult(source))
    return Invalid(
        "its type is not known; define its op with the option `ops`");
  mlir::Value value = source.node->getResult(source.port);
  value.setType(mlir::UnrankedTensorType::get(
      LiftDataType(RemoveRef(output.dtype), value.getContext())));
  return value;
}

}  // namespace

absl::Status AddNeededPlaceholders(const BodyEdit& nodes,
                                   Endpoints& endpoints) {
  Cut cut(nodes);
  RETURN_IF_ERROR(cut.Make(endpoints));
  llvm::DenseSet<mlir::Operation*> named;
  for (const Source& input : cut.inputs()) named.insert(input.node);
  std::vector<std::string> names;
  for (mlir::Operation* node : cut.needed().nodes()) {
    if (IsPlaceholder(node) && !named.contains(node))
      names.push_back(tfg::NodeName(node).str());
  }
  std::ranges::sort(names);
  for (const std::string& name : names)
    endpoints.inputs.push_back({name, name});
  return absl::OkStatus();
}

absl::Status MakeEntryNodes(BodyEdit& nodes, Endpoints& endpoints) {
  Report& report = nodes.graph().report();
  Cut cut(nodes);
  RETURN_IF_ERROR(cut.Make(endpoints));
  for (auto [input, source] : llvm::zip_equal(endpoints.inputs, cut.inputs())) {
    if (input.mention == nullptr ||
        !IsOp(source.node, {"PlaceholderWithDefault"}))
      continue;
    report.Warn(absl::StrCat("input ", Quoted(input.key),
                             " loses its default, and has to be fed"));
  }
  // The fed nodes stay for now, since the saver may still need them.
  ASSIGN_OR_RETURN(const std::vector<FedTensor> fed,
                   InsertPlaceholders(
                       cut.feeds(),
                       [&](mlir::Operation* node) {
                         return cut.needed().IsLive(node) ||
                                cut.feeds().contains(node);
                       },
                       nodes));
  llvm::DenseMap<std::pair<mlir::Operation*, int64_t>, mlir::Operation*>
      placeholders;
  for (const auto [node, port, placeholder] : fed) {
    placeholders[{node, port}] = placeholder;
    if (cut.needed().IsLive(node)) continue;
    tfg::ControlResult(node).replaceUsesWithIf(
        tfg::ControlResult(placeholder), [&](mlir::OpOperand& use) {
          return cut.needed().IsLive(use.getOwner());
        });
  }
  for (std::vector<Source>* side : {&cut.inputs(), &cut.outputs()}) {
    for (Source& source : *side) {
      if (mlir::Operation* placeholder =
              placeholders.lookup({source.node, source.port}))
        source = {.node = placeholder};
    }
  }

  Namer namer(nodes);
  namer.Reserve(endpoints.inputs);
  namer.Reserve(endpoints.outputs);
  llvm::DenseSet<mlir::Operation*> named;
  for (auto [input, source] : llvm::zip_equal(endpoints.inputs, cut.inputs())) {
    RETURN_IF_ERROR(
        Within(DescribeInput(source.node, input, report), "input", input.key));
    if (named.insert(source.node).second) {
      namer.Name(source.node, input);
    } else {
      report.Warn(absl::StrCat("input ", Quoted(input.key),
                               " is the same tensor as ",
                               Quoted(source.name())));
    }
  }
  for (auto [output, source] :
       llvm::zip_equal(endpoints.outputs, cut.outputs())) {
    const bool is_op = output.dtype == proto::DT_INVALID &&
                       !HasResult(source) &&
                       nodes.graph().op(source.node) != nullptr;
    if (!output.key.empty() &&
        (source.port != 0 || named.contains(source.node) ||
         source.name() != output.key)) {
      NodeSpec spec = NoOpSpec(tfg::ControlResult(source.node));
      if (!is_op) {
        const absl::StatusOr<mlir::Value> value = ValueOf(source, output);
        RETURN_IF_ERROR(Within(value.status(), "output", output.key));
        spec = IdentitySpec(*value);
      }
      source = {.node = nodes.Add(std::move(spec))};
    }
    if (!output.key.empty()) {
      named.insert(source.node);
      namer.Name(source.node, output);
    }
    if (HasResult(source) && output.dtype == proto::DT_INVALID)
      output.dtype = DataTypeOf(source.node->getResultTypes()[source.port]);
    if (is_op) source.port = kControlPort;
  }
  nodes.Commit();

  for (auto [side, sources] : {std::pair(&endpoints.inputs, &cut.inputs()),
                               std::pair(&endpoints.outputs, &cut.outputs())}) {
    for (auto [endpoint, source] : llvm::zip_equal(*side, *sources)) {
      endpoint.tensor = source.name();
      if (source.port != kControlPort)
        absl::StrAppend(&endpoint.tensor, ":", source.port);
    }
  }
  return absl::OkStatus();
}

}  // namespace graphlift::passes
