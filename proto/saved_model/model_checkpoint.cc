#include "proto/saved_model/model_checkpoint.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/checkpoint/variables.h"
#include "proto/os/input_file.h"
#include "proto/saved_model/side_files.h"

namespace graphlift {
namespace {

std::optional<std::string> OwnPrefix(const Model& model) {
  if (model.kind() == ModelKind::kGraphDef || model.source().is_frozen)
    return std::nullopt;
  return CheckpointPrefixOf(model.source());
}

std::vector<GraphVariables> VariablesIfTraceable(const Model& model) {
  return FindVariables(model).value_or(std::vector<GraphVariables>());
}

absl::StatusOr<bool> RestoresAnything(const Model& model) {
  if (model.kind() == ModelKind::kSavedModel) {
    const absl::StatusOr<SideFiles> files = FindSideFiles(model);
    RETURN_IF_ERROR(AtPlace(files.status(), model.source().path));
    if (!files->has_variables) return false;
  }
  ASSIGN_OR_RETURN(const auto graphs, FindVariables(model));
  return std::ranges::any_of(graphs, [](const GraphVariables& graph) {
    return !graph.tables.empty() ||
           std::ranges::any_of(graph.variables, [](const VariableNode& each) {
             return !each.sources.empty();
           });
  });
}

absl::StatusOr<std::optional<Checkpoint>> ChooseCheckpoint(
    const Model& model, const ReadOptions& options) {
  if (!options.checkpoint.empty()) {
    ASSIGN_OR_RETURN(const std::string prefix,
                     FindCheckpoint(options.checkpoint));
    return Checkpoint::Open(prefix);
  }
  if (options.variables) return NeededCheckpoint(model);
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::optional<Checkpoint>> OwnCheckpoint(const Model& model) {
  if (model.source().checkpoint) return *model.source().checkpoint;
  const std::optional<std::string> prefix = OwnPrefix(model);
  if (!prefix || !CheckpointExists(*prefix)) return std::nullopt;
  return Checkpoint::Open(*prefix);
}

absl::StatusOr<std::optional<Checkpoint>> NeededCheckpoint(const Model& model) {
  ASSIGN_OR_RETURN(std::optional<Checkpoint> own, OwnCheckpoint(model));
  if (own) return own;
  ASSIGN_OR_RETURN(const bool is_needed, RestoresAnything(model));
  if (!is_needed) return std::nullopt;
  const std::optional<std::string> prefix = OwnPrefix(model);
  return AtPlace(
      Invalid("the values of its variables are in a checkpoint, and ",
              prefix ? "there is no " + Quoted(IndexPath(*prefix))
              : model.source().is_mlir
                  ? "this IR was imported without the option `variables`"
                  : "only a SavedModel or a .meta file has one beside it"),
      model.source().path);
}

absl::StatusOr<Model> ApplyReadOptions(const Model& model,
                                       const ReadOptions& options) {
  // A bare graph no longer tells where its checkpoint is.
  ASSIGN_OR_RETURN(
      const Model tagged,
      SelectFromModel(model, {.tags = options.tags, .warn = options.warn}));
  ASSIGN_OR_RETURN(const std::optional<Checkpoint> checkpoint,
                   ChooseCheckpoint(tagged, options));
  // The files may change from now on. A failure is kept for whoever needs it.
  if (checkpoint && !may_map_files) checkpoint->ReadAll().IgnoreError();
  ModelSource source = tagged.source();
  if (checkpoint) source.checkpoint = std::make_shared<Checkpoint>(*checkpoint);
  return SelectFromModel({tagged.kind(), tagged.bytes(), std::move(source)},
                         {.graph_only = options.graph_only,
                          .warn = options.warn,
                          .variables = checkpoint.has_value()});
}

absl::flat_hash_map<std::string, std::string> NamesByKey(const Model& model) {
  absl::flat_hash_map<std::string, std::string> names;
  const auto add = [&](const RestoreSource& source, const std::string& name) {
    if (source.slice.empty()) names.try_emplace(source.key, name);
  };
  for (const GraphVariables& graph : VariablesIfTraceable(model)) {
    for (const VariableNode& variable : graph.variables) {
      for (const RestoreSource& source : variable.sources)
        add(source, variable.name);
    }
    for (const RestoredTable& table : graph.tables) {
      add(table.keys, table.name);
      add(table.values, table.name);
    }
  }
  return names;
}

std::vector<std::string> FindUnfitValues(const Model& model,
                                         const Checkpoint& checkpoint) {
  std::vector<std::string> causes;
  absl::flat_hash_set<std::string> seen;  // MetaGraphs share variables.
  for (const GraphVariables& graph : VariablesIfTraceable(model)) {
    for (const VariableNode& variable : graph.variables) {
      for (const RestoreSource& source : variable.sources) {
        // Without a restore op, nothing says that it has to be there.
        if (graph.keys_are_names && !checkpoint.Find(source.key)) continue;
        const absl::Status fit =
            Within(RestoredShape(checkpoint, variable, source).status(),
                   "variable", variable.name);
        if (!fit.ok() && seen.emplace(fit.message()).second)
          causes.push_back(
              absl::StrCat(fit.message(), ", so it cannot be restored"));
      }
    }
  }
  return causes;
}

void WarnOfUnfitValues(const Model& model, const WarningHandler& warn) {
  const Checkpoint* checkpoint = model.source().checkpoint.get();
  if (checkpoint == nullptr || !warn) return;
  constexpr size_t kMostShown = 10;
  std::vector<std::string> causes = FindUnfitValues(model, *checkpoint);
  if (const size_t count = causes.size(); count > kMostShown) {
    causes.resize(kMostShown);
    causes.push_back(
        absl::StrCat(count - kMostShown, " more variables cannot be either"));
  }
  for (const std::string& cause : causes)
    warn(FormatWarning(model.source().path, cause));
}

}  // namespace graphlift
