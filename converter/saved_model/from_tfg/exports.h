// Chooses what a model exports: its signatures, or functions of its objects.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_EXPORTS_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_EXPORTS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "converter/executor/losses.h"
#include "graphlift/executor_options.h"
#include "mlir_bridge/passes/freeze/endpoints.h"

namespace graphlift::saved_model {

struct Export {
  std::string name;
  passes::Endpoints endpoints = {};  // In the main graph.
  bool is_signature = false;
  // The fields and the keys that the dialect has no place for.
  proto::SignatureDef rest = {};
  // The handle, if the name is that of a variable and of no function.
  mlir::Value variable = {};
};

// Adds a call to the graph for each function.
absl::StatusOr<std::vector<Export>> ChooseExports(const EntryOptions& options,
                                                  GraphEdit& graph,
                                                  executor::Losses& losses);

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_FROM_TFG_EXPORTS_H_
