#include "mlir_bridge/passes/signatures/python_keys.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/passes/signatures/signature_objects.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::passes {
namespace {

// For each new position, the old one. Later items stay where they are.
using Order = std::vector<size_t>;

// The name of the parameter that Python makes of a key.
std::string ParameterName(std::string key) {
  for (char& c : key) {
    if (absl::ascii_isascii(c) && !absl::ascii_isalnum(c)) c = '_';
  }
  return key.empty() || key[0] == '_' || absl::ascii_isdigit(key[0])
             ? "arg_" + key
             : key;
}

bool IsPythonKeyword(std::string_view name) {
  static constexpr std::string_view kKeywords[] = {
      "False",  "None",   "True",    "and",      "as",       "assert", "async",
      "await",  "break",  "class",   "continue", "def",      "del",    "elif",
      "else",   "except", "finally", "for",      "from",     "global", "if",
      "import", "in",     "is",      "lambda",   "nonlocal", "not",    "or",
      "pass",   "raise",  "return",  "try",      "while",    "with",   "yield"};
  return llvm::is_contained(kKeywords, name);
}

Order SortedOrder(const std::vector<std::string>& keys) {
  Order order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](size_t i) -> const std::string& { return keys[i]; });
  return order;
}

absl::Status Disagrees() {
  return Invalid(
      "the object graph describes it otherwise than the MetaGraph does, so "
      "Python's loader would not follow");
}

// Each item has `width` entries of `list`, which may be null.
mlir::ArrayAttr Permuted(mlir::ArrayAttr list, const Order& order,
                         size_t width = 1) {
  if (!list || list.size() < order.size() * width) return list;
  llvm::SmallVector<mlir::Attribute> items(list.getValue());
  for (size_t i = 0; i < order.size() * width; ++i)
    items[i] = list[order[i / width] * width + i % width];
  return mlir::ArrayAttr::get(list.getContext(), items);
}

void PermuteAttr(mlir::Operation* op, llvm::StringRef name, const Order& order,
                 size_t width = 1) {
  if (const auto list = op->getAttrOfType<mlir::ArrayAttr>(name))
    op->setAttr(name, Permuted(list, order, width));
}

void PermuteHint(mlir::Operation* op, llvm::StringRef key, const Order& order) {
  const auto list = HintsOf(op)[key].As<mlir::ArrayAttr>();
  if (!list) return;
  mlir::NamedAttrList hints = HintsOf(op).As<mlir::DictionaryAttr>();
  hints.set(key, Permuted(list, order));
  SetHints(op, hints.getDictionary(op->getContext()));
}

void PermuteArguments(tfg::FuncOp function, const Order& order) {
  mlir::Block& block = function.getBlock();
  const size_t count = 2 * order.size();  // With their control tokens.
  const llvm::SmallVector<mlir::BlockArgument> old(block.getArguments());
  for (size_t i = 0; i < count; ++i) {
    mlir::BlockArgument moved = old[order[i / 2] * 2 + i % 2];
    moved.replaceAllUsesWith(
        block.insertArgument(i, moved.getType(), moved.getLoc()));
  }
  block.eraseArguments(count, count);
  function.setFunctionType(function.getFunctionType().clone(
      block.getArgumentTypes(), function.getFunctionType().getResults()));
  PermuteAttr(function, function.getArgAttrsAttrName(), order, /*width=*/2);
  PermuteAttr(function, "tf._input_shapes", order);
  PermuteHint(function, hint::kArguments, order);
}

void PermuteResults(tfg::FuncOp function, const Order& order) {
  mlir::Operation* returned = &function.getBlock().back();
  const llvm::SmallVector<mlir::Value> values(returned->getOperands());
  const mlir::FunctionType type = function.getFunctionType();
  llvm::SmallVector<mlir::Type> types(type.getResults());
  for (const auto [i, old] : llvm::enumerate(order)) {
    returned->setOperand(i, values[old]);
    types[i] = type.getResult(old);
  }
  function.setFunctionType(type.clone(type.getInputs(), types));
  PermuteAttr(function, function.getResAttrsAttrName(), order);
  PermuteHint(function, hint::kResults, order);
  PermuteHint(returned, hint::kPorts, order);
}

