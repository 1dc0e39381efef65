// Fills, changes and shrinks messages of any type.

#ifndef GRAPHLIFT_TESTS_PROPERTY_REFLECTION_H_
#define GRAPHLIFT_TESTS_PROPERTY_REFLECTION_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "google/protobuf/message.h"
#include "tests/property/random.h"

namespace graphlift::property {

using ::google::protobuf::Message;

// `root` and every message in it, parents first, in an order that depends on
// the content alone. The entries of a map are left out, but not their values.
std::vector<Message*> AllMessages(Message& root);

// Those of one type.
template <typename Type>
std::vector<Type*> AllOfType(Message& root) {
  std::vector<Type*> found;
  for (Message* each : AllMessages(root)) {
    if (auto* typed = google::protobuf::DynamicCastMessage<Type>(each)) {
      found.push_back(typed);
    }
  }
  return found;
}

// Sets some of the fields of `message`, with no regard for what they mean.
void FillRandomly(Random& random, Message& message, int depth = 0);

// Adds one field that the schema lacks, of any wire type.
void AddUnknownField(Random& random, Message& message);

// Sets, clears, extends or reorders one field somewhere in `root`, and returns
// its name. By chance, a field may be set to the value that it had.
std::string ChangeOneField(Random& random, Message& root);

// Removes from `root` whatever can go while `still_fails` holds.
void Shrink(Message& root, absl::FunctionRef<bool(const Message&)> still_fails);

}  // namespace graphlift::property

#endif  // GRAPHLIFT_TESTS_PROPERTY_REFLECTION_H_
