// The op that a loader runs once, after it has restored the variables.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_INIT_OP_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_INIT_OP_H_

#include <string>
#include <vector>

#include "graphlift/proto/model.pb.h"

namespace graphlift {

// The names of what is run. A model that has no such op gives those of its
// table initializers, which Python's loader runs instead.
std::vector<std::string> InitOpsOf(const proto::MetaGraphDef& meta);

// Makes `node` the init op, in the one form that both loaders run whatever the
// model's assets are.
void SetInitOp(const std::string& node, proto::MetaGraphDef& meta);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_INIT_OP_H_
