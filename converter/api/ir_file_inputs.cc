// Keeps an output off the files that it is made from.

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "graphlift/ir_file.h"
#include "llvm/Support/FileSystem.h"
#include "mlir_bridge/io/safetensors.h"
#include "mlir_bridge/io/weight_file_names.h"
#include "proto/base/status.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/os/input_file.h"
#include "proto/os/paths.h"
#include "proto/os/staged_folder.h"
#include "proto/saved_model/model_parts.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;
using ::llvm::sys::fs::is_regular_file;

// The shell may have opened a file for "-".
fs::path InputPath(const std::string& input) {
  return input == "-" ? "/dev/stdin" : input;
}

std::string InputName(const std::string& input) {
  return input == "-" ? "standard input" : Quoted(input);
}

bool IsWeightFile(const fs::path& path) {
  const absl::StatusOr<InputFile> file = MapFile(path);
  return file.ok() && SafetensorsFile::Parse(file->bytes).ok();
}

// Regular files, by what all their names have in common.
class FileSet {
 public:
  explicit FileSet(const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths) {
      llvm::sys::fs::file_status status;
      if (!llvm::sys::fs::status(path.native(), status) &&
          is_regular_file(status))
        ids_.insert(status.getUniqueID());
    }
  }

  bool empty() const { return ids_.empty(); }

  bool Contains(const fs::path& path) const {
    llvm::sys::fs::UniqueID id;
    return !llvm::sys::fs::getUniqueID(path.native(), id) && ids_.contains(id);
  }

 private:
  std::set<llvm::sys::fs::UniqueID> ids_;
};

template <typename... Parts>
absl::Status Refuse(const Parts&... cause) {
  return Invalid(cause..., "; choose another name");
}

absl::Status RefuseCompanion(const fs::path& file, const std::string& input) {
  return Refuse("this would replace ", Quoted(file.native()), ", which ",
                InputName(input), " needs");
}

absl::Status CheckCompanions(const FileSet& replaced,
                             const std::string& input) {
  for (const fs::path& file : CompanionsOf(InputPath(input))) {
    if (replaced.Contains(file)) return RefuseCompanion(file, input);
  }
  return absl::OkStatus();
}

absl::Status CheckInput(const FileSet& replaced, const std::string& input) {
  if (replaced.Contains(MainFileOf(InputPath(input))))
    return Refuse("this would replace its own input, ", InputName(input));
  return CheckCompanions(replaced, input);
}

absl::Status CheckFile(const PlannedOutput& output,
                       const std::vector<std::string>& inputs) {
  const fs::path path = output.path == "-" ? "/dev/stdout" : output.path;
  const FileSet replaced({path});
  if (replaced.empty()) return absl::OkStatus();
  for (const std::string& input : inputs) {
    // Standard output is added to, which is no edit.
    const bool is_edit = input == output.edits && output.path != "-";
    RETURN_IF_ERROR(is_edit ? CheckCompanions(replaced, input)
                            : CheckInput(replaced, input));
  }
  if (!output.copy_from.empty())
    RETURN_IF_ERROR(CheckCompanions(replaced, output.copy_from));
  // By its content, since IR from a pipe cannot be asked twice what it needs.
  return IsWeightFile(path) ? Refuse("this would replace a weight file")
                            : absl::OkStatus();
}

absl::Status CheckFolder(const PlannedOutput& output,
                         const std::vector<std::string>& inputs) {
  const FileSet replaced(FilesReplacedIn(output.path, output.copy_from));
  if (replaced.empty()) return absl::OkStatus();
  std::error_code error;
  const fs::path folder = fs::canonical(output.path, error);
  // A copy that is made of hard links, or of links into one store, loses
  // nothing with this folder.
  const auto is_lost = [&](const fs::path& file) {
    return replaced.Contains(file) &&
           IsWithin(fs::canonical(file, error), folder);
  };
  for (const std::string& input : inputs) {
    const fs::path main = fs::canonical(MainFileOf(InputPath(input)), error);
    if (is_lost(main)) {
      if (input == output.edits && DescribesMessage(main.filename())) continue;
      return Refuse("this would replace its own input, ", InputName(input));
    }
    for (const fs::path& file : CompanionsOf(InputPath(input))) {
      if (is_lost(file)) return RefuseCompanion(file, input);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckWeights(const PlannedOutput& output,
                          const std::vector<std::string>& inputs) {
  ASSIGN_OR_RETURN(const fs::path weights, WeightFileFor(output.path));
  const FileSet replaced({weights});
  if (replaced.empty()) return absl::OkStatus();
  std::error_code error;
  const fs::path text = fs::canonical(output.path, error);
  for (const std::string& input : inputs) {
    RETURN_IF_ERROR(CheckInput(replaced, input));
    // Under another hard link the earlier text lives on.
    const bool is_replaced =
        !text.empty() && fs::canonical(InputPath(input), error) == text;
    if (!is_replaced && NeedsWeightFile(InputPath(input), weights)) {
      return Refuse("its weights would replace ", Quoted(weights.native()),
                    ", which ", InputName(input), " needs");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckCheckpoint(const PlannedOutput& output) {
  const absl::StatusOr<std::string> prefix = FindCheckpoint(output.checkpoint);
  if (!prefix.ok()) return absl::OkStatus();  // Reading it will say why.
  const FileSet replaced(output.path.ends_with('/')
                             ? FilesReplacedIn(output.path, output.copy_from)
                             : std::vector<fs::path>{output.path});
  std::vector<fs::path> files = CompanionsOf(*prefix + ".meta");
  // The state file, if that is how the checkpoint was found.
  const fs::path named = output.checkpoint;
  files.push_back(named.filename() == kStateFile && !IsFolder(named)
                      ? named
                      : named / kStateFile);
  for (const fs::path& file : files) {
    if (replaced.Contains(file))
      return Refuse("this would replace ", Quoted(file.native()),
                    " of the checkpoint");
  }
  return absl::OkStatus();
}

// The checkpoint that is written beside X.meta may land in an input's folder.
absl::Status CheckWrittenCheckpoint(const PlannedOutput& output,
                                    std::vector<std::string> inputs) {
  const std::optional<std::string> prefix =
      CheckpointPrefixOf({.path = output.path});
  if (!prefix) return absl::OkStatus();
  const FileSet replaced(CompanionsOf(*prefix + ".meta"));
  if (!output.copy_from.empty()) inputs.push_back(output.copy_from);
  for (const std::string& input : inputs) {
    if (DescribesMessage(MainFileOf(input).filename()))
      RETURN_IF_ERROR(CheckCompanions(replaced, input));
  }
  return absl::OkStatus();
}

absl::Status Check(const PlannedOutput& output,
                   const std::vector<std::string>& inputs) {
  if (!output.checkpoint.empty()) RETURN_IF_ERROR(CheckCheckpoint(output));
  if (output.path.ends_with('/')) return CheckFolder(output, inputs);
  RETURN_IF_ERROR(CheckFile(output, inputs));
  RETURN_IF_ERROR(CheckWrittenCheckpoint(output, inputs));
  if (output.weights != WeightStorage::kExternal || output.path == "-")
    return absl::OkStatus();
  return CheckWeights(output, inputs);
}

}  // namespace

absl::Status CheckSparesInputs(const PlannedOutput& output,
                               const std::vector<std::string>& inputs) {
  return AtPlace(Check(output, inputs),
                 output.path == "-" ? "<stdout>" : output.path);
}

}  // namespace graphlift
