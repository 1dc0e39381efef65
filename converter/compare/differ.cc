#include "converter/compare/differ.h"

#include <algorithm>
#include <cstddef>
#include <map>

#include "absl/strings/str_cat.h"
#include "converter/compare/elements.h"
#include "google/protobuf/unknown_field_set.h"

namespace graphlift::compare {
namespace {

using ::google::protobuf::OneofDescriptor;
using ::google::protobuf::UnknownField;
using ::google::protobuf::UnknownFieldSet;

bool Has(const Message& owner, const FieldDescriptor& field) {
  return owner.GetReflection()->HasField(owner, &field);
}

std::string DescribeChoice(const Message& owner, const FieldDescriptor* field) {
  if (field == nullptr) return "no value";
  return absl::StrCat(field->name(), " ", Value(owner, *field).Describe());
}

std::vector<std::string> KeysOf(const std::vector<MapEntry>& entries) {
  std::vector<std::string> keys;
  for (const MapEntry& entry : entries) keys.push_back(entry.key);
  return keys;
}

std::string Encode(const UnknownField& field) {
  UnknownFieldSet alone;
  alone.AddField(field);
  std::string bytes;
  alone.SerializeToString(&bytes);
  return bytes;
}

}  // namespace

void Differ::CompareFields(const Place& place, const Message& left,
                           const Message& right) {
  const google::protobuf::Descriptor& type = *left.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    if (const OneofDescriptor* oneof = field.real_containing_oneof()) {
      if (field.index_in_oneof() == 0) CompareOneof(place, left, right, *oneof);
      continue;
    }
    if (rules_.IgnoresField(field) || IsStorageField(field)) continue;
    const Place inner = place.Field(field.name());
    const Fields fields{left, right, field};
    if (!field.is_repeated()) {
      CompareSingular(inner, fields);
    } else if (!CompareGraphField(inner, fields)) {
      field.is_map() ? CompareMaps(inner, fields)
                     : CompareRepeated(inner, fields);
    }
  }
  CompareUnknownFields(place, left, right);
}

// Which member is set is itself a value, so no rule forgives an empty one.
void Differ::CompareOneof(const Place& place, const Message& left,
                          const Message& right, const OneofDescriptor& oneof) {
  const auto* ours =
      left.GetReflection()->GetOneofFieldDescriptor(left, &oneof);
  const auto* theirs =
      right.GetReflection()->GetOneofFieldDescriptor(right, &oneof);
  if (ours != theirs) {
    Report(place, DescribeChoice(left, ours), DescribeChoice(right, theirs));
  } else if (ours != nullptr) {
    CompareValues(place.Field(ours->name()), Value(left, *ours),
                  Value(right, *ours));
  }
}

void Differ::CompareSingular(const Place& place, const Fields& fields) {
  const auto& [left, right, field] = fields;
  const Value ours(left, field);
  const Value theirs(right, field);
  const bool we_have = Has(left, field);
  const bool they_have = Has(right, field);
  if (!we_have && !they_have) return;
  if (we_have == they_have || !field.has_presence()) {
    CompareValues(place, ours, theirs);
  } else if (ours.is_message()) {
    CompareWithAbsent(place, field, we_have ? &ours.message() : nullptr,
                      they_have ? &theirs.message() : nullptr);
  } else if (!rules_.IgnoresPresence(field) || !ours.SameBytes(theirs)) {
    Report(place, we_have ? ours.Describe() : "",
           they_have ? theirs.Describe() : "");
  }
}

// Looks inside the one message that is there. That way the report lists the
// functions of a new library, and rules apply to what it holds.
void Differ::CompareWithAbsent(const Place& place, const FieldDescriptor& field,
                               const Message* left, const Message* right) {
  const Message& present = left != nullptr ? *left : *right;
  const size_t before = differences_.size();
  const Message& empty =
      *present.GetReflection()->GetMessageFactory()->GetPrototype(
          present.GetDescriptor());
  CompareMessages(place, left ? *left : empty, right ? *right : empty);
  if (differences_.size() == before && present.ByteSizeLong() == 0 &&
      !rules_.IgnoresPresence(field)) {
    Report(place, left ? "{}" : "", right ? "{}" : "");
  }
}

void Differ::CompareRepeated(const Place& place, const Fields& fields) {
  const auto same = [&](int i, int j) {
    // Messages are walked once, by ComparePair.
    return fields.field.message_type() == nullptr &&
           Value(fields.left, fields.field, i)
               .SameBytes(Value(fields.right, fields.field, j));
  };
  for (const Pair pair :
       PairDifferences(SizeOf(fields.left, fields.field),
                       SizeOf(fields.right, fields.field), same)) {
    ComparePair(place.Index(std::max(pair.left, pair.right)), fields, pair);
  }
}