// Saving the loaded model again takes the key from there.
void NameArgument(tfg::FuncOp function, unsigned index,
                  const std::string& key) {
  if (!function.getArgAttrsAttr()) return;
  mlir::NamedAttrList attrs = function.getDataArgumentAttrs(index);
  const auto name = mlir::StringAttr::get(function.getContext(), key);
  // A generic function keeps its arguments' AttrValues apart.
  if (const auto apart = llvm::dyn_cast_if_present<mlir::DictionaryAttr>(
          attrs.get(tfg::kGenericArgAttrsAttr))) {
    mlir::NamedAttrList own = apart;
    own.set("_user_specified_name", name);
    attrs.set(tfg::kGenericArgAttrsAttr,
              own.getDictionary(function.getContext()));
  } else {
    attrs.set("tf._user_specified_name", name);
  }
  llvm::SmallVector<mlir::Attribute> all(function.getArgAttrsAttr().getValue());
  all[size_t{2} * index] = attrs.getDictionary(function.getContext());
  function.setArgAttrsAttr(mlir::ArrayAttr::get(function.getContext(), all));
}

// Renames the entry of a dictionary, and the tensor that it describes.
void RenameField(const std::string& from, const std::string& to,
                 const KeyChange& change, proto::DictValue& dictionary) {
  auto& fields = *dictionary.mutable_fields();
  for (const std::string& key : {from, change.from}) {
    const auto found = fields.find(key);
    if (found == fields.end()) continue;
    proto::StructuredValue value = std::move(found->second);
    fields.erase(found);
    if (value.tensor_spec_value().name() == change.from)
      value.mutable_tensor_spec_value()->set_name(change.to);
    fields[to] = std::move(value);
    return;
  }
}

void RenameParameter(const KeyChange& change, proto::StructuredValue& spec) {
  const std::string from = ParameterName(change.from);
  const std::string to = ParameterName(change.to);
  if (!spec.has_named_tuple_value()) return;
  for (auto& part : *spec.mutable_named_tuple_value()->mutable_values()) {
    proto::StructuredValue& value = *part.mutable_value();
    if (part.key() == "kwonlydefaults" && value.has_dict_value())
      RenameField(from, to, change, *value.mutable_dict_value());
    if (part.key() != "kwonlyargs" || !value.has_list_value()) continue;
    for (auto& name : *value.mutable_list_value()->mutable_values()) {
      if (ParameterName(name.string_value()) == from) name.set_string_value(to);
    }
  }
}

// A signature's object, and the function that it calls.
class PythonSignature {
 public:
  PythonSignature(const std::string& key, GraphEdit& edit)
      : edit_(edit),
        references_(ReferencesToSignature(edit.meta_graph(), key)) {}

  bool exists() const { return !references_.empty(); }

  absl::Status Check() const {
    const int id = references_.front()->node_id();
    if (id < 0 || id >= objects().nodes_size() ||
        !objects().nodes(id).has_bare_concrete_function() ||
        !objects().concrete_functions().contains(name()) || !function() ||
        function().getGeneric()) {
      return Disagrees();
    }
    return absl::OkStatus();
  }

  proto::SavedBareConcreteFunction& object() const {
    return *objects()
                .mutable_nodes(references_.front()->node_id())
                ->mutable_bare_concrete_function();
  }
  proto::SavedConcreteFunction& structure() const {
    return objects().mutable_concrete_functions()->at(name());
  }
  tfg::FuncOp function() const { return edit_.function(name()); }

  // Copies what others use too. The graph's call has its own say in the order.
  void Unshare(const Order& order) {
    const int id = references_.front()->node_id();
    const std::string old = name();
    size_t references = 0;
    size_t callers = 0;
    for (const proto::SavedObject& each : objects().nodes()) {
      for (const auto* list : {&each.children(), &each.dependencies()}) {
        references += llvm::count_if(*list, [&](const ObjectReference& link) {
          return link.node_id() == id;
        });
      }
      callers += llvm::count(each.function().concrete_functions(), old);
      callers += each.bare_concrete_function().concrete_function_name() == old;
    }
    if (references > references_.size()) {
      const proto::SavedObject copy = objects().nodes(id);
      for (ObjectReference* link : references_)
        link->set_node_id(objects().nodes_size());
      *objects().add_nodes() = copy;
      ++callers;
    }
    if (callers == 1 && std::ranges::is_sorted(order)) return;
    const proto::SavedConcreteFunction copy = structure();
    object().set_concrete_function_name(
        edit_.Add(function().clone()).getSymName().str());
    (*objects().mutable_concrete_functions())[name()] = copy;
    if (callers == 1) objects().mutable_concrete_functions()->erase(old);
    edit_.report().Count("copied # function(s) for Python's loader");
  }

