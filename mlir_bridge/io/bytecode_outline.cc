#include "mlir_bridge/io/bytecode_outline.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/AsmState.h"
#include "mlir_bridge/io/bytecode_counts.h"
#include "mlir_bridge/io/bytecode_cursor.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

namespace bytecode = mlir::bytecode;
using Section = bytecode::Section::ID;

// Each method that returns false has met a count or a size that does not fit.
class Outliner {
 public:
  absl::StatusOr<BytecodeOutline> Run(std::string_view file) && {
    BytecodeCursor cursor(file);
    cursor.Bytes(4);  // The magic number.
    version_ = cursor.Number();
    if (version_ > bytecode::kVersion) {
      return Invalid("its version is ", version_, ", and the latest known is ",
                     static_cast<int>(bytecode::kVersion));
    }
    while (cursor.Byte() != 0) {
    }  // The producer.
    outline_.bytes = file.substr(0, file.size() - cursor.rest().size());
    while (!cursor.rest().empty()) {
      const auto [id, data] = cursor.NextSection();
      if (id >= sections_.size() || sections_[id]) return CountMismatch();
      sections_[id] = data;
    }
    BytecodeCursor properties = Open(Section::kProperties);
    if (!properties.rest().empty()) properties.Count();
    if (!cursor.ok() || !properties.ok() || !ReadDialects() ||
        !OutlineEntries() || !OutlineResources())
      return CountMismatch();
    RETURN_IF_ERROR(CheckOpCounts(Open(Section::kIR).rest(), version_));
    for (size_t id = 0; id < sections_.size(); ++id) {
      if (!sections_[id]) continue;
      AppendBytecodeSection({static_cast<uint8_t>(id), *sections_[id]},
                            kOutlineAlignment, outline_.bytes);
    }
    return std::move(outline_);
  }

 private:
  BytecodeCursor Open(Section id) const {
    return BytecodeCursor(sections_[id].value_or(""));
  }

  // Their sizes are listed from the last string to the first.
  std::vector<std::string_view> ReadStrings() const {
    BytecodeCursor cursor = Open(Section::kString);
    std::string_view data = cursor.rest();
    std::vector<std::string_view> strings(cursor.Count());
    for (std::string_view& string : llvm::reverse(strings)) {
      const uint64_t size = cursor.Number();  // With a final NUL.
      if (size == 0 || size > data.size()) return {};
      string = data.substr(data.size() - size, size - 1);
      data.remove_suffix(size);
    }
    return strings;
  }

  bool ReadDialects() {
    const std::vector<std::string_view> strings = ReadStrings();
    BytecodeCursor cursor = Open(Section::kDialect);
    dialects_.resize(cursor.Count());
    for (std::string_view& dialect : dialects_) {
      uint64_t name = cursor.Number();
      if (version_ >= bytecode::kDialectVersioning) {
        if ((name & 1) != 0) cursor.NextSection();  // The dialect's version.
        name >>= 1;
      }
      if (name >= strings.size()) return false;
      dialect = strings[name];
    }
    if (version_ >= bytecode::kElideUnknownBlockArgLocation)
      cursor.Count();  // Of the names of ops.
    return cursor.ok() && !strings.empty();
  }

  static uint64_t Copy(uint64_t number, std::string& out) {
    AppendBytecodeNumber(number, out);
    return number;
  }