void Differ::ComparePair(const Place& place, const Fields& fields, Pair pair) {
  const Value ours(fields.left, fields.field, pair.left);
  const Value theirs(fields.right, fields.field, pair.right);
  if (pair.left == kAbsent) {
    Report(place, "", theirs.Describe());
  } else if (pair.right == kAbsent) {
    Report(place, ours.Describe(), "");
  } else {
    CompareValues(place, ours, theirs);
  }
}

void Differ::CompareMaps(const Place& place, const Fields& fields) {
  const auto& [left, right, field] = fields;
  const std::vector<MapEntry> ours = SortedEntries(left, field);
  const std::vector<MapEntry> theirs = SortedEntries(right, field);
  const google::protobuf::Descriptor& entry = *field.message_type();
  const Place::Step step =
      entry.map_key()->cpp_type() == FieldDescriptor::CPPTYPE_STRING
          ? Place::Step::kStringKey
          : Place::Step::kNumberKey;
  for (const auto [i, j] : PairByKey(KeysOf(ours), KeysOf(theirs))) {
    const MapEntry& either = i != kAbsent ? ours[i] : theirs[j];
    const Place inner = place.Named(step, either.key);
    if (i != kAbsent && j != kAbsent) {
      if (!IsSameResult(field, ours[i].value, theirs[j].value)) {
        CompareValues(inner, ours[i].value, theirs[j].value);
      }
    } else if (entry.map_value()->message_type() ==
               proto::FunctionDef::ArgAttrs::descriptor()) {
      // Unlike other entries, this one says nothing just by being there.
      const Message* attrs = &either.value.message();
      CompareWithAbsent(inner, field, i != kAbsent ? attrs : nullptr,
                        j != kAbsent ? attrs : nullptr);
    } else {
      const std::string value = either.value.Describe();
      Report(inner, i != kAbsent ? value : "", j != kAbsent ? value : "");
    }
  }
}

// As with known fields, order counts only among fields of one number.
void Differ::CompareUnknownFields(const Place& place, const Message& left,
                                  const Message& right) {
  if (rules_.Has(Rule::kUnknownFields)) return;
  using List = std::vector<const UnknownField*>;
  std::map<int, std::pair<List, List>> by_number;
  const UnknownFieldSet& ours = left.GetReflection()->GetUnknownFields(left);
  for (int i = 0; i < ours.field_count(); ++i) {
    by_number[ours.field(i).number()].first.push_back(&ours.field(i));
  }
  const UnknownFieldSet& theirs =
      right.GetReflection()->GetUnknownFields(right);
  for (int i = 0; i < theirs.field_count(); ++i) {
    by_number[theirs.field(i).number()].second.push_back(&theirs.field(i));
  }
  for (const auto& [number, lists] : by_number) {
    const auto same = [&lists](int i, int j) {
      return Encode(*lists.first[i]) == Encode(*lists.second[j]);
    };
    for (const auto [i, j] :
         PairDifferences(static_cast<int>(lists.first.size()),
                         static_cast<int>(lists.second.size()), same)) {
      Report(place.Numbered(Place::Step::kUnknownField, number),
             i == kAbsent ? "" : Describe(*lists.first[i]),
             j == kAbsent ? "" : Describe(*lists.second[j]));
    }
  }
}

void Differ::CompareValues(const Place& place, const Value& left,
                           const Value& right) {
  if (left.is_message()) {
    return CompareMessages(place, left.message(), right.message());
  }
  std::string left_scratch;
  std::string right_scratch;
  const std::string_view ours = left.Bytes(left_scratch);
  const std::string_view theirs = right.Bytes(right_scratch);
  if (ours == theirs) return;
  Difference& difference = Report(place, left.Describe(), right.Describe());
  // The eye needs help this far in, and the description may stop short of it.
  constexpr ptrdiff_t kFar = 24;
  const ptrdiff_t offset =
      std::ranges::mismatch(ours, theirs).in1 - ours.begin();
  if (offset >= kFar) difference.note = absl::StrCat("from byte ", offset);
}

Difference& Differ::Report(const Place& place, std::string left,
                           std::string right) {
  Difference& difference = differences_.emplace_back();
  place.Locate(difference);
  if (left.empty() != right.empty()) {
    difference.kind =
        left.empty() ? Difference::Kind::kAdded : Difference::Kind::kRemoved;
  }
  difference.left = std::move(left);
  difference.right = std::move(right);
  return difference;
}

}  // namespace graphlift::compare
