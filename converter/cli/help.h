// Examples, the subcommand `help`, and the nearest name to a mistyped one.

#ifndef GRAPHLIFT_CONVERTER_CLI_HELP_H_
#define GRAPHLIFT_CONVERTER_CLI_HELP_H_

#include <optional>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"

namespace graphlift::cli {

// Call it once `app` has all its other subcommands.
void AddHelp(CLI::App& app);

// Makes "help COMMAND" into "COMMAND --help".
std::vector<std::string> RespellHelp(std::vector<std::string> arguments);

// After a failed parse: the cause, if that is a name which does not exist.
std::optional<std::string> DescribeUnknownName(const CLI::App& app);

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_HELP_H_
