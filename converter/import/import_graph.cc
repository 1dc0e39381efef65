#include "converter/import/import_graph.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "converter/import/body_importer.h"
#include "converter/import/import_function.h"
#include "google/protobuf/arena.h"
#include "llvm/ADT/MapVector.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/shared_context.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

using Functions = llvm::MapVector<llvm::StringRef, tfg::FuncOp>;

absl::StatusOr<std::vector<SplitFunction>> SplitFunctions(
    const WireParts& serialized, int depth, google::protobuf::Arena& arena,
    ImportState& state) {
  const auto split = [&](absl::Span<const std::string_view> run) {
    std::vector<absl::StatusOr<SplitFunction>> functions;
    for (const std::string_view bytes : run) {
      auto* rest = google::protobuf::Arena::Create<proto::FunctionDef>(&arena);
      absl::StatusOr<WireParts> nodes = SplitField(
          {bytes}, proto::FunctionDef::kNodeDefFieldNumber, depth, *rest);
      nodes.ok() ? functions.push_back(SplitFunction{rest, *std::move(nodes)})
                 : functions.push_back(nodes.status());
    }
    return functions;
  };
  std::vector<SplitFunction> functions;
  absl::flat_hash_set<std::string_view> names;
  const auto take =
      [&](std::vector<absl::StatusOr<SplitFunction>> run) -> absl::Status {
    for (absl::StatusOr<SplitFunction>& function : run) {
      state.address.function = functions.size();
      RETURN_IF_ERROR(function.status());
      const std::string_view name = function->definition->signature().name();
      if (!names.insert(name).second) {
        return Invalid("two functions are named ", Quoted(name),
                       ", so calls are ambiguous; rename or remove one");
      }
      functions.push_back(*std::move(function));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(MapRuns(serialized, kFunctionsInRun, split, take));
  state.address.function.reset();
  return functions;
}

// Moves each gradient that it can onto its function, and leaves the others in
// `library`. Returns the hint for their order, or null if export finds it.
mlir::ArrayAttr LiftGradients(const Functions& functions,
                              proto::FunctionDefLibrary& library,
                              mlir::Builder builder) {
  google::protobuf::RepeatedPtrField<proto::GradientDef> gradients;
  gradients.Swap(library.mutable_gradient());
  llvm::SmallVector<llvm::StringRef> order;
  absl::flat_hash_set<std::string_view> seen;
  for (const proto::GradientDef& gradient : gradients) {
    order.push_back(gradient.function_name());
    tfg::FuncOp function = functions.lookup(gradient.function_name());
    if (seen.insert(gradient.function_name()).second && function &&
        !gradient.gradient_func().empty() &&
        gradient.unknown_fields().empty()) {
      function.setGradient(gradient.gradient_func());
    } else {
      *library.add_gradient() = gradient;
    }
  }
  llvm::SmallVector<llvm::StringRef> exported_order;
  for (auto [name, function] : functions) {
    if (function.getGradient()) exported_order.push_back(name);
  }
  for (const proto::GradientDef& left : library.gradient())
    exported_order.push_back(left.function_name());
  return order == exported_order ? nullptr : builder.getStrArrayAttr(order);
}

// Takes the versions out of `rest`, unless export would not know to write them.
tf_type::VersionAttr LiftVersions(proto::GraphDef& rest,
                                  mlir::MLIRContext* context) {
  const proto::VersionDef versions = rest.versions();
  if (versions.ByteSizeLong() != 0) {
    rest.clear_versions();
    if (!versions.unknown_fields().empty()) {
      rest.mutable_versions()->mutable_unknown_fields()->MergeFrom(
          versions.unknown_fields());
    }
  }
  return tf_type::VersionAttr::get(context, versions.producer(),
                                   versions.min_consumer(),
                                   llvm::to_vector(versions.bad_consumers()));
}

}  // namespace

absl::Status ImportGraph(const WireParts& graph, int depth, ImportState& state,
                         OpSources sources, mlir::ModuleOp module) {
  proto::GraphDef rest;
  WireParts nodes;
  WireParts library_parts;
  RETURN_IF_ERROR(
      SplitFields(graph,
                  {{proto::GraphDef::kNodeFieldNumber, &nodes},
                   {proto::GraphDef::kLibraryFieldNumber, &library_parts}},
                  depth, rest));
  proto::FunctionDefLibrary library;
  ASSIGN_OR_RETURN(
      const WireParts serialized,
      SplitField(library_parts, proto::FunctionDefLibrary::kFunctionFieldNumber,
                 depth + 1, library));
  google::protobuf::Arena arena;
  ASSIGN_OR_RETURN(std::vector<SplitFunction> split,
                   SplitFunctions(serialized, depth + 2, arena, state));
  for (const SplitFunction& function : split)
    *sources.functions.add_op() = function.definition->signature();
  OpLookup ops(std::move(sources), state.context());

  auto builder = mlir::OpBuilder::atBlockEnd(module.getBody());
  auto op = tfg::GraphOp::create(builder, builder.getUnknownLoc(),
                                 LiftVersions(rest, state.context()));
  BodyImporter body(BodyImporter::Form::kGraph, state, ops);
  RETURN_IF_ERROR(body.ReadNodes(nodes, depth + 1));
  body.ResolveEdges({});
  body.Build(op.getBody().emplaceBlock());

  Functions functions;
  for (const auto [index, function] : llvm::enumerate(split)) {
    state.address.function = index;
    const std::string name = function.definition->signature().name();
    absl::StatusOr<tfg::FuncOp> imported =
        ImportFunction(function, depth + 2, state, ops, *module.getBody());
    RETURN_IF_ERROR(Within(imported.status(), "function", name));
    functions[imported->getSymName()] = *imported;
  }
  state.address.function.reset();

  op->setLoc(state.Locate(
      SparseDictionary(state.context())
          .Set(hint::kGradientOrder, LiftGradients(functions, library, builder))
          .BuildUnlessEmpty()));
  // Export writes a library for functions; one without any has to be noted.
  if (library.ByteSizeLong() != 0 ||
      (functions.empty() && !library_parts.empty())) {
    *rest.mutable_library() = std::move(library);
  }
  if (const mlir::Attribute left = LiftUnlessEmpty(rest, state.context()))
    op->setAttr(kRestAttr, left);
  if (const mlir::Attribute carried = ops.LiftCarriedOps())
    module->setAttr(kOpsAttr, carried);
  return absl::OkStatus();
}

}  // namespace graphlift
