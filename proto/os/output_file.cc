#include "proto/os/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <ctime>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "proto/base/status.h"
#include "proto/os/access.h"
#include "proto/os/descriptor.h"
#include "proto/os/paths.h"

namespace graphlift {
namespace {

constexpr size_t kBufferSize = 256 << 10;
// Above this, a system call costs less than a copy into the buffer.
constexpr size_t kLargeWrite = 32 << 10;
constexpr size_t kLargeFile = 4 << 20;

// A closed pipe and a file size limit end the process unless their signals are
// held back. How the process handles signals is not a library's to change.
class HeldWriteSignals {
 public:
  HeldWriteSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGPIPE);
    sigaddset(&signals_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals_, &earlier_mask_);
  }
  ~HeldWriteSignals() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }

  void DiscardRaised() {
    const timespec no_wait = {};
    sigtimedwait(&signals_, nullptr, &no_wait);
  }

 private:
  sigset_t signals_;
  sigset_t earlier_mask_;
};

std::string LinkToOpenFile(const FileDescriptor& file) {
  return absl::StrCat("/proc/self/fd/", file.get());
}

}  // namespace

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Open(
    const std::string& path) {
  return Open(path, path == "-" ? "<stdout>" : path);
}

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Open(
    const std::string& path, std::string place) {
  auto output = absl::WrapUnique(new OutputFile(std::move(place)));
  RETURN_IF_ERROR(AtPlace(output->Create(path), output->place_));
  return output;
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

absl::Status OutputFile::Create(const std::string& path) {
  if (path.empty()) return Invalid("the output's name is empty");
  if (path == "-") {
    file_ = FileDescriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    return file_ ? absl::OkStatus() : SystemError("cannot write");
  }
  ASSIGN_OR_RETURN(std::filesystem::path target, FollowLinks(path));
  struct stat earlier;
  const bool exists = lstat(target.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT) return SystemError("cannot write");
  if (!target.has_filename() || (exists && S_ISDIR(earlier.st_mode))) {
    return Invalid("this is a folder; name a file");
  }
  if (exists && !S_ISREG(earlier.st_mode)) {
    // The link behind /dev/stdout may lead to a file that is being added to.
    const int append = S_ISLNK(earlier.st_mode) ? O_APPEND : 0;
    file_ = FileDescriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC | append));
    return file_ ? absl::OkStatus() : SystemError("cannot write");
  }
  // A rename would replace a read-only file, which a plain write would not.
  if (exists && access(target.c_str(), W_OK) != 0) {
    return SystemError("cannot write");
  }
  target_ = std::move(target);
  return CreateBesideTarget();
}

absl::Status OutputFile::CreateBesideTarget() {
  // A file without a name goes with the process, however that ends.
  file_ = FileDescriptor(open(FolderOf(target_).c_str(),
                              O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
  if (file_ && access(LinkToOpenFile(file_).c_str(), F_OK) == 0) {
    return absl::OkStatus();
  }
  file_.Close();
  interrupts_.emplace();
  ASSIGN_OR_RETURN(
      temporary_, CreateBeside(target_, [this](const char* name) {
        file_ = FileDescriptor(
            open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
        return static_cast<bool>(file_);
      }));
  InheritAccess(target_, file_);  // Others can open it from now on.
  return absl::OkStatus();
}

void OutputFile::Write(std::string_view bytes) {
  const bool is_large = bytes.size() >= kLargeWrite;
  if (is_large || buffer_.size() + bytes.size() > kBufferSize) {
    WriteThrough(buffer_);
    buffer_.clear();
  }
  if (is_large) {
    WriteThrough(bytes);
  } else {
    buffer_.append(bytes);
  }
}

// Two hints that spare the kernel work for each page. Either may fail.
void OutputFile::PrepareLargeWrite(std::string_view bytes) {
  constexpr int kPopulateRead = 22;  // MADV_POPULATE_READ, since Linux 5.14.
  const auto start = reinterpret_cast<uintptr_t>(bytes.data());
  const uintptr_t misalignment = start % sysconf(_SC_PAGESIZE);
  madvise(reinterpret_cast<void*>(start - misalignment),
          bytes.size() + misalignment, kPopulateRead);
  if (!target_.empty()) {
    fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, written_, bytes.size());
  }
}

void OutputFile::WriteThrough(std::string_view bytes) {
  if (interrupts_) status_.Update(AtPlace(interrupts_->Check(), place_));
  if (bytes.empty() || !status_.ok()) return;
  HeldWriteSignals held;
  if (bytes.size() >= kBufferSize / 2) PrepareLargeWrite(bytes);
  written_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t written = write(file_.get(), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (!AwaitRetry(file_.get(), POLLOUT)) {
      status_ = AtPlace(SystemError("cannot write"), place_);
      held.DiscardRaised();
      return;
    }
  }
}

absl::Status OutputFile::Flush() {
  WriteThrough(buffer_);
  buffer_.clear();
  return status_;
}

absl::Status OutputFile::Park(const std::filesystem::path& name) {
  RETURN_IF_ERROR(Flush());
  RETURN_IF_ERROR(AtPlace(CloseBesideTarget(), place_));
  if (rename(temporary_.c_str(), name.c_str()) != 0)
    return AtPlace(SystemError("cannot write"), place_);
  temporary_ = name;
  is_parked_ = true;
  return absl::OkStatus();
}

absl::Status OutputFile::Commit() {
  if (!is_parked_) RETURN_IF_ERROR(Flush());
  if (!target_.empty()) status_ = AtPlace(TakeTargetsPlace(), place_);
  file_.Close();
  if (!temporary_.empty() && !is_parked_) unlink(temporary_.c_str());
  temporary_.clear();
  interrupts_.reset();
  return status_;
}

absl::Status OutputFile::CloseBesideTarget() {
  if (temporary_.empty()) interrupts_.emplace();
  InheritAccess(target_, file_);
  if (temporary_.empty()) {
    const std::string link = LinkToOpenFile(file_);
    ASSIGN_OR_RETURN(temporary_, CreateBeside(target_, [&](const char* name) {
                       return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name,
                                     AT_SYMLINK_FOLLOW) == 0;
                     }));
  }
  return file_.Close() ? absl::OkStatus() : SystemError("cannot write");
}

absl::Status OutputFile::TakeTargetsPlace() {
  if (!is_parked_) RETURN_IF_ERROR(CloseBesideTarget());
  // A rename over a file makes ext4 start to flush, which doubles the time of a
  // large output. A swap does not, but leaves the earlier file to be removed.
  if (written_ >= kLargeFile && Swap(temporary_, target_)) {
    unlink(temporary_.c_str());
  } else if (rename(temporary_.c_str(), target_.c_str()) != 0) {
    return SystemError("cannot write");
  }
  temporary_.clear();
  return absl::OkStatus();
}

}  // namespace graphlift
