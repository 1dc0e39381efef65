// A typed view of the nodes in a module of the `tfg` dialect, for writing
// passes.
//
// A view is a pointer to an op: it is cheap to copy, and valid until that op is
// erased. Names are valid as long as the context. The IR must be valid. Build a
// node with `LiftNode`, and rewire or erase one with MLIR's own methods.

#ifndef GRAPHLIFT_NODE_H_
#define GRAPHLIFT_NODE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "graphlift/proto/tensor.pb.h"
#include "mlir/IR/Attributes.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/Value.h"
#include "mlir/IR/ValueRange.h"

namespace graphlift {

// The elements of a tensor attribute, in row-major order, whichever way it is
// stored. Large tensors are not copied and splats are not expanded. It shares
// ownership of its bytes, so it may outlive the context.
class Constant {
 public:
  // Fails for anything but a tensor of numbers or strings that has its data.
  static absl::StatusOr<Constant> Read(mlir::Attribute tensor);

  proto::DataType dtype() const;
  absl::Span<const int64_t> shape() const;
  int64_t size() const;
  // How many leading elements are stored. The last of them repeats to the end,
  // so a test of every element can stop here. One for a splat.
  int64_t stored_size() const;

  // Each of these gives nothing for an index that is out of range.
  //
  // An integer, quantized or not, or a bool. Nothing for other types, and for a
  // uint64 that does not fit.
  std::optional<int64_t> IntegerAt(int64_t index) const;
  // The nearest double to any of those, or to a float of any width.
  std::optional<double> NumberAt(int64_t index) const;
  // A string, or a number as `tensor_content` lays it out. The bytes are not
  // aligned, and are valid as long as this object or a copy of it.
  std::optional<std::string_view> BytesAt(int64_t index) const;

 private:
  friend class Node;
  struct Data;

  Constant() = default;

  std::shared_ptr<const Data> data_;
};

struct Input;

class Node {
 public:
  // Nothing for null, and for an op that is no node.
  static std::optional<Node> From(mlir::Operation* operation);

  bool operator==(const Node&) const = default;

  mlir::Operation* operation() const { return operation_; }
  // TensorFlow's name for the op, such as "MatMul".
  std::string op() const;
  // The function that holds the node; empty in the main graph.
  std::string_view function() const;
  // Whether it only stands for a node that inputs name but the graph lacks.
  bool is_external() const;

  std::string_view name() const;
  // The inputs of other nodes follow. Signatures, collections and colocations
  // do not; the `rename` pass updates those too.
  void SetName(std::string_view name) const;
  std::string_view device() const;
  // An empty device removes it.
  void SetDevice(std::string_view device) const;

  std::vector<Input> data_inputs() const;
  std::vector<Input> control_inputs() const;
  mlir::ResultRange data_results() const;
  mlir::Value control_result() const;

  // The attributes of the NodeDef, by their keys there; see values.h. `GetAttr`
  // gives null for a key that the node lacks, whatever its op's default.
  std::vector<std::string_view> attr_keys() const;
  mlir::Attribute GetAttr(std::string_view key) const;
  // A null value removes the attribute.
  void SetAttr(std::string_view key, mlir::Attribute value) const;

  // Reads a tensor attribute; by default the value of a `Const`.
  absl::StatusOr<Constant> ReadConstant(std::string_view key = "value") const;

 private:
  explicit Node(mlir::Operation* operation) : operation_(operation) {}

  mlir::Operation* operation_;
};

// One operand of a node, and where it comes from.
struct Input {
  mlir::Value value;
  // Empty for an argument of a function.
  std::optional<Node> producer;
  // The name of the producer or of the argument.
  std::string_view name;
  // Which of the producer's results it is; -1 for a control input. A generic
  // function reaches results by name: there it counts within `output`.
  int64_t index = 0;
  std::string_view output;
  // Whether it stands for all tensors of `output`, so that `index` does not
  // count.
  bool is_whole_output = false;
};

// The nodes in a module, a graph or a function, in their order and without the
// external ones. A module's include those of its functions and its MetaGraphs.
std::vector<Node> NodesIn(mlir::Operation* root);

// The first of those with this name in `function`, or else in the main graph or
// the function that `root` is. It searches linearly: to look up many names,
// index `NodesIn` once.
std::optional<Node> FindNode(mlir::Operation* root, std::string_view name,
                             std::string_view function = {});

}  // namespace graphlift

#endif  // GRAPHLIFT_NODE_H_
