#include "proto/formats/text_proto.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "llvm/ADT/StringRef.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/model_message.h"
#include "proto/formats/python_spelling.h"
#include "proto/os/descriptor.h"

namespace graphlift {
namespace {

using ::google::protobuf::Any;
using ::google::protobuf::Descriptor;
using ::google::protobuf::DescriptorPool;
using ::google::protobuf::FeatureSet;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::FileDescriptor;
using ::google::protobuf::Message;
using ::google::protobuf::TextFormat;

// Lines and columns count from 0, as the parser's do.
struct Complaint {
  int line = 0;
  int column = 0;
  std::string text;

  bool IsOfRepetition() const {
    return text.ends_with("is specified multiple times.") ||
           absl::StrContains(text, "another member of oneof");
  }
};

// Copies a schema and its imports, except that a `string` may hold any bytes.
void CopyWithoutUtf8Rule(const FileDescriptor& file, DescriptorPool& pool) {
  if (pool.FindFileByName(file.name()) != nullptr) return;
  for (int i = 0; i < file.dependency_count(); ++i) {
    CopyWithoutUtf8Rule(*file.dependency(i), pool);
  }
  google::protobuf::FileDescriptorProto copy;
  file.CopyTo(&copy);
  if (copy.syntax() == "proto3") {
    copy.set_syntax("editions");
    copy.set_edition(google::protobuf::EDITION_2023);
    FeatureSet& features = *copy.mutable_options()->mutable_features();
    features.set_field_presence(FeatureSet::IMPLICIT);
    features.set_utf8_validation(FeatureSet::NONE);
  }
  pool.BuildFile(copy);
}

// One run of protobuf's parser.
class ParserRun : google::protobuf::io::ErrorCollector, TextFormat::Finder {
 public:
  ParserRun() {
    parser_.RecordErrorsTo(this);
    parser_.SetFinder(this);
    parser_.SetRecursionLimit(kMessageDepthLimit);
  }

  void WriteLocationsTo(TextFormat::ParseInfoTree& tree) {
    parser_.WriteLocationsTo(&tree);
  }

  // Each returns the first complaint. `Merge` lets a field be given again.
  std::optional<Complaint> Parse(std::string_view text, Message& message) {
    Reset(message);
    return parser_.ParseFromString(text, &message) ? std::nullopt : complaint_;
  }
  std::optional<Complaint> Merge(std::string_view text, Message& message) {
    Reset(message);
    return parser_.MergeFromString(text, &message) ? std::nullopt : complaint_;
  }

  // Whether the text spelled out this payload, instead of giving its bytes.
  bool WasExpanded(const Any& any) const { return expanded_.contains(&any); }

 private:
  void Reset(Message& message) {
    message.Clear();
    complaint_.reset();
    expanded_.clear();
  }

  void RecordError(int line, int column, std::string_view text) override {
    if (!complaint_)
      complaint_ = {std::max(line, 0), column, std::string(text)};
  }

  const Descriptor* FindAnyType(const Message& any, const std::string& prefix,
                                const std::string& name) const override {
    expanded_.insert(&any);
    const Descriptor* type = FindPayloadType(prefix + name);
    if (type == nullptr) return nullptr;
    // The parser serializes a payload before we can check its strings, and
    // with the real schema it would log those that are not UTF-8.
    CopyWithoutUtf8Rule(*type->file(), payload_schemas_);
    return payload_schemas_.FindMessageTypeByName(type->full_name());
  }

