// Serializes NodeDefs. Most nodes repeat the attributes of others, so the
// writer works on the wire format and lowers each distinct entry once.

#ifndef GRAPHLIFT_CONVERTER_EXPORT_NODE_WRITER_H_
#define GRAPHLIFT_CONVERTER_EXPORT_NODE_WRITER_H_

#include <string>
#include <string_view>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/types/span.h"
#include "mlir/IR/Operation.h"
#include "mlir_bridge/values/locations.h"

namespace graphlift {

class NodeWriter {
 public:
  struct Node {
    mlir::Operation* op;
    mlir::DictionaryAttr attrs;
    const LocationParts& location;
    std::string_view name;
    absl::Span<const std::string> inputs;
    int depth;  // In its file.
  };

  // Appends the node to `out` as the field `number` of its graph or function.
  absl::Status Write(const Node& node, int number, absl::Cord& out);

 private:
  absl::Status WriteText(int number, std::string_view text);
  absl::Status WriteAttr(mlir::NamedAttribute attr, Hint hints, int depth);
  absl::Status WriteRareFields(const Node& node, mlir::Attribute full_type);
  // Moves `fields_` to the end of `large_fields_`, to keep their order.
  void SpillFields();

  // The node that is being written is these two, in this order.
  absl::Cord large_fields_;
  std::string fields_;

  llvm::DenseMap<mlir::OperationName, std::string> op_names_;
  // Whole `attr` fields, by name, value, hint and depth.
  absl::flat_hash_map<std::tuple<const void*, const void*, const void*, int>,
                      std::string>
      entries_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_EXPORT_NODE_WRITER_H_
