#include "converter/saved_model/from_tfg/exports.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "converter/saved_model/names.h"
#include "mlir_bridge/passes/freeze/object_graph.h"
#include "proto/base/status.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::saved_model {
namespace {

proto::SignatureDef RestOf(proto::SignatureDef signature) {
  for (auto* side : {signature.mutable_inputs(), signature.mutable_outputs()}) {
    for (const std::string& key : SortedKeys(*side)) {
      proto::TensorInfo& info = side->at(key);
      // An output that is an op has neither a type nor a port.
      const bool is_op = side == &signature.outputs() &&
                         info.dtype() == proto::DT_INVALID &&
                         info.name().find(':') == std::string::npos;
      if (info.has_name() && !is_op) {
        side->erase(key);
        continue;
      }
      for (std::string* name : NamesIn(info)) name->clear();
    }
  }
  if (signature.method_name() == kDefaultMethod) signature.clear_method_name();
  return signature;
}

absl::StatusOr<std::vector<Export>> ExportSignatures(
    std::vector<std::string> keys, proto::MetaGraphDef& meta,
    executor::Losses& losses) {
  if (SignatureKeys(meta).empty()) {
    return Invalid(
        "the model has no signatures; ",
        passes::ListFunctions(meta.object_graph_def()).empty()
            ? "use the option `function`, or the option `dialect` set to "
              "executor"
            : "export its functions with the option `object_graph` or the "
              "option `function`");
  }
  if (keys.empty()) {
    keys = SortedKeys(meta.signature_def());
    std::erase(keys, kInitSignature);
  }
  std::vector<Export> exports;
  for (const std::string& key : keys) {
    if (key == kInitSignature)
      return Invalid(Quoted(key), " is the init op, and no entry");
    RETURN_IF_ERROR(ChooseSignature(meta, key).status());
    proto::SignatureDef& signature = meta.mutable_signature_def()->at(key);
    exports.push_back({.name = key,
                       .endpoints = passes::EndpointsOf(signature),
                       .is_signature = true,
                       .rest = RestOf(signature)});
  }
  if (meta.has_object_graph_def()) {
    losses.NoteRoutine(
        "the object graph, from which Python rebuilds the model's attributes",
        "");
  }
  return exports;
}

int IdOf(const proto::SavedObject& object,
         const proto::SavedObjectGraph& objects) {
  int id = 0;
  while (&objects.nodes(id) != &object) ++id;
  return id;
}

absl::StatusOr<std::vector<Export>> ExportFunctions(
    std::vector<std::string> names, const EntryOptions& options,
    GraphEdit& graph, executor::Losses& losses) {
  const bool takes_all = names.empty();
  if (takes_all)
    names = passes::ListFunctions(graph.meta_graph().object_graph_def());
  if (names.empty())
    return Invalid("the model has no object graph with a function in it");
  BodyEdit nodes(*graph.main(), graph);
  passes::Captures captures(/*checkpoint=*/"", nodes);
  std::vector<Export> exports;
  absl::Status failure;
  const proto::SavedObjectGraph& objects =
      graph.meta_graph().object_graph_def();
  for (const std::string& name : names) {
    if (const proto::SavedObject* object = passes::FindObject(objects, name);
        name != options.function && object != nullptr &&
        object->has_variable()) {
      const absl::StatusOr<mlir::Value> handle =
          captures.Find(IdOf(*object, objects));
      RETURN_IF_ERROR(Within(handle.status(), "variable", name));
      exports.push_back({.name = name, .variable = *handle});
      continue;
    }
    absl::StatusOr<passes::Endpoints> endpoints =
        passes::AddCall(name, captures, nodes);
    if (endpoints.ok()) {
      exports.push_back({name, *std::move(endpoints)});
      continue;
    }
    if (!takes_all) return endpoints.status();
    failure.Update(endpoints.status());
    losses.NoteCause(absl::StrCat(
        Quoted(name), " is not exported: ", endpoints.status().message()));
  }
  if (exports.empty()) return failure;
  nodes.Commit();
  for (const std::string& key : SignatureKeys(graph.meta_graph()))
    losses.NoteRoutine("the signatures, since it exports functions", key);
  return exports;
}

}  // namespace

absl::StatusOr<std::vector<Export>> ChooseExports(const EntryOptions& options,
                                                  GraphEdit& graph,
                                                  executor::Losses& losses) {
  if (!options.inputs.empty() || !options.outputs.empty() ||
      !options.control_outputs.empty() || options.graph_as_function) {
    return Invalid(
        "the saved-model dialect exports signatures or functions as they are; "
        "for other inputs, outputs, types or shapes, use the option `dialect` "
        "set to executor");
  }
  const bool wants_functions =
      options.object_graph || !options.function.empty();
  if (wants_functions && !options.signature.empty())
    return Invalid("give a signature or functions, but not both");
  std::vector<std::string> names = options.exported_names;
  names.push_back(wants_functions ? options.function : options.signature);
  absl::flat_hash_set<std::string> seen = {""};
  std::erase_if(names, [&](const std::string& name) {
    return !seen.insert(name).second;
  });
  if (!names.empty()) losses.ExpectSignature();
  return wants_functions
             ? ExportFunctions(std::move(names), options, graph, losses)
             : ExportSignatures(std::move(names), graph.meta_graph(), losses);
}

}  // namespace graphlift::saved_model
