#include "proto/containers/event_file.h"

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "llvm/Support/Endian.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/coding.h"

namespace graphlift {
namespace {

// Of the message `Event`.
constexpr int kFileVersionField = 3;
constexpr int kGraphField = 4;
constexpr int kMetaGraphField = 9;

constexpr size_t kLengthSize = 8;
constexpr size_t kChecksumSize = 4;

// Takes `size` bytes and their checksum. Nothing if the file ends too soon.
absl::StatusOr<std::optional<std::string_view>> TakeChecked(
    std::string_view& bytes, size_t size) {
  const std::optional<std::string_view> data = TakeBytes(bytes, size);
  if (!data) return std::nullopt;
  const std::optional<std::string_view> sum = TakeBytes(bytes, kChecksumSize);
  if (!sum) return std::nullopt;
  if (*sum != Fixed32(Checksum().Add(*data).Masked()))
    return Invalid("it fails its checksum");
  return data;
}

absl::StatusOr<std::optional<std::string_view>> TakeRecord(
    std::string_view& bytes) {
  ASSIGN_OR_RETURN(const std::optional<std::string_view> length,
                   TakeChecked(bytes, kLengthSize));
  if (!length) return std::nullopt;
  return TakeChecked(bytes, llvm::support::endian::read64le(length->data()));
}

std::optional<std::string_view> FindField(std::string_view event, int number) {
  if (event.size() >= kMessageSizeLimit) return std::nullopt;
  WireReader reader(event);
  for (WireField field; reader.Next(field);) {
    if (field.Holds(number)) return field.payload;
  }
  return std::nullopt;
}

}  // namespace

bool IsEventFile(std::string_view bytes) {
  constexpr size_t kLongestFirstRecord = 4096;
  bytes = bytes.substr(0, kLongestFirstRecord);
  const std::optional<std::string_view> first =
      TakeRecord(bytes).value_or(std::nullopt);
  return first && FindField(*first, kFileVersionField)
                      .value_or("")
                      .starts_with("brain.Event:");
}

absl::StatusOr<Model> DecodeEventFile(const InputFile& input,
                                      const ReadOptions& options) {
  const ModelKind kind = options.kind.value_or(ModelKind::kGraphDef);
  const int field =
      kind == ModelKind::kGraphDef ? kGraphField : kMetaGraphField;
  const std::string_view whole = input.view();
  std::optional<std::string_view> last;
  bool has_others = false;
  bool has_meta_graph = false;
  std::string damage;
  for (std::string_view rest = whole; !rest.empty();) {
    const size_t offset = whole.size() - rest.size();
    const auto event = TakeRecord(rest);
    // A run that is still going, or was killed, leaves half a record.
    if (!event.ok() || !*event) {
      damage = absl::StrCat("the record at offset ", offset,
                            event.ok() ? " is cut short" : " is damaged");
      break;
    }
    has_meta_graph |= FindField(**event, kMetaGraphField).has_value();
    if (const auto graph = FindField(**event, field)) {
      has_others |= last && last != graph;
      last = graph;
    }
  }
  if (!last) {
    return Invalid(
        "this TensorBoard event file holds no ", ModelKindName(kind),
        damage.empty() ? "" : ", and ", damage,
        has_meta_graph ? "; the option `kind` can ask for its MetaGraph" : "");
  }
  const auto warn = [&](std::string_view cause) {
    if (options.warn) options.warn(FormatWarning(input.path, cause));
  };
  if (!damage.empty()) warn(damage + ", so no later graph is read");
  if (has_others) warn("it holds several graphs; taking the last");
  return Model(kind,
               input.bytes.Subcord(last->data() - whole.data(), last->size()),
               {.path = input.path});
}

}  // namespace graphlift
