#include "converter/cli/side_folders.h"

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <set>
#include <string>
#include <system_error>

namespace graphlift::cli {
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

std::string ReadBlock(std::ifstream& file) {
  constexpr size_t kBlockSize = 64 << 10;
  std::string block(kBlockSize, '\0');
  block.resize(file.read(block.data(), kBlockSize).gcount());
  return block;
}

bool HaveSameBytes(const fs::path& left, const fs::path& right) {
  std::ifstream ours(left, std::ios::binary);
  std::ifstream theirs(right, std::ios::binary);
  while (ours && theirs) {
    if (ReadBlock(ours) != ReadBlock(theirs)) return false;
  }
  return ours.eof() && theirs.eof();
}

}  // namespace

std::optional<std::string_view> FindUnequalSideFolder(const fs::path& left,
                                                      const fs::path& right) {
  for (const std::string_view part : {"variables", "assets"}) {
    const std::set<fs::path> files = ListFiles(left / part);
    const auto is_same = [&](const fs::path& file) {
      return HaveSameBytes(left / part / file, right / part / file);
    };
    if (files != ListFiles(right / part) ||
        !std::ranges::all_of(files, is_same)) {
      return part;
    }
  }
  return std::nullopt;
}

}  // namespace graphlift::cli
