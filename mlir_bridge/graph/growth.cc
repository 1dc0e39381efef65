#include "mlir_bridge/graph/growth.h"

#include <algorithm>
#include <cstddef>

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

constexpr int64_t kBytesPerItem = 64;

// The size of what `attr` holds, if that is no other attributes.
size_t BytesIn(mlir::Attribute attr) {
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attr))
    return text.size();
  if (const auto shape = llvm::dyn_cast<tf_type::ShapeAttr>(attr))
    return shape.getSizes().size() * sizeof(int64_t);
  if (const auto tensor = llvm::dyn_cast<tf_type::TensorProtoAttr>(attr))
    return tensor.getValue().size();
  if (const auto dense = llvm::dyn_cast<mlir::DenseIntOrFPElementsAttr>(attr))
    return dense.getRawData().size();
  if (auto blob = llvm::dyn_cast<mlir::DenseResourceElementsAttr>(attr))
    return blob.getData().size();
  size_t bytes = 0;
  if (const auto dense = llvm::dyn_cast<mlir::DenseStringElementsAttr>(attr)) {
    for (const llvm::StringRef text : dense.getRawStringData())
      bytes += sizeof(text) + text.size();
  }
  return bytes;
}

void Count(mlir::Attribute attr, int depth, int64_t& items) {
  if (depth > kMessageDepthLimit) items += Growth::kLimit + Growth::kFree;
  if (items > Growth::kLimit + Growth::kFree) return;
  items += 1 + static_cast<int64_t>(BytesIn(attr)) / kBytesPerItem;
  if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(attr)) {
    Count(func.getFunction().getAttr(), depth, items);
    Count(func.getAttrs(), depth, items);
  } else if (const auto list = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
    for (const mlir::Attribute item : list) Count(item, depth + 1, items);
  } else if (const auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(attr)) {
    for (const mlir::NamedAttribute entry : entries) {
      items += static_cast<int64_t>(entry.getName().size()) / kBytesPerItem;
      Count(entry.getValue(), depth + 1, items);
    }
  }
}

}  // namespace

absl::Status Growth::Add(int64_t items, std::string_view what) {
  return AddAll(std::max<int64_t>(items - kFree, 0), what);
}

absl::Status Growth::AddAll(int64_t items, std::string_view what) {
  total_ += items;
  if (total_ <= kLimit) return absl::OkStatus();
  return Invalid("spelling out ", what, " would grow the graph by more than ",
                 kLimit, " tensors and values, which is not supported");
}

int64_t CountItems(mlir::Attribute attr) {
  int64_t items = 0;
  Count(attr, /*depth=*/0, items);
  return items;
}

}  // namespace graphlift
