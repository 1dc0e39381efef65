// The op definitions that one graph is imported with.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_OP_LOOKUP_H_
#define GRAPHLIFT_CONVERTER_IMPORT_OP_LOOKUP_H_

#include <cstdint>
#include <forward_list>
#include <set>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "graphlift/proto/graph.pb.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "proto/ops/op_table.h"

namespace graphlift {

class OpLookup {
 public:
  struct Op {
    mlir::OperationName name;
    const OpInfo* info;  // Null for an unknown op.
    // Its named outputs, and the length of the defaults that describe them.
    int64_t layout_cost = 0;
  };

  OpLookup(OpSources sources, mlir::MLIRContext* context);

  // `op` must outlive the lookup.
  Op Find(std::string_view op);

  // The outputs of a node, or null if they cannot be counted. A layout is
  // larger than all else that is kept of a node, so the lookup owns it, and
  // gives the same again while the nodes of an op and a type agree.
  const ArgLayout* LayoutOf(const OpInfo& op, mlir::DictionaryAttr attrs);

  // The OpList that export needs beside the built-in table. Null if it is
  // empty.
  mlir::DictionaryAttr LiftCarriedOps() const;

 private:
  mlir::MLIRContext* context_;
  OpTable table_;
  absl::flat_hash_map<std::string_view, Op> found_;
  // By the op and the type of its first output, with the latest in front.
  absl::flat_hash_map<std::pair<const OpInfo*, const void*>,
                      std::forward_list<ArgLayout>>
      layouts_;
  std::set<std::string_view> carried_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_OP_LOOKUP_H_
