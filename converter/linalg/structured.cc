// What the `linalg` dialect does for tensor.h.

#include <utility>

#include "converter/linalg/lower.h"
#include "converter/linalg/tensor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace graphlift::linalg {
namespace {

namespace ops = ::mlir::linalg;

llvm::SmallVector<mlir::Value> ValuesOf(llvm::ArrayRef<Tensor> tensors) {
  return llvm::map_to_vector(tensors,
                             [](const Tensor& each) { return each.value; });
}

Tensor WithValue(Tensor tensor, mlir::Value value) {
  tensor.value = value;
  return tensor;
}

template <typename Op>
mlir::Operation* Create(llvm::ArrayRef<Tensor> inputs, const Tensor& output,
                        llvm::ArrayRef<mlir::NamedAttribute> attrs) {
  return output.emitter->builder.create<Op>(
      output.emitter->location, mlir::TypeRange(output.value.getType()),
      mlir::ValueRange(ValuesOf(inputs)), mlir::ValueRange(output.value),
      attrs);
}

using Creator = decltype(&Create<ops::AddOp>);

// The named op that does to each element what one scalar op does.
Creator FindElementwise(llvm::StringRef scalar_op) {
  return llvm::StringSwitch<Creator>(scalar_op)
      .Cases("arith.addf", "arith.addi", Create<ops::AddOp>)
      .Cases("arith.subf", "arith.subi", Create<ops::SubOp>)
      .Cases("arith.mulf", "arith.muli", Create<ops::MulOp>)
      .Case("arith.divf", Create<ops::DivOp>)
      .Cases("arith.maximumf", "arith.maxsi", Create<ops::MaxOp>)
      .Cases("arith.minimumf", "arith.minsi", Create<ops::MinOp>)
      .Case("arith.negf", Create<ops::NegFOp>)
      .Case("math.absf", Create<ops::AbsOp>)
      .Case("math.ceil", Create<ops::CeilOp>)
      .Case("math.erf", Create<ops::ErfOp>)
      .Case("math.exp", Create<ops::ExpOp>)
      .Case("math.floor", Create<ops::FloorOp>)
      .Case("math.log", Create<ops::LogOp>)
      .Case("math.powf", Create<ops::PowFOp>)
      .Case("math.rsqrt", Create<ops::RsqrtOp>)
      .Case("math.sqrt", Create<ops::SqrtOp>)
      .Case("math.tanh", Create<ops::TanhOp>)
      .Default(nullptr);
}

// Replaces a `linalg.generic` by a named op, if one does the same.
Tensor Specialize(const Tensor& result, llvm::ArrayRef<Tensor> inputs,
                  const Tensor& output) {
  auto generic = result.value.getDefiningOp<ops::GenericOp>();
  mlir::Block& body = *generic.getBody();
  for (ops::IndexOp index :
       llvm::make_early_inc_range(body.getOps<ops::IndexOp>())) {
    if (index.use_empty()) index.erase();
  }
  const Creator create = FindElementwise(body.front().getName().getStringRef());
  if (create == nullptr || body.getOperations().size() != 2 ||
      body.back().getOperand(0) != body.front().getResult(0) ||
      !llvm::equal(body.front().getOperands(),
                   body.getArguments().drop_back()) ||
      !llvm::all_equal(generic.getIndexingMapsArray())) {
    return result;
  }
  generic.erase();
  return WithValue(output, create(inputs, output, {})->getResult(0));
}

}  // namespace

void RegisterUpstreamDialects(mlir::DialectRegistry& registry) {
  registry.insert<ops::LinalgDialect, mlir::complex::ComplexDialect,
                  mlir::cf::ControlFlowDialect, mlir::math::MathDialect,
                  mlir::scf::SCFDialect, mlir::tensor::TensorDialect>();
}

Tensor Tensor::Filled(ScalarRange sizes, Scalar element,
                      proto::DataType dtype) {
  Emitter& emitter = *element.emitter;
  const Tensor empty = Empty(emitter, sizes, dtype);
  return WithValue(
      empty, emitter.builder
                 .create<ops::FillOp>(emitter.location, element.To(dtype).value,
                                      empty.value)
                 .getResult(0));
}

Tensor Tensor::To(proto::DataType wanted) const {
  if (wanted == dtype) return *this;
  return Map(*this, wanted, [](ScalarRange x) { return x[0]; });
}

Tensor Tensor::Transpose(llvm::ArrayRef<int64_t> order) const {
  if (llvm::is_sorted(order)) return *this;
  const Tensor empty =
      Empty(*emitter, mlir::applyPermutation(sizes, order), dtype);
  return WithValue(empty, emitter->builder
                              .create<ops::TransposeOp>(
                                  emitter->location, value, empty.value, order)
                              ->getResult(0));
}

