// The signatures in a TF2 model's object graph. Python's loader reads these,
// and ignores the MetaGraph's own.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_SIGNATURES_SIGNATURE_OBJECTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_SIGNATURES_SIGNATURE_OBJECTS_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift::passes {

using ObjectReference =
    proto::TrackableObjectGraph::TrackableObject::ObjectReference;

// All that lead to the signature's object. None if the model has no such.
std::vector<ObjectReference*> ReferencesToSignature(proto::MetaGraphDef& meta,
                                                    const std::string& key);

// The objects stay, since the others are known by their positions.
void DropSignatureObjects(proto::MetaGraphDef& meta,
                          absl::FunctionRef<bool(const std::string&)> goes);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_SIGNATURES_SIGNATURE_OBJECTS_H_
