#include "tests/property/random_model.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "proto/base/wire.h"
#include "proto/ops/op_table.h"
#include "tests/property/random_values.h"
#include "tests/property/reflection.h"

namespace graphlift::property {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<proto::NodeDef>;
using ArgDef = proto::OpDef::ArgDef;

// Between them: no, one and several outputs, lists by number and by type, ref
// outputs, and each kind of attribute.
constexpr std::string_view kKnownOps[] = {
    "Const",
    "Const",
    "Const",
    "Placeholder",
    "Identity",
    "AddV2",
    "AddN",
    "MatMul",
    "NoOp",
    "Split",
    "Unique",
    "IdentityN",
    "Switch",
    "Merge",
    "Enter",
    "NextIteration",
    "VariableV2",
    "VarHandleOp",
    "LeakyRelu",
    "If",
    "While",
    "StatelessWhile",
    "Case",
    "PartitionedCall",
    "DynamicPartition",
    "CTCBeamSearchDecoder",
};

// Hands out names, none of them twice.
class Names {
 public:
  explicit Names(Random& random) : random_(random) {}

  std::string Next() {
    std::string name = RandomName(random_);
    while (!Take(name)) name += "_1";
    return name;
  }

  // False if the name was already taken.
  bool Take(const std::string& name) { return used_.insert(name).second; }

 private:
  Random& random_;
  std::set<std::string> used_;
};

// What the nodes of one graph or function can read.
struct Body {
  const proto::OpDef* signature = nullptr;  // Null in a graph.
  std::vector<std::string> tensors;
  std::vector<std::string> controls;
};

class GraphGenerator {
 public:
  explicit GraphGenerator(Random& random) : random_(random) {}

  // `custom_op`, if any, is one that the graph's surroundings define.
  proto::GraphDef Generate(const proto::OpDef* custom_op) {
    if (custom_op != nullptr) Define(*custom_op);
    proto::GraphDef graph;
    if (random_.OneIn(2)) AddLibrary(*graph.mutable_library());
    Body body;
    AddNodes(random_.Below(5), Names(random_), body, *graph.mutable_node());
    if (!random_.OneIn(4)) graph.mutable_versions()->set_producer(2129);
    if (random_.Odd()) FillRandomly(random_, *graph.mutable_versions());
    if (random_.Odd()) graph.set_version(21);
    if (random_.Odd()) FillRandomly(random_, *graph.mutable_debug_info());
    return graph;
  }

  proto::OpDef RandomSignature(std::string name, Names& argument_names) {
    proto::OpDef signature;
    if (random_.Odd()) {
      FillRandomly(random_, signature);
      signature.clear_input_arg();
      signature.clear_output_arg();
      signature.clear_attr();
      signature.clear_control_output();
    }
    signature.set_name(std::move(name));
    const bool is_generic = random_.OneIn(3);
    if (is_generic) DeclareAttrs(signature);
    for (int n = random_.Below(3); n > 0; --n) {
      *signature.add_input_arg() = RandomArg(argument_names.Next(), is_generic);
    }
    Names result_names(random_);
    for (int n = random_.Below(3); n > 0; --n) {
      *signature.add_output_arg() = RandomArg(result_names.Next(), is_generic);
    }
    return signature;
  }

 private:
  const proto::OpDef* Find(const std::string& op) const {
    if (definitions_.contains(op)) return &definitions_.at(op);
    const OpInfo* builtin = FindBuiltinOp(op);
    return builtin != nullptr ? &builtin->definition() : nullptr;
  }

  void Define(const proto::OpDef& definition) {
    definitions_.try_emplace(definition.name(), definition);
    defined_ops_.push_back(definition.name());
  }

  void DeclareAttrs(proto::OpDef& signature) {
    std::vector<std::pair<std::string, std::string>> attrs = {
        {"T", "type"}, {"N", "int"}, {"Ts", "list(type)"}};
    if (random_.Odd()) attrs.emplace_back(RandomName(random_), "tensor");
    random_.Shuffle(attrs);
    for (const auto& [name, type] : attrs) {
      proto::OpDef::AttrDef& attr = *signature.add_attr();
      if (random_.Odd()) FillRandomly(random_, attr);
      attr.set_name(name);
      attr.set_type(type);
      if (random_.OneIn(4)) *attr.mutable_default_value() = AttrOfType(type);
    }
  }

