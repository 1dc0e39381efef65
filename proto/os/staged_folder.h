// A folder that appears whole or not at all.

#ifndef GRAPHLIFT_PROTO_OS_STAGED_FOLDER_H_
#define GRAPHLIFT_PROTO_OS_STAGED_FOLDER_H_

#include <filesystem>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/os/interrupts.h"

namespace graphlift {

// Is filled beside the target and swapped with it on `Commit`, and each entry
// that replaces another then has its owner and permissions. An interrupt stops
// the work, and takes effect once nothing is left over.
class StagedFolder {
 public:
  // `target` is absolute and has no links in it. Missing parents are made.
  static absl::StatusOr<std::unique_ptr<StagedFolder>> Create(
      const std::filesystem::path& target);
  // Removes what was staged, or after `Commit` the earlier folder.
  ~StagedFolder();

  const std::filesystem::path& path() const { return path_; }

  // Makes `path() / entry`, with the access of the folder that it replaces.
  absl::Status AddFolder(const std::filesystem::path& entry);

  // Copies `source / name`, a file or a folder, to `path() / name`. `source` is
  // absolute and has no links in it. A link that leads out of it is refused.
  absl::Status Copy(const std::filesystem::path& source,
                    const std::filesystem::path& name);

  absl::Status Commit();

 private:
  explicit StagedFolder(std::filesystem::path target)
      : target_(std::move(target)) {}

  absl::Status CopyFile(const std::filesystem::path& from,
                        const std::filesystem::path& entry);
  void InheritAccessOf(const std::filesystem::path& entry);

  DeferredInterrupts interrupts_;
  std::filesystem::path target_;
  std::filesystem::path path_;
};

// Whether `path` is `folder` or lies within it, going by their names alone.
bool IsWithin(const std::filesystem::path& path,
              const std::filesystem::path& folder);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_STAGED_FOLDER_H_
