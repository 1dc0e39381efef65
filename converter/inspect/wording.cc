#include "converter/inspect/wording.h"

#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "llvm/Support/ConvertUTF.h"
#include "proto/tensor/dtype.h"

namespace graphlift::inspect {
namespace {

// XML, and so SVG, cannot hold the last two code points of the basic plane.
bool IsShown(llvm::UTF32 code) {
  return code >= 0x20 && (code < 0x7F || code >= 0xA0) && code != 0xFFFE &&
         code != 0xFFFF;
}

}  // namespace

std::string Printable(std::string_view name) {
  constexpr size_t kLongest = 400;
  std::string shown;
  while (!name.empty() && shown.size() < kLongest) {
    const auto* start = reinterpret_cast<const llvm::UTF8*>(name.data());
    const llvm::UTF8* next = start;
    llvm::UTF32 code = 0;
    const bool is_valid =
        llvm::convertUTF8Sequence(&next, start + name.size(), &code,
                                  llvm::strictConversion) == llvm::conversionOK;
    const std::string_view character =
        name.substr(0, is_valid ? next - start : 1);
    if (is_valid && IsShown(code)) {
      shown += character;
    } else {
      shown += absl::CEscape(character);
    }
    name.remove_prefix(character.size());
  }
  return name.empty() ? shown : shown + "...";
}

std::string TypeName(proto::DataType dtype) {
  if (IsRefType(dtype)) return TypeName(RemoveRef(dtype)) + "_ref";
  if (dtype == proto::DT_HALF) return "float16";
  if (dtype == proto::DT_FLOAT) return "float32";
  if (dtype == proto::DT_DOUBLE) return "float64";
  return absl::AsciiStrToLower(absl::StripPrefix(DataTypeName(dtype), "DT_"));
}

std::string TypeText(const TensorType& type) {
  return absl::StrCat(
      type.dtype == proto::DT_INVALID ? "" : TypeName(type.dtype),
      type.shape == nullptr ? "" : Printable(ShapeText(*type.shape)));
}

std::string SizeText(int64_t bytes) {
  if (bytes < 1024) return absl::StrCat(bytes, " B");
  constexpr std::string_view kPrefixes = "KMGTPE";
  size_t prefix = 0;
  double size = bytes / 1024.0;
  for (; size >= 1024; size /= 1024) ++prefix;
  return absl::StrFormat("%.1f %ciB", size, kPrefixes[prefix]);
}

std::string CountText(int64_t count, std::string_view noun) {
  std::string digits = absl::StrCat(count);
  for (size_t end = digits.size(); end > 3; end -= 3)
    digits.insert(end - 3, ",");
  return absl::StrCat(digits, " ", noun, count == 1 ? "" : "s");
}

}  // namespace graphlift::inspect
