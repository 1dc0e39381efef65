#include "proto/formats/unpack.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/sniff.h"
#include "proto/os/page_buffer.h"

namespace graphlift {
namespace {

using namespace std::string_view_literals;

constexpr size_t kBlock = 1 << 20;
constexpr std::string_view kGzipMagic = "\x1F\x8B";
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// The byte order of UTF-16 text, from its mark or from the zeros beside ASCII.
std::optional<llvm::endianness> Utf16Order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return std::nullopt;  // UTF-32
  if (bytes.starts_with("\xFF\xFE")) return llvm::endianness::little;
  if (bytes.starts_with("\xFE\xFF")) return llvm::endianness::big;
  const std::string_view start = bytes.substr(0, 128);
  for (const auto order : {llvm::endianness::little, llvm::endianness::big}) {
    size_t ascii = 0;
    bool has_letter = false;  // Empty nodes look like line breaks.
    for (size_t at = 0; at + 1 < start.size(); at += 2) {
      const uint16_t unit = llvm::support::endian::read16(&start[at], order);
      if (unit >= 0x80) continue;
      ascii += absl::ascii_isprint(unit) || absl::ascii_isspace(unit);
      has_letter |= absl::ascii_isalpha(unit);
    }
    if (has_letter && ascii >= 4 && ascii * 2 >= start.size() * 3 / 4) {
      return order;
    }
  }
  return std::nullopt;
}

absl::StatusOr<std::string> ConvertUtf16(std::string_view text,
                                         llvm::endianness order) {
  // LLVM takes the order from a mark, which the text may lack.
  const std::string marked = absl::StrCat(
      order == llvm::endianness::little ? "\xFF\xFE" : "\xFE\xFF", text);
  std::string converted;
  if (!llvm::convertUTF16ToUTF8String(
          llvm::ArrayRef(marked.data(), marked.size()), converted)) {
    return Invalid("the UTF-16 text is truncated or damaged");
  }
  converted.shrink_to_fit();
  return converted;
}

std::string_view WithoutMark(std::string_view text) {
  while (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  return text;
}

// Reads the members of a gzip file as one stream.
class GzipReader {
 public:
  explicit GzipReader(const InputFile& input) : input_(input) {
    constexpr int kGzipHeader = 16;
    inflateInit2(&stream_, MAX_WBITS + kGzipHeader);
  }
  GzipReader(const GzipReader&) = delete;
  ~GzipReader() { inflateEnd(&stream_); }

  bool done() const { return done_; }
  size_t consumed() const { return consumed_; }

  // Unzips up to a block into `space`, and returns how much that was.
  absl::StatusOr<size_t> Read(char* space) {
    const std::string_view block = input_.view().substr(consumed_, kBlock);
    stream_.next_in = reinterpret_cast<const Bytef*>(block.data());
    stream_.avail_in = block.size();
    stream_.next_out = reinterpret_cast<Bytef*>(space);
    stream_.avail_out = kBlock;
    const int result = inflate(&stream_, Z_NO_FLUSH);
    const size_t used = block.size() - stream_.avail_in;
    input_.ReleasePages(block.substr(0, used));
    consumed_ += used;
    if (result == Z_BUF_ERROR) {
      return Invalid("the gzip data is truncated at offset ", consumed_);
    }
    if (result == Z_STREAM_END) {
      // Tools that write whole blocks pad with zeros.
      done_ = input_.view().find_first_not_of('\0', consumed_) ==
              std::string_view::npos;
      inflateReset(&stream_);
    } else if (result != Z_OK) {
      return Invalid("the gzip data is damaged near offset ", consumed_, ": ",
                     stream_.msg != nullptr ? stream_.msg : zError(result));
    }
    return kBlock - stream_.avail_out;
  }

 private:
  const InputFile& input_;
  z_stream stream_ = {};
  size_t consumed_ = 0;
  bool done_ = false;
};

absl::Status UnzipUpTo(GzipReader& reader, size_t size, PageBuffer& out) {
  while (!reader.done() && out.view().size() < size) {
    ASSIGN_OR_RETURN(char* space, out.Reserve(kBlock));
    ASSIGN_OR_RETURN(const size_t count, reader.Read(space));
    out.Advance(count);
  }
  return absl::OkStatus();
}

// Finds out whether a file that looks large unzips to the limit, without
// keeping what it unzips to.
absl::Status CheckUnzippedSize(const InputFile& input) {
  // The last member ends with its size, modulo 4 GiB.
  const std::string_view zipped = input.view();
  uint64_t size = llvm::support::endian::read32le(
      &zipped[zipped.size() - sizeof(uint32_t)]);
  if (size < kMessageSizeLimit) {
    GzipReader reader(input);
    std::string scratch(kBlock, '\0');
    for (size = 0; !reader.done() && size < kMessageSizeLimit;) {
      ASSIGN_OR_RETURN(const size_t count, reader.Read(scratch.data()));
      size += count;
    }
  }
  return size < kMessageSizeLimit ? absl::OkStatus()
                                  : TooLarge("the unzipped file");
}

absl::StatusOr<absl::Cord> Unzip(const InputFile& input) {
  constexpr size_t kSample = 32 * kBlock;
  GzipReader reader(input);
  PageBuffer out;
  RETURN_IF_ERROR(UnzipUpTo(reader, kSample, out));
  const bool is_limited = !MayExceedMessageLimit(out.view());
  if (is_limited && !reader.done()) {
    // A truncated file ends in any bytes, so its trailer is believed only if
    // the ratio so far points the same way.
    const double estimate = static_cast<double>(out.view().size()) /
                            reader.consumed() * input.bytes.size();
    if (estimate >= kMessageSizeLimit * 0.75) {
      RETURN_IF_ERROR(CheckUnzippedSize(input));
    }
  }
  RETURN_IF_ERROR(
      UnzipUpTo(reader, is_limited ? kMessageSizeLimit : SIZE_MAX, out));
  if (!reader.done()) return TooLarge("the unzipped file");
  return std::move(out).ToFlatCord();
}

}  // namespace

bool MayExceedMessageLimit(std::string_view start) {
  std::string converted;
  if (const auto order = Utf16Order(start)) {
    // A block may end in the middle of a surrogate pair.
    const size_t size = std::min(start.size(), kBlock) / 2 * 2;
    const bool cuts_pair =
        (llvm::support::endian::read16(&start[size - 2], *order) & 0xFC00) ==
        0xD800;
    converted =
        ConvertUtf16(start.substr(0, size - (cuts_pair ? 2 : 0)), *order)
            .value_or("");
    start = converted;
  }
  return start.starts_with(kGzipMagic) || StartsLikeMlir(WithoutMark(start));
}

absl::Status Unpack(InputFile& input) {
  if (input.view().starts_with(kGzipMagic)) {
    ASSIGN_OR_RETURN(input.bytes, Unzip(input));
    input.is_mapped = false;
  }
  if (const auto order = Utf16Order(input.view())) {
    if (input.bytes.size() / 2 >= kMessageSizeLimit &&
        !MayExceedMessageLimit(input.view())) {
      return TooLarge("the text");
    }
    ASSIGN_OR_RETURN(std::string text, ConvertUtf16(input.view(), *order));
    input.bytes = MoveToCord(std::move(text));
    input.is_mapped = false;
  }
  if (input.view().starts_with(kUtf8Mark)) {
    // `RemovePrefix` would move a short rest out of the mapping.
    input.bytes = absl::MakeCordFromExternal(WithoutMark(input.view()),
                                             [whole = input.bytes] {});
  }
  return absl::OkStatus();
}

}  // namespace graphlift
