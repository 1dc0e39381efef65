#include "proto/os/staged_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/memory/memory.h"
#include "proto/base/status.h"
#include "proto/os/access.h"
#include "proto/os/descriptor.h"
#include "proto/os/input_file.h"
#include "proto/os/output_file.h"
#include "proto/os/paths.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

bool MakeFolder(const char* path) { return mkdir(path, ACCESSPERMS) == 0; }

// The copy points to the same place within its own folder.
absl::Status CopyLink(const fs::path& link, const fs::path& source,
                      const fs::path& to) {
  std::error_code error;
  const fs::path linked = fs::canonical(link, error);
  if (error) return SystemError("cannot follow this link", error.value());
  if (!IsWithin(linked, source)) {
    return Invalid(
        "this link leads out of the model's folder, so it is not followed; if "
        "you trust it, copy the folder with `cp -rL` and use the copy");
  }
  fs::create_symlink(linked.lexically_relative(link.parent_path()), to, error);
  return error ? SystemError("cannot copy this link", error.value())
               : absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<StagedFolder>> StagedFolder::Create(
    const fs::path& target) {
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  if (error) return SystemError("cannot write", error.value());
  auto staged = absl::WrapUnique(new StagedFolder(target));
  ASSIGN_OR_RETURN(staged->path_, CreateBeside(target, MakeFolder));
  staged->InheritAccessOf("");
  return staged;
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

// A folder hands its group and its ACL down to what is then made in it.
void StagedFolder::InheritAccessOf(const fs::path& entry) {
  const fs::path path = path_ / entry;
  InheritAccess(
      target_ / entry,
      FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW)));
}

absl::Status StagedFolder::AddFolder(const fs::path& entry) {
  if (!MakeFolder((path_ / entry).c_str())) return SystemError("cannot write");
  InheritAccessOf(entry);
  return absl::OkStatus();
}

absl::Status StagedFolder::CopyFile(const fs::path& from,
                                    const fs::path& entry) {
  constexpr size_t kBlock = 16 << 20;
  ASSIGN_OR_RETURN(const InputFile input, MapFile(from));
  ASSIGN_OR_RETURN(const auto output,
                   OutputFile::Open(path_ / entry, target_ / entry));
  for (size_t at = 0; at < input.bytes.size(); at += kBlock) {
    RETURN_IF_ERROR(interrupts_.Check());
    const std::string_view block = input.view().substr(at, kBlock);
    output->Write(block);
    input.ReleasePages(block);
  }
  return output->Commit();
}

absl::Status StagedFolder::Copy(const fs::path& source, const fs::path& name) {
  for (std::vector<fs::path> pending = {name}; !pending.empty();) {
    const fs::path entry = std::move(pending.back());
    pending.pop_back();
    const fs::path from = source / entry;
    const fs::path to = path_ / entry;
    // The target may lie within the source.
    if (from == path_ || from == target_) continue;
    std::error_code error;
    const fs::file_status status = fs::symlink_status(from, error);
    if (fs::is_regular_file(status)) {
      RETURN_IF_ERROR(CopyFile(from, entry));
    } else if (fs::is_symlink(status)) {
      RETURN_IF_ERROR(AtPlace(CopyLink(from, source, to), from.native()));
    } else if (fs::is_directory(status)) {
      RETURN_IF_ERROR(AddFolder(entry));
      const auto children = ListFolder(from);
      RETURN_IF_ERROR(AtPlace(children.status(), from.native()));
      for (const fs::path& child : *children) pending.push_back(entry / child);
    } else {
      return AtPlace(error ? SystemError("cannot read", error.value())
                           : Invalid("cannot copy a pipe, socket or device"),
                     from.native());
    }
  }
  return absl::OkStatus();
}

absl::Status StagedFolder::Commit() {
  RETURN_IF_ERROR(interrupts_.Check());
  for (const fs::path& file : FilesWithin(path_))
    InheritAccessOf(file.lexically_relative(path_));
  // This replaces an empty folder too.
  if (rename(path_.c_str(), target_.c_str()) == 0) {
    path_.clear();  // The name is free now, and another writer may take it.
    return absl::OkStatus();
  }
  if (errno == EBUSY) {
    return Invalid("a mount point cannot be replaced; name a folder within it");
  }
  if (errno != ENOTEMPTY && errno != EEXIST) return SystemError("cannot write");
  if (Swap(path_, target_)) return absl::OkStatus();
  if (errno != EINVAL && errno != ENOSYS && errno != EXDEV) {
    return SystemError("cannot write");
  }
  return Invalid(
      "this file system cannot swap two folders in one step; remove the "
      "earlier folder, or name a new one");
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace graphlift
