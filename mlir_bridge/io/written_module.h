// A module as MLIR's own writers must see it. They store every location whole,
// and a place in the file that was read is not to be written.

#ifndef GRAPHLIFT_MLIR_BRIDGE_IO_WRITTEN_MODULE_H_
#define GRAPHLIFT_MLIR_BRIDGE_IO_WRITTEN_MODULE_H_

#include <utility>
#include <vector>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace graphlift {

// Those writers have no hook for a location, so this is a copy of the ops,
// which shares their attributes and weights. A context without multithreading
// can have no other reader, and there the module itself is lent instead.
class WrittenModule {
 public:
  // `attrs` stand in for the module's own.
  WrittenModule(mlir::ModuleOp module, mlir::DictionaryAttr attrs);
  WrittenModule(const WrittenModule&) = delete;
  WrittenModule& operator=(const WrittenModule&) = delete;
  ~WrittenModule();

  mlir::ModuleOp get() const { return module_; }

 private:
  mlir::OwningOpRef<mlir::ModuleOp> copy_;
  mlir::ModuleOp module_;
  // What to give back.
  mlir::DictionaryAttr attrs_;
  std::vector<std::pair<mlir::Operation*, mlir::Location>> ops_;
  std::vector<std::pair<mlir::BlockArgument, mlir::Location>> arguments_;
};

}  // namespace graphlift

#endif  // GRAPHLIFT_MLIR_BRIDGE_IO_WRITTEN_MODULE_H_
