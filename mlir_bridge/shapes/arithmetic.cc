#include "mlir_bridge/shapes/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <type_traits>

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"
#include "proto/tensor/dtype.h"

namespace graphlift::shapes {
namespace {

// TensorFlow's kernels flush subnormal numbers to zero.
bool IsPlain(double value, proto::DataType dtype) {
  const double least = dtype == proto::DT_FLOAT
                           ? std::numeric_limits<float>::min()
                           : std::numeric_limits<double>::min();
  return value == 0 || std::abs(value) >= least;
}

bool IsPlain(Size element, proto::DataType dtype) {
  return element.is_known() && IsPlain(ToDouble(element), dtype);
}

// For the basic operations, rounding twice gives what rounding once does.
Size FitFloat(double value, proto::DataType dtype) {
  if (!IsPlain(value, dtype)) return Size();
  if (dtype == proto::DT_DOUBLE) return FromDouble(value);
  return std::isinf(value) ||
                 std::abs(value) <= std::numeric_limits<float>::max()
             ? FromDouble(static_cast<float>(value))
             : Size();
}

Size FitInteger(Size value, proto::DataType dtype) {
  if (!value.is_known())
    return dtype == proto::DT_INT32 || dtype == proto::DT_INT64 ? value
                                                                : Size();
  const NumericType& type = *FindNumericType(dtype);
  const bool fits = type.kind == ElementKind::kSigned
                        ? llvm::isIntN(8 * type.bytes, *value)
                        : *value >= 0 && llvm::isUIntN(8 * type.bytes, *value);
  return fits ? value : Size();
}

// Either function may be null.
template <auto kOfIntegers, auto kOfFloats>
Size Numeric(Size left, Size right, proto::DataType dtype) {
  if constexpr (!std::is_null_pointer_v<decltype(kOfIntegers)>) {
    if (!IsFloat(dtype)) return FitInteger(kOfIntegers(left, right), dtype);
  }
  if constexpr (!std::is_null_pointer_v<decltype(kOfFloats)>) {
    if (IsFloat(dtype) && IsPlain(left, dtype) && IsPlain(right, dtype))
      return FitFloat(kOfFloats(ToDouble(left), ToDouble(right)), dtype);
  }
  return Size();
}

template <auto kFunction>
constexpr Operator kAlike = Numeric<kFunction, kFunction>;

template <auto kFunction>
constexpr auto kIfKnown = [](Size left, Size right) {
  return left.is_known() && right.is_known() ? Size(kFunction(*left, *right))
                                             : Size();
};

template <typename Relation>
Size Compare(Size left, Size right, proto::DataType dtype) {
  if (IsFloat(dtype)) {
    return IsPlain(left, dtype) && IsPlain(right, dtype)
               ? Size(Relation()(ToDouble(left), ToDouble(right)))
               : Size();
  }
  if (left.Is(right)) return Relation()(0, 0);
  if (left.is_known() && right.is_known()) return Relation()(*left, *right);
  // A size is never negative.
  const auto is_above = [](Size size, Size other) {
    return size.is_symbolic() && *size > 0 && other.is_known() && *other < 0;
  };
  if (is_above(left, right)) return Relation()(1, 0);
  return is_above(right, left) ? Size(Relation()(0, 1)) : Size();
}

Size Truncated(Size left, Size right) {
  const Size floor = FloorDivide(left, right);
  return floor.is_known() && *floor < 0 ? CeilDivide(left, right) : floor;
}

template <Size kDivide(Size, Size)>
Size Remainder(Size left, Size right) {
  return right.Is(0) ? Size() : left - kDivide(left, right) * right;
}

Size And(Size left, Size right, proto::DataType) { return left * right; }

Size Or(Size left, Size right, proto::DataType) {
  return Size(1) - (Size(1) - left) * (Size(1) - right);
}

constexpr auto kLarger = [](auto x, auto y) { return std::max(x, y); };
constexpr auto kSmaller = [](auto x, auto y) { return std::min(x, y); };
constexpr auto kNegated = [](auto x, auto) { return x * -1; };
constexpr auto kSquared = [](auto x, auto) { return x * x; };
constexpr auto kAbsolute = [](Size x, Size) { return *x < 0 ? x * -1 : x; };

template <double kFunction(double)>
constexpr auto kOfFirst = [](double x, double) { return kFunction(x); };

}  // namespace

Operator FindOperator(llvm::StringRef op) {
  return llvm::StringSwitch<Operator>(op)
      .Cases("Add", "AddV2", kAlike<std::plus<>{}>)
      .Case("Sub", kAlike<std::minus<>{}>)
      .Case("Mul", kAlike<std::multiplies<>{}>)
      .Case("Div", Numeric<Truncated, std::divides<>{}>)
      .Case("RealDiv", Numeric<nullptr, std::divides<>{}>)
      .Case("FloorDiv", Numeric<FloorDivide, nullptr>)
      .Case("FloorMod", Numeric<Remainder<FloorDivide>, nullptr>)
      .Case("TruncateDiv", Numeric<Truncated, nullptr>)
      .Cases("Mod", "TruncateMod", Numeric<Remainder<Truncated>, nullptr>)
      .Case("Maximum", Numeric<kIfKnown<kLarger>, kLarger>)
      .Case("Minimum", Numeric<kIfKnown<kSmaller>, kSmaller>)
      .Case("Neg", kAlike<kNegated>)
      .Case("Square", kAlike<kSquared>)
      .Case("Abs", Numeric<kAbsolute, kOfFirst<std::fabs>>)
      .Case("Sqrt", Numeric<nullptr, kOfFirst<std::sqrt>>)
      .Case("Floor", Numeric<nullptr, kOfFirst<std::floor>>)
      .Case("Ceil", Numeric<nullptr, kOfFirst<std::ceil>>)
      .Cases("Round", "Rint", Numeric<nullptr, kOfFirst<std::nearbyint>>)
      .Case("Equal", Compare<std::equal_to<>>)
      .Case("NotEqual", Compare<std::not_equal_to<>>)
      .Case("Less", Compare<std::less<>>)
      .Case("LessEqual", Compare<std::less_equal<>>)
      .Case("Greater", Compare<std::greater<>>)
      .Case("GreaterEqual", Compare<std::greater_equal<>>)
      .Case("LogicalAnd", And)
      .Case("LogicalOr", Or)
      .Case("LogicalNot",
            [](Size x, Size, proto::DataType) { return Size(1) - x; })
      .Default(nullptr);
}

Size Convert(Size element, proto::DataType from, proto::DataType to) {
  if (!IsFloat(from)) {
    if (!IsFloat(to) && to != proto::DT_BOOL) return FitInteger(element, to);
    if (!element.is_known()) return Size();
    if (to == proto::DT_BOOL) return *element != 0;
    return FromDouble(to == proto::DT_FLOAT ? static_cast<float>(*element)
                                            : static_cast<double>(*element));
  }
  if (!IsPlain(element, from)) return Size();
  const double value = ToDouble(element);
  if (to == proto::DT_BOOL) return value != 0;
  if (IsFloat(to)) return FitFloat(value, to);
  return std::abs(value) < 0x1p63 ? FitInteger(static_cast<int64_t>(value), to)
                                  : Size();
}

}  // namespace graphlift::shapes
