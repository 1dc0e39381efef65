// Device names, such as "/job:worker/task:0/device:GPU:1", of which any part
// may be left open.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_DEVICES_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_DEVICES_H_

#include <string>

#include "llvm/ADT/StringRef.h"

namespace graphlift {

// `own`, with the parts that it leaves open taken from `outer`. It keeps its
// spelling if it gains nothing, or if either name is ill-formed.
std::string InheritDevice(llvm::StringRef own, llvm::StringRef outer);

// False only if neither TensorFlow's Python nor its runtime would parse it.
bool IsDeviceName(llvm::StringRef device);

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_DEVICES_H_
