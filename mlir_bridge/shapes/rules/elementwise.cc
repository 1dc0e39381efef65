// Ops that work on each element alone.

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/arithmetic.h"
#include "mlir_bridge/shapes/rule.h"
#include "mlir_bridge/shapes/window.h"

namespace graphlift::shapes {
namespace {

// The element that broadcasts to an index of the output.
Size BroadcastAt(const Facts& input, Site::Index at) {
  Integers index(at.take_back(input.shape.rank()));
  for (auto [position, size] : llvm::zip(index, input.shape.sizes())) {
    if (size.Is(1)) position = 0;
  }
  return input.At(index);
}

void Evaluate(Site& site) {
  const Facts& left = site.input(0);
  const Facts& right = site.input(-1);
  if (!left.elements || !right.elements ||
      left.elements->dtype != right.elements->dtype) {
    return;
  }
  const Operator apply = FindOperator(site.name());
  if (apply == nullptr) return;
  site.Compute([&](Site::Index at) {
    return apply(BroadcastAt(left, at), BroadcastAt(right, at),
                 left.elements->dtype);
  });
}

void Unary(Site& site) {
  site.Set(site.shape(0));
  Evaluate(site);
}

void Binary(Site& site) {
  site.Set(site.Broadcast(site.shape(0), site.shape(1)));
  Evaluate(site);
}

void Equality(Site& site) {
  // Otherwise shapes that do not fit give a scalar.
  if (site.Flag("incompatible_shape_error")) return Binary(site);
  const Shape &left = site.shape(0), &right = site.shape(1);
  if (!Broadcast(left, right)) return site.Set(Shape::Scalar());
  if ((left.is_static() && right.is_static()) || left.is_scalar() ||
      right.is_scalar()) {
    Binary(site);
  }
}

void Cast(Site& site) {
  site.Set(site.shape(0));
  const Facts& input = site.input(0);
  if (!input.elements || site.Flag("Truncate")) return;
  site.Compute([&](Site::Index at) {
    return Convert(input.At(at), input.elements->dtype, site.dtype());
  });
}

template <int kValue>
void Like(Site& site) {
  site.Set(site.shape(0));
  site.Compute([&](Site::Index) {
    return Convert(kValue, proto::DT_INT64, site.dtype());
  });
}

void Choose(Site& site, llvm::function_ref<Size(Site::Index)> condition) {
  if (!site.input(0).elements) return;
  site.Compute([&](Site::Index at) {
    const Size which = condition(at);
    const Size yes = BroadcastAt(site.input(1), at);
    const Size no = BroadcastAt(site.input(2), at);
    return !which.is_known() ? Join(yes, no) : *which != 0 ? yes : no;
  });
}

// Its condition is a scalar, has an entry for each row, or has the full shape.
void Select(Site& site) {
  const Shape& condition = site.shape(0);
  Shape shape = site.Same(site.shape(1), site.shape(2));
  if (condition.rank() == 1 && !shape.is_scalar()) {
    shape = shape.With(0, site.Same(shape[0], condition[0]));
  } else if (condition.rank() > 0) {
    shape = site.Same(shape, condition);
  }
  site.Set(shape);
  Choose(site, [&](Site::Index at) {
    return site.input(0).At(at.take_front(condition.rank()));
  });
}

void BroadcastAll(Site& site) {
  site.Set(site.Broadcast(site.Broadcast(site.shape(1), site.shape(2)),
                          site.shape(0)));
}

void SelectV2(Site& site) {
  BroadcastAll(site);
  Choose(site, [&](Site::Index at) { return BroadcastAt(site.input(0), at); });
}

void BiasAdd(Site& site) {
  const Shape& value = site.AtLeast(0, 2);
  const int axis = ImageFormat::Of(site, value.rank()).channel_axis();
  site.Set(value.With(axis, site.Same(value[axis], site.Ranked(1, 1)[0])));
}

void BiasAddGrad(Site& site) {
  const Shape& value = site.AtLeast(0, 2);
  site.Set({value[ImageFormat::Of(site, value.rank()).channel_axis()]});
}

// The further outputs are the range of the first, which is one for each index
// of `axis` if the op has that.
void WithRange(Site& site) {
  const int64_t axis = site.Declares("axis") ? site.Int("axis") : -1;
  site.SetAll(axis < 0 ? Shape::Scalar() : Shape{site.shape(0)[axis]});
  site.Set(site.shape(0));
}

void BinaryWithRange(Site& site) {
  site.SetAll(Shape::Scalar());
  site.Set(site.Broadcast(site.shape(0), site.shape(1)));
}

constexpr Rule kRules[] = {
    {"Abs Acos Acosh Angle Asin Asinh Atan Atanh BesselI0 BesselI0e BesselI1 "
     "BesselI1e BesselJ0 BesselJ1 BesselK0 BesselK0e BesselK1 BesselK1e "
     "BesselY0 BesselY1 Bucketize Ceil CheckNumerics CheckNumericsV2 "
     "ClipByValue ComplexAbs Conj Cos Cosh DataFormatDimMap "
     "DataFormatVecPermute Dawsn Digamma Elu Erf Erfc Erfinv Exp Expint Expm1 "
     "Floor FresnelCos FresnelSin Imag Inv Invert IsFinite IsInf IsNan "
     "LeakyRelu Lgamma Log Log1p LogicalNot Ndtri Neg PopulationCount Real "
     "Reciprocal Relu Relu6 Rint Round Rsqrt Selu Sigmoid Sign Sin Sinh "
     "Softplus Softsign Spence Sqrt Square StochasticCastToInt Tan Tanh",
     Unary},
    {"Add AddV2 Atan2 BitwiseAnd BitwiseOr BitwiseXor Complex Div DivNoNan "
     "FloorDiv FloorMod Greater GreaterEqual Igamma IgammaGradA Igammac "
     "LeftShift Less LessEqual LogicalAnd LogicalOr Maximum Minimum Mod Mul "
     "MulNoNan NextAfter Polygamma Pow RandomGammaGrad RealDiv RightShift "
     "SquaredDifference Sub TruncateDiv TruncateMod Xdivy Xlog1py Xlogy Zeta",
     Binary},
    {"Equal NotEqual", Equality},
    {"ApproximateEqual EluGrad FakeQuantWithMinMaxArgsGradient InvGrad "
     "LeakyReluGrad ReciprocalGrad Relu6Grad ReluGrad RsqrtGrad SeluGrad "
     "SigmoidGrad SoftplusGrad SoftsignGrad SqrtGrad TanhGrad",
     "[A] [A] -> [A]"},
    {"AddN AccumulateNV2 NcclReduce", "[A] -> [A]"},
    {"Cast", Cast},
    {"ZerosLike", Like<0>},
    {"OnesLike", Like<1>},
    {"Select", Select},
    {"SelectV2", SelectV2},
    {"Betainc", BroadcastAll},
    {"BiasAdd BiasAddV1", BiasAdd},
    {"BiasAddGrad", BiasAddGrad},
    {"BoostedTreesBucketize",
     [](Site& site) {
       for (int i = 0; i < site.num_outputs(); ++i)
         site.output(i).shape = site.shape(i);
     }},

    {"Dequantize FakeQuantWithMinMaxArgs QuantizeAndDequantize "
     "QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4 "
     "UniformDequantize UniformQuantize UniformQuantizedClipByValue "
     "UniformRequantize",
     "[A] -> [A]"},
    {"FakeQuantWithMinMaxVars", "[A] [] [] -> [A]"},
    {"FakeQuantWithMinMaxVarsPerChannel", "[A,c] [c] [c] -> [A,c]"},
    {"FakeQuantWithMinMaxVarsGradient", "[A] [A] [] [] -> [A] []"},
    {"FakeQuantWithMinMaxVarsPerChannelGradient",
     "[A,c] [A,c] [c] [c] -> [A,c] [c]"},
    {"QuantizeAndDequantizeV4Grad", "[A] [A] [B] [B] -> [A] [B]"},
    {"QuantizeDownAndShrinkRange QuantizeV2 QuantizedBiasAdd "
     "QuantizedBatchNormWithGlobalNormalization QuantizedInstanceNorm "
     "QuantizedRelu QuantizedRelu6 QuantizedReluX Requantize "
     "RequantizePerChannel",
     WithRange},
    {"QuantizedAdd QuantizedMul", BinaryWithRange},
    {"RequantizationRange RequantizationRangePerChannel", "-> []"},
};

}  // namespace

Rules ElementwiseRules() { return kRules; }

}  // namespace graphlift::shapes
