#include "mlir_bridge/io/written_module.h"

#include "mlir_bridge/values/locations.h"

namespace graphlift {

WrittenModule::WrittenModule(mlir::ModuleOp module, mlir::DictionaryAttr attrs)
    : copy_(module.getContext()->isMultithreadingEnabled() ? module.clone()
                                                           : nullptr),
      module_(copy_ ? *copy_ : module),
      attrs_(module->getAttrDictionary()) {
  module_->setAttrs(attrs);
  module_.walk([&](mlir::Operation* op) {
    if (const mlir::Location written = WrittenLocation(op->getLoc());
        written != op->getLoc()) {
      ops_.emplace_back(op, op->getLoc());
      op->setLoc(written);
    }
    for (mlir::Region& region : op->getRegions()) {
      for (mlir::Block& block : region) {
        for (mlir::BlockArgument argument : block.getArguments()) {
          arguments_.emplace_back(argument, argument.getLoc());
          argument.setLoc(WrittenLocation(argument.getLoc()));
        }
      }
    }
  });
}

WrittenModule::~WrittenModule() {
  module_->setAttrs(attrs_);
  for (const auto& [op, location] : ops_) op->setLoc(location);
  for (auto& [argument, location] : arguments_) argument.setLoc(location);
}

}  // namespace graphlift
