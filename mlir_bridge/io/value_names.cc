#include "mlir_bridge/io/value_names.h"

#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/dialect/tfg.h"

namespace graphlift {

ValueNames::ValueNames(mlir::Operation* owner) {
  mlir::Block& body = owner->getRegion(0).front();
  if (auto function = llvm::dyn_cast<tfg::FuncOp>(owner)) {
    for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
      const auto name =
          function.getDataArgumentAttrs(i).getAs<mlir::StringAttr>(
              tfg::kArgNameAttr);
      arguments_.push_back(Unique(name ? name.getValue() : "arg"));
    }
  }
  ops_.reserve(body.getOperations().size());
  for (mlir::Operation& op : body) {
    auto named = llvm::dyn_cast<tfg::GetResultOp>(op);
    if (op.getNumResults() != 0)
      ops_[&op] = Unique(named ? named.getName() : tfg::NodeName(&op));
  }
}

void ValueNames::Append(mlir::Value value, std::string& out) const {
  const auto result = llvm::dyn_cast<mlir::OpResult>(value);
  if (result) {
    out += Of(result.getOwner());
  } else {
    out +=
        arguments_[llvm::cast<mlir::BlockArgument>(value).getArgNumber() / 2];
  }
  if (tfg::IsControl(value)) {
    out += ".ctl";
  } else if (result && result.getOwner()->getNumResults() > 2) {
    absl::StrAppend(&out, "#", result.getResultNumber());
  }
}

std::string_view ValueNames::Unique(llvm::StringRef name) {
  constexpr size_t kLongestStem = 40;
  name = name.substr(name.rfind('/') + 1).take_front(kLongestStem);
  stem_ = name.empty() || llvm::isDigit(name.front()) ? "%_" : "%";
  // A stem has no dot, so no suffix can make it equal to another.
  for (const char c : name) stem_ += llvm::isAlnum(c) ? c : '_';
  if (const int earlier = uses_of_stem_[stem_]++; earlier != 0)
    absl::StrAppend(&stem_, ".", earlier);
  return saver_.save(stem_);
}

}  // namespace graphlift
