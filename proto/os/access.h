// Who may use a file or a folder.

#ifndef GRAPHLIFT_PROTO_OS_ACCESS_H_
#define GRAPHLIFT_PROTO_OS_ACCESS_H_

#include <filesystem>

#include "proto/os/descriptor.h"

namespace graphlift {

// Gives `entry` the owner, group, ACLs and mode of `earlier`, if that is a file
// or a folder as `entry` is. What the user or the file system cannot set is
// left. Writing to a file afterwards may clear its set-id bits.
void InheritAccess(const std::filesystem::path& earlier,
                   const FileDescriptor& entry);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OS_ACCESS_H_
