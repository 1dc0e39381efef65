#include "converter/frontend/diff.h"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
#include "converter/cli/flags.h"
#include "converter/frontend/option_names.h"
#include "graphlift/compare.h"
#include "graphlift/ir_file.h"
#include "graphlift/model_file.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string left;
  std::string right;
  std::vector<std::string> from_git;
  std::string signature;
  CompareOptions compare;
  bool json = false;
  std::optional<bool> color;
  std::optional<size_t> limit;
  InputFlags input;
};

bool TerminalWantsColor() {
  const char* no_color = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (isatty(STDOUT_FILENO) != 0 ||
          std::getenv("GIT_PAGER_IN_USE") != nullptr) &&
         (no_color == nullptr || *no_color == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string Report(const Comparison& comparison, const Flags& flags) {
  // A program that reads JSON expects all of it.
  if (flags.json) return comparison.ToJson({.limit = flags.limit.value_or(0)});
  return comparison.ToText(
      {.color = flags.color.value_or(TerminalWantsColor()),
       .limit = flags.limit.value_or(ReportOptions().limit)});
}

// --tags passes over a GraphDef that is compared with a model that has tags.
absl::StatusOr<Model> Select(const Model& model, const Model& other,
                             ReadOptions options) {
  if (model.kind() == ModelKind::kGraphDef && other.kind() != model.kind()) {
    options.tags.clear();
  }
  return SelectToLookAt(model, options);
}

absl::StatusOr<std::pair<Model, Model>> LoadBoth(const Flags& flags,
                                                 const LoadOptions& options) {
  if (flags.left == "-" && flags.right == "-") {
    return absl::InvalidArgumentError(
        "error: only one of the two models can be standard input");
  }
  LoadOptions whole = options;
  whole.read.tags.clear();
  whole.read.graph_only = false;
  const absl::StatusOr<Model> left = LoadModel(flags.left, whole);
  if (!left.ok()) return left.status();
  const absl::StatusOr<Model> right = LoadModel(flags.right, whole);
  if (!right.ok()) return right.status();
  const absl::StatusOr<Model> ours = Select(*left, *right, options.read);
  if (!ours.ok()) return ours.status();
  const absl::StatusOr<Model> theirs = Select(*right, *left, options.read);
  if (!theirs.ok()) return theirs.status();
  return std::pair(*ours, *theirs);
}

absl::StatusOr<Comparison> LoadAndCompare(Flags flags) {
  const absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  flags.compare.ops = options->ops;
  flags.compare.variables = options->read.variables;
  const auto models = LoadBoth(flags, *options);
  if (!models.ok()) return models.status();
  const auto& [left, right] = *models;
  // One driver serves all of a repository's models, and gets single files.
  const bool is_driver = !flags.from_git.empty();
  if (is_driver && left.kind() == ModelKind::kGraphDef) flags.signature.clear();
  absl::StatusOr<Comparison> comparison =
      frontend::Diff(left, right,
                     {.signature = flags.signature,
                      .compare = flags.compare,
                      .warn = PrintMessage});
  if (comparison.ok() && !is_driver) {
    frontend::WarnOfSideFiles(left.source(), right.source(), flags.compare,
                              PrintMessage);
  }
  return comparison;
}

// Git gives "PATH OLD-FILE OLD-HASH OLD-MODE NEW-FILE NEW-HASH NEW-MODE", and
// for a renamed file its new path and a message.
bool AreFromGit(const std::vector<std::string>& more) {
  const auto is_mode = [](const std::string& text) {
    return text == "." || std::ranges::all_of(text, absl::ascii_isdigit);
  };
  return (more.size() == 5 || more.size() == 7) && is_mode(more[1]) &&
         is_mode(more[4]);
}

// Git gives up on all other files unless the status is 0.
absl::StatusOr<ExitStatus> RunForGit(Flags flags) {
  const std::string before = "a/" + flags.left;
  const std::string after =
      "b/" + (flags.from_git.size() == 7 ? flags.from_git[5] : flags.left);
  flags.left = flags.right;
  flags.right = flags.from_git[2];
  const auto say = [&](std::string_view verdict) {
    return DoneUnless(PrintResult(
        absl::StrFormat("--- %s\n+++ %s\n%s\n", EscapeForDisplay(before),
                        EscapeForDisplay(after), verdict)));
  };
  if (flags.left == "/dev/null") return say("a new file");
  if (flags.right == "/dev/null") return say("a deleted file");
  absl::StatusOr<Comparison> comparison = LoadAndCompare(flags);
  if (!comparison.ok()) {
    return say("not compared: " + EscapeForDisplay(frontend::NameFlags(
                                      comparison.status().message())));
  }
  if (comparison->equal() && !flags.json) return say("no difference");
  comparison->left_name = before;
  comparison->right_name = after;
  return DoneUnless(PrintResult(Report(*comparison, flags)));
}

absl::StatusOr<ExitStatus> Run(const Flags& flags) {
  if (AreFromGit(flags.from_git)) return RunForGit(flags);
  // Git gives just the path of a file that is being merged.
  if (flags.right.empty() && std::getenv("GIT_DIFF_PATH_TOTAL") != nullptr) {
    return DoneUnless(
        PrintResult("* Unmerged path " + EscapeForDisplay(flags.left) + "\n"));
  }
  if (flags.right.empty() || !flags.from_git.empty())
    return absl::InvalidArgumentError(
        "error: diff takes two models; see --help");
  const absl::StatusOr<Comparison> comparison = LoadAndCompare(flags);
  if (!comparison.ok()) return comparison.status();
  absl::Status printed = PrintResult(Report(*comparison, flags));
  if (!printed.ok()) return printed;
  return comparison->equal() ? ExitStatus::kDone : ExitStatus::kDifferent;
}

std::string RulesHelp() {
  std::string help = "Rules; --semantic turns on those with a *:\n";
  for (const CompareRule& rule : CompareRules()) {
    absl::StrAppendFormat(&help, "  %s%s: %s\n", rule.name,
                          rule.is_semantic ? "*" : "", rule.summary);
  }
  return help + "\nExit status: 0 equal, 1 different, 2 error.";
}

}  // namespace

Command AddDiff(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser = app.add_subcommand("diff", "Show how two models differ");
  parser
      ->add_option("A", flags->left, "A model or MLIR, or - for standard input")
      ->required();
  parser->add_option("B", flags->right, "The one to compare it with");
  parser->add_option("GIT", flags->from_git,
                     "What git adds when this is its diff driver");
  AddSignatureFlag(*parser, flags->signature,
                   "Compare what this signature computes, whatever the names");
  parser->add_flag("--semantic", flags->compare.semantic,
                   "Forgive differences of spelling");
  parser
      ->add_option("--ignore", flags->compare.ignore,
                   "Forgive what a rule covers; may be repeated")
      ->allow_extra_args(false)
      ->type_name("RULE");
  parser->add_flag("--json", flags->json, "Write the report as JSON");
  parser
      ->add_option("--limit", flags->limit,
                   absl::StrFormat("List this many differences, or all for 0; "
                                   "by default %d in text and all in JSON",
                                   ReportOptions().limit))
      ->check(CLI::NonNegativeNumber)
      ->type_name("N");
  AddChoice<std::optional<bool>>(
      *parser, "--color", flags->color,
      {{"auto", std::nullopt}, {"always", true}, {"never", false}},
      "When to use colour; by default on a terminal");
  flags->input.AddTo(*parser);
  flags->input.AddVariablesTo(*parser,
                              "Compare the values in their checkpoints too");
  parser->footer(RulesHelp());
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
