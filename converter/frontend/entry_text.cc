#include "converter/frontend/entry_text.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace graphlift::frontend {
namespace {

// Does not split within parentheses.
std::vector<std::string> Split(std::string_view list, char separator) {
  if (list.empty()) return {};
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : list) {
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (c == separator && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

// Scripts build such lists with a comma after each name.
std::vector<std::string> SplitNames(std::string_view list) {
  std::vector<std::string> names = absl::StrSplit(list, ',');
  for (std::string& name : names) absl::StripAsciiWhitespace(&name);
  std::erase(names, "");
  return names;
}

// Takes "DT_INT32" or "int32".
std::optional<proto::DataType> ParseDataType(std::string_view text) {
  std::string name(absl::StripPrefix(
      absl::AsciiStrToUpper(absl::StripAsciiWhitespace(text)), "DT_"));
  if (name == "FLOAT16") name = "HALF";
  if (name == "FLOAT32") name = "FLOAT";
  if (name == "FLOAT64") name = "DOUBLE";
  proto::DataType dtype = proto::DT_INVALID;
  proto::DataType_Parse("DT_" + name, &dtype);
  return dtype == proto::DT_INVALID ? std::nullopt : std::optional(dtype);
}

bool ParseSizes(std::string_view text, proto::TensorShapeProto& shape) {
  shape.set_unknown_rank(text == "*");
  if (text == "*" || text == "scalar") return true;
  for (const std::string& item : Split(text, ',')) {
    int64_t size = -1;
    if (item != "?" && (!absl::SimpleAtoi(item, &size) || size < -1))
      return false;
    shape.add_dim()->set_size(size);
  }
  return true;
}

bool ParseShape(std::string_view text, EntryInput& input) {
  return ParseSizes(text, input.shape.emplace());
}

// Also takes "DT_RESOURCE(2,3:DT_FLOAT)", in which the shape is optional. An
// empty text leaves the type to the graph.
bool ParseType(std::string_view text, EntryInput& input) {
  if (text.empty()) return true;
  const size_t open = text.find('(');
  input.dtype = ParseDataType(text.substr(0, open));
  if (open == std::string_view::npos) return input.dtype.has_value();
  std::string_view held = text.substr(open + 1);
  if (!input.dtype || !absl::ConsumeSuffix(&held, ")")) return false;
  const std::vector<std::string> parts = Split(held, ':');
  if (parts.empty() || parts.size() > 2) return false;
  const std::optional<proto::DataType> dtype = ParseDataType(parts.back());
  if (!dtype) return false;
  auto& subtype = input.subtypes.emplace_back();
  subtype.set_dtype(*dtype);
  return ParseSizes(parts.size() == 2 ? parts.front() : "*",
                    *subtype.mutable_shape());
}

// A flag that has an item for each input.
struct InputList {
  std::string_view flag;
  char separator;
  bool (*parse)(std::string_view, EntryInput&);
  std::string_view example;
};

constexpr InputList kTypes = {"--input-types", ',', ParseType,
                              "DT_FLOAT,DT_INT32"};
constexpr InputList kShapes = {"--input-shapes", ':', ParseShape,
                               "?,224,224,3:10:scalar:*"};

absl::Status Apply(const InputList& list, std::string_view text,
                   std::vector<EntryInput>& inputs) {
  const auto refuse = [&](std::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(
        "error: ", list.flag, " ", cause, "; write it like ", list.example));
  };
  const std::vector<std::string> items = Split(text, list.separator);
  // Without --inputs, the items are for those of the signature, in their order.
  if (inputs.empty()) inputs.resize(items.size());
  if (!items.empty() && items.size() != inputs.size()) {
    return refuse(absl::StrCat("has ", items.size(), " items for ",
                               inputs.size(), " inputs"));
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (!list.parse(items[i], inputs[i]))
      return refuse(absl::StrCat("cannot have '", items[i], "'"));
  }
  return absl::OkStatus();
}

}  // namespace

bool EntryText::IsGiven() const {
  return !(signature + function + inputs + types + shapes + outputs +
           control_outputs)
              .empty();
}

absl::StatusOr<EntryOptions> ParseEntry(const EntryText& text,
                                        EntryOptions entry) {
  entry.signature = text.signature;
  entry.function = text.function;
  for (const std::string& name : SplitNames(text.inputs))
    entry.inputs.push_back({.name = name});
  entry.outputs = SplitNames(text.outputs);
  entry.control_outputs = SplitNames(text.control_outputs);
  absl::Status status = Apply(kTypes, text.types, entry.inputs);
  status.Update(Apply(kShapes, text.shapes, entry.inputs));
  if (!status.ok()) return status;
  return entry;
}

}  // namespace graphlift::frontend
