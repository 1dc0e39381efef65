// The flags that choose the dialect of an import and the entry function.

#ifndef GRAPHLIFT_CONVERTER_CLI_DIALECT_FLAGS_H_
#define GRAPHLIFT_CONVERTER_CLI_DIALECT_FLAGS_H_

#include <string>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "graphlift/convert.h"

namespace graphlift::cli {

class DialectFlags {
 public:
  void AddTo(CLI::App& parser);
  // Just the flags that choose an entry.
  void AddEntryTo(CLI::App& parser, const std::string& group);
  // Sets just the dialect and the entry.
  absl::StatusOr<ImportOptions> Options() const;

 private:
  ImportOptions options_;
  // Lists as they were written, since an empty item has a meaning in some.
  std::string inputs_;
  std::string types_;
  std::string shapes_;
  std::string outputs_;
  std::string control_outputs_;
};

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_DIALECT_FLAGS_H_
