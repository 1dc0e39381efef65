#include "converter/check/findings.h"

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/types.h"

namespace graphlift::check {

void Findings::Add(mlir::Operation* op, Problem::Severity severity,
                   std::string cause) {
  if (severity == Problem::Severity::kError)
    first_errors_.try_emplace(op, cause);
  Problem problem = {.severity = severity, .cause = std::move(cause)};
  if (tfg::IsNode(op)) problem.node = tfg::NodeName(op);
  for (mlir::Operation* outer = op; outer != nullptr;
       outer = outer->getParentOp()) {
    if (auto function = llvm::dyn_cast<tfg::FuncOp>(outer))
      problem.function = function.getSymName();
    const mlir::FileLineColRange place = SplitLocation(outer->getLoc()).place;
    if (!place || !problem.file.empty()) continue;
    problem.file = place.getFilename().str();
    problem.line = static_cast<int>(place.getStartLine());
    problem.column = static_cast<int>(place.getStartColumn());
  }
  problems_[op].push_back(std::move(problem));
}

const ArgLayout* Findings::OutputsOf(mlir::Operation* node) {
  const auto [entry, is_new] = layout_of_.try_emplace(node, layouts_.size());
  if (is_new) layouts_.push_back(graph_.outputs(node));
  const std::optional<ArgLayout>& layout = layouts_[entry->second];
  return layout ? &*layout : nullptr;
}

proto::DataType Findings::TypeOf(mlir::Value tensor) {
  const Source source = SourceOf(tensor);
  if (source.node == nullptr) return DataTypeOf(tensor.getType());
  const ArgLayout* outputs = OutputsOf(source.node);
  if (outputs == nullptr) return proto::DT_INVALID;
  int64_t port = source.port;
  if (auto selection = tensor.getDefiningOp<tfg::GetResultOp>();
      selection && !selection.getName().empty()) {
    const ArgLayout::Arg* output = outputs->FindOutput(selection.getName());
    if (output == nullptr || port >= output->count) return proto::DT_INVALID;
    port += output->first;
  }
  const mlir::Type element = outputs->ElementType(port);
  return element ? DataTypeOf(element) : proto::DT_INVALID;
}

std::vector<Problem> Findings::Take() && {
  std::vector<Problem> all;
  if (problems_.empty()) return all;
  graph_.module()->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
    if (const auto found = problems_.find(op); found != problems_.end())
      llvm::move(found->second, std::back_inserter(all));
  });
  return all;
}

}  // namespace graphlift::check
