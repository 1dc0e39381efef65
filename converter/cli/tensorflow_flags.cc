#include "converter/cli/tensorflow_flags.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace graphlift::cli {
namespace {

struct Translation {
  std::string_view theirs;
  const char* subcommand;
  const char* input;  // The name of its positional argument.
  const char* flag;   // With the value that does what TensorFlow's tool does.
  const char* value;
  const char* more = nullptr;  // Another flag that it stands for.
  bool reads_tags = false;     // Whether they are "serve" by default.
};

constexpr Translation kTranslations[] = {
    {"graphdef-to-mlir", "import", "MODEL", "--dialect", "executor"},
    {"graphdef-to-splatted-mlir", "import", "MODEL", "--dialect", "executor",
     "--splat-weights"},
    {"mlir-to-graphdef", "export", "IR", "--entry", "arg-retval"},
    {"savedmodel-objectgraph-to-mlir", "import", "MODEL", "--dialect",
     "saved-model", "--object-graph"},
    {"savedmodel-signaturedefs-to-mlir", "import", "MODEL", "--dialect",
     "saved-model", nullptr, true},
    {"savedmodel-signaturedefs-to-mlir-lite", "import", "MODEL", "--dialect",
     "saved-model", "--no-lift-variables", true},
};

struct Flag {
  std::string_view theirs;
  std::string_view ours;  // Empty for what is done anyway.
};

constexpr Flag kFlags[] = {
    {"mlir-print-debuginfo", ""},
    {"mlir-print-local-scope", ""},
    {"mlir-print-op-generic", "--generic"},
    {"tf-control-output-arrays", "--control-outputs"},
    {"tf-convert-legacy-fed-inputs", "--convert-legacy-fed-inputs"},
    {"tf-enable-shape-inference-on-import", "--infer-shapes"},
    {"tf-graph-as-function", "--graph-as-function"},
    {"tf-input-arrays", "--inputs"},
    {"tf-input-data-types", "--input-types"},
    {"tf-input-shapes", "--input-shapes"},
    {"tf-output-arrays", "--outputs"},
    {"tf-prune-unused-nodes", "--prune"},
    {"tf-savedmodel-exported-names", "--exported-names"},
    {"tf-savedmodel-tags", "--tags"},
    {"tf-upgrade-legacy", "--upgrade-legacy"},
};

// LLVM's tools take one dash or two. Empty for what is no flag.
std::string_view WithoutDashes(std::string_view argument) {
  if (!absl::ConsumePrefix(&argument, "-")) return {};
  return absl::StripPrefix(argument, "-");
}

// Appends our spelling of `argument`, if it needs one.
void Respell(const std::string& argument, std::vector<std::string>& ours) {
  // Our parser would take the sign for the start of the file's name.
  if (argument.starts_with("-o=")) {
    ours.insert(ours.end(), {"-o", argument.substr(3)});
    return;
  }
  for (const Flag& flag : kFlags) {
    std::string_view value = WithoutDashes(argument);
    if (!absl::ConsumePrefix(&value, flag.theirs) ||
        !(value.empty() || value.starts_with('='))) {
      continue;
    }
    // Scripts pass empty lists, after which our parser would look for a value.
    if (!flag.ours.empty() && value != "=")
      ours.push_back(absl::StrCat(flag.ours, value));
    return;
  }
  ours.push_back(argument);
}

// The value of the last flag with either name. Nothing if there is none.
std::optional<std::string_view> ValueOf(
    std::span<const std::string> arguments,
    std::initializer_list<std::string_view> names) {
  std::optional<std::string_view> value;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view flag = WithoutDashes(arguments[i]);
    const size_t sign = flag.find('=');
    if (std::ranges::find(names, flag.substr(0, sign)) == names.end()) continue;
    if (sign != std::string_view::npos) {
      value = flag.substr(sign + 1);
    } else if (i + 1 < arguments.size()) {
      value = arguments[i + 1];
    }
  }
  return value;
}

// To TensorFlow, an empty list of shapes makes each input a scalar.
void SpellOutScalars(std::span<const std::string> arguments,
                     std::vector<std::string>& ours) {
  const std::optional<std::string_view> inputs =
      ValueOf(arguments, {"inputs", "tf-input-arrays"});
  if (!inputs || ValueOf(arguments, {"tf-input-shapes"}) != "" ||
      ValueOf(arguments, {"input-shapes"})) {
    return;
  }
  std::vector<std::string_view> shapes =
      absl::StrSplit(*inputs, ',', absl::SkipWhitespace());
  std::ranges::fill(shapes, "scalar");
  if (const auto flag = std::ranges::find(ours, "--input-shapes");
      ours.end() - flag > 1) {
    *std::next(flag) = absl::StrJoin(shapes, ":");
  } else if (!shapes.empty()) {
    ours.push_back("--input-shapes=" + absl::StrJoin(shapes, ":"));
  }
}

}  // namespace

std::vector<std::string> RespellTensorFlowFlags(
    const std::vector<std::string>& arguments, CLI::App& app) {
  std::vector<std::string> ours;
  const auto end_of_flags = std::ranges::find(arguments, "--");
  for (auto argument = arguments.begin(); argument != end_of_flags;
       ++argument) {
    const auto* translation = std::ranges::find(
        kTranslations, WithoutDashes(*argument), &Translation::theirs);
    if (translation == std::end(kTranslations)) {
      Respell(*argument, ours);
      continue;
    }
    ours.insert(ours.begin(), {translation->subcommand, translation->flag,
                               translation->value});
    if (translation->more != nullptr)
      ours.insert(ours.begin() + 1, translation->more);
    if (translation->reads_tags && !ValueOf({arguments.begin(), end_of_flags},
                                            {"tags", "tf-savedmodel-tags"}))
      ours.insert(ours.begin() + 1, "--tags=serve");
    CLI::App* parser = app.get_subcommand(translation->subcommand);
    parser->get_option(translation->input)->required(false)->default_val("-");
    parser->get_option(translation->flag)->take_last();
  }
  SpellOutScalars({arguments.begin(), end_of_flags}, ours);
  ours.insert(ours.end(), end_of_flags, arguments.end());
  return ours;
}

}  // namespace graphlift::cli