  ArgDef RandomArg(std::string name, bool is_generic) {
    ArgDef arg;
    if (random_.Odd()) FillRandomly(random_, arg);
    arg.set_name(std::move(name));
    if (!is_generic || random_.OneIn(4)) {
      arg.set_type(RandomDataType(random_));
    } else if (random_.OneIn(4)) {
      arg.set_type_list_attr("Ts");
    } else {
      arg.set_type_attr("T");
      if (random_.OneIn(3)) arg.set_number_attr("N");
    }
    if (arg.type() == proto::DT_RESOURCE || random_.Odd()) {
      auto& handle = *arg.add_handle_data();
      handle.set_dtype(RandomDataType(random_));
      *handle.mutable_shape() = RandomShape(random_);
    }
    return arg;
  }

  // Integers are small, because they count an op's inputs and outputs.
  proto::AttrValue AttrOfType(std::string_view type) {
    proto::AttrValue value = RandomAttr(random_, type);
    if (value.has_i() && !random_.Odd()) value.set_i(random_.Below(4));
    return value;
  }

  void AddLibrary(proto::FunctionDefLibrary& library) {
    Names names(random_);
    for (int n = random_.Below(3); n > 0; --n) {
      *library.add_function() = RandomFunction(names.Next());
    }
    random_.Shuffle(*library.mutable_function());
    // Two gradients for one function are not well-formed.
    Names differentiated(random_);
    while (random_.OneIn(5)) {
      proto::GradientDef& gradient = *library.add_gradient();
      gradient.set_function_name(differentiated.Next());
      gradient.set_gradient_func(RandomName(random_));
    }
    for (const proto::FunctionDef& function : library.function()) {
      const std::string& name = function.signature().name();
      if (random_.OneIn(5) && differentiated.Take(name)) {
        proto::GradientDef& gradient = *library.add_gradient();
        gradient.set_function_name(name);
        gradient.set_gradient_func(random_.Pick(defined_ops_));
      }
    }
    if (random_.Odd())
      FillRandomly(random_, *library.add_registered_gradients());
  }

  proto::FunctionDef RandomFunction(std::string name) {
    proto::FunctionDef function;
    Names names(random_);
    proto::OpDef& signature = *function.mutable_signature();
    signature = RandomSignature(std::move(name), names);
    Define(signature);
    Body body{.signature = &signature};
    for (int i = 0; i < signature.input_arg_size(); ++i) {
      const std::string& argument = signature.input_arg(i).name();
      body.tensors.push_back(random_.Odd() ? argument + ":0" : argument);
      body.controls.push_back(argument);
      if (random_.OneIn(4)) {
        AddRandomAttrs(random_, 2,
                       *(*function.mutable_arg_attr())[i].mutable_attr());
      }
      if (random_.Odd()) {
        (*function.mutable_resource_arg_unique_id())[i] =
            static_cast<uint32_t>(RandomInteger(random_));
      }
    }
    AddNodes(random_.Below(4), std::move(names), body,
             *function.mutable_node_def());
    AddResults(body, function);
    AddRandomAttrs(random_, 1, *function.mutable_attr());
    return function;
  }

  void AddResults(const Body& body, proto::FunctionDef& function) {
    for (const ArgDef& result : function.signature().output_arg()) {
      (*function.mutable_ret())[result.name()] = RandomTensorName(body);
    }
    Names names(random_);
    for (const proto::NodeDef& node : function.node_def()) {
      if (!random_.OneIn(4)) continue;
      const std::string name = names.Next();
      function.mutable_signature()->add_control_output(name);
      (*function.mutable_control_ret())[name] = node.name();
    }
  }

