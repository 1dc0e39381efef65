// Which tensors a node takes or gives, by its op and its attributes.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_ARG_LAYOUT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_ARG_LAYOUT_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "proto/ops/op_info.h"

namespace graphlift {

// A number in a short text must not make a node with more tensors than this.
inline constexpr int64_t kMostTensors = 1 << 16;

// The inputs or the results of a node, grouped by the named arguments of its
// op. It refers to the op.
class ArgLayout {
 public:
  struct Arg {
    const proto::OpDef::ArgDef* definition;
    int64_t first;  // The position of its first tensor.
    int64_t count;
    mlir::Attribute types;  // The value of its `type_attr` or `type_list_attr`.

    bool operator==(const Arg&) const = default;
  };

  // These give nothing if an attribute that counts tensors is missing or no
  // number.
  static std::optional<ArgLayout> OfInputs(const OpInfo& op,
                                           mlir::DictionaryAttr attrs);
  static std::optional<ArgLayout> OfOutputs(const OpInfo& op,
                                            mlir::DictionaryAttr attrs);

  bool operator==(const ArgLayout&) const = default;

  int64_t size() const { return size_; }
  llvm::ArrayRef<Arg> args() const { return args_; }

  // How many tensors come before the first argument whose count is a default.
  // TensorFlow's MLIR exporter crashes on finding the name of any other result.
  int64_t stated_size() const { return stated_size_.value_or(size_); }

  // The argument that the tensor at a position below `size()` belongs to.
  const Arg& ArgAt(int64_t tensor) const;

  // These take any position.
  //
  // The element type without `_REF`. Null if it is not known.
  mlir::Type ElementType(int64_t tensor) const;
  // The type in the IR: an unranked tensor of that, or else the opaque type.
  mlir::Type ValueType(int64_t tensor) const;
  bool IsRef(int64_t tensor) const;

  // These are for outputs.
  //
  // Null if the op has none of that name.
  const Arg* FindOutput(std::string_view name) const;
  // The one result that a port such as ":values:1" stands for in a function.
  std::optional<int64_t> FindResult(std::string_view port) const;

 private:
  using ArgDefs = google::protobuf::RepeatedPtrField<proto::OpDef::ArgDef>;

  ArgLayout(const OpInfo& op, mlir::MLIRContext* context)
      : op_(&op), context_(context) {}

  static std::optional<ArgLayout> Resolve(const OpInfo& op, const ArgDefs& args,
                                          mlir::DictionaryAttr attrs);

  const OpInfo* op_;
  mlir::MLIRContext* context_;
  llvm::SmallVector<Arg, 2> args_;
  int64_t size_ = 0;
  std::optional<int64_t> stated_size_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_ARG_LAYOUT_H_
