// The nodes for global tensors and assets, and the saver of the variables.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_STATE_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_STATE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "converter/executor/losses.h"
#include "converter/executor/to_tfg/node_namer.h"
#include "converter/saved_model/to_tfg/contents.h"
#include "graphlift/proto/collections.pb.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift::saved_model {

// "node:port", for a node that has its name.
std::string TensorNameOf(mlir::Value value);

// What `State` leaves to be put around the graph.
struct StoredState {
  std::vector<mlir::Attribute> checkpoint;  // The items of a lifted one.
  std::vector<proto::VariableDef> variables;
};

class State {
 public:
  // Adds the variables and the assets. `meta` gets those and the saver.
  State(const Contents& contents, executor::NodeNamer& nodes,
        mlir::MLIRContext* context, proto::MetaGraphDef& meta);

  // These add the node when it is first asked for. They take a global tensor.
  mlir::Value Handle(mlir::StringAttr symbol);
  mlir::Value Constant(mlir::StringAttr symbol);
  // What a loader feeds while it restores and initializes.
  mlir::Value FedPath(mlir::StringAttr asset) const { return paths_.at(asset); }
  // The same at any later time.
  mlir::Value KeptPath(mlir::StringAttr asset);

  // The control tokens of what the init op has to run for `KeptPath`.
  const Values& set_up() const { return set_up_; }

  // Call it once, and last.
  absl::StatusOr<StoredState> AddSaver(executor::Losses& losses);

 private:
  mlir::Operation* Add(const std::string& name, NodeSpec spec);
  mlir::Value AddStrings(const std::string& name, llvm::ArrayRef<int64_t> shape,
                         llvm::ArrayRef<llvm::StringRef> texts);
  mlir::Value AddVariable(llvm::StringRef name, mlir::Type type);
  // These give the value, and the control token.
  mlir::Value AddRead(mlir::Value handle, mlir::Type type);
  mlir::Value AddAssignment(mlir::Value handle, mlir::Value value);

  const Contents& contents_;
  executor::NodeNamer& nodes_;
  mlir::Builder builder_;
  proto::MetaGraphDef& meta_;
  llvm::MapVector<mlir::StringAttr, mlir::Value> handles_;
  llvm::DenseMap<mlir::StringAttr, mlir::Value> constants_;
  llvm::DenseMap<mlir::StringAttr, mlir::Value> paths_;
  llvm::DenseMap<mlir::StringAttr, mlir::Value> kept_paths_;
  Values set_up_;
};

// As Python's loader takes it for a node: legal, and with no underscore first.
std::string NodeNameFor(llvm::StringRef text);

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_STATE_H_