  void AddNodes(int count, Names names, Body& body, Nodes& nodes) {
    // Inputs that are chosen last can point forwards, and so form cycles.
    const bool is_sorted = random_.OneIn(2);
    for (int i = 0; i < count; ++i) {
      proto::NodeDef& node = *nodes.Add();
      node = RandomNode(names.Next(), body);
      if (is_sorted) AddInputs(body, node);
      AddOutputs(node, body);
    }
    if (is_sorted) return;
    for (proto::NodeDef& node : nodes) AddInputs(body, node);
  }

  std::string RandomOp() {
    if (!defined_ops_.empty() && random_.OneIn(5))
      return random_.Pick(defined_ops_);
    if (random_.Odd()) return RandomName(random_);
    if (random_.OneIn(10)) return random_.Pick({"Custom", "Addons>Custom"});
    return std::string(random_.Pick(kKnownOps));
  }

  proto::NodeDef RandomNode(std::string name, const Body& body) {
    proto::NodeDef node;
    node.set_name(std::move(name));
    node.set_op(RandomOp());
    AttrMap& attrs = *node.mutable_attr();
    if (const proto::OpDef* definition = Find(node.op())) {
      AddDeclaredAttrs(*definition, body, attrs);
    }
    if (node.op() == "Const" && attrs.contains("value") && !random_.Odd()) {
      const proto::DataType dtype = attrs.at("value").tensor().dtype();
      attrs["dtype"].set_type(dtype);
    }
    if (random_.OneIn(2)) AddRandomAttrs(random_, 2, attrs);
    if (random_.OneIn(5)) node.set_device("/job:w/device:GPU:0");
    if (random_.Odd()) node.set_device(RandomName(random_));
    if (random_.Odd()) {
      FillRandomly(random_, *node.mutable_experimental_debug_info());
    }
    if (random_.Odd())
      *node.mutable_experimental_type() = RandomFullType(random_);
    return node;
  }

  void AddDeclaredAttrs(const proto::OpDef& definition, const Body& body,
                        AttrMap& attrs) {
    const bool is_generic = body.signature && body.signature->attr_size() > 0;
    for (const proto::OpDef::AttrDef& attr : definition.attr()) {
      if (attr.has_default_value() ? random_.OneIn(2) : random_.Odd()) continue;
      proto::AttrValue& value = attrs[attr.name()];
      if (is_generic && random_.OneIn(3)) {
        value.set_placeholder(random_.Pick(body.signature->attr()).name());
      } else if (attr.has_default_value() && random_.OneIn(2)) {
        value = attr.default_value();
      } else {
        value = AttrOfType(random_.Odd() ? "" : attr.type());
      }
    }
  }

  // How many tensors an argument stands for, as far as `node` says.
  static int Arity(const ArgDef& arg, const proto::NodeDef& node) {
    const auto list = node.attr().find(arg.type_list_attr());
    const auto number = node.attr().find(arg.number_attr());
    if (list != node.attr().end()) return list->second.list().type_size();
    if (number == node.attr().end()) return 1;
    return static_cast<int>(std::clamp<int64_t>(number->second.i(), 0, 4));
  }

  void AddOutputs(const proto::NodeDef& node, Body& body) {
    body.controls.push_back(node.name());
    const proto::OpDef* definition = Find(node.op());
    // Any op with several outputs can stand in for an unknown one.
    if (definition == nullptr) definition = Find("Unique");
    int position = 0;
    for (const ArgDef& output : definition->output_arg()) {
      for (int i = 0; i < Arity(output, node); ++i, ++position) {
        const bool in_function = body.signature != nullptr;
        std::string name = node.name();
        if (in_function) absl::StrAppend(&name, ":", output.name());
        const int index = in_function ? i : position;
        if (index > 0 || (in_function ? !random_.Odd() : random_.OneIn(5))) {
          absl::StrAppend(&name, ":", index);
        }
        body.tensors.push_back(std::move(name));
      }
    }
  }

  std::string RandomTensorName(const Body& body) {
    if (!body.tensors.empty() && !random_.Odd())
      return random_.Pick(body.tensors);
    const std::string node = body.controls.empty() || random_.OneIn(2)
                                 ? RandomName(random_)
                                 : random_.Pick(body.controls);
    return node +
           random_.Pick({"", "", ":0", ":1", ":7", ":01", ":y:0", ":y",
                         ":output:5", ":", ":2147483647", ":99999999999"});
  }

