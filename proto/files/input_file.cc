#include "proto/files/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "proto/files/sniff.h"
#include "proto/files/system.h"
#include "proto/files/unpack.h"
#include "proto/status.h"
#include "proto/wire.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<absl::Cord> ReadToEnd(int descriptor) {
  constexpr size_t kBlock = 1 << 20;
  PageBuffer buffer;
  for (bool is_limited = true;;) {
    if (is_limited && buffer.view().size() >= kMessageSizeLimit) {
      if (!MayExceedMessageLimit(buffer.view())) return TooLarge("the input");
      is_limited = false;
    }
    ASSIGN_OR_RETURN(char* space, buffer.Reserve(kBlock));
    const ssize_t count = read(descriptor, space, kBlock);
    if (count == 0) return std::move(buffer).ToFlatCord();
    if (count > 0) {
      buffer.Advance(count);
    } else if (!AwaitRetry(descriptor, POLLIN)) {
      return SystemError("cannot read");
    }
  }
}

absl::Status Load(int descriptor, InputFile& input) {
  struct stat file;
  if (descriptor < 0 || fstat(descriptor, &file) != 0) {
    return SystemError("cannot read");
  }
  // Standard input may be a file that has been read in part.
  if (S_ISREG(file.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0) {
    const size_t size = file.st_size;
    void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data != MAP_FAILED) {
      input.bytes = absl::MakeCordFromExternal({static_cast<char*>(data), size},
                                               [=] { munmap(data, size); });
      input.is_mapped = true;
      return absl::OkStatus();
    }
  }
  ASSIGN_OR_RETURN(input.bytes, ReadToEnd(descriptor));
  return absl::OkStatus();
}

// The first few entries of `folder` that may be what the user meant.
std::vector<std::string> ModelsWithin(const fs::path& folder) {
  std::vector<std::string> found;
  for (const fs::path& name :
       ListFolder(folder).value_or(std::vector<fs::path>())) {
    const fs::path extension = name.extension();
    if (FindSavedModelMessage(folder / name) ||
        (!DescribeSideFile(name.native()) &&
         (extension == ".pb" || extension == ".pbtxt" ||
          extension == ".meta"))) {
      found.push_back(Quoted((folder / name).native()));
    }
    if (found.size() == 3) break;
  }
  return found;
}

absl::Status NoModelInFolder(const fs::path& folder) {
  if (Exists(folder / "saved_model.cpb")) {
    return TooLarge("the model, which is split in chunks in saved_model.cpb,");
  }
  const std::vector<std::string> found = ModelsWithin(folder);
  return Invalid("this folder holds no ", kBinaryMessageName, " or ",
                 kTextMessageName, ", so it is no SavedModel",
                 found.empty() ? "" : "; did you mean ",
                 absl::StrJoin(found, " or "), found.empty() ? "" : "?");
}

absl::StatusOr<InputFile> OpenPacked(const std::string& path) {
  if (path == "-") {
    InputFile input = {.path = "<stdin>"};
    RETURN_IF_ERROR(AtPlace(Load(STDIN_FILENO, input), input.path));
    return input;
  }
  fs::path file = path;
  if (IsFolder(file)) {
    const std::optional<fs::path> message = FindSavedModelMessage(file);
    if (!message) return AtPlace(NoModelInFolder(file), path);
    file = *message;
  } else if (!Exists(file) && Exists(path + ".meta")) {
    return AtPlace(absl::NotFoundError(absl::StrCat(
                       "no such file; the graph of this checkpoint is in ",
                       Quoted(path + ".meta"))),
                   path);
  } else if (!Exists(file) && Exists(path + ".index")) {
    return AtPlace(absl::NotFoundError(
                       "no such file; this checkpoint holds variables but no "
                       "graph, so use a SavedModel's folder"),
                   path);
  }
  ASSIGN_OR_RETURN(InputFile input, MapFile(file));
  if (file.filename() == kBinaryMessageName ||
      file.filename() == kTextMessageName) {
    input.folder = FolderOf(file);
  }
  return input;
}

}  // namespace

void InputFile::ReleasePages(std::string_view range) const {
  if (!is_mapped) return;
  const uintptr_t page = sysconf(_SC_PAGESIZE);
  const auto start = reinterpret_cast<uintptr_t>(range.data());
  const uintptr_t first = (start + page - 1) / page * page;
  const uintptr_t last = (start + range.size()) / page * page;
  if (first < last) {
    madvise(reinterpret_cast<void*>(first), last - first, MADV_DONTNEED);
  }
}

absl::StatusOr<InputFile> MapFile(const std::string& path) {
  InputFile input = {.path = path};
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  RETURN_IF_ERROR(AtPlace(Load(file.get(), input), path));
  return input;
}

absl::StatusOr<InputFile> OpenInput(const std::string& path) {
  ASSIGN_OR_RETURN(InputFile input, OpenPacked(path));
  RETURN_IF_ERROR(AtPlace(Unpack(input), input.path));
  return input;
}

std::optional<fs::path> FindSavedModelMessage(const fs::path& folder) {
  for (const std::string_view name : {kBinaryMessageName, kTextMessageName}) {
    if (Exists(folder / name)) return folder / name;
  }
  return std::nullopt;
}

}  // namespace graphlift
