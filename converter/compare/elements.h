// Compares tensors by their elements, whichever way those are stored.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_ELEMENTS_H_
#define GRAPHLIFT_CONVERTER_COMPARE_ELEMENTS_H_

#include <optional>
#include <string>

#include "google/protobuf/descriptor.h"
#include "graphlift/compare.h"
#include "graphlift/proto/tensor.pb.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift::compare {

// Whether `field` is one in which a tensor stores numbers or strings.
bool IsStorageField(const google::protobuf::FieldDescriptor& field);

// Whether those fields are exactly equal.
bool SameStorage(const proto::TensorProto& left,
                 const proto::TensorProto& right);

// Such as "1 value in float_val".
std::string DescribeStorage(const proto::TensorProto& tensor);

// Empty if the element types or counts differ, or if what either tensor stores
// does not fit its type and shape. Takes time linear in what is stored.
std::optional<TensorDifference> CompareElements(
    const proto::TensorProto& left, const proto::TensorProto& right);

// Both have one element type, and this shape.
TensorDifference CompareElements(const TensorValues& left,
                                 const TensorValues& right,
                                 const proto::TensorShapeProto& shape);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_ELEMENTS_H_
