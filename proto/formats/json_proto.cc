#include "proto/formats/json_proto.h"

#include <cstddef>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/type.pb.h"
#include "google/protobuf/util/type_resolver.h"
#include "google/protobuf/util/type_resolver_util.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/model_message.h"
#include "proto/formats/text_proto.h"

namespace graphlift {
namespace {

using ::google::protobuf::Any;
using ::google::protobuf::Descriptor;
using ::google::protobuf::Message;

// Marks the types that fields refer to, as opposed to those that an Any names.
constexpr std::string_view kSchemaPrefix = "schema";

std::string UrlOf(const Descriptor& type) {
  return absl::StrCat(kSchemaPrefix, "/", type.full_name());
}

class Resolver : public google::protobuf::util::TypeResolver {
 public:
  absl::Status ResolveMessageType(const std::string& url,
                                  google::protobuf::Type* type) override {
    if (const Descriptor* payload = FindPayloadType(url)) {
      return schemas_->ResolveMessageType(UrlOf(*payload), type);
    }
    if (schemas_->ResolveMessageType(url, type).ok()) return absl::OkStatus();
    return Invalid("the schema of the Any payload ", Quoted(url),
                   " is not known here; use the binary file");
  }

  absl::Status ResolveEnumType(const std::string& url,
                               google::protobuf::Enum* type) override {
    return schemas_->ResolveEnumType(url, type);
  }

