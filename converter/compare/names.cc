#include "converter/compare/names.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "converter/compare/value.h"
#include "proto/checkpoint/value_tracer.h"
#include "proto/ops/conventions.h"
#include "proto/ops/dataflow.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/meta_graph.h"

namespace graphlift::compare {
namespace {

bool IsNumber(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

bool IsRefVariable(std::string_view op) {
  return op == "Variable" || op == "VariableV2";
}

void NormalizeNode(proto::NodeDef& node) {
  if (node.op() == "VarHandleOp") node.mutable_attr()->erase("debug_name");
  // Such a resource would follow its node to another name.
  if ((IsRefVariable(node.op()) || AttrOf(node, "use_node_name_sharing").b()) &&
      AttrOf(node, "shared_name").s().empty()) {
    (*node.mutable_attr())["shared_name"].set_s(node.name());
  }
}

void DropSerialNumbers(proto::FunctionDef& function) {
  for (auto& [index, attrs] : *function.mutable_arg_attr()) {
    const auto name = attrs.mutable_attr()->find("_user_specified_name");
    if (name != attrs.mutable_attr()->end() && IsNumber(name->second.s()))
      name->second.set_s("0");
  }
}

void SortControlOutputs(proto::FunctionDef& function) {
  if (function.signature().control_output().empty()) return;
  auto& names = *function.mutable_signature()->mutable_control_output();
  std::sort(names.begin(), names.end());
}

template <typename Map>
void RenameKeys(Renaming& renaming, Map& map) {
  Map renamed;
  for (const std::string& key : SortedKeys(map))
    renamed[renaming.Apply(key)] = std::move(map.at(key));
  map.swap(renamed);
}

void Apply(Renaming& renaming, std::string* name) {
  if (!name->empty()) *name = renaming.Apply(*name);
}

class Renamer {
 public:
  Renamer(GraphNames& names, const RuleSet& rules)
      : names_(names), rules_(rules), functions_(names.shared[kFunctions]) {}

  void RenameGraph(proto::GraphDef& graph) {
    for (proto::NodeDef& node : *graph.mutable_node()) {
      for (std::string& input : *node.mutable_input()) RenameTensor(input);
      RenameNode(node, names_.main.nodes);
    }
    if (!graph.has_library()) return;
    proto::FunctionDefLibrary& library = *graph.mutable_library();
    for (proto::FunctionDef& function : *library.mutable_function())
      RenameFunction(function);
    for (proto::GradientDef& gradient : *library.mutable_gradient()) {
      Apply(functions_, gradient.mutable_function_name());
      Apply(functions_, gradient.mutable_gradient_func());
    }
    for (auto& gradient : *library.mutable_registered_gradients()) {
      Apply(names_.shared[kGradientTypes],
            gradient.mutable_registered_op_type());
      Apply(functions_, gradient.mutable_gradient_func());
    }
  }

  void RenameMetaGraph(proto::MetaGraphDef& meta) {
    std::vector<CollectionItem> items = UnpackCollections(meta);
    VisitReferences(meta, items, [&](std::string& name, const Holder&) {
      RenameTensor(name);
    });
    PackCollections(items, meta);
    if (meta.has_meta_info_def()) {
      RenameKeys(functions_,
                 *meta.mutable_meta_info_def()->mutable_function_aliases());
    }
    if (!meta.has_object_graph_def()) return;
    proto::SavedObjectGraph& objects = *meta.mutable_object_graph_def();
    RenameKeys(functions_, *objects.mutable_concrete_functions());
    for (proto::SavedObject& object : *objects.mutable_nodes()) {
      if (object.has_captured_tensor()) {
        proto::CapturedTensor& capture = *object.mutable_captured_tensor();
        const TensorName name = SplitGraphInput(capture.name());
        capture.set_name(absl::StrCat(
            BodyOf(capture.concrete_function()).nodes.Apply(name.node),
            name.port));
        Apply(functions_, capture.mutable_concrete_function());
      } else if (object.has_bare_concrete_function()) {
        Apply(functions_, object.mutable_bare_concrete_function()
                              ->mutable_concrete_function_name());
      } else if (object.has_function()) {
        for (std::string& name :
             *object.mutable_function()->mutable_concrete_functions())
          Apply(functions_, &name);
      }
    }
  }

 private:
  BodyNames& BodyOf(std::string_view function) {
    const auto found = names_.functions.find(function);
    return found != names_.functions.end() ? found->second : unpaired_;
  }

  void RenameTensor(std::string& text) {
    const TensorName name = SplitGraphInput(text);
    text = absl::StrCat(name.is_control ? "^" : "",
                        names_.main.nodes.Apply(name.node), name.port);
  }

  void RenameAttrs(std::string_view op, AttrMap& attrs) {
    const auto rename_func = [&](proto::NameAttrList& func) {
      Apply(functions_, func.mutable_name());
      RenameAttrs("", *func.mutable_attr());
    };
    for (auto& [key, value] : attrs) {
      if (const auto space = NamespaceOf(op, key, value, rules_)) {
        Apply(names_.shared[*space], value.mutable_s());
      } else if (value.has_func()) {
        rename_func(*value.mutable_func());
      } else if (value.has_list()) {
        std::ranges::for_each(*value.mutable_list()->mutable_func(),
                              rename_func);
      }
    }
  }

  // All but its inputs.
  void RenameNode(proto::NodeDef& node, Renaming& nodes) {
    node.set_name(nodes.Apply(node.name()));
    RenameAttrs(node.op(), *node.mutable_attr());
    Apply(functions_, node.mutable_op());
    if (!AttrOf(node, "_class").has_list()) return;
    for (std::string& place :
         *node.mutable_attr()->at("_class").mutable_list()->mutable_s()) {
      if (std::string_view name = place; absl::ConsumePrefix(&name, "loc:@"))
        place = "loc:@" + nodes.Apply(name);
    }
  }

  void RenameFunction(proto::FunctionDef& function) {
    BodyNames& body = BodyOf(function.signature().name());
    // What each name stands for: an op, or nothing for an argument.
    absl::flat_hash_map<std::string, std::string> ops;
    for (const auto& argument : function.signature().input_arg())
      ops.emplace(argument.name(), "");
    for (const proto::NodeDef& node : function.node_def())
      ops.emplace(node.name(), node.op());
    const auto rename_input = [&](std::string& input) {
      const TensorName name = SplitFunctionInput(
          input, [&](std::string_view each) { return ops.contains(each); });
      std::string port(name.port);
      if (const auto op = ops.find(name.node);
          op != ops.end() && !port.empty()) {
        const std::string_view output = SplitFunctionPort(name.port).output;
        port.replace(1, output.size(),
                     BodyOf(op->second).results.Apply(output));
      }
      input = absl::StrCat(name.is_control ? "^" : "",
                           body.nodes.Apply(name.node), port);
    };
    for (proto::NodeDef& node : *function.mutable_node_def()) {
      std::ranges::for_each(*node.mutable_input(), rename_input);
      RenameNode(node, body.nodes);
    }
    for (auto& [key, input] : *function.mutable_ret()) rename_input(input);
    RenameKeys(body.results, *function.mutable_ret());
    // TensorFlow names a control output after its node.
    for (auto& [key, node] : *function.mutable_control_ret())
      Apply(body.nodes, &node);
    RenameKeys(body.nodes, *function.mutable_control_ret());
    RenameAttrs("", *function.mutable_attr());
    if (!function.has_signature()) return;
    proto::OpDef& signature = *function.mutable_signature();
    for (std::string& name : *signature.mutable_control_output())
      Apply(body.nodes, &name);
    if (rules_.Has(Rule::kNodeNames)) SortControlOutputs(function);
    for (auto& argument : *signature.mutable_input_arg())
      Apply(body.nodes, argument.mutable_name());
    for (auto& result : *signature.mutable_output_arg())
      Apply(body.results, result.mutable_name());
    Apply(functions_, signature.mutable_name());
  }

  GraphNames& names_;
  const RuleSet& rules_;
  Renaming& functions_;
  BodyNames unpaired_;  // It changes no name.
};

}  // namespace

bool Renaming::Pair(std::string_view left, std::string_view right) {
  if (!left_.contains(left) || !right_.contains(right) || IsLeftPaired(left) ||
      IsRightPaired(right)) {
    return false;
  }
  taken_.emplace(left);
  partners_.emplace(right, left);
  return true;
}

std::string Renaming::Apply(std::string_view name) {
  if (const auto found = partners_.find(name); found != partners_.end())
    return found->second;
  if (!left_.contains(name)) return std::string(name);
  std::string& aside = moved_aside_[name];
  for (int number = 1; aside.empty(); ++number) {
    const std::string other = absl::StrCat(
        name, number == 1 ? " (new)" : absl::StrCat(" (new ", number, ")"));
    if (!left_.contains(other) && right_.insert(other).second) aside = other;
  }
  return aside;
}

std::optional<Namespace> NamespaceOf(std::string_view op, std::string_view key,
                                     const proto::AttrValue& value,
                                     const RuleSet& rules) {
  const std::string_view name = value.s();
  if (name.empty()) return std::nullopt;
  if (rules.Has(Rule::kNodeNames)) {
    if (key == "frame_name" && DataflowOf(op) == Dataflow::kEnter)
      return kFrames;
    if (key == "shared_name" && name != kAnonymousName &&
        (op == "VarHandleOp" || IsRefVariable(op) ||
         absl::StrContains(op, "HashTable"))) {
      return kResources;
    }
  }
  if (!rules.Has(Rule::kFunctionNames)) return std::nullopt;
  if (key == "forward_function_name" || key == "backward_function_name")
    return kFunctions;
  if (key == "api_implements") return kInterfaces;
  // As in "CustomGradient-17". Any other is the gradient of a known op.
  const size_t dash = name.rfind('-');
  if (key == "_gradient_op_type" && dash != std::string_view::npos &&
      IsNumber(name.substr(dash + 1))) {
    return kGradientTypes;
  }
  return std::nullopt;
}

void Normalize(const RuleSet& rules, proto::GraphDef& graph) {
  const bool pairs_nodes = rules.Has(Rule::kNodeNames);
  if (pairs_nodes) std::ranges::for_each(*graph.mutable_node(), NormalizeNode);
  if (!graph.has_library()) return;
  for (auto& function : *graph.mutable_library()->mutable_function()) {
    if (rules.Has(Rule::kFunctionNames)) DropSerialNumbers(function);
    if (!pairs_nodes) continue;
    std::ranges::for_each(*function.mutable_node_def(), NormalizeNode);
    SortControlOutputs(function);
  }
}

void Rename(GraphNames& names, const RuleSet& rules, proto::GraphDef& graph,
            proto::MetaGraphDef& meta) {
  Renamer renamer(names, rules);
  renamer.RenameGraph(graph);
  renamer.RenameMetaGraph(meta);
}

}  // namespace graphlift::compare
