#include "mlir_bridge/graph/devices.h"

#include <array>
#include <cstdint>
#include <optional>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace graphlift {
namespace {

enum Part : uint8_t { kJob, kReplica, kTask, kType, kIndex, kPartCount };
// An open part is empty.
using Parts = std::array<std::string, kPartCount>;

std::optional<Parts> Parse(llvm::StringRef device) {
  Parts parts;
  for (const llvm::StringRef field : llvm::split(device, '/')) {
    const auto [key, value] = field.split(':');
    if (key == "job") {
      parts[kJob] = value;
    } else if (key == "replica") {
      parts[kReplica] = value;
    } else if (key == "task") {
      parts[kTask] = value;
    } else if (key == "device") {
      parts[kType] = value.split(':').first;
      parts[kIndex] = value.split(':').second;
    } else if (key.equals_insensitive("cpu") || key.equals_insensitive("gpu")) {
      parts[kType] = key.upper();
      parts[kIndex] = value;
    } else if (!field.empty()) {
      return std::nullopt;
    }
  }
  for (std::string& part : parts) {
    if (part == "*") part.clear();
  }
  return parts;
}

std::string Spell(const Parts& parts) {
  std::string device;
  if (!parts[kJob].empty()) absl::StrAppend(&device, "/job:", parts[kJob]);
  if (!parts[kReplica].empty())
    absl::StrAppend(&device, "/replica:", parts[kReplica]);
  if (!parts[kTask].empty()) absl::StrAppend(&device, "/task:", parts[kTask]);
  if (!parts[kType].empty()) {
    absl::StrAppend(&device, "/device:", parts[kType], ":",
                    parts[kIndex].empty() ? "*" : parts[kIndex]);
  }
  return device;
}

}  // namespace

bool IsDeviceName(llvm::StringRef device) {
  const auto is_number = [](llvm::StringRef text) {
    return text == "*" || llvm::all_of(text, llvm::isDigit);
  };
  return llvm::all_of(llvm::split(device, '/'), [&](llvm::StringRef field) {
    const auto [key, value] = field.split(':');
    if (key.empty() || key == "job") return true;
    if (key == "device") return is_number(value.split(':').second);
    return is_number(value) &&
           (key == "replica" || key == "task" ||
            llvm::is_contained<llvm::StringRef>(
                {"CPU", "CUSTOM", "EPU", "GPU", "TPU"}, key.upper()));
  });
}

std::string InheritDevice(llvm::StringRef own, llvm::StringRef outer) {
  if (own.empty()) return outer.str();
  if (outer.empty()) return own.str();
  const std::optional<Parts> stated = Parse(own);
  const std::optional<Parts> inherited = Parse(outer);
  if (!stated || !inherited) return own.str();
  Parts merged = *stated;
  for (auto [part, fallback] : llvm::zip(merged, *inherited)) {
    if (part.empty()) part = fallback;
  }
  return merged == *stated ? own.str() : Spell(merged);
}

}  // namespace graphlift
