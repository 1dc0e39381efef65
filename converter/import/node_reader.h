// Reads serialized NodeDefs. Most nodes repeat the attributes of others, so the
// reader works on the wire format and lifts each distinct entry once.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_NODE_READER_H_
#define GRAPHLIFT_CONVERTER_IMPORT_NODE_READER_H_

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir_bridge/values/lift_value.h"

namespace graphlift {

// All of a node that does not depend on other nodes.
struct LiftedNode {
  std::string_view name;
  std::string_view op;
  size_t input_count = 0;
  mlir::DictionaryAttr attrs;
  mlir::DictionaryAttr hints;  // Null if it needs none.
  bool has_placeholder = false;
};

class NodeReader {
 public:
  // All nodes must lie within the flat `source`.
  NodeReader(absl::Cord source, mlir::MLIRContext* context);

  mlir::MLIRContext* context() const { return values_.context(); }
  ValueLifter& values() { return values_; }

  // Reads a node that stands at `depth` in its file, appends its inputs, and
  // gives its name. After a failure the reader is of no further use.
  absl::StatusOr<std::string_view> Read(std::string_view bytes, int depth,
                                        std::vector<std::string_view>& inputs);
  // Completes the nodes that were read since the last call.
  std::vector<LiftedNode> TakeNodes();

 private:
  struct Entry {
    mlir::StringAttr name;
    Lifted<> value;
  };

  absl::Status ReadFields(std::string_view bytes, int depth, LiftedNode& node,
                          std::vector<std::string_view>& inputs);
  absl::StatusOr<Entry> ReadEntry(std::string_view bytes, int depth);
  absl::StatusOr<Entry> LiftEntry(std::string_view bytes, int depth);
  // Lifts the fields that few nodes have, and returns their hints.
  absl::StatusOr<SparseDictionary> LiftRareFields(std::string_view bytes,
                                                  int depth);
  void AddRequiredDefault(std::string_view op);
  // Appends the node's attributes to `attrs_`, in order, and sets its hints.
  void KeepAttrs(SparseDictionary hints, LiftedNode& node);

  absl::Cord source_;
  ValueLifter values_;
  mlir::StringAttr name_attr_;
  mlir::StringAttr device_attr_;
  absl::flat_hash_map<std::string_view, Entry> lifted_entries_;
  std::vector<Entry> entries_;  // Those of the node that is being read.

  // The nodes that are not yet taken, and their attributes, node after node.
  std::vector<LiftedNode> nodes_;
  std::vector<mlir::NamedAttribute> attrs_;
  std::vector<size_t> attr_counts_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_NODE_READER_H_