Tensor Tensor::BroadcastTo(ScalarRange wanted) const {
  const int added = static_cast<int>(wanted.size()) - rank();
  Axes repeated = llvm::to_vector(llvm::seq<int64_t>(added));
  Scalars kept;
  bool is_plain = true;
  for (const auto [axis, size] : llvm::enumerate(sizes)) {
    const Scalar& target = wanted[added + axis];
    is_plain &= size.Is(target) || size.Is(1);
    size.Is(target) ? kept.push_back(size) : repeated.push_back(added + axis);
    emitter->Assert(Equal(size, target) | Equal(size, 1),
                    "a size does not broadcast");
  }
  if (repeated.empty()) return *this;
  if (!is_plain) {
    return Generate(*emitter, wanted, dtype, [&](Scalars index) {
      index.erase(index.begin(), index.begin() + added);
      for (auto [at, size, target] :
           llvm::zip(index, sizes, wanted.drop_front(added))) {
        if (!size.Is(target)) at = Select(Equal(size, 1), 0, at);
      }
      return At(index);
    });
  }
  const Tensor source = Reshape(kept), empty = Empty(*emitter, wanted, dtype);
  return WithValue(
      empty, emitter->builder
                 .create<ops::BroadcastOp>(emitter->location, source.value,
                                           empty.value, repeated)
                 ->getResult(0));
}

Tensors Generic(llvm::ArrayRef<Tensor> inputs, llvm::ArrayRef<Tensor> outputs,
                llvm::ArrayRef<mlir::AffineMap> maps, int reductions,
                llvm::function_ref<Scalars(ScalarRange, ScalarRange)> body) {
  Emitter& emitter = *outputs[0].emitter;
  const int loops = static_cast<int>(maps[0].getNumDims());
  llvm::SmallVector<mlir::utils::IteratorType> kinds(
      loops - reductions, mlir::utils::IteratorType::parallel);
  kinds.resize(loops, mlir::utils::IteratorType::reduction);
  const llvm::SmallVector<mlir::Value> starts = ValuesOf(outputs);
  auto generic = emitter.builder.create<ops::GenericOp>(
      emitter.location, mlir::ValueRange(starts).getTypes(), ValuesOf(inputs),
      starts, maps, kinds,
      [&](mlir::OpBuilder& builder, mlir::Location location,
          mlir::ValueRange arguments) {
        Scalars elements, at;
        for (const auto [argument, tensor] :
             llvm::zip(arguments, llvm::concat<const Tensor>(inputs, outputs)))
          elements.push_back({&emitter, argument, IsUnsigned(tensor.dtype)});
        for (int loop = 0; loop < loops; ++loop)
          at.push_back(
              {&emitter, builder.create<ops::IndexOp>(location, loop)});
        llvm::SmallVector<mlir::Value> results;
        for (const auto [result, output] :
             llvm::zip(body(elements, at), outputs))
          results.push_back(result.To(output.dtype).value);
        builder.create<ops::YieldOp>(location, results);
      });
  Tensors results;
  for (const auto [output, value] : llvm::zip(outputs, generic.getResults()))
    results.push_back(WithValue(output, value));
  return results;
}

Tensor Generate(Emitter& emitter, ScalarRange sizes, proto::DataType dtype,
                llvm::function_ref<Scalar(Scalars)> element) {
  if (sizes.empty()) return Tensor::FromScalar(element({}), dtype);
  return Generic({}, Tensor::Empty(emitter, sizes, dtype),
                 emitter.builder.getMultiDimIdentityMap(sizes.size()), 0,
                 [&](ScalarRange, ScalarRange at) {
                   return Scalars{element(Scalars(at))};
                 })[0];
}

Tensor Map(llvm::ArrayRef<Tensor> inputs, proto::DataType dtype,
           llvm::function_ref<Scalar(ScalarRange)> element) {
  Emitter& emitter = *inputs[0].emitter;
  const Scalars sizes = BroadcastSizes(
      emitter, llvm::map_to_vector(inputs, [](const Tensor& input) {
        return ScalarRange(input.sizes);
      }));
  Tensors operands;
  llvm::SmallVector<mlir::AffineMap> maps;
  Scalars scalars(inputs.size());  // Of the inputs that have no axis.
  for (auto [input, scalar] : llvm::zip(inputs, scalars)) {
    if (input.rank() == 0) {
      scalar = input.At();
      continue;
    }
    const ScalarRange targets = ScalarRange(sizes).take_back(input.rank());
    const bool is_plain = llvm::equal(
        input.sizes, targets,
        [](Scalar own, Scalar target) { return own.Is(target) || own.Is(1); });
    const Tensor& operand =
        operands.emplace_back(is_plain ? input : input.BroadcastTo(targets));
    llvm::SmallVector<mlir::AffineExpr> index;
    for (const auto [axis, size] : llvm::enumerate(operand.sizes)) {
      index.push_back(size.Is(targets[axis])
                          ? emitter.builder.getAffineDimExpr(
                                sizes.size() - targets.size() + axis)
                          : emitter.builder.getAffineConstantExpr(0));
    }
    maps.push_back(mlir::AffineMap::get(sizes.size(), 0, index,
                                        emitter.builder.getContext()));
  }
  const auto compute = [&](ScalarRange elements, ScalarRange) {
    Scalars all;
    for (const auto [input, scalar] : llvm::zip(inputs, scalars))
      all.push_back((scalar.value ? scalar : elements.consume_front())
                        .To(WorkingType(input.dtype)));
    return Scalars{element(all)};
  };
  if (sizes.empty()) return Tensor::FromScalar(compute({}, {})[0], dtype);
  maps.push_back(emitter.builder.getMultiDimIdentityMap(sizes.size()));
  const Tensor output = Tensor::Empty(emitter, sizes, dtype);
  return Specialize(Generic(operands, output, maps, 0, compute)[0], operands,
                    output);
}

