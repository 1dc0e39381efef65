// The values in a message, reached by reflection: equality and descriptions.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_VALUE_H_
#define GRAPHLIFT_CONVERTER_COMPARE_VALUE_H_

#include <string>
#include <string_view>
#include <vector>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/map.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"
#include "graphlift/proto/graph.pb.h"

namespace graphlift::compare {

using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;
using AttrMap = google::protobuf::Map<std::string, proto::AttrValue>;

// A singular field's value, or one element of a repeated field.
class Value {
 public:
  Value(const Message& owner, const FieldDescriptor& field, int index = -1)
      : owner_(&owner), field_(&field), index_(index) {}

  bool is_message() const { return field_->message_type() != nullptr; }
  bool is_string() const {
    return field_->cpp_type() == FieldDescriptor::CPPTYPE_STRING;
  }
  const Message& message() const;

  // The bytes of a string, or of a number in memory. They may be in `scratch`.
  std::string_view Bytes(std::string& scratch) const;
  // For values that are not messages. Floats compare by their bits.
  bool SameBytes(const Value& other) const;

  // Short and on one line, and never a tensor's data.
  std::string Describe() const;

 private:
  const Message* owner_;
  const FieldDescriptor* field_;
  int index_;
};

// How many elements a repeated field has.
int SizeOf(const Message& owner, const FieldDescriptor& field);

// Null unless `field` maps names to attribute values. Reflection would copy
// the values of a map, and these hold the weights.
const AttrMap* FindAttrMap(const Message& owner, const FieldDescriptor& field);

struct MapEntry {
  std::string key;  // A string itself, or a number's digits.
  Value value;
};

// The entries of a map field, sorted by `key`.
std::vector<MapEntry> SortedEntries(const Message& owner,
                                    const FieldDescriptor& field);

// Like Value::Describe.
std::string Describe(const Message& message);
std::string Describe(const google::protobuf::UnknownField& field);
std::string DescribeString(std::string_view bytes);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_VALUE_H_
