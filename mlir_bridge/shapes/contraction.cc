#include "mlir_bridge/shapes/contraction.h"

#include <string>

#include "absl/strings/str_replace.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "proto/base/status.h"

namespace graphlift::shapes {
namespace {

constexpr char kEllipsis = '.';

// With one character for each ellipsis.
std::string EquationOf(NodeView& node) {
  if (node.name() == "Einsum")
    return absl::StrReplaceAll(node.Text("equation"), {{"...", "."}});
  const std::string batch = node.name().starts_with("Batch") ? "." : "";
  return absl::StrCat(
      batch, node.Flag("transpose_a") || node.Flag("adj_x") ? "km," : "mk,",
      batch, node.Flag("transpose_b") || node.Flag("adj_y") ? "nk" : "kn", "->",
      batch, "mn");
}

}  // namespace

std::optional<Contraction> Contraction::Of(NodeView& node) {
  const std::string equation = EquationOf(node);
  const auto [left, output] = llvm::StringRef(equation).split("->");
  llvm::SmallVector<llvm::StringRef, 2> terms;
  left.split(terms, ',');
  const bool is_einsum = node.name() == "Einsum";
  if (!node.Require(left.size() < equation.size() && terms.size() <= 2 &&
                        output.count(kEllipsis) <= 1 &&
                        (!is_einsum || std::ssize(terms) == node.num_inputs()),
                    "the equation does not fit the inputs")) {
    return std::nullopt;
  }

  llvm::SmallDenseMap<int, Size> sizes;  // By label.
  llvm::SmallVector<Shape, 2> shapes;
  Shape batch = Shape::Scalar();
  for (const auto [input, term] : llvm::enumerate(terms)) {
    const int named = static_cast<int>(term.size() - term.count(kEllipsis));
    const size_t ellipsis = term.find(kEllipsis);
    const Shape& shape =
        shapes.emplace_back(ellipsis == term.npos ? node.Ranked(input, named)
                                                  : node.AtLeast(input, named));
    node.Require(term.count(kEllipsis) <= 1, "an input has two ellipses");
    if (!node.ok() || !shape.has_rank()) return std::nullopt;
    for (const auto [at, label] : llvm::enumerate(term)) {
      if (at != ellipsis) {
        sizes[label] = node.Same(
            sizes[label], shape[at < ellipsis ? at : at - std::ssize(term)]);
        continue;
      }
      const Shape own = shape.From(at).Before(shape.rank() - named);
      // The first form of BatchMatMul does not broadcast.
      batch = node.name() == "BatchMatMul" && input > 0
                  ? node.Same(batch, own)
                  : node.Broadcast(batch, own);
    }
  }
  node.Require(batch.rank() == 0 || output.contains(kEllipsis),
               "the output lacks the axes of '...'");

  Contraction result;
  llvm::SmallDenseMap<int, int> loops;  // By label.
  const auto add_loop = [&](char label) {
    const auto [entry, is_new] = loops.try_emplace(label, result.loops.size());
    if (is_new) result.loops.push_back(sizes.lookup(label));
    return entry->second;
  };
  for (const char label : output) {
    if (label != kEllipsis) {
      node.Require(sizes.contains(label), "no input has the label ",
                   Quoted({&label, 1}));
      if (loops.contains(label)) node.GiveUp("the output repeats a label");
      add_loop(label);
      continue;
    }
    for (const Size size : batch.sizes()) {
      result.broadcast_loops.push_back(result.loops.size());
      result.loops.push_back(size);
    }
  }
  if (!node.ok()) return std::nullopt;
  result.output_rank = static_cast<int>(result.loops.size());
  for (const auto [term, shape] : llvm::zip(terms, shapes)) {
    auto& axes = result.inputs.emplace_back();
    for (const char label : term) {
      if (label != kEllipsis) {
        axes.push_back(add_loop(label));
        continue;
      }
      llvm::append_range(axes, llvm::ArrayRef(result.broadcast_loops)
                                   .take_back(shape.rank() + 1 - term.size()));
    }
  }
  return result;
}

Shape Contraction::OutputShape() const {
  return Shape(llvm::ArrayRef(loops).take_front(output_rank));
}

}  // namespace graphlift::shapes
