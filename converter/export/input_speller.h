// Gives the nodes of one graph or function their names, and its values the
// spelling by which inputs name them.

#ifndef GRAPHLIFT_CONVERTER_EXPORT_INPUT_SPELLER_H_
#define GRAPHLIFT_CONVERTER_EXPORT_INPUT_SPELLER_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Block.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/values/hints.h"
#include "proto/ops/op_table.h"

namespace graphlift {

class InputSpeller {
 public:
  InputSpeller(mlir::Block& body, const OpTable& ops);

  // Checks that each name in use stands for one thing, and makes names up for
  // nodes and arguments that have none. Without it, only what has a name can be
  // spelled.
  absl::Status AssignNames();

  // The name of the node or the argument that gives `value`.
  std::string_view NameOf(mlir::Value value) const;
  std::string_view NameOf(mlir::Operation* node) const;

  // Sets `spelling` to "x", "x:1" or "x:values:1". `port_hint` counts if it
  // still stands for the same tensor.
  absl::Status SpellValue(mlir::Value value, Hint port_hint,
                          std::string& spelling);

  // The `input` field of a node. It is valid until the next call.
  absl::StatusOr<absl::Span<const std::string>> SpellInputs(
      mlir::Operation* node, Hint hints);

 private:
  enum class Form { kGraph, kConcrete, kGeneric };

  absl::Status AppendPort(mlir::Value value, Hint port_hint,
                          std::string& spelling);
  absl::Status AppendOutputName(mlir::OpResult result, Hint port_hint,
                                std::string& spelling);
  void RestoreControlPositions(Hint positions, size_t data_count, size_t count);

  mlir::Block& body_;
  const OpTable& ops_;
  Form form_;
  mlir::StringAttr name_attr_;
  // Copies share them.
  using Names = llvm::DenseMap<const void*, mlir::StringAttr>;
  std::shared_ptr<Names> made_up_names_ = std::make_shared<Names>();
  llvm::DenseMap<mlir::OperationName, const OpInfo*> known_ops_;
  llvm::DenseMap<mlir::Operation*, std::optional<ArgLayout>> layouts_;
  // Never shrinks, so that strings are reused.
  std::vector<std::string> inputs_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_EXPORT_INPUT_SPELLER_H_
