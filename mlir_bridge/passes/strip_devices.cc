#include <cstdint>

#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPDEVICES
#include "mlir_bridge/passes/passes.h.inc"

namespace {

template <typename Message>
int64_t ClearDevice(Message& message) {
  const bool had_device = !message.device().empty();
  message.clear_device();
  return had_device ? 1 : 0;
}

int64_t ClearDevices(proto::SavedVariable& variable) {
  int64_t count = ClearDevice(variable);
  for (proto::SavedVariable& component :
       *variable.mutable_experimental_distributed_variable_components()) {
    count += ClearDevices(component);
  }
  return count;
}

int64_t ClearDevices(proto::SavedObjectGraph& objects) {
  int64_t count = 0;
  for (proto::SavedObject& object : *objects.mutable_nodes()) {
    if (object.has_variable())
      count += ClearDevices(*object.mutable_variable());
    if (object.has_resource()) count += ClearDevice(*object.mutable_resource());
  }
  return count;
}

class StripDevices : public impl::StripDevicesBase<StripDevices> {
  absl::Status Apply(GraphEdit& edit) override {
    for (const Body body : edit.bodies()) {
      for (mlir::Operation* node : body.Nodes()) {
        if (tfg::NodeDevice(node).empty()) continue;
        SetNodeDevice(node, "");
        edit.report().Count("cleared the device of # node(s)");
      }
    }
    if (edit.meta_graph().has_object_graph_def()) {
      edit.report().Count(
          "cleared the device of # saved object(s)",
          ClearDevices(*edit.meta_graph().mutable_object_graph_def()));
    }
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
