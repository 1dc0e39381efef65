#include "mlir_bridge/values/locations.h"

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace graphlift {
namespace {

bool IsBareName(mlir::Location location) {
  const auto name = llvm::dyn_cast<mlir::NameLoc>(location);
  return name && llvm::isa<mlir::UnknownLoc>(name.getChildLoc());
}

}  // namespace

LocationParts SplitLocation(mlir::Location location) {
  LocationParts parts;
  // Aliases let a short text nest locations deeply and share them many times
  // over, so this neither recurses nor visits one twice.
  llvm::SmallVector<mlir::Location> pending = {location};
  llvm::SmallPtrSet<const void*, 8> seen;
  while (!pending.empty()) {
    const mlir::Location next = pending.pop_back_val();
    if (!seen.insert(next.getAsOpaquePointer()).second) continue;
    if (const auto place = llvm::dyn_cast<mlir::FileLineColRange>(next)) {
      if (!parts.place) parts.place = place;
    } else if (const auto name = llvm::dyn_cast<mlir::NameLoc>(next)) {
      parts.names.push_back(name.getName());
    } else if (const auto call = llvm::dyn_cast<mlir::CallSiteLoc>(next)) {
      pending.push_back(call.getCallee());
    } else if (const auto fused = llvm::dyn_cast<mlir::FusedLoc>(next)) {
      if (!parts.hints)
        parts.hints = Hint(fused.getMetadata()).As<mlir::DictionaryAttr>();
      llvm::append_range(pending, llvm::reverse(fused.getLocations()));
    }
  }
  return parts;
}

mlir::Location JoinLocation(const LocationParts& parts,
                            mlir::MLIRContext* context) {
  llvm::SmallVector<mlir::Location> locations;
  for (const mlir::StringAttr name : parts.names)
    locations.push_back(mlir::NameLoc::get(name));
  if (parts.place) locations.push_back(parts.place);
  return mlir::FusedLoc::get(locations, parts.hints, context);
}

mlir::Location HintLocation(mlir::DictionaryAttr hints,
                            mlir::MLIRContext* context) {
  if (!hints) return mlir::UnknownLoc::get(context);
  return JoinLocation({.hints = hints}, context);
}

Hint HintsOf(mlir::Operation* op) {
  return Hint(SplitLocation(op->getLoc()).hints);
}

void SetHints(mlir::Operation* op, mlir::DictionaryAttr hints) {
  LocationParts parts = SplitLocation(op->getLoc());
  parts.hints = hints && !hints.empty() ? hints : nullptr;
  op->setLoc(JoinLocation(parts, op->getContext()));
}

mlir::Location WrittenLocation(mlir::Location location) {
  if (llvm::isa<mlir::UnknownLoc, mlir::FileLineColRange>(location)) {
    return mlir::UnknownLoc::get(location.getContext());
  }
  if (const auto fused = llvm::dyn_cast<mlir::FusedLoc>(location);
      fused && !fused.getMetadata() &&
      llvm::all_of(fused.getLocations(), IsBareName)) {
    return location;  // As that of each op in the executor dialect.
  }
  LocationParts parts = SplitLocation(location);
  parts.place = nullptr;
  return JoinLocation(parts, location.getContext());
}

std::string PlaceOf(mlir::Location location) {
  const mlir::FileLineColRange place = SplitLocation(location).place;
  if (!place) return "";
  if (place.getStartLine() == 0) return place.getFilename().str();
  return absl::StrCat(place.getFilename().str(), ":", place.getStartLine(), ":",
                      place.getStartColumn());
}

std::string PlaceOf(mlir::Operation* op) {
  for (; op != nullptr; op = op->getParentOp()) {
    if (std::string place = PlaceOf(op->getLoc()); !place.empty()) return place;
  }
  return "";
}

std::string FileOf(mlir::Operation* op) {
  const mlir::FileLineColRange place = SplitLocation(op->getLoc()).place;
  return place ? place.getFilename().str() : "";
}

}  // namespace graphlift
