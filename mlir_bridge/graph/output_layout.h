// Which results a node has, by its op's definition and its attributes.

#ifndef GRAPHLIFT_MLIR_BRIDGE_GRAPH_OUTPUT_LAYOUT_H_
#define GRAPHLIFT_MLIR_BRIDGE_GRAPH_OUTPUT_LAYOUT_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "graphlift/proto/graph.pb.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace graphlift {

// The results of a node, grouped by the named outputs of its op. It refers to
// the definition that it was made from.
class OutputLayout {
 public:
  struct Output {
    const proto::OpDef::ArgDef* definition;
    int64_t first;  // The position of its first tensor among the results.
    int64_t count;
    mlir::Attribute types;  // The value of its `type_attr` or `type_list_attr`.
  };

  // Gives nothing if an attribute that counts tensors is missing or no number.
  static std::optional<OutputLayout> Resolve(const proto::OpDef& definition,
                                             mlir::DictionaryAttr attrs);

  int64_t size() const { return size_; }

  // The output that the result at a position below `size()` belongs to.
  const Output& OutputAt(int64_t result) const;

  // The element type of that result, without `_REF`. Null if it is not known.
  mlir::Type ElementType(int64_t result) const;

  // The one result that a port such as ":values:1" stands for in a function.
  std::optional<int64_t> FindResult(std::string_view port) const;

 private:
  OutputLayout(const proto::OpDef& definition, mlir::DictionaryAttr attrs)
      : definition_(&definition), attrs_(attrs) {}

  // The node's attribute, or else its default. May be null.
  mlir::Attribute Attr(std::string_view name) const;

  const proto::OpDef* definition_;
  mlir::DictionaryAttr attrs_;
  llvm::SmallVector<Output, 2> outputs_;
  int64_t size_ = 0;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_GRAPH_OUTPUT_LAYOUT_H_
