#include "proto/os/access.h"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace graphlift {
namespace {

void InheritAcl(const char* earlier, const char* name, int entry) {
  std::string acl(XATTR_SIZE_MAX, '\0');
  const ssize_t size = lgetxattr(earlier, name, acl.data(), acl.size());
  if (size >= 0) {
    fsetxattr(entry, name, acl.data(), size, /*flags=*/0);
  } else if (errno == ENODATA) {
    fremovexattr(entry, name);  // The folder may have handed one down.
  }
}

}  // namespace

void InheritAccess(const std::filesystem::path& earlier,
                   const FileDescriptor& entry) {
  struct stat theirs;
  struct stat ours;
  if (lstat(earlier.c_str(), &theirs) != 0 || fstat(entry.get(), &ours) != 0 ||
      (theirs.st_mode & S_IFMT) != (ours.st_mode & S_IFMT)) {
    return;
  }
  // A member of the group may set that, but only root the owner. A set-id bit
  // must not come to stand for someone else.
  mode_t mode = theirs.st_mode & ALLPERMS;
  if (fchown(entry.get(), -1, theirs.st_gid) != 0) mode &= ~S_ISGID;
  if (fchown(entry.get(), theirs.st_uid, -1) != 0) mode &= ~S_ISUID;
  for (const char* name : {"system.posix_acl_access",
                           "system.posix_acl_default", "system.nfs4_acl"})
    InheritAcl(earlier.c_str(), name, entry.get());
  fchmod(entry.get(), mode);
}

}  // namespace graphlift
