// Ops that work on each element alone.

#include <cmath>
#include <numbers>

#include "converter/linalg/lowering.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/window.h"

namespace graphlift::linalg {
namespace {

using S = Scalar;

template <S kFunction(S)>
void Unary(Node& node) {
  node.Set(Map(node[0], node.dtype(),
               [](ScalarRange x) { return kFunction(x[0]); }));
}

template <auto kFunction>
void Binary(Node& node) {
  node.Set(Map(node.inputs(), node.dtype(),
               [](ScalarRange x) { return kFunction(x[0], x[1]); }));
}

// The op has the name of one of `math` and of `complex`.
void Namesake(Node& node) {
  const std::string name = node.name().lower();
  node.Set(Map(node[0], node.dtype(),
               [&](ScalarRange x) { return Math(name, x[0]); }));
}

S TimesI(S z) { return MakeComplex(-Imaginary(z), Real(z)); }
S ByI(S z) { return MakeComplex(Imaginary(z), -Real(z)); }

// `complex` lacks these, so they come from the ones that it has.
S Sinh(S x) {
  return x.is_complex() ? ByI(Math("sin", TimesI(x))) : Math("sinh", x);
}
S Cosh(S x) {
  return x.is_complex() ? Math("cos", TimesI(x)) : Math("cosh", x);
}

S Asin(S x) {
  if (!x.is_complex()) return Math("asin", x);
  // The sign of an imaginary zero picks the side of the branch cut.
  const S a = Math("sqrt", MakeComplex(1 - Real(x), -Imaginary(x))),
          b = Math("sqrt", MakeComplex(1 + Real(x), Imaginary(x)));
  return MakeComplex(Math("atan2", Real(x), Real(a * b)),
                     Math("asinh", Imaginary(Conjugate(a) * b)));
}

S Acos(S x) {
  return x.is_complex() ? std::numbers::pi / 2 - Asin(x) : Math("acos", x);
}
S Asinh(S x) {
  return x.is_complex() ? ByI(Asin(TimesI(x))) : Math("asinh", x);
}

S Acosh(S x) {
  if (!x.is_complex()) return Math("acosh", x);
  return Math("log", x + Math("sqrt", x + 1) * Math("sqrt", x - 1));
}

S Atanh(S x) {
  return x.is_complex() ? (Math("log1p", x) - Math("log1p", -x)) * 0.5
                        : Math("atanh", x);
}
S Atan(S x) { return x.is_complex() ? ByI(Atanh(TimesI(x))) : Math("atan", x); }

S Sign(S x) {
  if (x.is_complex()) return Math("sign", x);
  return Select(x > 0, x.Like(1),
                x.is_unsigned ? x : Select(x < 0, x.Like(-1), x));
}

S Divisor(S y) {
  if (y.is_integer())
    y.emitter->Assert(NotEqual(y, 0), "an integer is divided by zero");
  return y;
}

// The processor traps on dividing the least integer by -1.
S Divide(S x, S y) {
  if (!y.is_integer() || y.is_unsigned) return x / Divisor(y);
  const S negates = Equal(Divisor(y), -1);
  return Select(negates, -x, x / Select(negates, 1, y));
}

S Remainder(S x, S y) {
  if (!y.is_integer() || y.is_unsigned) return x % Divisor(y);
  return x % Select(Equal(Divisor(y), -1), 1, y);
}

// Whether truncating gives another quotient than rounding down.
S IsRoundedUp(S rest, S y) {
  return NotEqual(rest, 0) & NotEqual(rest < 0, y < 0);
}

S FloorDiv(S x, S y) {
  return Divide(x, y) - IsRoundedUp(Remainder(x, y), y).To(x);
}

// A quotient of 16 bits may round to the next whole number, so it gets its own
// type before it loses its fraction.
void WholeQuotient(Node& node) {
  const bool floors = node.name() == "FloorDiv";
  node.Set(Map(node.inputs(), node.dtype(), [&](ScalarRange x) {
    if (!x[0].is_float())
      return floors ? FloorDiv(x[0], x[1]) : Divide(x[0], x[1]);
    return Math(floors ? "floor" : "trunc",
                (x[0] / x[1]).To(node.dtype()).To(x[0]));
  }));
}

S FloorMod(S x, S y) {
  const S rest = Remainder(x, y);
  return Select(IsRoundedUp(rest, y), rest + y, rest);
}

S Power(S x, S y) {
  if (!x.is_integer()) return Math(x.is_complex() ? "pow" : "powf", x, y);
  x.emitter->Assert(y >= 0, "an integer has a negative power");
  return Math("ipowi", x, y);
}

S ShiftBy(S y) { return Clamp(y, 0, y.type().getIntOrFloatBitWidth() - 1); }

S Elu(S x) { return Select(x < 0, Math("expm1", x), x); }

S Selu(S x) {
  constexpr double kScale = 1.0507009873554805, kAlpha = 1.6732632423543772;
  return Select(x < 0, kScale * kAlpha * Math("expm1", x), kScale * x);
}

S Softplus(S x) { return Max(x, 0) + Math("log1p", Math("exp", -Abs(x))); }
S Round(S x) { return x.is_float() ? Math("roundeven", x) : x; }

void LeakyRelu(Node& node) {
  const double alpha = node.Float("alpha");
  node.Set(Map(node[0], node.dtype(), [&](ScalarRange x) {
    return Select(x[0] > 0, x[0], x[0] * alpha);
  }));
}

template <auto kFunction>
void Equality(Node& node) {
  if (!shapes::Broadcast(node.shape(0), node.shape(1))) {
    return node.Set(Tensor::FromScalar(
        node.emitter.Index(node.name() == "NotEqual"), node.dtype()));
  }
  Binary<kFunction>(node);
}

// The bits of a float's fraction.
int FractionBits(mlir::Type type) {
  return llvm::cast<mlir::FloatType>(type).getFPMantissaWidth();
}

S Truncated(S x, int kept_bits) {
  if (x.is_complex())
    return MakeComplex(Truncated(Real(x), kept_bits),
                       Truncated(Imaginary(x), kept_bits));
  if (!x.is_float() || FractionBits(x.type()) <= kept_bits) return x;
  const bool is_double = x.type().isF64();
  const S bits = Bitcast(x, is_double ? proto::DT_INT64 : proto::DT_INT32) &
                 -(int64_t{1} << (FractionBits(x.type()) - kept_bits));
  return Select(Equal(x, x),
                Bitcast(bits, is_double ? proto::DT_DOUBLE : proto::DT_FLOAT),
                x);
}

void Cast(Node& node) {
  const S target = Real(node.emitter.Number(0, node.dtype()));
  if (!node.Flag("Truncate") || !target.is_float()) return node.Set(node[0]);
  node.Set(Map(node[0], node.dtype(), [&](ScalarRange x) {
    return Truncated(x[0], FractionBits(target.type()));
  }));
}

void AddN(Node& node) {
  Tensors terms;
  for (const Tensor& term : node.inputs())
    terms.push_back(term.Conform(node[0].sizes));
  node.Set(Map(terms, node.dtype(), [](ScalarRange x) {
    S sum = x[0];
    for (const S& term : x.drop_front()) sum = sum + term;
    return sum;
  }));
}

void BiasAdd(Node& node) {
  const Tensor& value = node[0];
  const int axis = shapes::ImageFormat::Of(node, value.rank()).channel_axis();
  const Scalars ones(value.rank() - axis - 1, node.emitter.Index(1));
  const Tensor bias = node[1].Conform(value.size(axis));
  node.Set(Map({value, bias.Reshape(bias.sizes + ones)}, node.dtype(),
               [](ScalarRange x) { return x[0] + x[1]; }));
}

void Choose(Node& node, llvm::ArrayRef<Tensor> inputs) {
  node.Set(Map(inputs, node.dtype(),
               [](ScalarRange x) { return Select(x[0], x[1], x[2]); }));
}

// Its condition broadcasts along the last axes, not the first.
void SelectRows(Node& node) {
  const Tensor& yes = node[1];
  if (!node.Require(node[0].rank() <= yes.rank(),
                    "its condition has too high a rank"))
    return;
  const Tensor condition =
      node[0].Conform(ScalarRange(yes.sizes).take_front(node[0].rank()));
  const Scalars ones(condition.rank() == 0 ? 0 : yes.rank() - condition.rank(),
                     node.emitter.Index(1));
  Choose(node, {condition.Reshape(condition.sizes + ones), yes,
                node[2].Conform(yes.sizes)});
}

void Clip(Node& node) {
  node.Set(Map(node.inputs(), node.dtype(), [](ScalarRange x) {
    if (!x[0].is_complex()) return Clamp(x[0], x[1], x[2]);
    return MakeComplex(
        Clamp(Real(x[0]), Real(x[1]), Real(x[2])),
        Clamp(Imaginary(x[0]), Imaginary(x[1]), Imaginary(x[2])));
  }));
}

void CheckNumerics(Node& node) {
  node.Set(Map(node[0], node.dtype(), [&](ScalarRange x) {
    node.emitter.Assert(Abs(x[0]) < INFINITY, "a value is NaN or infinite");
    return x[0];
  }));
}

void Bucketize(Node& node) {
  // Old graphs wrote an empty list as no value.
  auto boundaries = llvm::dyn_cast<mlir::ArrayAttr>(node.Attr("boundaries"));
  if (!boundaries) boundaries = node.emitter.builder.getArrayAttr({});
  node.Set(Map(node[0], node.dtype(), [&](ScalarRange x) {
    const S value = x[0].is_float() ? x[0] : x[0].To(proto::DT_FLOAT);
    S bucket = node.emitter.Number(0, node.dtype());
    for (const auto boundary : boundaries.getAsRange<mlir::FloatAttr>())
      bucket = bucket + (!(value < boundary.getValueAsDouble())).To(bucket);
    return bucket;
  }));
}

#define OF_ONE(expression) Unary<+[](S x) -> S { return expression; }>
#define OF_TWO(expression) Binary<[](S x, S y) -> S { return expression; }>

constexpr Lowering kLowerings[] = {
    {"Ceil Cos Erf Erfc Exp Expm1 Floor Log Log1p Rsqrt Sin Sqrt Tan Tanh",
     Namesake},
    {"Abs ComplexAbs", Unary<Abs>},
    {"Acos", Unary<Acos>},
    {"Acosh", Unary<Acosh>},
    {"Asin", Unary<Asin>},
    {"Asinh", Unary<Asinh>},
    {"Atan", Unary<Atan>},
    {"Atanh", Unary<Atanh>},
    {"Cosh", Unary<Cosh>},
    {"Sinh", Unary<Sinh>},
    {"Sign", Unary<Sign>},
    {"Rint Round", Unary<Round>},
    {"Neg", OF_ONE(-x)},
    {"Square", OF_ONE(x* x)},
    {"Inv Reciprocal", OF_ONE(Divide(x.Like(1), x))},
    {"IsFinite", OF_ONE(Abs(x) < INFINITY)},
    {"IsInf", OF_ONE(Equal(Abs(x), INFINITY))},
    {"IsNan", OF_ONE(NotEqual(x, x))},
    {"LogicalNot", OF_ONE(!x)},
    {"Invert", OF_ONE(x ^ -1)},
    {"PopulationCount", OF_ONE(Math("ctpop", x))},
    {"Conj", Unary<Conjugate>},
    {"Imag", Unary<Imaginary>},
    {"Real", Unary<Real>},
    {"Angle", OF_ONE(Math("atan2", Imaginary(x), Real(x)))},
    {"Complex", Binary<MakeComplex>},

    {"Elu", Unary<Elu>},
    {"LeakyRelu", LeakyRelu},
    {"Relu", OF_ONE(Max(x, 0))},
    {"Relu6", OF_ONE(Clamp(x, 0, 6))},
    {"Selu", Unary<Selu>},
    {"Sigmoid", OF_ONE(1 / (1 + Math("exp", -x)))},
    {"Softplus", Unary<Softplus>},
    {"Softsign", OF_ONE(x / (1 + Abs(x)))},

    {"Add AddV2", OF_TWO(x + y)},
    {"AccumulateNV2 AddN", AddN},
    {"BiasAdd BiasAddV1", BiasAdd},
    {"Sub", OF_TWO(x - y)},
    {"Mul", OF_TWO(x* y)},
    {"MulNoNan", OF_TWO(Select(Equal(y, 0), 0, x* y))},
    {"Div RealDiv", Binary<Divide>},
    {"DivNoNan", OF_TWO(Select(Equal(y, 0), 0, x / y))},
    {"FloorDiv TruncateDiv", WholeQuotient},
    {"FloorMod", Binary<FloorMod>},
    {"Mod TruncateMod", Binary<Remainder>},
    {"Pow", Binary<Power>},
    {"Maximum", OF_TWO(Max(x, y))},
    {"Minimum", OF_TWO(Min(x, y))},
    {"SquaredDifference", OF_TWO(Conjugate(x - y) * (x - y))},
    {"Atan2", OF_TWO(Math("atan2", x, y))},
    {"Xdivy", OF_TWO(Select(Equal(x, 0), x, x / y))},
    {"Xlogy", OF_TWO(Select(Equal(x, 0), x, x* Math("log", y)))},
    {"Xlog1py", OF_TWO(Select(Equal(x, 0), x, x* Math("log1p", y)))},
    {"BitwiseAnd LogicalAnd", OF_TWO(x& y)},
    {"BitwiseOr LogicalOr", OF_TWO(x | y)},
    {"BitwiseXor", OF_TWO(x ^ y)},
    {"LeftShift", OF_TWO(x << ShiftBy(y))},
    {"RightShift", OF_TWO((x >> ShiftBy(y)))},
    {"Equal", Equality<Equal>},
    {"NotEqual", Equality<NotEqual>},
    {"Greater", OF_TWO((x > y))},
    {"GreaterEqual", OF_TWO((x >= y))},
    {"Less", OF_TWO(x < y)},
    {"LessEqual", OF_TWO(x <= y)},

    {"Select", SelectRows},
    {"SelectV2", [](Node& node) { Choose(node, node.inputs()); }},
    {"ClipByValue", Clip},
    {"Cast", Cast},
    {"Bucketize", Bucketize},
    {"CheckNumerics CheckNumericsV2", CheckNumerics},
};

#undef OF_ONE
#undef OF_TWO

}  // namespace

Family ElementwiseLowerings() { return {"Elementwise", kLowerings}; }

}  // namespace graphlift::linalg
