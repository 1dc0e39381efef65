// The ops from which TensorFlow 1 builds conditionals and loops.

#ifndef GRAPHLIFT_PROTO_OPS_DATAFLOW_H_
#define GRAPHLIFT_PROTO_OPS_DATAFLOW_H_

#include <string_view>

namespace graphlift {

// A kind covers an op and its form for references, such as "RefEnter".
enum class Dataflow {
  kNone,
  kControlTrigger,
  kEnter,
  kExit,
  kLoopCond,
  kMerge,
  kNextIteration,
  kSwitch,  // Also "_SwitchN".
};

Dataflow DataflowOf(std::string_view op);

// Whether `op` is one of those that have such a form, and not that form.
bool HasRefForm(std::string_view op);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_OPS_DATAFLOW_H_