  void AddInputs(const Body& body, proto::NodeDef& node) {
    int count = random_.Below(3);
    if (const proto::OpDef* definition = Find(node.op());
        definition != nullptr && !random_.Odd()) {
      count = 0;
      for (const ArgDef& input : definition->input_arg()) {
        count += Arity(input, node);
      }
    }
    // With nothing to read yet, only a few nodes read from outside.
    if (body.tensors.empty() && !random_.Odd()) count = 0;
    for (; count > 0; --count) node.add_input(RandomTensorName(body));
    while (!body.controls.empty() && random_.OneIn(4)) {
      node.add_input("^" + (random_.Odd() ? RandomName(random_)
                                          : random_.Pick(body.controls)));
    }
    if (random_.Odd()) random_.Shuffle(*node.mutable_input());
  }

  Random& random_;
  std::map<std::string, proto::OpDef> definitions_;
  std::vector<std::string> defined_ops_;
};

proto::MetaGraphDef RandomMetaGraph(Random& random) {
  proto::MetaGraphDef meta_graph;
  FillRandomly(random, meta_graph);
  meta_graph.clear_graph_def();
  if (meta_graph.has_meta_info_def()) {
    meta_graph.mutable_meta_info_def()->clear_stripped_op_list();
  }
  GraphGenerator generator(random);
  proto::OpDef* custom_op = nullptr;
  if (random.OneIn(2)) {
    Names names(random);
    custom_op = meta_graph.mutable_meta_info_def()
                    ->mutable_stripped_op_list()
                    ->add_op();
    // A definition from another release may differ from the built-in one.
    *custom_op = generator.RandomSignature(
        random.Pick({"Custom", "Custom", "Unique"}), names);
  }
  if (!random.Odd())
    *meta_graph.mutable_graph_def() = generator.Generate(custom_op);
  return meta_graph;
}

proto::SavedModel RandomSavedModel(Random& random) {
  proto::SavedModel saved_model;
  saved_model.set_saved_model_schema_version(
      random.Odd() ? RandomInteger(random) : 1);
  for (int n = random.Odd() ? 0 : random.Between(1, 2); n > 0; --n) {
    *saved_model.add_meta_graphs() = RandomMetaGraph(random);
  }
  return saved_model;
}

}  // namespace

std::unique_ptr<Message> RandomModel(Random& random) {
  std::unique_ptr<Message> model;
  if (random.OneIn(12)) {
    model = std::make_unique<proto::MetaGraphDef>(RandomMetaGraph(random));
  } else if (random.OneIn(12)) {
    model = std::make_unique<proto::SavedModel>(RandomSavedModel(random));
  } else {
    model = std::make_unique<proto::GraphDef>(
        GraphGenerator(random).Generate(nullptr));
  }
  if (random.Odd() || random.Odd()) {
    for (Message* message : AllMessages(*model)) {
      if (random.OneIn(6)) AddUnknownField(random, *message);
    }
  }
  // Parsing settles which entry counts where a map got one key twice.
  return ToMessage(ToModel(*model));
}

Model ToModel(const Message& message) {
  const auto* type = message.GetDescriptor();
  const ModelKind kind =
      type == proto::GraphDef::descriptor()       ? ModelKind::kGraphDef
      : type == proto::MetaGraphDef::descriptor() ? ModelKind::kMetaGraph
                                                  : ModelKind::kSavedModel;
  return {kind, MoveToCord(SerializeDeterministically(message))};
}

std::unique_ptr<Message> ToMessage(const Model& model) {
  switch (model.kind()) {
    case ModelKind::kMetaGraph:
      return std::make_unique<proto::MetaGraphDef>(
          model.ToMetaGraphDef().value());
    case ModelKind::kSavedModel:
      return std::make_unique<proto::SavedModel>(model.ToSavedModel().value());
    case ModelKind::kGraphDef:
      break;
  }
  return std::make_unique<proto::GraphDef>(model.ToGraphDef().value());
}

}  // namespace graphlift::property
