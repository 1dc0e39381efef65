#include "graphlift/check.h"

#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "converter/api/known_ops.h"
#include "converter/api/load_input.h"
#include "converter/api/lockless_context.h"
#include "converter/check/check_module.h"
#include "converter/check/format.h"
#include "graphlift/convert.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/io/read_ir.h"
#include "mlir_bridge/values/elided.h"
#include "proto/base/status.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/model_message.h"
#include "proto/formats/open_input.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/saved_model/side_files.h"

namespace graphlift {
namespace {

using Problems = std::vector<Problem>;

// For a refusal of something that was read, such as two nodes of one name.
Problem AsProblem(const absl::Status& refusal) {
  const absl::Status placed = AtPlace(refusal, "");
  auto [place, cause] = llvm::StringRef(placed.message()).split("error: ");
  place.consume_back(": ");
  Problem problem = {.file = std::string(place), .cause = std::string(cause)};
  const auto [rest, column] = place.rsplit(':');
  const auto [file, line] = rest.rsplit(':');
  if (int number = 0; !column.getAsInteger(10, number) &&
                      !line.getAsInteger(10, problem.line)) {
    problem.file = file;
    problem.column = number;
  }
  return problem;
}

void CheckValues(const Model& model, Problems& problems) {
  const ModelSource& source = model.source();
  if (source.folder.empty() && !source.checkpoint) return;
  const absl::StatusOr<std::optional<Checkpoint>> checkpoint =
      NeededCheckpoint(model);
  if (!checkpoint.ok())
    return problems.push_back(AsProblem(checkpoint.status()));
  if (!*checkpoint) return;
  for (std::string& cause : FindUnfitValues(model, **checkpoint))
    problems.push_back({.file = source.path, .cause = std::move(cause)});
}

void CheckAssets(const Model& model, Problems& problems) {
  const ModelSource& source = model.source();
  if (source.folder.empty() || model.kind() != ModelKind::kSavedModel) return;
  for (const std::string& asset :
       FindSideFiles(model).value_or(SideFiles()).assets) {
    std::error_code ignored;
    if (std::filesystem::exists(
            std::filesystem::path(source.folder) / "assets" / asset, ignored))
      continue;
    // Only an init op that reads it fails.
    problems.push_back(
        {.severity = Problem::Severity::kWarning,
         .file = source.path,
         .cause = absl::StrCat("the asset ", Quoted(asset), " is missing")});
  }
}

absl::StatusOr<Problems> CheckIr(mlir::ModuleOp module,
                                 const proto::OpList& ops) {
  MarkElided(module);
  const absl::StatusOr<Model> model =
      Export(module, {.ops = ops, .assume_verified = true});
  absl::StatusOr<Problems> problems = check::CheckModule(module, {.ops = ops});
  // Another dialect is checked as the model that it stands for.
  if (!problems.ok())
    return model.ok() ? Check(*model, {.ops = ops})
                      : Problems{AsProblem(model.status())};
  if (model.ok()) {
    CheckValues(*model, *problems);
  } else {
    problems->insert(problems->begin(), AsProblem(model.status()));
  }
  return problems;
}

}  // namespace

absl::StatusOr<Problems> Check(const Model& model,
                               const CheckOptions& options) {
  LocklessContext context;
  ModelSource source = model.source();
  source.checkpoint = nullptr;  // Its index is enough.
  const auto module = Import({model.kind(), model.bytes(), std::move(source)},
                             &context, {.ops = options.ops});
  if (!module.ok()) {
    google::protobuf::Arena arena;
    RETURN_IF_ERROR(ParseModel(model, arena).status());
    return Problems{AsProblem(module.status())};
  }
  // A func value may name an op that no node has, which the IR does not carry.
  absl::StatusOr<Problems> problems =
      check::CheckModule(**module, {.ops = KnownOps(model, options.ops)});
  RETURN_IF_ERROR(AtPlace(problems.status(), model.source().path));
  CheckValues(model, *problems);
  CheckAssets(model, *problems);
  return problems;
}

absl::StatusOr<Problems> CheckFile(const std::string& path,
                                   const LoadOptions& options) {
  ASSIGN_OR_RETURN(const InputFile input, OpenInput(path));
  const ReadOptions& read = options.read;
  if (!HoldsMlir(input) || read.graph_only || !read.tags.empty() ||
      !read.checkpoint.empty()) {
    LoadOptions lenient = options;
    lenient.allow_elided = true;
    ASSIGN_OR_RETURN(const Model model, LoadInput(input, lenient));
    return Check(model, {.ops = options.ops});
  }
  LocklessContext context;
  ASSIGN_OR_RETURN(const auto module,
                   DecodeTensorFlowIr(input, options, &context));
  return CheckIr(*module, options.ops);
}

void WarnOfProblems(mlir::ModuleOp module, const CheckOptions& options,
                    const WarningHandler& warn) {
  constexpr size_t kMostShown = 5;
  if (!module || !warn) return;
  Problems problems =
      check::CheckModule(module, {.ops = options.ops, .follows_calls = false})
          .value_or(Problems());
  std::erase_if(problems, [](const Problem& problem) {
    return problem.severity != Problem::Severity::kError;
  });
  if (const size_t count = problems.size(); count > kMostShown) {
    problems.resize(kMostShown);
    problems.push_back(
        {.file = problems[0].file,
         .cause = absl::StrCat("a check would list ", count - kMostShown,
                               " more problems")});
  }
  // A plain "warning:" says that something is lost, and scripts fail on it.
  for (const Problem& problem : problems)
    warn(check::FormatAs(problem, "warning [unsound]"));
}

}  // namespace graphlift
