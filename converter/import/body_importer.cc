#include "converter/import/body_importer.h"

#include <algorithm>

#include "mlir_bridge/dialect/tfg.h"
#include "proto/base/status.h"

namespace graphlift {

BodyImporter::BodyImporter(Form form, ImportState& state, OpLookup& ops)
    : form_(form),
      state_(state),
      ops_(ops),
      opaque_type_(tf_type::OpaqueTensorType::get(state.context())),
      control_type_(tf_type::ControlType::get(state.context())),
      stand_in_(state.context()) {}

void BodyImporter::AddArgument(std::string_view name) {
  arguments_.emplace(name, producers_.size());
  producers_.push_back({.kind = Producer::Kind::kArgument});
}

absl::Status BodyImporter::ReadNodes(absl::Span<const std::string_view> nodes,
                                     int depth) {
  nodes_.reserve(nodes.size());
  inputs_.reserve(2 * nodes.size());
  for (const auto [index, bytes] : llvm::enumerate(nodes)) {
    state_.address.node = index;
    ASSIGN_OR_RETURN(const std::string_view name,
                     state_.nodes.Read(bytes, depth, inputs_));
    if (!nodes_.emplace(name, producers_.size() + index).second) {
      return Invalid("two nodes are named ", Quoted(name),
                     ", so inputs are ambiguous; rename or remove one");
    }
  }
  state_.address.node.reset();
  producers_.reserve(producers_.size() + nodes.size());
  size_t first_edge = 0;
  for (const LiftedNode& node : state_.nodes.TakeNodes()) {
    if (node.has_placeholder && form_ == Form::kConcrete)
      form_ = Form::kGeneric;
    OpLookup::Op op = ops_.Find(node.op);
    // Working out a layout draws on the budget too.
    const int64_t outputs = op.layout_cost;
    if (outputs > std::max<int64_t>(state_.spare_results, 1)) {
      op.info = nullptr;
    } else if (outputs > 1) {
      state_.spare_results -= outputs;
    }
    producers_.push_back(
        {.kind = Producer::Kind::kNode,
         .op_name = op.name,
         .attrs = node.attrs,
         .hints = node.hints,
         .layout = op.info ? ops_.LayoutOf(*op.info, node.attrs) : nullptr,
         .first_edge = first_edge,
         .edge_count = node.input_count});
    first_edge += node.input_count;
  }
  return absl::OkStatus();
}

size_t BodyImporter::AddMissing(std::optional<std::string_view> name) {
  mlir::Builder builder(state_.context());
  SparseDictionary attrs(state_.context());
  if (name) {
    attrs.Set(tfg::kNameAttr, builder.getStringAttr(*name));
    nodes_.emplace(*name, producers_.size());
    state_.missing_nodes.emplace_back(*name);
  }
  producers_.push_back(
      {.kind = Producer::Kind::kMissing,
       .op_name = mlir::OperationName(tfg::kExternalOp, state_.context()),
       .attrs = attrs.Build()});
  return producers_.size() - 1;
}

size_t BodyImporter::FindProducer(const TensorName& name) {
  const auto node = nodes_.find(name.node);
  if (const auto argument = arguments_.find(name.node);
      argument != arguments_.end()) {
    // Only nodes have named outputs, and a control input means a node first.
    const bool suits_argument = !name.is_control && PortNumber(name.port);
    if (suits_argument || node == nodes_.end()) return argument->second;
  }
  return node != nodes_.end() ? node->second : AddMissing(name.node);
}

TensorName BodyImporter::Split(std::string_view input) const {
  if (form_ == Form::kGraph) return SplitGraphInput(input);
  return SplitFunctionInput(input, [&](std::string_view name) {
    return nodes_.contains(name) || arguments_.contains(name);
  });
}

void BodyImporter::AddEdge(size_t producer, const TensorName& name) {
  edges_.push_back(
      {.producer = producer, .port = name.port, .is_control = name.is_control});
}

bool BodyImporter::NumberResult(Edge& edge) {
  Producer& producer = producers_[edge.producer];
  std::optional<int64_t> result;
  if (form_ == Form::kGraph) {
    result = PortNumber(edge.port);
  } else if (producer.kind != Producer::Kind::kNode) {
    if (PortNumber(edge.port) == 0) result = 0;
  } else if (producer.layout) {
    result = producer.layout->FindResult(edge.port);
    if (result >= producer.layout->stated_size()) return false;
  }
  if (!result) return false;
  edge.result = *result;
  producer.results_used = std::max(producer.results_used, *result + 1);
  return true;
}

void BodyImporter::ResolveEdges(const Returns& returns) {
  edges_.reserve(inputs_.size());
  for (const std::string_view input : inputs_) {
    const TensorName name = Split(input);
    AddEdge(FindProducer(name), name);
  }
  for (const std::optional<std::string_view>& value : returns.values) {
    TensorName name = value ? Split(*value) : TensorName{};
    if (name.is_control) name = {.node = *value};  // A value cannot be one.
    AddEdge(value ? FindProducer(name) : AddMissing(std::nullopt), name);
  }
  for (const std::optional<std::string_view>& node : returns.controls) {
    const TensorName name = {.node = node.value_or(""), .is_control = true};
    AddEdge(node ? FindProducer(name) : AddMissing(std::nullopt), name);
  }

  for (Edge& edge : edges_) {
    if (form_ == Form::kGeneric) return;
    if (!edge.is_control && !NumberResult(edge)) form_ = Form::kGeneric;
  }
  for (Producer& producer : producers_) {
    if (form_ == Form::kGeneric) return;
    const int64_t wanted = std::max(
        producer.results_used, producer.layout ? producer.layout->size() : 0);
    if (wanted <= 1) {
      producer.results = wanted;
    } else if (wanted <= state_.spare_results) {
      state_.spare_results -= wanted;
      producer.results = wanted;
    } else if (form_ == Form::kConcrete) {
      form_ = Form::kGeneric;
    }
  }
}

void BodyImporter::AppendResultTypes(const Producer& producer,
                                     llvm::SmallVectorImpl<mlir::Type>& types) {
  if (form_ == Form::kGeneric || !producer.results) {
    types.push_back(opaque_type_);
  } else {
    for (int64_t result = 0; result < *producer.results; ++result) {
      const mlir::Type element =
          producer.layout ? producer.layout->ElementType(result) : nullptr;
      mlir::Type& type = element ? tensor_types_[element] : opaque_type_;
      if (!type) type = mlir::UnrankedTensorType::get(element);
      types.push_back(type);
    }
  }
  types.push_back(control_type_);
}

bool BodyImporter::HasUsualPort(const Edge& edge) const {
  if (form_ == Form::kGeneric) return true;  // `get_result` shows it.
  if (form_ == Form::kConcrete &&
      producers_[edge.producer].kind == Producer::Kind::kNode) {
    const FunctionPort port =
        edge.port.empty() ? FunctionPort{} : SplitFunctionPort(edge.port);
    return !port.output.empty() && port.index;
  }
  return !edge.port.starts_with(":0");
}

mlir::Location BodyImporter::Locate(mlir::DictionaryAttr hints,
                                    absl::Span<const Edge> edges) {
  const bool has_usual_ports = llvm::all_of(edges, [&](const Edge& edge) {
    return edge.is_control || HasUsualPort(edge);
  });
  const bool has_controls_last =
      std::ranges::is_sorted(edges, {}, &Edge::is_control);
  if (has_usual_ports && has_controls_last) return state_.Locate(hints);

  mlir::Builder builder(state_.context());
  llvm::SmallVector<llvm::StringRef> ports;
  llvm::SmallVector<int64_t> control_positions;
  for (const auto [position, edge] : llvm::enumerate(edges)) {
    edge.is_control ? control_positions.push_back(position)
                    : ports.push_back(edge.port);
  }
  mlir::NamedAttrList all(hints);
  if (!has_usual_ports)
    all.append(hint::kPorts, builder.getStrArrayAttr(ports));
  if (!has_controls_last)
    all.append(hint::kControlPositions,
               builder.getI64ArrayAttr(control_positions));
  return state_.Locate(all.getDictionary(state_.context()));
}

mlir::Value BodyImporter::ValueOf(const Edge& edge, mlir::Operation* user) {
  const Producer& producer = producers_[edge.producer];
  const bool is_argument = producer.kind == Producer::Kind::kArgument;
  if (is_argument && (edge.is_control || form_ == Form::kConcrete)) {
    return user->getBlock()->getArgument(2 * edge.producer + edge.is_control);
  }
  if (edge.is_control) return tfg::ControlResult(producer.op);
  if (form_ != Form::kGeneric && producer.results)
    return producer.op->getResult(edge.result);

  const mlir::Value whole =
      is_argument
          ? mlir::Value(user->getBlock()->getArgument(2 * edge.producer))
          : producer.op->getResult(0);
  if (form_ == Form::kGraph ? edge.result == 0 : edge.port.empty())
    return whole;
  mlir::Value& named = named_results_[{edge.producer, edge.port}];
  if (!named) {
    const FunctionPort port =
        form_ == Form::kGraph
            ? FunctionPort{.index = static_cast<int>(edge.result)}
            : SplitFunctionPort(edge.port);
    mlir::OpBuilder builder(user);
    named = tfg::GetResultOp::create(builder, builder.getUnknownLoc(),
                                     opaque_type_, whole, port.output,
                                     port.index.value_or(0), !port.index);
  }
  return named;
}

void BodyImporter::Connect(absl::Span<const Edge> edges,
                           mlir::Operation* user) {
  unsigned next = 0;
  for (const bool is_control : {false, true}) {
    for (const Edge& edge : edges) {
      if (edge.is_control == is_control)
        user->setOperand(next++, ValueOf(edge, user));
    }
  }
}

void BodyImporter::Build(mlir::Block& block) {
  const auto edges_of = [&](const Producer& producer) {
    return absl::MakeConstSpan(edges_).subspan(producer.first_edge,
                                               producer.edge_count);
  };
  llvm::SmallVector<mlir::Type> types;
  llvm::SmallVector<mlir::Value> unconnected;
  for (const auto kind : {Producer::Kind::kMissing, Producer::Kind::kNode}) {
    for (Producer& producer : producers_) {
      if (producer.kind != kind) continue;
      types.clear();
      AppendResultTypes(producer, types);
      unconnected.resize(producer.edge_count, stand_in_.value());
      producer.op =
          tfg::CreateOp(Locate(producer.hints, edges_of(producer)),
                        *producer.op_name, types, unconnected, producer.attrs);
      block.push_back(producer.op);
    }
  }
  for (const Producer& producer : producers_)
    Connect(edges_of(producer), producer.op);
}

void BodyImporter::BuildReturn(mlir::ArrayAttr control_attrs,
                               mlir::Block& block) {
  const auto edges = absl::MakeConstSpan(edges_).subspan(inputs_.size());
  auto builder = mlir::OpBuilder::atBlockEnd(&block);
  Connect(edges, tfg::ReturnOp::create(builder, Locate(nullptr, edges),
                                       llvm::SmallVector<mlir::Value>(
                                           edges.size(), stand_in_.value()),
                                       control_attrs));
}

}  // namespace graphlift