  TextFormat::Parser parser_;
  std::optional<Complaint> complaint_;
  mutable absl::flat_hash_set<const Message*> expanded_;
  mutable DescriptorPool payload_schemas_;
};

// The offset of the parser's position, in whose columns a tab reaches the next
// multiple of 8.
size_t OffsetOf(std::string_view text, int line, int column) {
  size_t offset = 0;
  for (; line > 0 && offset < text.size(); --line) {
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  }
  for (int at = 0; at < column && offset < text.size(); ++offset) {
    at += text[offset] == '\t' ? 8 - at % 8 : 1;
  }
  return offset;
}

std::string NoSuchField(std::string_view type_name, std::string_view field) {
  const Descriptor* type =
      DescriptorPool::generated_pool()->FindMessageTypeByName(type_name);
  std::string cause =
      absl::StrCat(TidyComplaint(type_name), " has no field ", Quoted(field));
  if (type == nullptr) return cause;
  if (const FieldDescriptor* similar = FindSimilarField(*type, field)) {
    absl::StrAppend(&cause, "; did you mean '", similar->name(), "'?");
  }
  return cause;
}

// As in `9: 1` or `9 {`, and unlike a stray value.
bool StartsFieldByNumber(llvm::StringRef text) {
  text = text.ltrim("0123456789").ltrim();
  return text.starts_with(":") || text.starts_with("{");
}

// Gives the place, from its first colon on, and the cause.
std::pair<std::string, std::string> Explain(const Complaint& complaint,
                                            std::string_view text) {
  size_t offset = OffsetOf(text, complaint.line, complaint.column);
  const std::string_view said = complaint.text;
  const std::vector<std::string_view> parts =
      absl::StrSplit(said, absl::MaxSplits('"', 4));
  // The parser is a token further by the time it finds a name wrong.
  const auto back_to = [&](std::string_view name) {
    if (offset > 0) offset = std::min(offset, text.rfind(name, offset - 1));
  };
  std::string cause = TidyComplaint(said);
  if (said.starts_with("Message is too deep")) {
    cause = TooDeep().message();
  } else if (said.starts_with("Could not find type") && parts.size() > 2) {
    back_to("[");
    cause = absl::StrCat(
        "the Any payload ", Quoted(parts[1]),
        " is spelled out, but its schema is not known here; give it as "
        "type_url and value, or use the binary file");
  } else if (parts.size() == 5 && parts[2] == " has no field named ") {
    back_to(parts[3]);
    cause = NoSuchField(parts[1], parts[3]);
  } else if ((said.starts_with("Unknown enumeration value") ||
              complaint.IsOfRepetition()) &&
             parts.size() > 2) {
    back_to(parts[1]);
  } else if (int number = 0;
             absl::SimpleAtoi(
                 absl::StripPrefix(said, "Expected identifier, got: "),
                 &number) &&
             StartsFieldByNumber(text.substr(offset))) {
    cause = absl::StrCat(
        "field ", number,
        " has a number for a name, which is how DebugString prints a field "
        "that it does not know; use the binary file");
  } else if (said.starts_with("Interpreting non ascii")) {
    cause =
        "a character that is not ASCII, such as a curly quote, stands outside "
        "a string";
  } else if (text.substr(offset).starts_with("//")) {
    cause = "a comment in a text proto starts with '#', not '//'";
  } else if (offset == text.size()) {
    cause = "the text ends too early: it is truncated, or lacks a closing '}'";
  }
  return {LineAndColumn(text, offset), cause};
}

// The parser keeps each entry of a map as it was given, until the map is used.
std::optional<std::string> FindRepeatedKey(const Message& message) {
  const Descriptor& type = *message.GetDescriptor();
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* map = type.field(i);
    if (!map->is_map()) continue;
    const FieldDescriptor* key = map->message_type()->map_key();
    if (key->type() != FieldDescriptor::TYPE_STRING) continue;
    absl::flat_hash_set<std::string> names;
    for (int j = 0, size = reflection.FieldSize(message, map); j < size; ++j) {
      const Message& entry = reflection.GetRepeatedMessage(message, map, j);
      const auto [name, is_new] =
          names.insert(entry.GetReflection()->GetString(entry, key));
      if (!is_new) return *name;
    }
  }
  return std::nullopt;
}

// Refuses what the parser lets through and no binary protobuf may hold, and
// warns of the first key that a map has twice.
absl::Status FinishParsed(const ParserRun& run, std::string_view path,
                          WarningHandler warn, Message& root) {
  Trail trail;
  return VisitMessages(root, trail, [&](Message& message) {
    const FieldDescriptor* field = FindMalformedString(message);
    if (field != nullptr && field->requires_utf8_validation()) {
      return Invalid(DescribeTrail(trail), "field '", field->name(),
                     "' is not UTF-8; save the file in that encoding");
    }
    if (const auto key = warn ? FindRepeatedKey(message) : std::nullopt) {
      std::exchange(warn, nullptr)(FormatWarning(
          path, absl::StrCat(DescribeTrail(trail), "the key ", Quoted(*key),
                             " is given twice; the last value counts")));
    }
    auto* any = google::protobuf::DynamicCastMessage<Any>(&message);
    return any != nullptr && run.WasExpanded(*any) ? NormalizePayload(*any)
                                                   : absl::OkStatus();
  });
}

// Keeps the sign of a NaN, which x86 sets and both of TensorFlow's parsers
// read.
class SignedNanPrinter : public TextFormat::FastFieldValuePrinter {
  void PrintFloat(float value,
                  TextFormat::BaseTextGenerator* out) const override {
    if (std::isnan(value) && std::signbit(value)) out->PrintLiteral("-");
    FastFieldValuePrinter::PrintFloat(value, out);
  }
  void PrintDouble(double value,
                   TextFormat::BaseTextGenerator* out) const override {
    if (std::isnan(value) && std::signbit(value)) out->PrintLiteral("-");
    FastFieldValuePrinter::PrintDouble(value, out);
  }
};

}  // namespace

