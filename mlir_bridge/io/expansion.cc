#include "mlir_bridge/io/expansion.h"

#include <algorithm>
#include <string>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/MathExtras.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/io/read_limits.h"
#include "mlir_bridge/values/locations.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

// Roughly the memory that each takes as part of a protobuf.
constexpr uint64_t kItemBytes = 32;
constexpr uint64_t kFuncBytes = 512;
constexpr uint64_t kEntryBytes = 64;
constexpr uint64_t kDimensionBytes = 8;

// These two leave out the attributes and types inside.
uint64_t OwnBytes(mlir::Attribute attr) {
  return llvm::TypeSwitch<mlir::Attribute, uint64_t>(attr)
      .Case([](mlir::DictionaryAttr entries) {
        return kEntryBytes * entries.size();
      })
      .Case<mlir::DenseIntOrFPElementsAttr, mlir::DenseArrayAttr>(
          [](auto dense) { return dense.getRawData().size(); })
      .Case([](mlir::DenseStringElementsAttr dense) {
        uint64_t bytes = 0;
        for (const llvm::StringRef element : dense.getRawStringData())
          bytes += kItemBytes + element.size();
        return bytes;
      })
      .Case<tf_type::TensorProtoAttr, tf_type::PlaceholderAttr>(
          [](auto text) { return text.getValue().size(); })
      .Case([](tf_type::ShapeAttr shape) {
        return kDimensionBytes * shape.getSizes().size();
      })
      .Case<tf_type::FuncAttr, mlir::SymbolRefAttr>(
          [](auto) { return kFuncBytes; })
      .Default(uint64_t{0});
}

uint64_t OwnBytes(mlir::Type type) {
  const auto shaped = llvm::dyn_cast<mlir::ShapedType>(type);
  return shaped && shaped.hasRank() ? kDimensionBytes * shaped.getRank() : 0;
}

struct Extent {
  uint64_t bytes = 0;
  int depth = 0;

  void Add(Extent part) {
    bytes = llvm::SaturatingAdd(bytes, part.bytes);
    depth = std::max(depth, part.depth);
  }
};

class Measurer {
 public:
  // Leaves out the ops inside.
  Extent OfOp(mlir::Operation* op) {
    Extent extent = Of(op->getLoc());
    // No other op has this dictionary, as a rule, so it is not worth keeping.
    for (const mlir::NamedAttribute attr : op->getRawDictionaryAttrs()) {
      extent.Add({.bytes = kEntryBytes + attr.getName().size()});
      extent.Add(Of(attr.getValue()));
    }
    if (const mlir::Attribute properties = op->getPropertiesAsAttribute())
      extent.Add(Of(properties));
    for (const mlir::Type type : op->getResultTypes()) extent.Add(Of(type));
    for (const mlir::Type type : op->getOperandTypes()) extent.Add(Of(type));
    for (mlir::Region& region : op->getRegions()) {
      for (mlir::Block& block : region) {
        for (const mlir::BlockArgument argument : block.getArguments()) {
          extent.Add(Of(argument.getType()));
          extent.Add(Of(argument.getLoc()));
        }
      }
    }
    return extent;
  }

 private:
  Extent Of(mlir::Location location) {
    return Of(mlir::LocationAttr(location));
  }
  Extent Of(mlir::Type type) { return OfShared(type); }
  Extent Of(mlir::Attribute attr) {
    if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attr))
      return {.bytes = kItemBytes + text.size()};
    // A place is never written.
    if (llvm::isa<mlir::UnknownLoc, mlir::FileLineColRange>(attr))
      return {.bytes = kItemBytes};
    return OfShared(attr);
  }

  template <typename Value>
  Extent OfShared(Value value) {
    const void* key = value.getAsOpaquePointer();
    if (const auto known = known_.find(key); known != known_.end())
      return known->second;
    if (level_ > kValueNestingLimit) return {.depth = level_};
    Extent extent = {.bytes = kItemBytes + OwnBytes(value)};
    ++level_;
    value.walkImmediateSubElements(
        [&](mlir::Attribute inner) { extent.Add(Of(inner)); },
        [&](mlir::Type inner) { extent.Add(Of(inner)); });
    --level_;
    ++extent.depth;
    return known_[key] = extent;
  }

  llvm::DenseMap<const void*, Extent> known_;
  int level_ = 0;
};

}  // namespace

absl::Status CheckExpansion(mlir::ModuleOp module, uint64_t file_size) {
  Measurer measurer;
  Extent total;
  absl::Status status;
  module.walk([&](mlir::Operation* op) {
    total.Add(measurer.OfOp(op));
    const bool is_too_deep = total.depth > kValueNestingLimit;
    if (!is_too_deep && total.bytes <= ExpansionLimit(file_size))
      return mlir::WalkResult::advance();
    status = AtPlace(Invalid(is_too_deep ? NestedDeeperThan(kValueNestingLimit)
                                         : ExpandsTooFar()),
                     PlaceOf(op));
    return mlir::WalkResult::interrupt();
  });
  return status;
}

}  // namespace graphlift
