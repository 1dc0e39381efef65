#include "proto/ops/dataflow.h"

#include "llvm/ADT/StringSwitch.h"

namespace graphlift {
namespace {

Dataflow OfOpWithRefForm(std::string_view op) {
  return llvm::StringSwitch<Dataflow>(op)
      .Case("Enter", Dataflow::kEnter)
      .Case("Exit", Dataflow::kExit)
      .Case("Merge", Dataflow::kMerge)
      .Case("NextIteration", Dataflow::kNextIteration)
      .Case("Switch", Dataflow::kSwitch)
      .Default(Dataflow::kNone);
}

}  // namespace

Dataflow DataflowOf(std::string_view op) {
  if (op.starts_with("Ref")) return OfOpWithRefForm(op.substr(3));
  return llvm::StringSwitch<Dataflow>(op)
      .Case("ControlTrigger", Dataflow::kControlTrigger)
      .Case("LoopCond", Dataflow::kLoopCond)
      .Case("_SwitchN", Dataflow::kSwitch)
      .Default(OfOpWithRefForm(op));
}

bool HasRefForm(std::string_view op) {
  return OfOpWithRefForm(op) != Dataflow::kNone;
}

}  // namespace graphlift
