// What the start of an input says about it. Nothing here reads a whole file.

#ifndef GRAPHLIFT_PROTO_FORMATS_SNIFF_H_
#define GRAPHLIFT_PROTO_FORMATS_SNIFF_H_

#include <cstddef>
#include <optional>
#include <string_view>

namespace graphlift {

// The most that is looked at.
inline constexpr size_t kSniffedBytes = 1 << 20;

// The last bytes of the sorted tables that checkpoints are stored in.
inline constexpr std::string_view kTableMagic =
    "\x57\xfb\x80\x8b\x24\x75\x47\xdb";

// Whether `text` has a byte that no editor would have put there.
bool HasControlBytes(std::string_view text);

// Whether `bytes` begin as MLIR does, text or bytecode.
bool StartsLikeMlir(std::string_view bytes);

// The length of the marker, such as "goo.gle/debugstr", that protobuf's
// DebugString puts before a text proto; 0 if `text` starts with none.
size_t DebugMarkerLength(std::string_view text);

// How a text proto or a JSON object begins.
struct TextStart {
  bool is_json = false;
  bool is_blank = false;         // Only spaces and comments, or "{}".
  std::string_view first_field;  // Empty if something else comes first.
};

// Reads as far as the first field, however many comments precede it.
TextStart ReadTextStart(std::string_view text);

// Says what `bytes` are and what to do, if their format has a signature.
std::optional<std::string_view> DescribeOtherFormat(std::string_view bytes);

// The same for a text proto or JSON whose first field is not a model's.
std::optional<std::string_view> DescribeOtherMessage(const TextStart& start);

// The same for the files that lie around a model and have no signature.
std::optional<std::string_view> DescribeSideFile(std::string_view path);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_SNIFF_H_
