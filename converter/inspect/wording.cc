#include "converter/inspect/wording.h"

#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "proto/base/status.h"
#include "proto/tensor/dtype.h"

namespace graphlift::inspect {

std::string Printable(std::string_view name) {
  constexpr size_t kLongest = 400;
  const std::string_view head = Head(name, kLongest);
  return Escaped(head) + (head.size() < name.size() ? "..." : "");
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
