#include "converter/linalg/obstacles.h"

#include <map>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/body.h"
#include "proto/base/status.h"

namespace graphlift::linalg {

Obstacles::Id Obstacles::Add(mlir::Operation* node, std::string cause,
                             llvm::ArrayRef<Id> earlier, Remedy remedy) {
  Obstacle obstacle = {node, std::move(cause), remedy};
  llvm::copy_if(earlier, std::back_inserter(obstacle.earlier),
                [](Id id) { return id != kNone; });
  if (obstacle.cause.empty() && obstacle.earlier.size() <= 1)
    return obstacle.earlier.empty() ? kNone : obstacle.earlier[0];
  obstacles_.push_back(std::move(obstacle));
  is_needed_.push_back(false);
  return static_cast<Id>(obstacles_.size()) - 1;
}

void Obstacles::Need(Id id) {
  if (id != kNone) is_needed_[id] = true;
}

absl::Status Obstacles::Report() const {
  struct Line {
    llvm::DenseSet<mlir::Operation*> nodes;
    const Obstacle* first = nullptr;
  };
  std::map<std::string, Line> lines;  // By op.
  std::vector<bool> is_needed = is_needed_;
  bool wants_shapes = false, wants_cut = false;
  for (Id id = static_cast<Id>(obstacles_.size()) - 1; id >= 0; --id) {
    if (!is_needed[id]) continue;
    const Obstacle& obstacle = obstacles_[id];
    for (const Id earlier : obstacle.earlier) is_needed[earlier] = true;
    if (obstacle.cause.empty()) continue;
    Line& line = lines[tfg::TensorFlowOpName(obstacle.node->getName())];
    line.nodes.insert(obstacle.node);
    line.first = &obstacle;
    (obstacle.remedy == Remedy::kShapes ? wants_shapes : wants_cut) = true;
  }
  if (lines.empty()) return absl::OkStatus();
  std::string text =
      absl::StrCat(lines.size(), lines.size() == 1 ? " op" : " ops",
                   " cannot be lowered to Linalg");
  for (const auto& [op, line] : lines) {
    const llvm::StringRef function = BodyOf(line.first->node).function_name();
    absl::StrAppend(&text, &op == &lines.begin()->first ? ": " : "; ",
                    Quoted(op), " (", line.nodes.size(),
                    line.nodes.size() == 1 ? " node, " : " nodes, such as ",
                    Quoted(tfg::NodeName(line.first->node)),
                    function.empty() ? "" : " in " + Quoted(function),
                    "): ", line.first->cause);
  }
  if (wants_shapes)
    absl::StrAppend(&text, ". Give the inputs' shapes with the option `shape`");
  if (wants_cut)
    absl::StrAppend(&text,
                    ". Cut out a part without them, with the option `inputs` "
                    "and the option `outputs`");
  return Invalid(text);
}

}  // namespace graphlift::linalg
