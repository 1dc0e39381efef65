#include "converter/cli/help.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringRef.h"

namespace graphlift::cli {
namespace {

struct Example {
  std::string_view command;
  std::string_view arguments;
  std::string_view purpose;
};

constexpr Example kExamples[] = {
    {"import", "model.pb -o model.mlir", "Lift a model, to read or edit it"},
    {"import", "model/ --variables --weights=numbers -o model.mlir",
     "With the values of its variables, as numbers"},
    {"import", "model.pb --dialect=executor --inputs=x --outputs=y",
     "For TensorFlow's compiler passes"},
    {"import", "model/ --dialect=linalg -o model.mlir",
     "Frozen, for stock MLIR to compile"},
    {"export", "model.mlir -o model.pb", "Lower it again, with your edits"},
    {"export", "model.mlir -o edited/ --from model/",
     "As a SavedModel, with the variables and assets of the original"},
    {"roundtrip", "a.pb b.pbtxt model/", "Check that each comes back exactly"},
    {"diff", "a.pb b.pb", "Compare exactly"},
    {"diff", "a/ b/ --signature=serving_default --variables",
     "Compare what two exports compute, and their weights"},
    {"diff", "a.pb b.pb --semantic --ignore=node-names",
     "Forgive spelling and names"},
    {"info", "model/", "List its signatures, ops and weights"},
    {"info", "model/ --signature=serving_default --json",
     "Only what that signature uses, for a program"},
    {"info", "model/ --infer-shapes",
     "With each layer's shape, parameters and multiply-adds"},
    {"draw", "model/ -o model.svg", "Draw its layers"},
    {"draw", "model/ --around dense/MatMul -o part.png",
     "Draw a node's neighbourhood, in a function too"},
    {"opt", "a.pb -o b.pb -p 'prune{inputs=x outputs=y}'", "Cut out a part"},
    {"opt", "a/ -o b/ -p 'rename-signature{from=serving_default to=predict}'",
     "Rename a signature"},
    {"freeze", "model/ -o frozen.pb", "Make one file of the default signature"},
    {"freeze", "model.ckpt-7.meta --outputs=logits -o frozen.pb",
     "The same from a TF1 checkpoint"},
    {"check", "model/", "List what TensorFlow would refuse"},
    {"convert", "model.pb -o model.pbtxt", "Make it text"},
    {"convert", "frozen.pb -o served/ --inputs=image --outputs=logits",
     "Make it a SavedModel for serving"},
    {"convert", "web/model.json -o model.pb",
     "Read a TensorFlow.js graph model"},
    {"help", "diff", "The same as graphlift diff --help"},
};

void AddExamples(CLI::App& command) {
  std::string text = "EXAMPLES:\n";
  for (const auto& [name, arguments, purpose] : kExamples) {
    if (name != command.get_name()) continue;
    absl::StrAppend(&text, "  # ", purpose, "\n  graphlift ", name, " ",
                    arguments, "\n");
  }
  command.footer(command.get_footer().empty()
                     ? text
                     : absl::StrCat(command.get_footer(), "\n\n", text));
}

// "; the nearest is 'name'". There must be one.
std::string Nearest(llvm::StringRef wanted,
                    const std::vector<std::string>& names) {
  // An abbreviation is as near as can be.
  const auto distance = [&](llvm::StringRef name) {
    constexpr size_t kLongestCompared = 64;
    return std::pair(
        !name.starts_with(wanted),
        wanted.take_front(kLongestCompared).edit_distance_insensitive(name));
  };
  return absl::StrCat("; the nearest is '",
                      std::ranges::min(names, {}, distance), "'");
}

std::optional<std::string> DescribeUnknownFlag(const CLI::App& command) {
  for (const std::string& argument : command.remaining()) {
    if (argument == "--") break;
    if (!argument.starts_with("--")) continue;
    std::vector<std::string> flags;
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : option->get_lnames())
        flags.push_back("--" + name);
    }
    const std::string flag = argument.substr(0, argument.find('='));
    return absl::StrCat(command.get_name(), " has no flag '", flag, "'",
                        Nearest(flag, flags));
  }
  return std::nullopt;
}

}  // namespace

void AddHelp(CLI::App& app) {
  app.add_subcommand("help", "Show a subcommand's flags and examples")
      ->add_option("COMMAND", "The subcommand");
  app.get_formatter()->enable_footer_formatting(false);
  for (CLI::App* command : app.get_subcommands(nullptr)) AddExamples(*command);
}

std::vector<std::string> RespellHelp(std::vector<std::string> arguments) {
  if (arguments.empty() || arguments[0] != "help") return arguments;
  if (arguments.size() == 1) return {"--help"};
  return {arguments[1].starts_with('-') ? "help" : arguments[1], "--help"};
}

std::optional<std::string> DescribeUnknownName(const CLI::App& app) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty())
    return DescribeUnknownFlag(*chosen.front());
  const std::vector<std::string> unknown = app.remaining();
  if (unknown.empty() || unknown[0].starts_with('-'))
    return DescribeUnknownFlag(app);
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands(nullptr))
    names.push_back(command->get_name());
  return absl::StrCat("there is no subcommand '", unknown[0], "'",
                      Nearest(unknown[0], names));
}

}  // namespace graphlift::cli
