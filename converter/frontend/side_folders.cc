#include "converter/frontend/side_folders.h"

#include <algorithm>
#include <set>
#include <system_error>

#include "llvm/Support/MemoryBuffer.h"

namespace graphlift::frontend {
namespace {

namespace fs = ::std::filesystem;

// Relative to `folder`. One that is absent has no files.
std::set<fs::path> ListFiles(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->is_regular_file(ignored)) {
      files.insert(entry->path().lexically_relative(folder));
    }
  }
  return files;
}

auto Map(const fs::path& file) {
  return llvm::MemoryBuffer::getFile(file.native(), /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
}

bool HaveSameBytes(const fs::path& left, const fs::path& right) {
  const auto ours = Map(left);
  const auto theirs = Map(right);
  return ours && theirs && (*ours)->getBuffer() == (*theirs)->getBuffer();
}

}  // namespace

bool HaveSameFiles(const fs::path& left, const fs::path& right,
                   std::string_view part) {
  const std::set<fs::path> files = ListFiles(left / part);
  return files == ListFiles(right / part) &&
         std::ranges::all_of(files, [&](const fs::path& file) {
           return HaveSameBytes(left / part / file, right / part / file);
         });
}

}  // namespace graphlift::frontend
