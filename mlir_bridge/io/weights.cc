#include "mlir_bridge/io/weights.h"

#include <functional>
#include <iterator>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/JSON.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/values/lifted_checkpoint.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

// The `tf` dialect keeps the node's name last among its location's names.
std::string NodeNameOf(mlir::Operation* op) {
  if (const llvm::StringRef name = tfg::NodeName(op); !name.empty())
    return name.str();
  const LocationParts location = SplitLocation(op->getLoc());
  return location.names.empty()
             ? ""
             : location.names.back().getValue().split('@').first.str();
}

std::string QualifiedName(mlir::Operation* op) {
  std::string name = NodeNameOf(op);
  for (; op != nullptr; op = op->getParentOp()) {
    const auto symbol = op->getAttrOfType<mlir::StringAttr>(
        mlir::SymbolTable::getSymbolAttrName());
    if (llvm::isa<mlir::ModuleOp>(op) && op->getBlock() != nullptr) {
      name = absl::StrCat(
          "meta_graphs[",
          std::distance(op->getBlock()->begin(), op->getIterator()), "]/",
          name);
    } else if (symbol && op->getNumRegions() != 0 &&
               (symbol != "main" ||
                op->getName().getStringRef() != "func.func")) {
      absl::StrAppend(&name, "@", symbol.str());
    }
  }
  return name;
}

class WeightFinder {
 public:
  std::vector<Weight> Find(mlir::ModuleOp module) && {
    module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
      user_ = op;
      Visit(op->isRegistered() ? op->getAttrDictionary()
                               : tfg::AttrsWithProperties(op));
    });
    return std::move(weights_);
  }

 private:
  // An attribute's name, or else a position in a list.
  struct Step {
    mlir::StringAttr name;
    size_t index = 0;
  };

  void VisitAt(Step step, mlir::Attribute attr) {
    path_.push_back(step);
    Visit(attr);
    path_.pop_back();
  }

  void Visit(mlir::Attribute attr) {
    if (const auto resource =
            llvm::dyn_cast<mlir::DenseResourceElementsAttr>(attr)) {
      Add(resource);
    } else if (const auto entries =
                   llvm::dyn_cast<mlir::DictionaryAttr>(attr)) {
      for (const mlir::NamedAttribute entry : entries)
        VisitAt({.name = entry.getName()}, entry.getValue());
    } else if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
      for (const auto [index, item] : llvm::enumerate(items))
        VisitAt({.index = index}, item);
    } else if (const auto func = llvm::dyn_cast<tf_type::FuncAttr>(attr)) {
      ++func_depth_;
      Visit(func.getAttrs());
      --func_depth_;
    }
  }

  void Add(mlir::DenseResourceElementsAttr resource) {
    const auto [known, is_new] =
        positions_.try_emplace(resource, weights_.size());
    if (is_new)
      weights_.push_back(
          {.attr = resource, .user = user_, .name = UniqueName()});
    weights_[known->second].is_in_func_value |= func_depth_ > 0;
  }

  std::string Name() const {
    const auto variables =
        user_->getAttrOfType<mlir::ArrayAttr>(kVariablesAttr);
    if (variables && path_.front().name == kVariablesAttr)
      return LabelOfLiftedValue(variables[path_[1].index]).str();
    std::string name = QualifiedName(user_);
    if (path_.size() != 1 || path_.front().name != "value") {
      for (const Step& step : path_) {
        step.name ? absl::StrAppend(&name, ":", step.name.str())
                  : absl::StrAppend(&name, "[", step.index, "]");
      }
    }
    return name;
  }

  std::string UniqueName() {
    const std::string name = llvm::json::fixUTF8(Name());
    std::string unique = name;
    while (!uses_of_name_.emplace(unique, 1).second)
      unique = absl::StrCat(name, "#", ++uses_of_name_[name]);
    return unique;
  }

  mlir::Operation* user_ = nullptr;
  llvm::SmallVector<Step> path_;
  int func_depth_ = 0;
  llvm::DenseMap<mlir::Attribute, size_t> positions_;
  // The safetensors format keeps one name for itself.
  absl::flat_hash_map<std::string, int> uses_of_name_ = {{"__metadata__", 1}};
  std::vector<Weight> weights_;
};

bool HasData(const Weight& weight) {
  return weight.attr.getRawHandle().getBlob() != nullptr;
}

}  // namespace

absl::Status Weight::Blame(const absl::Status& status) const {
  if (status.ok()) return status;
  return AtPlace(Within(status, "tensor", name), PlaceOf(user));
}

std::vector<Weight> FindWeights(mlir::ModuleOp module) {
  if (!HasBlob(module.getContext())) return {};
  std::vector<Weight> weights = WeightFinder().Find(module);
  std::erase_if(weights, std::not_fn(HasData));
  return weights;
}

std::vector<Weight> FindResourcesWithoutData(mlir::ModuleOp module) {
  std::vector<Weight> weights = WeightFinder().Find(module);
  std::erase_if(weights, HasData);
  return weights;
}

}  // namespace graphlift