absl::Status ParseTextProto(std::string_view text, std::string_view path,
                            const WarningHandler& warn, Message& message) {
  const std::optional<std::string> respelled = RespellForCppParser(text);
  if (respelled) text = *respelled;
  ParserRun run;
  std::optional<Complaint> complaint = run.Parse(text, message);
  if (complaint && complaint->IsOfRepetition()) {
    const auto [place, cause] = Explain(*complaint, text);
    complaint = run.Merge(text, message);
    if (!complaint && warn) {
      warn(FormatWarning(absl::StrCat(path, place),
                         cause + "; the last value counts"));
    }
  }
  if (!complaint) return AtPlace(FinishParsed(run, path, warn, message), path);
  const auto [place, cause] = Explain(*complaint, text);
  return AtPlace(Invalid(cause), absl::StrCat(path, place));
}

std::string LocateInTextProto(std::string_view text, const Descriptor& type,
                              absl::Span<const FieldStep> steps) {
  const std::optional<std::string> respelled = RespellForCppParser(text);
  if (respelled) text = *respelled;
  google::protobuf::Arena arena;
  TextFormat::ParseInfoTree root;
  ParserRun run;
  run.WriteLocationsTo(root);
  if (run.Merge(text, NewMessage(type, arena))) return "";

  const TextFormat::ParseInfoTree* tree = &root;
  const Descriptor* holder = &type;
  TextFormat::ParseLocation location;
  for (const auto [number, index] : steps) {
    const FieldDescriptor* field = holder->FindFieldByNumber(number);
    // A list in brackets has one location for all its elements.
    int last = index;
    while (last >= 0 && tree->GetTreeForNested(field, last + 1)) ++last;
    if (tree->GetLocation(field, last).line < 0) return "";
    location = tree->GetLocation(field, index);
    tree = tree->GetTreeForNested(field, index);
    if (tree == nullptr) return "";
    holder = field->message_type();
  }
  if (location.line < 0) return "";
  return LineAndColumn(text, OffsetOf(text, location.line, location.column));
}

bool PrintTextProto(const Message& message,
                    google::protobuf::io::ZeroCopyOutputStream& out) {
  TextFormat::Printer printer;
  printer.SetDefaultFieldValuePrinter(new SignedNanPrinter);
  return printer.Print(message, &out);
}

const FieldDescriptor* FindSimilarField(const Descriptor& type,
                                        std::string_view name) {
  const FieldDescriptor* nearest = nullptr;
  unsigned least = name.size() <= 4 ? 2 : 3;
  for (int i = 0; i < type.field_count(); ++i) {
    const unsigned distance = llvm::StringRef(name).edit_distance_insensitive(
        type.field(i)->name(), /*AllowReplacements=*/true, least);
    if (distance < least) {
      nearest = type.field(i);
      least = distance;
    }
  }
  return nearest;
}

std::string LineAndColumn(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return absl::StrCat(":", std::ranges::count(before, '\n') + 1, ":",
                      before.size() - (before.rfind('\n') + 1) + 1);
}

std::string TidyComplaint(std::string_view complaint) {
  constexpr size_t kLongest = 200;
  std::string text = absl::StrReplaceAll(Escaped(Head(complaint, kLongest)),
                                         {{"graphlift.proto.", ""}});
  if (text.ends_with('.')) text.pop_back();
  // Sentences start in lower case here, but type names and "JSON" do not.
  if (!complaint.starts_with("graphlift.") && text.size() > 1 &&
      !absl::ascii_isupper(text[1])) {
    text[0] = absl::ascii_tolower(text[0]);
  }
  return complaint.size() > kLongest ? text + "..." : text;
}

}  // namespace graphlift
