// Hints record how the source spelled something, where that departs from what
// the exporter writes by default. They are the metadata of an op's fused
// location, which TensorFlow ignores. docs/mapping.md lists them.

#ifndef GRAPHLIFT_MLIR_BRIDGE_VALUES_HINTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_VALUES_HINTS_H_

#include "llvm/ADT/StringRef.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OperationSupport.h"

namespace graphlift {
namespace hint {

// Of a node, a function, an argument, a declared attribute or a func value:
// the hints of its values, by their names.
inline constexpr llvm::StringLiteral kAttrs = "attrs";

// Of a node or a return: for each data operand, the port as it was written.
inline constexpr llvm::StringLiteral kPorts = "ports";
// Of a node: the positions among its inputs at which control inputs stood.
inline constexpr llvm::StringLiteral kControlPositions = "control_positions";
// Of a node: its debug info and unknown fields, as a NodeDef.
inline constexpr llvm::StringLiteral kRest = "rest";
// Of a node or an argument: its full type, with the unknown fields.
inline constexpr llvm::StringLiteral kFullType = "full_type";

// Of a value: the source lacked it, and it is only there for TensorFlow.
inline constexpr llvm::StringLiteral kAbsent = "absent";
// That is so of one attribute, which TensorFlow's parser insists on for loops.
inline constexpr llvm::StringLiteral kAddedAttr = "parallel_iterations";
inline constexpr int64_t kAddedAttrValue = 10;
// Of a value: the fields that the IR has no place for, by message.
inline constexpr llvm::StringLiteral kValueRest = "value_rest";
inline constexpr llvm::StringLiteral kListRest = "list_rest";
inline constexpr llvm::StringLiteral kFuncRest = "func_rest";
inline constexpr llvm::StringLiteral kTensorRest = "tensor_rest";
// Of a list: a hint for each item.
inline constexpr llvm::StringLiteral kItems = "items";
// Of a shape or a tensor: the whole TensorShapeProto.
inline constexpr llvm::StringLiteral kShape = "shape";
// Of a tensor: it had no `tensor_shape`.
inline constexpr llvm::StringLiteral kNoShape = "no_shape";
// Of a tensor: `tensor_content` held this many elements.
inline constexpr llvm::StringLiteral kContent = "content";
// Of a tensor: a typed list held this many elements.
inline constexpr llvm::StringLiteral kListed = "listed";
// Of a `tensor_proto`: its bytes, where its text cannot restore them.
inline constexpr llvm::StringLiteral kBytes = "bytes";

// Of a function: a hint for each argument, result and declared attribute.
inline constexpr llvm::StringLiteral kArguments = "arguments";
inline constexpr llvm::StringLiteral kResults = "results";
inline constexpr llvm::StringLiteral kAttrDefs = "attr_defs";
// Of a function: the names of its declared attributes, in their order.
inline constexpr llvm::StringLiteral kAttrDefOrder = "attr_def_order";
// Of a function: it had no `signature`.
inline constexpr llvm::StringLiteral kNoSignature = "no_signature";
// Of an argument or a result: an ArgDef with just its `handle_data`.
inline constexpr llvm::StringLiteral kHandleData = "handle_data";

// Of a graph: the functions of its gradients, in their order.
inline constexpr llvm::StringLiteral kGradientOrder = "gradient_order";

// Of a module: shows that the locations have not been dropped.
inline constexpr llvm::StringLiteral kKept = "hints_kept";
// Of a module: its variables became constants, so it wants no checkpoint.
inline constexpr llvm::StringLiteral kFrozen = "frozen";

}  // namespace hint

// Reads a hint. One that is missing or of the wrong kind is null, and so is
// everything inside it: like a stale hint, it has no effect.
class Hint {
 public:
  Hint() = default;
  explicit Hint(mlir::Attribute attr) : attr_(attr) {}

  explicit operator bool() const { return static_cast<bool>(attr_); }
  mlir::Attribute attr() const { return attr_; }

  template <typename Kind>
  Kind As() const {
    return llvm::dyn_cast_if_present<Kind>(attr_);
  }
  Hint operator[](llvm::StringRef key) const {
    const auto entries = As<mlir::DictionaryAttr>();
    return Hint(entries ? entries.get(key) : nullptr);
  }
  Hint Item(size_t index) const {
    const auto items = As<mlir::ArrayAttr>();
    return Hint(items && index < items.size() ? items[index] : nullptr);
  }

 private:
  mlir::Attribute attr_;
};

// Builds a dictionary from those of its entries that are not null.
class SparseDictionary {
 public:
  explicit SparseDictionary(mlir::MLIRContext* context) : context_(context) {}

  SparseDictionary& Set(llvm::StringRef key, mlir::Attribute value) {
    if (value) entries_.append(key, value);
    return *this;
  }
  SparseDictionary& SetFlag(llvm::StringRef key, bool is_set) {
    return Set(key, is_set ? mlir::UnitAttr::get(context_) : nullptr);
  }
  // Leaves out an empty text.
  SparseDictionary& SetText(llvm::StringRef key, llvm::StringRef text) {
    return Set(key,
               text.empty() ? nullptr : mlir::StringAttr::get(context_, text));
  }
  // Leaves out a list of nothing but null hints; in others, those become `{}`.
  SparseDictionary& SetHints(llvm::StringRef key,
                             llvm::ArrayRef<mlir::DictionaryAttr> hints);

  mlir::DictionaryAttr Build() const {
    return entries_.getDictionary(context_);
  }
  mlir::DictionaryAttr BuildUnlessEmpty() const {
    return entries_.empty() ? nullptr : Build();
  }

 private:
  mlir::MLIRContext* context_;
  mlir::NamedAttrList entries_;
};

// A value in the IR, with its hint, which is null if it needs none.
template <typename Attr = mlir::Attribute>
struct Lifted {
  Attr attr;
  mlir::DictionaryAttr hint;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_VALUES_HINTS_H_
