// The flags that choose what a graph is fed and what is fetched from it.

#ifndef GRAPHLIFT_CONVERTER_CLI_ENTRY_FLAGS_H_
#define GRAPHLIFT_CONVERTER_CLI_ENTRY_FLAGS_H_

#include <string>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "graphlift/executor_options.h"

namespace graphlift::cli {

// Adds --signature alone, for a subcommand that takes no other entry.
CLI::Option* AddSignatureFlag(CLI::App& parser, std::string& signature,
                              const std::string& help);

class EntryFlags {
 public:
  void AddTo(CLI::App& parser, const std::string& group);
  // Fills in `entry`, whose other fields a subcommand may have flags for.
  absl::StatusOr<EntryOptions> Options(EntryOptions entry) const;
  bool IsGiven() const;

 private:
  std::string signature_;
  std::string function_;
  // Lists as they were written, since an empty item has a meaning in some.
  std::string inputs_;
  std::string types_;
  std::string shapes_;
  std::string outputs_;
  std::string control_outputs_;
};

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_ENTRY_FLAGS_H_
