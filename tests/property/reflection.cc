#include "tests/property/reflection.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/unknown_field_set.h"
#include "proto/base/wire.h"
#include "tests/property/random_values.h"

namespace graphlift::property {
namespace {

using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Reflection;

std::vector<const FieldDescriptor*> FieldsInUse(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

// A map has its entries in another order in each process, so they are sorted.
std::vector<int> StableOrder(const Message& owner,
                             const FieldDescriptor* field) {
  const Reflection& reflection = *owner.GetReflection();
  std::vector<std::pair<std::string, int>> keyed;
  for (int i = 0; i < reflection.FieldSize(owner, field); ++i) {
    keyed.emplace_back(field->is_map()
                           ? SerializeDeterministically(
                                 reflection.GetRepeatedMessage(owner, field, i))
                           : "",
                       i);
  }
  std::ranges::sort(keyed);
  std::vector<int> order;
  for (const auto& [key, index] : keyed) order.push_back(index);
  return order;
}

void Collect(Message& message, std::vector<Message*>& all) {
  if (message.GetDescriptor()->map_key() == nullptr) all.push_back(&message);
  const Reflection& reflection = *message.GetReflection();
  for (const FieldDescriptor* field : FieldsInUse(message)) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      Collect(*reflection.MutableMessage(&message, field), all);
      continue;
    }
    for (const int i : StableOrder(message, field)) {
      Collect(*reflection.MutableRepeatedMessage(&message, field, i), all);
    }
  }
}

int RandomEnum(Random& random, const google::protobuf::EnumDescriptor& type) {
  return random.Odd() ? 77
                      : type.value(random.Below(type.value_count()))->number();
}

// Sets a singular field, or adds to a repeated one.
void Put(Random& random, Message& message, const FieldDescriptor* field,
         int depth) {
  const Reflection& reflection = *message.GetReflection();
#define GRAPHLIFT_PUT(TYPE, Name, value)                                       \
  case FieldDescriptor::CPPTYPE_##TYPE:                                        \
    return field->is_repeated() ? reflection.Add##Name(&message, field, value) \
                                : reflection.Set##Name(&message, field, value)
  switch (field->cpp_type()) {
    GRAPHLIFT_PUT(INT32, Int32, static_cast<int32_t>(RandomInteger(random)));
    GRAPHLIFT_PUT(UINT32, UInt32, static_cast<uint32_t>(RandomInteger(random)));
    GRAPHLIFT_PUT(INT64, Int64, RandomInteger(random));
    GRAPHLIFT_PUT(UINT64, UInt64, RandomInteger(random));
    GRAPHLIFT_PUT(FLOAT, Float, RandomFloat(random));
    GRAPHLIFT_PUT(DOUBLE, Double, RandomDouble(random));
    GRAPHLIFT_PUT(BOOL, Bool, random.OneIn(2));
    GRAPHLIFT_PUT(ENUM, EnumValue, RandomEnum(random, *field->enum_type()));
    GRAPHLIFT_PUT(STRING, String,
                  field->type() == FieldDescriptor::TYPE_BYTES
                      ? RandomBytes(random)
                      : RandomName(random));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
#undef GRAPHLIFT_PUT
  Message& inner = field->is_repeated()
                       ? *reflection.AddMessage(&message, field)
                       : *reflection.MutableMessage(&message, field);
  if (!field->is_map()) return FillRandomly(random, inner, depth + 1);
  Put(random, inner, field->message_type()->map_key(), depth);
  Put(random, inner, field->message_type()->map_value(), depth);
}

void RemoveElement(Message& message, const FieldDescriptor* field, int index) {
  const Reflection& reflection = *message.GetReflection();
  for (int i = index + 1; i < reflection.FieldSize(message, field); ++i) {
    reflection.SwapElements(&message, field, i - 1, i);
  }
  reflection.RemoveLast(&message, field);
}

// Makes the `choice`th of all possible removals. False if there are fewer.
bool Remove(Message& root, size_t choice) {
  for (Message* message : AllMessages(root)) {
    const Reflection& reflection = *message->GetReflection();
    if (!reflection.GetUnknownFields(*message).empty() && choice-- == 0) {
      reflection.MutableUnknownFields(message)->Clear();
      return true;
    }
    for (const FieldDescriptor* field : FieldsInUse(*message)) {
      if (choice-- == 0) {
        reflection.ClearField(message, field);
        return true;
      }
      if (!field->is_repeated()) continue;
      // Long lists of numbers would take for ever, and are quick to read past.
      constexpr size_t kLongest = 16;
      const size_t size = reflection.FieldSize(*message, field);
      if (size > kLongest) continue;
      if (choice < size) {
        RemoveElement(*message, field, StableOrder(*message, field)[choice]);
        return true;
      }
      choice -= size;
    }
  }
  return false;
}

}  // namespace

std::vector<Message*> AllMessages(Message& root) {
  std::vector<Message*> all;
  Collect(root, all);
  return all;
}

void FillRandomly(Random& random, Message& message, int depth) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (&type == proto::TensorProto::descriptor()) {
    return message.CopyFrom(RandomTensor(random));
  }
  constexpr int kDeepest = 5;
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    const auto* oneof = field->real_containing_oneof();
    if (!random.OneIn(oneof != nullptr ? oneof->field_count() : 2)) continue;
    if (field->message_type() != nullptr && depth >= kDeepest) continue;
    Put(random, message, field, depth);
    if (field->is_repeated() && random.OneIn(3))
      Put(random, message, field, depth);
  }
}

