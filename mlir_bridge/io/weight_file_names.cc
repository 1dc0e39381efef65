#include "mlir_bridge/io/weight_file_names.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/io/weight_file.h"
#include "proto/base/status.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/open_input.h"
#include "proto/os/paths.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

bool Consume(std::string_view& text, std::string_view token) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return absl::ConsumePrefix(&text, token);
}

// Reads `key = "value"`, and the comma after it.
bool ConsumeEntry(std::string_view& text, std::string_view key,
                  std::string& value) {
  if (!Consume(text, key) || !Consume(text, "=")) return false;
  text = absl::StripLeadingAsciiWhitespace(text);
  if (!text.starts_with('"')) return false;
  const size_t end = SkipStringLiteral(text, 0);
  value = ParseStringLiteral(text.substr(0, end)).value_or("");
  text.remove_prefix(end);
  Consume(text, ",");
  return true;
}

}  // namespace

absl::StatusOr<fs::path> WeightFileFor(const std::string& ir_path) {
  ASSIGN_OR_RETURN(fs::path path, FollowLinks(ir_path));
  // Any other extension may be all that tells two outputs apart.
  if (path.extension() == ".mlir") path.replace_extension();
  return path += ".safetensors";
}

fs::path ParkingPlaceOf(const fs::path& weights) {
  return weights.parent_path() /
         absl::StrFormat(".graphlift-%016x",
                         llvm::xxh3_64bits(weights.filename().native()));
}

std::vector<fs::path> PlacesOfWeightFile(const std::string& name,
                                         const std::string& ir_path) {
  const fs::path beside = fs::path(ir_path).replace_filename(name);
  std::error_code error;
  if (!fs::is_symlink(ir_path, error)) return {beside};
  const fs::path linked = fs::canonical(ir_path, error);
  if (error) return {beside};
  return {linked.parent_path() / name, beside};
}

std::optional<WeightReference> FindWeightReference(const std::string& ir_path) {
  if (!llvm::sys::fs::is_regular_file(ir_path)) return std::nullopt;
  const absl::StatusOr<InputFile> input = OpenInput(ir_path);
  if (!input.ok() || !HoldsMlir(*input)) return std::nullopt;
  const std::string_view attr = kWeightsAttr;
  std::string_view text = input->view();
  for (size_t at = text.find(attr); at != text.npos; at = text.find(attr)) {
    text.remove_prefix(at + attr.size());
    Consume(text, "\"");
    if (!Consume(text, "=") || !Consume(text, "{")) continue;
    WeightReference reference;
    while (ConsumeEntry(text, kWeightsFileKey, reference.name) ||
           ConsumeEntry(text, kWeightsIdKey, reference.id)) {
    }
    if (!reference.name.empty()) return reference;
  }
  return std::nullopt;
}

bool NeedsWeightFile(const std::string& ir_path, const fs::path& weights) {
  const std::optional<WeightReference> reference = FindWeightReference(ir_path);
  return reference &&
         std::ranges::any_of(
             PlacesOfWeightFile(reference->name, ir_path),
             [&](const fs::path& place) { return IsSameFile(place, weights); });
}

}  // namespace graphlift
