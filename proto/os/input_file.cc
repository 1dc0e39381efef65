#include "proto/os/input_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <utility>

#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/os/descriptor.h"
#include "proto/os/page_buffer.h"

namespace graphlift {

std::atomic<bool> may_map_files = true;

namespace {

absl::StatusOr<absl::Cord> ReadToEnd(int descriptor, MayBeLong may_be_long) {
  constexpr size_t kBlock = 1 << 20;
  PageBuffer buffer;
  for (bool is_limited = true;;) {
    if (is_limited && buffer.view().size() >= kMessageSizeLimit) {
      if (may_be_long == nullptr || !may_be_long(buffer.view()))
        return TooLarge("the input");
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

absl::Status Load(int descriptor, MayBeLong may_be_long, InputFile& input) {
  struct stat file;
  if (descriptor < 0 || fstat(descriptor, &file) != 0) {
    return SystemError("cannot read");
  }
  // Standard input may be a file that has been read in part.
  if (S_ISREG(file.st_mode) && !may_map_files) {
    may_be_long = [](std::string_view) { return true; };  // It does end.
  } else if (S_ISREG(file.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0) {
    const size_t size = file.st_size;
    void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data != MAP_FAILED) {
      input.bytes = absl::MakeCordFromExternal({static_cast<char*>(data), size},
                                               [=] { munmap(data, size); });
      input.is_mapped = true;
      return absl::OkStatus();
    }
  }
  ASSIGN_OR_RETURN(input.bytes, ReadToEnd(descriptor, may_be_long));
  return absl::OkStatus();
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

absl::StatusOr<InputFile> MapFile(const std::string& path,
                                  MayBeLong may_be_long) {
  InputFile input = {.path = path};
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  RETURN_IF_ERROR(AtPlace(Load(file.get(), may_be_long, input), path));
  return input;
}

absl::StatusOr<InputFile> MapStandardInput(MayBeLong may_be_long) {
  InputFile input = {.path = "<stdin>"};
  RETURN_IF_ERROR(AtPlace(Load(STDIN_FILENO, may_be_long, input), input.path));
  return input;
}

}  // namespace graphlift
