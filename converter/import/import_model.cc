#include "converter/import/import_model.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "converter/import/import_graph.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

absl::Status ImportMetaGraph(std::string_view bytes, int depth,
                             const proto::OpList& ops, ImportState& state,
                             mlir::ModuleOp module) {
  proto::MetaGraphDef rest;
  ASSIGN_OR_RETURN(
      const WireParts graph,
      SplitField({bytes}, proto::MetaGraphDef::kGraphDefFieldNumber, depth,
                 rest));
  module->setAttr(kMetaGraphAttr, LiftMessage(rest, state.context()));
  if (graph.empty()) return absl::OkStatus();
  return ImportGraph(
      graph, depth + 1, state,
      {.given = ops, .listed = rest.meta_info_def().stripped_op_list()},
      module);
}

absl::Status ImportSavedModel(std::string_view bytes, const proto::OpList& ops,
                              ImportState& state, mlir::ModuleOp module) {
  proto::SavedModel rest;
  ASSIGN_OR_RETURN(
      const WireParts meta_graphs,
      SplitField({bytes}, proto::SavedModel::kMetaGraphsFieldNumber,
                 /*depth=*/0, rest));
  module->setAttr(kSavedModelAttr, LiftMessage(rest, state.context()));
  for (const auto [index, meta_graph] : llvm::enumerate(meta_graphs)) {
    state.address.meta_graph = static_cast<int>(index);
    mlir::ModuleOp holder = module;
    if (meta_graphs.size() > 1) {
      holder = mlir::ModuleOp::create(mlir::UnknownLoc::get(state.context()));
      module.push_back(holder);
    }
    RETURN_IF_ERROR(
        ImportMetaGraph(meta_graph, /*depth=*/1, ops, state, holder));
  }
  return absl::OkStatus();
}

absl::Status ImportKind(ModelKind kind, std::string_view bytes,
                        const proto::OpList& ops, ImportState& state,
                        mlir::ModuleOp module) {
  if (kind == ModelKind::kSavedModel)
    return ImportSavedModel(bytes, ops, state, module);
  if (kind == ModelKind::kMetaGraph)
    return ImportMetaGraph(bytes, /*depth=*/0, ops, state, module);
  return ImportGraph({bytes}, /*depth=*/0, state, {.given = ops}, module);
}

std::string DescribeMissingNodes(std::vector<std::string> names) {
  constexpr size_t kShown = 5;
  const size_t count = names.size();
  std::ranges::sort(names);
  names.resize(std::min(count, kShown));
  std::ranges::transform(names, names.begin(), Quoted);
  return absl::StrCat(
      "inputs name ", count, count == 1 ? " node" : " nodes",
      " that the graph lacks, kept as tfg.external: ",
      absl::StrJoin(names, ", "),
      count > kShown ? absl::StrCat(" and ", count - kShown, " more") : "");
}

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> ImportModel(
    const Model& model, const proto::OpList& ops, const WarningHandler& warn,
    mlir::MLIRContext* context) {
  const std::string& path = model.source().path;
  if (model.bytes().size() >= kMessageSizeLimit)
    return AtPlace(TooLarge("the model"), path);
  absl::Cord source = model.bytes();
  const std::string_view bytes = source.Flatten();
  context->loadDialect<tfg::TfgDialect>();
  mlir::Builder builder(context);

  constexpr int64_t kFreeResults = 1 << 16;
  ImportState state = {
      .nodes = NodeReader(source, context),
      .spare_results = kFreeResults + static_cast<int64_t>(bytes.size())};
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(builder.getUnknownLoc());
  if (absl::Status status =
          ImportKind(model.kind(), bytes, ops, state, *module);
      !status.ok()) {
    return AtPlace(status, PlaceOf(model, state.address));
  }

  LocationParts location;
  if (!path.empty())
    location.place = mlir::FileLineColLoc::get(context, path, 0, 0);
  (*module)->setAttr(kFormatAttr, builder.getI64IntegerAttr(kBaseFormat));
  if (state.has_hints) {
    (*module)->setAttr(kHasHintsAttr, builder.getUnitAttr());
    location.hints =
        SparseDictionary(context).SetFlag(hint::kKept, true).Build();
  }
  (*module)->setLoc(JoinLocation(location, context));
  if (warn && !state.missing_nodes.empty()) {
    warn(FormatWarning(path,
                       DescribeMissingNodes(std::move(state.missing_nodes))));
  }
  return module;
}

}  // namespace graphlift