 private:
  const std::unique_ptr<TypeResolver> schemas_{
      google::protobuf::util::NewTypeResolverForDescriptorPool(
          kSchemaPrefix, google::protobuf::DescriptorPool::generated_pool())};
};

// What precedes and what follows the first `separator`.
std::pair<std::string_view, std::string_view> Cut(std::string_view text,
                                                  std::string_view separator) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

// For what JavaScript and Python write although JSON does not allow it.
std::string_view HintAt(std::string_view json, size_t offset) {
  std::string_view before = json.substr(0, offset);
  const std::string_view after =
      absl::StripPrefix(json.substr(before.size()), "-");
  if (after.starts_with("NaN") || after.starts_with("Infinity")) {
    return "; NaN and Infinity need quotes in JSON";
  }
  // The parser has taken the bracket by the time it objects.
  if ((absl::ConsumeSuffix(&before, "}") ||
       absl::ConsumeSuffix(&before, "]")) &&
      absl::StripTrailingAsciiWhitespace(before).ends_with(',')) {
    return "; JSON allows no comma before a closing bracket";
  }
  return "";
}

// Protobuf says "invalid JSON in T @ a.b: ..., near 3:5 (offset 20): cause",
// with spaces added at random, or for some causes gives no place.
absl::Status Explain(const absl::Status& failure, std::string_view json,
                     std::string_view path) {
  std::string said(failure.message());
  absl::RemoveExtraAsciiWhitespace(&said);
  std::string_view cause = said;
  size_t offset = std::string_view::npos;
  const std::string_view place = Cut(said, "(offset ").second;
  if (const auto [number, rest] = Cut(place, "): ");
      absl::SimpleAtoi(number, &offset)) {
    cause = rest;
    if (absl::StrContains(cause, "too deeply nested")) {
      return AtPlace(TooDeep(),
                     absl::StrCat(path, LineAndColumn(json, offset)));
    }
  } else if (absl::StrContains(said, "unexpected EOF")) {
    cause = "the JSON ends too early: it is truncated, or lacks a closing '}'";
    offset = json.size();
  } else {
    // An enum's value or a type's name, whose first use is the one that fails.
    const std::string_view name = Cut(Cut(said, "'").second, "'").first;
    offset = name.empty() ? std::string_view::npos
                          : json.find(absl::StrCat("\"", name, "\""));
  }
  if (offset == std::string_view::npos) {
    return AtPlace(Invalid(TidyComplaint(cause)), path);
  }
  return AtPlace(Invalid(TidyComplaint(cause), HintAt(json, offset)),
                 absl::StrCat(path, LineAndColumn(json, offset)));
}

// JSON spells out every payload, and the parser writes its fields as they come.
absl::Status NormalizePayloads(Message& root, Trail& trail) {
  return VisitMessages(root, trail, [&](Message& message) -> absl::Status {
    auto* any = google::protobuf::DynamicCastMessage<Any>(&message);
    const Descriptor* type = any ? FindPayloadType(any->type_url()) : nullptr;
    if (type == nullptr) return absl::OkStatus();
    google::protobuf::Arena arena;
    ASSIGN_OR_RETURN(Message * payload,
                     ParseMessage(any->value(), *type, arena));
    RETURN_IF_ERROR(NormalizePayloads(*payload, trail));
    any->set_value(SerializeDeterministically(*payload));
    return absl::OkStatus();
  });
}

absl::StatusOr<std::string> Normalize(std::string_view bytes,
                                      const Descriptor& type) {
  google::protobuf::Arena arena;
  ASSIGN_OR_RETURN(Message * message, ParseMessage(bytes, type, arena));
  Trail trail;
  RETURN_IF_ERROR(NormalizePayloads(*message, trail));
  return SerializeDeterministically(*message);
}

// Protobuf rounds the largest float up, and Python refuses what lies beyond it.
// The same digits in a double are exact. Each value has a line of its own.
void SpellLargestFloatInFull(std::string& json) {
  constexpr std::string_view kRounded = "3.40282347e+38";
  constexpr std::string_view kInFull = "3.4028234663852886e+38";
  if (!absl::StrContains(json, kRounded)) return;
  std::string respelled;
  bool is_double = false;
  for (const std::string_view line :
       absl::StrSplit(json, '\n', absl::SkipEmpty())) {
    const std::string_view item =
        absl::StripSuffix(absl::StripLeadingAsciiWhitespace(line), ",");
    if (item.starts_with('"') && absl::StrContains(item, "\": ")) {
      is_double = item.starts_with("\"doubleVal\"") ||
                  item.starts_with("\"dcomplexVal\"") ||
                  item.starts_with("\"float64Value\"");
    }
    if (is_double || !item.ends_with(kRounded)) {
      absl::StrAppend(&respelled, line, "\n");
    } else {
      absl::StrAppend(&respelled,
                      absl::StrReplaceAll(line, {{kRounded, kInFull}}), "\n");
    }
  }
  json = std::move(respelled);
}

}  // namespace

absl::StatusOr<std::string> JsonToWire(std::string_view json,
                                       std::string_view path,
                                       const Descriptor& type) {
  Resolver resolver;
  std::string bytes;
  google::protobuf::json::ParseOptions options;
  const auto parse = [&] {
    bytes.clear();
    return google::protobuf::json::JsonToBinaryString(&resolver, UrlOf(type),
                                                      json, &bytes, options);
  };
  // The lenient mode lets the last of two equal keys win without a word, but
  // only it reads an empty Any.
  options.allow_legacy_nonconformant_behavior = false;
  absl::Status parsed = parse();
  if (absl::StrContains(parsed.message(), "@type")) {
    options.allow_legacy_nonconformant_behavior = true;
    parsed = parse();
  }
  if (!parsed.ok()) return Explain(parsed, json, path);
  absl::StatusOr<std::string> normal = Normalize(bytes, type);
  RETURN_IF_ERROR(AtPlace(normal.status(), path));
  return normal;
}

absl::StatusOr<std::string> PrintJson(const Message& message) {
  const Descriptor& type = *message.GetDescriptor();
  // From these bytes, unlike from the message, maps come out in order.
  const std::string bytes = SerializeDeterministically(message);
  Resolver resolver;
  std::string json;
  google::protobuf::json::PrintOptions options;
  options.add_whitespace = true;
  const absl::Status printed = google::protobuf::json::BinaryToJsonString(
      &resolver, UrlOf(type), bytes, &json, options);
  if (!printed.ok()) {
    return Invalid("cannot write JSON: ", TidyComplaint(printed.message()));
  }
  // Python reads "-0" as an integer, which has no sign.
  absl::StrReplaceAll({{" -0\n", " -0.0\n"}, {" -0,\n", " -0.0,\n"}}, &json);
  SpellLargestFloatInFull(json);
  if (json.size() >= kMessageSizeLimit) return TooLarge("the JSON");
  const absl::StatusOr<std::string> read = JsonToWire(json, "", type);
  if (!read.ok() || *read != bytes) {
    return Invalid(
        "JSON cannot hold this model: it would not read back the same, as "
        "happens beyond 100 levels of objects and arrays; write text or "
        "binary");
  }
  return json;
}

}  // namespace graphlift
