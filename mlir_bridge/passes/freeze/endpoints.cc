#include "mlir_bridge/passes/freeze/endpoints.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"

namespace graphlift::passes {
namespace {

std::vector<Endpoint> EndpointsOf(
    google::protobuf::Map<std::string, proto::TensorInfo>& infos) {
  std::vector<Endpoint> endpoints;
  for (const std::string& key : SortedKeys(infos)) {
    const std::vector<TensorPart> parts = PartsOf(infos.at(key));
    const std::vector<std::string*> mentions = NamesIn(infos.at(key));
    for (const auto [i, part] : llvm::enumerate(parts)) {
      Endpoint& endpoint = endpoints.emplace_back(
          parts.size() == 1 ? key : absl::StrCat(key, "/", i),
          std::string(part.name), part.dtype);
      endpoint.path = {key};
      if (!infos.at(key).has_name())
        endpoint.path.emplace_back(static_cast<int64_t>(i));
      if (part.shape != nullptr) endpoint.shape = *part.shape;
      if (parts.size() == mentions.size()) endpoint.mention = mentions[i];
    }
  }
  return endpoints;
}

NodeSpec PlaceholderFor(tfg::FuncOp function, unsigned index,
                        mlir::Type element) {
  NodeSpec spec = {.op = "Placeholder"};
  spec.attrs.set("dtype", mlir::TypeAttr::get(element));
  for (const Hint shape :
       {Hint(function.getDataArgumentAttrs(index))["tf._output_shapes"].Item(0),
        Hint(function->getAttr("tf._input_shapes")).Item(index)}) {
    if (shape.As<tf_type::ShapeAttr>()) spec.attrs.set("shape", shape.attr());
  }
  return spec;
}

// As Python calls a function. TensorFlow's passes take a node whose op is the
// function to have no side effects.
void MakePartitioned(const ArgLayout& inputs, const ArgLayout& outputs,
                     mlir::Builder builder, NodeSpec& call) {
  for (const auto& [key, layout] :
       {std::pair("Tin", &inputs), std::pair("Tout", &outputs)}) {
    llvm::SmallVector<mlir::Type> types;
    for (int64_t i = 0; i < layout->size(); ++i)
      types.push_back(layout->ElementType(i));
    call.attrs.set(key, builder.getTypeArrayAttr(types));
  }
  call.attrs.set("f", tf_type::FuncAttr::get(builder.getContext(),
                                             mlir::FlatSymbolRefAttr::get(
                                                 builder.getContext(), call.op),
                                             builder.getDictionaryAttr({})));
  call.op = "StatefulPartitionedCall";
}

enum class NamedBy { kLibrary, kObjectGraph };

absl::StatusOr<Endpoints> AddCall(tfg::FuncOp function, NamedBy named_by,
                                  Captures& captures, BodyEdit& nodes) {
  GraphEdit& edit = nodes.graph();
  const OpInfo& op = *edit.ops().Find(function.getSymName());
  const auto no_attrs = mlir::DictionaryAttr::get(edit.context());
  const std::optional<ArgLayout> inputs = ArgLayout::OfInputs(op, no_attrs);
  const std::optional<ArgLayout> outputs = ArgLayout::OfOutputs(op, no_attrs);
  const auto is_plain = [](const std::optional<ArgLayout>& layout) {
    return layout &&
           llvm::all_of(layout->args(), [&](const ArgLayout::Arg& arg) {
             return arg.count == 1 && layout->ElementType(arg.first);
           });
  };
  if (!is_plain(inputs) || !is_plain(outputs))
    return Invalid(
        "the types of its arguments or results depend on its caller");
  const bool is_object = named_by == NamedBy::kObjectGraph;
  if (outputs->size() == 0 && !is_object) return Invalid("it has no results");

  const auto& concrete =
      edit.meta_graph().object_graph_def().concrete_functions();
  const auto found = concrete.find(op.name());
  const proto::SavedConcreteFunction& trace =
      found != concrete.end()
          ? found->second
          : proto::SavedConcreteFunction::default_instance();
  const int64_t fed = inputs->size() - trace.bound_inputs_size();
  if (fed < 0) return Invalid("it captures more than it has arguments");

  Endpoints endpoints;
  NodeSpec call = {.op = op.name(), .name = "call"};
  const std::vector<NestPath> paths = ArgumentPaths(trace, fed);
  for (int i = 0; i < fed; ++i) {
    const std::string& name = op.definition().input_arg(i).name();
    if (DataTypeOf(inputs->ElementType(i)) == proto::DT_RESOURCE)
      return Invalid("nothing says which resource its argument ", Quoted(name),
                     " is");
    mlir::Operation* input =
        nodes.Add(PlaceholderFor(function, i, inputs->ElementType(i)));
    endpoints.inputs.push_back(
        {.key = name, .tensor = tfg::NodeName(input).str(), .path = paths[i]});
    call.inputs.push_back(input->getResult(0));
  }
  for (const int id : trace.bound_inputs()) {
    ASSIGN_OR_RETURN(call.inputs.emplace_back(), captures.Find(id));
  }
  if (is_object)
    MakePartitioned(*inputs, *outputs, mlir::Builder(edit.context()), call);
  const std::string name = tfg::NodeName(nodes.Add(std::move(call))).str();
  NameSet keys(edit.context());
  for (const NestPath& path : ResultPaths(trace, outputs->size())) {
    const int i = static_cast<int>(endpoints.outputs.size());
    endpoints.outputs.push_back(
        {.key = is_object ? keys.Take(KeyOf(path, "output")).str()
                          : op.definition().output_arg(i).name(),
         .tensor = absl::StrCat(name, ":", i),
         .path = path});
  }
  if (endpoints.outputs.empty()) endpoints.outputs.push_back({"done", name});
  return endpoints;
}

// The function of the library that a path of the object graph stands for.
absl::StatusOr<tfg::FuncOp> FindTrace(const std::string& path,
                                      GraphEdit& edit) {
  const proto::SavedObjectGraph& objects = edit.meta_graph().object_graph_def();
  const proto::SavedObject* object = FindObject(objects, path);
  const std::vector<std::string> traces =
      object != nullptr ? TracesOf(*object) : std::vector<std::string>();
  if (traces.size() > 1) {
    constexpr size_t kMostShown = 8;
    std::vector<std::string> shown;
    for (const std::string& trace :
         llvm::ArrayRef(traces).take_front(kMostShown))
      shown.push_back(Quoted(trace));
    return Invalid("the function ", Quoted(path), " was traced ", traces.size(),
                   " times; give the option `function` one of ",
                   absl::StrJoin(shown, ", "));
  }
  if (!traces.empty() && edit.function(traces[0]))
    return edit.function(traces[0]);
  if (object != nullptr && object->has_function())
    return Invalid("the model holds no trace of the function ", Quoted(path));
  NearestNames nearest(path);
  for (const std::string& other : ListFunctions(objects))
    nearest.Consider(other);
  for (tfg::FuncOp other : edit.module().getOps<tfg::FuncOp>())
    nearest.Consider(other.getSymName());
  return Invalid("there is no function ", Quoted(path), nearest.Suggestion());
}

}  // namespace

Endpoints EndpointsOf(proto::SignatureDef& signature) {
  return {EndpointsOf(*signature.mutable_inputs()),
          EndpointsOf(*signature.mutable_outputs())};
}

absl::StatusOr<Endpoints> AddCall(const std::string& function,
                                  Captures& captures, BodyEdit& nodes) {
  tfg::FuncOp callee = nodes.graph().function(function);
  const NamedBy named_by = callee ? NamedBy::kLibrary : NamedBy::kObjectGraph;
  if (!callee) {
    ASSIGN_OR_RETURN(callee, FindTrace(function, nodes.graph()));
  }
  absl::StatusOr<Endpoints> endpoints =
      AddCall(callee, named_by, captures, nodes);
  RETURN_IF_ERROR(Within(endpoints.status(), "function", function));
  return endpoints;
}

}  // namespace graphlift::passes
