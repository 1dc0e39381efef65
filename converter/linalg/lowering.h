// How an op becomes upstream ops. `ops/` has a table for each family.

#ifndef GRAPHLIFT_CONVERTER_LINALG_LOWERING_H_
#define GRAPHLIFT_CONVERTER_LINALG_LOWERING_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "converter/linalg/tensor.h"
#include "mlir_bridge/shapes/node_view.h"

namespace graphlift::linalg {

// The values of the sizes that shape inference knows by symbols.
class Symbols {
 public:
  explicit Symbols(Emitter& emitter) : emitter_(emitter) {}

  // Nothing for an unknown.
  std::optional<Scalar> Find(shapes::Size size);
  std::optional<Scalars> Find(const shapes::Shape& shape);
  // A constant, or else the size's symbol.
  shapes::Size Name(Scalar size);

 private:
  Emitter& emitter_;
  Scalars values_;  // From symbol 1 on.
  llvm::DenseMap<mlir::Value, shapes::Size> names_;
  llvm::DenseMap<std::pair<int, int64_t>, Scalar> multiples_;
};

// A node while it is lowered. Its shape rule has passed: its inputs have ranks
// and static sizes that fit, and its first output has a rank. A lowering
// asserts what only a run can tell, and refuses with `GiveUp`.
class Node : public shapes::NodeView {
 public:
  Node(const NodeView& view, llvm::ArrayRef<Tensor> inputs,
       llvm::ArrayRef<shapes::Facts> facts, Symbols& symbols, Emitter& emitter)
      : NodeView(view),
        emitter(emitter),
        results(facts.size()),
        inputs_(inputs),
        facts_(facts),
        symbols_(symbols) {}

  // A negative position counts from the last input.
  const Tensor& operator[](int position) const {
    return inputs_[position < 0 ? position + num_inputs() : position];
  }
  llvm::ArrayRef<Tensor> inputs() const { return inputs_; }
  // The elements of a small input of integers, as sizes.
  Scalars Indices(int position);
  // The one element of an input, whatever its rank.
  Scalar Index(int position);
  Scalar Element(int position);
  // The same where they must be known by now. Gives up otherwise.
  std::optional<Axes> Known(int position);
  // An input that is such an axis, from 0 on.
  std::optional<int> KnownAxis(int position, int rank);

  // Of the outputs.
  proto::DataType dtype(int position = 0) const;
  const shapes::Facts& facts(int position = 0) const {
    return facts_[position];
  }
  Symbols& symbols() const { return symbols_; }
  // Converts to the output's type.
  void Set(const Tensor& result, int position = 0);

  Emitter& emitter;
  std::vector<Tensor> results;  // One that is not set cannot be used.

 private:
  llvm::ArrayRef<Tensor> inputs_;
  llvm::ArrayRef<shapes::Facts> facts_;
  Symbols& symbols_;
};

struct Lowering {
  std::string_view ops;  // With spaces between them.
  // Null for an op that the walk through a body sees to itself.
  void (*lower)(Node&);
  bool takes_lists = false;
};

// Null if the op has none.
const Lowering* FindLowering(std::string_view op);

struct Family {
  std::string_view title;
  std::span<const Lowering> lowerings;
};
Family ContractionLowerings();
Family ConvolutionLowerings();
Family ElementwiseLowerings();
Family GatherLowerings();
Family ImageLowerings();
Family LayoutLowerings();
Family ListLowerings();
Family NormalizationLowerings();
Family QuantizationLowerings();
Family ReductionLowerings();
Family SliceLowerings();
Family SourceLowerings();
std::vector<Family> AllFamilies();

// Gives a list its value, if it has none yet.
Tensor Materialize(const Tensor& list, ScalarRange item_sizes);

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_LOWERING_H_