void AddUnknownField(Random& random, Message& message) {
  auto& fields = *message.GetReflection()->MutableUnknownFields(&message);
  const int number = random.Pick({100, 101, 1000, FieldDescriptor::kMaxNumber});
  switch (random.Below(5)) {
    case 0:
      return fields.AddVarint(number, RandomInteger(random));
    case 1:
      return fields.AddFixed32(number, static_cast<uint32_t>(random.Bits()));
    case 2:
      return fields.AddFixed64(number, random.Bits());
    case 3:
      return fields.AddGroup(number)->AddVarint(1, random.Below(3));
    default:
      return fields.AddLengthDelimited(number,
                                       std::string_view(RandomBytes(random)));
  }
}

std::string ChangeOneField(Random& random, Message& root) {
  Message& message = *random.Pick(AllMessages(root));
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (type.field_count() == 0 || random.OneIn(12)) {
    AddUnknownField(random, message);
    return "an unknown field";
  }
  const Reflection& reflection = *message.GetReflection();
  const std::vector<const FieldDescriptor*> in_use = FieldsInUse(message);
  const FieldDescriptor* field =
      in_use.empty() || random.OneIn(3)
          ? type.field(random.Below(type.field_count()))
          : random.Pick(in_use);
  const std::vector<int> order =
      field->is_repeated() ? StableOrder(message, field) : std::vector<int>();
  if (random.OneIn(4)) {
    order.empty() ? reflection.ClearField(&message, field)
                  : RemoveElement(message, field, random.Pick(order));
  } else if (order.size() > 1 && !field->is_map() && random.OneIn(3)) {
    reflection.SwapElements(&message, field, 0, random.Pick(order));
  } else {
    // A message that is added this deep holds no further messages.
    Put(random, message, field, /*depth=*/100);
    if (!order.empty() && !field->is_map() && random.OneIn(2)) {
      reflection.SwapElements(&message, field, random.Pick(order),
                              static_cast<int>(order.size()));
      reflection.RemoveLast(&message, field);
    }
  }
  return std::string(field->full_name());
}

void Shrink(Message& root,
            absl::FunctionRef<bool(const Message&)> still_fails) {
  const std::unique_ptr<Message> candidate(root.New());
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    for (size_t choice = 0;;) {
      candidate->CopyFrom(root);
      if (!Remove(*candidate, choice)) break;
      if (candidate->ByteSizeLong() < root.ByteSizeLong() &&
          still_fails(*candidate)) {
        root.CopyFrom(*candidate);
        has_shrunk = true;
      } else {
        ++choice;
      }
    }
  }
}

}  // namespace graphlift::property
