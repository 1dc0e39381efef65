// Tensors as values of the IR, and the few ways in which all lowerings make
// them. Only this folder's own sources read the headers of `tensor`, `linalg`
// and `scf`, which take long to compile.

#ifndef GRAPHLIFT_CONVERTER_LINALG_TENSOR_H_
#define GRAPHLIFT_CONVERTER_LINALG_TENSOR_H_

#include <concepts>
#include <cstdint>
#include <optional>

#include "converter/linalg/scalar.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir/IR/AffineMap.h"

namespace graphlift::linalg {

using Axes = llvm::SmallVector<int64_t>;
using ScalarRange = llvm::ArrayRef<Scalar>;

// A size is static in the value's type exactly if it is a constant here.
struct Tensor {
  // Reads the dynamic sizes off the value.
  static Tensor Of(Emitter& emitter, mlir::Value value, proto::DataType dtype);
  static Tensor Empty(Emitter& emitter, ScalarRange sizes,
                      proto::DataType dtype);
  static Tensor Filled(ScalarRange sizes, Scalar element,
                       proto::DataType dtype);
  static Tensor Zeros(Emitter& emitter, ScalarRange sizes,
                      proto::DataType dtype);
  // `sizes` must be static. Each element is converted to `dtype`.
  static Tensor FromElements(Emitter& emitter, ScalarRange sizes,
                             ScalarRange elements, proto::DataType dtype);
  static Tensor FromScalar(Scalar element, proto::DataType dtype);

  int rank() const { return static_cast<int>(sizes.size()); }
  // A negative axis counts from the end.
  Scalar size(int axis) const { return sizes[axis < 0 ? axis + rank() : axis]; }
  Scalar Count() const;

  Scalar At(ScalarRange index = {}) const;

  // The same tensor, whose sizes are known to be these.
  Tensor WithSizes(ScalarRange known) const;
  // The same, after asserting that they are.
  Tensor Conform(ScalarRange wanted) const;

  Tensor To(proto::DataType wanted) const;
  Tensor Reshape(ScalarRange wanted) const;
  // Axis i of the result is axis `order[i]`.
  Tensor Transpose(llvm::ArrayRef<int64_t> order) const;
  Tensor MoveAxis(int from, int to) const;
  // As NumPy does it, also where a dynamic size turns out to be 1.
  Tensor BroadcastTo(ScalarRange wanted) const;
  Tensor Pad(ScalarRange before, ScalarRange after, Scalar element) const;

  // `strides` are positive, and by default 1.
  Tensor Slice(ScalarRange offsets, ScalarRange counts,
               ScalarRange strides = {}) const;
  Tensor Slice(int axis, Scalar offset, Scalar count) const;
  Tensor WithSlice(ScalarRange offsets, const Tensor& part) const;
  // What the first axes' `index` leaves.
  Tensor Row(ScalarRange index) const;
  Tensor WithRow(ScalarRange index, const Tensor& row) const;

  Emitter* emitter = nullptr;
  // A list is a tensor with an axis for its items. Until the shape of those is
  // known, it has only that size and no value.
  mlir::Value value;
  proto::DataType dtype = proto::DT_INVALID;
  Scalars sizes;
  bool is_list = false;
};

using Tensors = llvm::SmallVector<Tensor, 2>;

mlir::RankedTensorType TypeOf(ScalarRange sizes, mlir::Type element);
Scalar Product(Emitter& emitter, ScalarRange sizes);

// Where a side has several, `+` puts one after the other.
template <typename Left, typename Right>
  requires std::convertible_to<const Left&, ScalarRange> &&
           std::convertible_to<const Right&, ScalarRange> &&
           (!std::same_as<Left, Scalar> || !std::same_as<Right, Scalar>)
Scalars operator+(const Left& left, const Right& right) {
  const ScalarRange first = left;
  Scalars both(first);
  both.append(ScalarRange(right).begin(), ScalarRange(right).end());
  return both;
}

Tensor Concat(llvm::ArrayRef<Tensor> parts, int axis);

// The sizes to which all broadcast. Asserts that they do.
Scalars BroadcastSizes(Emitter& emitter, llvm::ArrayRef<ScalarRange> all);

// In these, what the function gives is converted to the result's type.
//
// Computes each element from its index.
Tensor Generate(Emitter& emitter, ScalarRange sizes, proto::DataType dtype,
                llvm::function_ref<Scalar(Scalars index)> element);
// Computes each element from those of the inputs, which broadcast and are given
// in their `WorkingType`.
Tensor Map(llvm::ArrayRef<Tensor> inputs, proto::DataType dtype,
           llvm::function_ref<Scalar(ScalarRange elements)> element);

using Combiner = llvm::function_ref<Scalar(Scalar, Scalar)>;
// `axes` are sorted and distinct, and go.
Tensor Reduce(const Tensor& input, llvm::ArrayRef<int64_t> axes, Scalar start,
              Combiner combine);
Tensor Sum(const Tensor& input, llvm::ArrayRef<int64_t> axes);

// A `linalg.generic` whose last `reductions` loops are that. `maps` has one for
// each input and then each output. The body gets their elements, and the loops'
// positions.
Tensors Generic(
    llvm::ArrayRef<Tensor> inputs, llvm::ArrayRef<Tensor> outputs,
    llvm::ArrayRef<mlir::AffineMap> maps, int reductions,
    llvm::function_ref<Scalars(ScalarRange elements, ScalarRange at)> body);

struct Steps {
  Axes strides;
  Axes dilations;
};
// The op "linalg.`name`", which adds into `output`. Convolutions and poolings
// have `steps`.
Tensor Named(llvm::StringRef name, llvm::ArrayRef<Tensor> inputs,
             const Tensor& output, const Steps& steps = {});

// An `scf.for` from 0 to `count`, whose tensors keep their sizes.
Tensors Repeat(
    Scalar count, llvm::ArrayRef<Tensor> start,
    llvm::function_ref<Tensors(Scalar round, const Tensors& carried)> body);

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_TENSOR_H_
