// Attribute to AttrValue. Each `depth` is that of the AttrValue in its file, so
// that nothing is written that protobuf would refuse to read.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_LOWER_VALUE_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_LOWER_VALUE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/graph.pb.h"
#include "mlir_bridge/values/hints.h"

namespace graphlift {

absl::Status LowerValue(mlir::Attribute attr, Hint hints, int depth,
                        proto::AttrValue& value);

// Gives the serialized AttrValue, which shares the bytes of a large tensor.
absl::StatusOr<absl::Cord> LowerSerializedValue(mlir::Attribute attr,
                                                Hint hints, int depth);

// Lowers the attributes whose names start with `prefix`, and keys them without
// it. `hints` is keyed by attribute name. Refuses a key that `values` has.
absl::Status LowerValues(
    mlir::DictionaryAttr attrs, llvm::StringRef prefix, Hint hints, int depth,
    google::protobuf::Map<std::string, proto::AttrValue>& values);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_LOWER_VALUE_H_