 private:
  proto::SavedObjectGraph& objects() const {
    return *edit_.meta_graph().mutable_object_graph_def();
  }
  const std::string& name() const { return object().concrete_function_name(); }

  GraphEdit& edit_;
  std::vector<ObjectReference*> references_;
};

}  // namespace

absl::Status RenameInputForPython(const KeyChange& change, GraphEdit& edit) {
  const std::string from = ParameterName(change.from);
  const std::string to = ParameterName(change.to);
  if (IsPythonKeyword(to))
    return Invalid("Python's loader takes no input named ", Quoted(change.to));
  for (const auto& [key, info] :
       edit.meta_graph().signature_def().at(change.signature).inputs()) {
    if (key != change.from && ParameterName(key) == to) {
      return Invalid("Python's loader cannot tell ", Quoted(change.to),
                     " from ", Quoted(key));
    }
  }
  PythonSignature python(change.signature, edit);
  if (!python.exists()) return absl::OkStatus();
  RETURN_IF_ERROR(python.Check());
  std::vector<std::string> parameters;
  for (const std::string& keyword : python.object().argument_keywords())
    parameters.push_back(ParameterName(keyword));
  const size_t index = llvm::find(parameters, from) - parameters.begin();
  // The positional arguments, and then those with keywords.
  const auto& arguments =
      python.structure().canonicalized_input_signature().tuple_value().values();
  if (index == parameters.size() ||
      parameters.size() > python.function().getNumDataArguments() ||
      arguments.size() != 2 || !arguments[0].tuple_value().values().empty() ||
      !arguments[1].has_dict_value()) {
    return Disagrees();
  }
  parameters[index] = to;
  const Order order = SortedOrder(parameters);

  python.Unshare(order);
  NameArgument(python.function(), index, change.to);
  PermuteArguments(python.function(), order);
  proto::SavedBareConcreteFunction& object = python.object();
  object.set_argument_keywords(static_cast<int>(index), change.to);
  const auto keywords = object.argument_keywords();
  for (const auto [i, old] : llvm::enumerate(order)) {
    object.set_argument_keywords(static_cast<int>(i),
                                 keywords[static_cast<int>(old)]);
  }
  if (object.function_spec().has_fullargspec())
    RenameParameter(change,
                    *object.mutable_function_spec()->mutable_fullargspec());
  RenameField(from, to, change,
              *python.structure()
                   .mutable_canonicalized_input_signature()
                   ->mutable_tuple_value()
                   ->mutable_values(1)
                   ->mutable_dict_value());
  return absl::OkStatus();
}

absl::Status RenameOutputForPython(const KeyChange& change, GraphEdit& edit) {
  PythonSignature python(change.signature, edit);
  if (!python.exists()) return absl::OkStatus();
  RETURN_IF_ERROR(python.Check());
  const auto& outputs =
      edit.meta_graph().signature_def().at(change.signature).outputs();
  const auto& fields =
      python.structure().output_signature().dict_value().fields();
  // The key of each result. A sparse or ragged output has several.
  std::vector<std::string> keys;
  for (const std::string& key : SortedKeys(fields)) {
    if (!outputs.contains(key) || key == change.to) return Disagrees();
    keys.insert(keys.end(), PartsOf(outputs.at(key)).size(),
                key == change.from ? change.to : key);
  }
  if (!fields.contains(change.from) ||
      keys.size() != python.function().getFunctionType().getNumResults()) {
    return Disagrees();
  }
  const Order order = SortedOrder(keys);

  python.Unshare(order);
  PermuteResults(python.function(), order);
  RenameField(
      change.from, change.to, change,
      *python.structure().mutable_output_signature()->mutable_dict_value());
  return absl::OkStatus();
}

}  // namespace graphlift::passes
