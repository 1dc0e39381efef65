// The flags that choose what a graph is fed and what is fetched from it.

#ifndef GRAPHLIFT_CONVERTER_CLI_ENTRY_FLAGS_H_
#define GRAPHLIFT_CONVERTER_CLI_ENTRY_FLAGS_H_

#include <string>

#include "CLI/CLI.hpp"
#include "converter/frontend/entry_text.h"

namespace graphlift::cli {

// Adds --signature alone, for a subcommand that takes no other entry.
CLI::Option* AddSignatureFlag(CLI::App& parser, std::string& signature,
                              const std::string& help);

void AddEntryFlags(CLI::App& parser, frontend::EntryText& entry,
                   const std::string& group);

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_ENTRY_FLAGS_H_
