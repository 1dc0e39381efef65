// A node's attributes, and what is known of its inputs.
//
// Nothing here fails or reads out of bounds. A view notes the first thing that
// is wrong, answers with an unknown, and is asked for its `state` at the end.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_NODE_VIEW_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_NODE_VIEW_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "mlir/IR/Operation.h"
#include "mlir_bridge/shapes/facts.h"
#include "proto/ops/op_info.h"

namespace graphlift::shapes {

class NodeView {
 public:
  enum class State {
    kFine,
    kGaveUp,        // As for an attribute that is missing or of another kind.
    kContradicted,  // The op does not take such shapes or values.
  };

  // `inputs` must outlive the view.
  NodeView(mlir::Operation* node, const OpInfo& op,
           llvm::ArrayRef<const Facts*> inputs)
      : node_(node), op_(op), inputs_(inputs) {}

  mlir::Operation* node() const { return node_; }
  const OpInfo& op() const { return op_; }
  llvm::StringRef name() const { return op_.name(); }

  State state() const { return state_; }
  bool ok() const { return state_ == State::kFine; }
  const std::string& cause() const { return cause_; }

  // In these, a negative position counts from the last input.
  int num_inputs() const { return static_cast<int>(inputs_.size()); }
  const Facts& input(int position) const;
  const Shape& shape(int position) const { return input(position).shape; }
  // The shape, which has this rank.
  Shape Ranked(int position, int rank);
  // The shape, whose rank may still be unknown.
  const Shape& AtLeast(int position, int rank);
  const Shape& AtMost(int position, int rank);
  // The value of an integer or a boolean that has one element.
  Size Value(int position) const;
  // Each value, known or not, of integers whose number is known.
  std::optional<Sizes> Values(int position) const;
  // The same if all are known.
  std::optional<Integers> Constants(int position) const;
  // The shape that a vector of sizes stands for, with -1 for an unknown one.
  Shape AsShape(int position);

  // What the node states, or else the default. May be null.
  mlir::Attribute Attr(llvm::StringRef key) const;
  bool Declares(llvm::StringRef key) const {
    return op_.FindAttr(key) != nullptr;
  }
  int64_t Int(llvm::StringRef key);
  float Float(llvm::StringRef key);
  Shape ShapeAttr(llvm::StringRef key);
  proto::DataType Type(llvm::StringRef key);
  // These are false or empty for an attribute that the op does not declare.
  bool Flag(llvm::StringRef key);
  llvm::StringRef Text(llvm::StringRef key);
  Integers Ints(llvm::StringRef key);
  std::vector<Shape> ShapeAttrs(llvm::StringRef key);
  std::vector<proto::DataType> Types(llvm::StringRef key);

  // What is known of two that must be equal.
  Size Same(Size left, Size right);
  Shape Same(const Shape& left, const Shape& right);
  Shape Broadcast(const Shape& left, const Shape& right);
  // The position, from 0 on, that an axis in [-rank, rank) stands for.
  int Axis(int64_t axis, int rank);
  // A size, which must not be negative.
  Size Sized(Size size);

  // Gives `holds`, and contradicts unless it does.
  template <typename... Parts>
  bool Require(bool holds, const Parts&... cause) {
    if (!holds && ok()) Stop(State::kContradicted, absl::StrCat(cause...));
    return holds;
  }
  template <typename... Parts>
  void GiveUp(const Parts&... cause) {
    if (ok()) Stop(State::kGaveUp, absl::StrCat(cause...));
  }

 private:
  void Stop(State state, std::string cause);
  bool RequireRank(bool holds, int position, llvm::StringRef bound, int rank);
  template <typename Kind>
  Kind As(mlir::Attribute attr, llvm::StringRef key);
  mlir::ArrayAttr List(llvm::StringRef key);

  mlir::Operation* node_;
  const OpInfo& op_;
  llvm::ArrayRef<const Facts*> inputs_;
  State state_ = State::kFine;
  std::string cause_;
};

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_NODE_VIEW_H_
