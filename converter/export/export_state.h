// What the exporters of one model's graphs and functions share.

#ifndef GRAPHLIFT_CONVERTER_EXPORT_EXPORT_STATE_H_
#define GRAPHLIFT_CONVERTER_EXPORT_EXPORT_STATE_H_

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "converter/export/input_speller.h"
#include "converter/export/node_writer.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "graphlift/model.h"

namespace graphlift {

struct ExportState {
  const WarningHandler& warn;
  NodeWriter nodes;

  // Appends each node among `ops` to `out`, as the field `number` at `depth`.
  absl::Status WriteNodes(absl::Span<mlir::Operation* const> ops,
                          InputSpeller& speller, int number, int depth,
                          absl::Cord& out);

  using WriteRun = absl::FunctionRef<absl::Status(
      absl::Span<mlir::Operation* const>, ExportState&, absl::Cord&)>;
  // Appends what `write` gives for each run of `length` ops. The runs go side
  // by side, each with a state of its own.
  absl::Status WriteRuns(const std::vector<mlir::Operation*>& ops,
                         size_t length, WriteRun write, absl::Cord& out);

  // Warns of those `attrs` of `op` that `is_exported` does not know.
  void WarnOfDropped(
      mlir::Operation* op, mlir::DictionaryAttr attrs,
      llvm::function_ref<bool(llvm::StringRef)> is_exported) const;
};

std::vector<mlir::Operation*> OpsIn(mlir::Block& block);

// Puts `items` in the order in which the hint `names` lists them, with those
// that it does not list at the end. Items of one name keep their order.
template <typename Item, typename NameOf>
void RestoreOrder(Hint names, NameOf name_of,
                  google::protobuf::RepeatedPtrField<Item>& items) {
  if (!names.As<mlir::ArrayAttr>()) return;
  absl::flat_hash_map<std::string_view, std::deque<size_t>> positions;
  for (const auto [position, name] :
       llvm::enumerate(names.As<mlir::ArrayAttr>())) {
    if (const auto text = llvm::dyn_cast<mlir::StringAttr>(name))
      positions[text.getValue()].push_back(position);
  }
  absl::flat_hash_map<const Item*, size_t> ranks;
  for (const Item& item : items) {
    std::deque<size_t>& free = positions[name_of(item)];
    ranks[&item] = free.empty() ? SIZE_MAX : free.front();
    if (!free.empty()) free.pop_front();
  }
  std::stable_sort(
      items.pointer_begin(), items.pointer_end(),
      [&](const Item* a, const Item* b) { return ranks[a] < ranks[b]; });
}

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_EXPORT_EXPORT_STATE_H_