  // One section lists the sizes of attributes and types, in groups by dialect,
  // and another holds them.
  bool OutlineEntries() {
    BytecodeCursor sizes = Open(Section::kAttrTypeOffset);
    BytecodeCursor entries = Open(Section::kAttrType);
    Copy(sizes.Count(), entry_sizes_);  // Of attributes.
    Copy(sizes.Count(), entry_sizes_);  // Of types.
    while (!sizes.rest().empty()) {
      Copy(sizes.Number(), entry_sizes_);  // The dialect.
      for (uint64_t left = Copy(sizes.Count(), entry_sizes_); left > 0;
           --left) {
        const uint64_t size_and_flag = sizes.Number();
        const std::string_view entry = entries.Bytes(size_and_flag >> 1);
        const size_t start = entries_.size();
        if (const bool is_encoded = (size_and_flag & 1) != 0; is_encoded) {
          entries_ += entry;
        } else {
          if (!entry.ends_with('\0')) return false;
          AppendBytecodeNumber(kTextEntryMark, entries_);
          AppendBytecodeNumber(outline_.texts.size(), entries_);
          outline_.texts.emplace_back(entry.substr(0, entry.size() - 1));
        }
        AppendBytecodeNumber((entries_.size() - start) << 1 | 1, entry_sizes_);
      }
    }
    sections_[Section::kAttrTypeOffset] = entry_sizes_;
    sections_[Section::kAttrType] = entries_;
    return sizes.ok() && entries.ok();
  }

  // Likewise, with groups that belong to no dialect first.
  bool OutlineResources() {
    if (!sections_[Section::kResourceOffset]) return true;
    BytecodeCursor sizes = Open(Section::kResourceOffset);
    BytecodeCursor resources = Open(Section::kResource);
    const uint64_t external = Copy(sizes.Count(), resource_sizes_);
    for (uint64_t group = 0; !sizes.rest().empty(); ++group) {
      const uint64_t owner = Copy(sizes.Number(), resource_sizes_);
      const bool holds_weights = group >= external &&
                                 owner < dialects_.size() &&
                                 dialects_[owner] == "builtin";
      for (uint64_t left = Copy(sizes.Count(), resource_sizes_); left > 0;
           --left) {
        Copy(sizes.Number(), resource_sizes_);  // The key.
        const std::string_view resource = resources.Bytes(sizes.Number());
        const auto kind = static_cast<mlir::AsmResourceEntryKind>(sizes.Byte());
        const size_t start = resources_.size();
        if (kind != mlir::AsmResourceEntryKind::Blob || resource.empty()) {
          resources_ += resource;
        } else if (const std::optional<StoredBlob> blob = ReadBlob(resource)) {
          holds_weights ? AppendIndexOf(*blob) : AppendBlob(*blob);
        } else {
          return false;
        }
        AppendBytecodeNumber(resources_.size() - start, resource_sizes_);
        resource_sizes_ += static_cast<char>(kind);
      }
    }
    sections_[Section::kResourceOffset] = resource_sizes_;
    sections_[Section::kResource] = resources_;
    return sizes.ok() && resources.ok();
  }

  static std::optional<StoredBlob> ReadBlob(std::string_view resource) {
    BytecodeCursor cursor(resource);
    const uint64_t alignment = cursor.Number();
    const uint64_t size = cursor.Count();
    const uint64_t padding = cursor.rest().size() - size;
    if (!cursor.ok() || !std::has_single_bit(alignment) || padding >= alignment)
      return std::nullopt;
    return StoredBlob{cursor.rest().substr(padding), alignment};
  }

  void AppendBlob(StoredBlob blob) {
    const uint64_t alignment = std::min(blob.alignment, kOutlineAlignment);
    AppendBytecodeNumber(alignment, resources_);
    AppendBytecodeNumber(blob.data.size(), resources_);
    AppendBytecodePadding(alignment, resources_);
    resources_ += blob.data;
  }

  void AppendIndexOf(StoredBlob blob) {
    std::string index;
    AppendBytecodeNumber(outline_.blobs.size(), index);
    outline_.blobs.push_back(blob);
    AppendBlob({.data = index, .alignment = 1});
  }

  uint64_t version_ = 0;
  std::array<std::optional<std::string_view>, Section::kNumSections> sections_;
  std::vector<std::string_view> dialects_;
  // The sections that are written anew.
  std::string entry_sizes_;
  std::string entries_;
  std::string resource_sizes_;
  std::string resources_;
  BytecodeOutline outline_;
};

}  // namespace

absl::StatusOr<BytecodeOutline> OutlineBytecode(std::string_view file) {
  return Outliner().Run(file);
}

}  // namespace graphlift
