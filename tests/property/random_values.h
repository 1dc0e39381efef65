// Random names, numbers, tensors and attributes, with a taste for edge cases.

#ifndef GRAPHLIFT_TESTS_PROPERTY_RANDOM_VALUES_H_
#define GRAPHLIFT_TESTS_PROPERTY_RANDOM_VALUES_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "google/protobuf/map.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/tensor.pb.h"
#include "tests/property/random.h"

namespace graphlift::property {

using AttrMap = google::protobuf::Map<std::string, proto::AttrValue>;

// How deep funcs, variants and full types nest.
inline constexpr int kDeepestValue = 2;

// Always UTF-8.
std::string RandomName(Random& random);
std::string RandomBytes(Random& random);
int64_t RandomInteger(Random& random);
float RandomFloat(Random& random);
double RandomDouble(Random& random);

proto::DataType RandomDataType(Random& random);
proto::TensorShapeProto RandomShape(Random& random);
proto::TensorProto RandomTensor(Random& random, int depth = 0);
proto::FullTypeDef RandomFullType(Random& random, int depth = 0);

// `type` is spelled as in an op definition, such as "list(int)". If it is
// empty, the value is of any kind.
proto::AttrValue RandomAttr(Random& random, std::string_view type = "",
                            int depth = 0);
// Adds up to `most` attributes of any name and kind.
void AddRandomAttrs(Random& random, int most, AttrMap& attrs, int depth = 0);

}  // namespace graphlift::property

#endif  // GRAPHLIFT_TESTS_PROPERTY_RANDOM_VALUES_H_
