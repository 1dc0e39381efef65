// Names, types and amounts as a person reads them.

#ifndef GRAPHLIFT_CONVERTER_INSPECT_WORDING_H_
#define GRAPHLIFT_CONVERTER_INSPECT_WORDING_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "converter/inspect/node_facts.h"
#include "graphlift/proto/tensor.pb.h"

namespace graphlift::inspect {

// With control characters spelled out, and shortened if it is very long.
std::string Printable(std::string_view name);

// As TensorFlow's Python names it: "float32".
std::string TypeName(proto::DataType dtype);

// "float32[?,224,224,3]", or as much of that as is known.
std::string TypeText(const TensorType& type);

// "97.5 MiB".
std::string SizeText(int64_t bytes);

// "1 node" and "1,831 nodes".
std::string CountText(int64_t count, std::string_view noun);

}  // namespace graphlift::inspect

#endif  // GRAPHLIFT_CONVERTER_INSPECT_WORDING_H_