Tensor Reduce(const Tensor& input, llvm::ArrayRef<int64_t> axes, Scalar start,
              Combiner combine) {
  if (axes.empty()) return input;
  Emitter& emitter = *input.emitter;
  Scalars sizes;
  for (const auto [axis, size] : llvm::enumerate(input.sizes)) {
    if (!llvm::is_contained(axes, static_cast<int64_t>(axis)))
      sizes.push_back(size);
  }
  const Tensor output = Tensor::Filled(sizes, start, input.dtype);
  const auto body = [&](mlir::OpBuilder& builder, mlir::Location location,
                        mlir::ValueRange arguments) {
    const bool is_unsigned = IsUnsigned(input.dtype);
    builder.create<ops::YieldOp>(location,
                                 combine({&emitter, arguments[0], is_unsigned},
                                         {&emitter, arguments[1], is_unsigned})
                                     .value);
  };
  return WithValue(output,
                   emitter.builder
                       .create<ops::ReduceOp>(emitter.location, input.value,
                                              output.value, axes, body)
                       .getResult(0));
}

Tensor Sum(const Tensor& input, llvm::ArrayRef<int64_t> axes) {
  return Reduce(input, axes, input.emitter->Number(0, input.dtype),
                [](Scalar x, Scalar y) { return x + y; });
}

Tensor Named(llvm::StringRef name, llvm::ArrayRef<Tensor> inputs,
             const Tensor& output, const Steps& steps) {
  const Creator create =
      llvm::StringSwitch<Creator>(name)
          .Case("matmul", Create<ops::MatmulOp>)
          .Case("batch_matmul", Create<ops::BatchMatmulOp>)
          .Case("conv_2d_nhwc_hwcf", Create<ops::Conv2DNhwcHwcfOp>)
          .Case("conv_2d_nhwgc_gfhwc", Create<ops::Conv2DNhwgcGfhwcOp>)
          .Case("conv_3d_ndhwc_dhwcf", Create<ops::Conv3DNdhwcDhwcfOp>)
          .Case("depthwise_conv_2d_nhwc_hwc",
                Create<ops::DepthwiseConv2DNhwcHwcOp>)
          .Case("depthwise_conv_2d_nhwc_hwcm",
                Create<ops::DepthwiseConv2DNhwcHwcmOp>)
          .Case("pooling_nhwc_max", Create<ops::PoolingNhwcMaxOp>)
          .Case("pooling_nhwc_max_unsigned",
                Create<ops::PoolingNhwcMaxUnsignedOp>)
          .Case("pooling_nhwc_sum", Create<ops::PoolingNhwcSumOp>)
          .Case("pooling_ndhwc_max", Create<ops::PoolingNdhwcMaxOp>)
          .Case("pooling_ndhwc_sum", Create<ops::PoolingNdhwcSumOp>);
  mlir::Builder& builder = output.emitter->builder;
  llvm::SmallVector<mlir::NamedAttribute> attrs;
  if (!steps.strides.empty()) {
    attrs = {builder.getNamedAttr("strides",
                                  builder.getI64TensorAttr(steps.strides)),
             builder.getNamedAttr("dilations",
                                  builder.getI64TensorAttr(steps.dilations))};
  }
  return WithValue(output, create(inputs, output, attrs)->getResult(0));
}

Tensors Repeat(Scalar count, llvm::ArrayRef<Tensor> start,
               llvm::function_ref<Tensors(Scalar, const Tensors&)> body) {
  Emitter& emitter = *count.emitter;
  const auto with_values = [&](mlir::ValueRange values) {
    Tensors tensors;
    for (const auto [tensor, value] : llvm::zip(start, values))
      tensors.push_back(WithValue(tensor, value));
    return tensors;
  };
  auto loop = emitter.builder.create<mlir::scf::ForOp>(
      emitter.location, emitter.Index(0).value, count.value,
      emitter.Index(1).value, ValuesOf(start),
      [&](mlir::OpBuilder& builder, mlir::Location location, mlir::Value round,
          mlir::ValueRange carried) {
        builder.create<mlir::scf::YieldOp>(
            location, ValuesOf(body({&emitter, round}, with_values(carried))));
      });
  return with_values(loop.getResults());
}

}  // namespace graphlift::linalg
