#include "converter/linalg/scalar.h"

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/APSInt.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/tensor/dtype.h"

namespace graphlift::linalg {
namespace {

using ::mlir::arith::CmpFPredicate;
using ::mlir::arith::CmpIPredicate;

Scalar Apply(llvm::StringRef op, llvm::ArrayRef<Scalar> operands,
             mlir::Type result = nullptr,
             llvm::ArrayRef<mlir::NamedAttribute> attrs = {}) {
  Scalar made = operands.back();
  llvm::SmallVector<mlir::Value, 3> values;
  for (const Scalar& operand : operands) values.push_back(operand.value);
  made.value =
      made.emitter->Make(op, values, result ? result : made.type(), attrs);
  return made;
}

// The op for each kind of number.
struct Spellings {
  llvm::StringRef for_signed, for_unsigned, for_float, for_complex;
};

Scalar Binary(const Spellings& ops, Operand left, Operand right) {
  const Scalar x = left.Beside(right), y = right.Beside(left);
  const llvm::StringRef op =
      x.is_complex() && !ops.for_complex.empty()   ? ops.for_complex
      : x.is_float() && !ops.for_float.empty()     ? ops.for_float
      : x.is_unsigned && !ops.for_unsigned.empty() ? ops.for_unsigned
                                                   : ops.for_signed;
  Scalar result = Apply(op, {x, y});
  result.is_unsigned = x.is_unsigned;
  return result;
}

Scalar Compare(CmpIPredicate if_signed, CmpIPredicate if_unsigned,
               CmpFPredicate if_float, Operand left, Operand right) {
  const Scalar x = left.Beside(right), y = right.Beside(left);
  mlir::Builder& builder = x.emitter->builder;
  const auto predicate =
      x.is_float()
          ? static_cast<int64_t>(if_float)
          : static_cast<int64_t>(x.is_unsigned ? if_unsigned : if_signed);
  Scalar result = Apply(
      x.is_float() ? "arith.cmpf" : "arith.cmpi", {x, y}, builder.getI1Type(),
      builder.getNamedAttr("predicate", builder.getI64IntegerAttr(predicate)));
  result.is_unsigned = true;
  return result;
}

mlir::Type PartType(mlir::Type complex) {
  return llvm::cast<mlir::ComplexType>(complex).getElementType();
}

Scalar Literal(Scalar like, double real, std::optional<int64_t> whole) {
  if (like.is_complex()) {
    like.value = like.emitter->Constant(
        mlir::FloatAttr::get(PartType(like.type()), 0.0));
    return MakeComplex(like.Like(real), like);
  }
  like.value = like.emitter->Constant(
      like.is_float()
          ? mlir::TypedAttr(mlir::FloatAttr::get(like.type(), real))
          : mlir::IntegerAttr::get(
                like.type(), whole ? *whole : static_cast<int64_t>(real)));
  return like;
}

// These two work on bits. LLVM turns `arith.extf` and `arith.truncf` into
// arithmetic on bfloat16, and that into calls which many C runtimes lack.
Scalar FromBfloat16(Scalar x) {
  return Bitcast(Bitcast(x, proto::DT_UINT16).To(proto::DT_UINT32) << 16,
                 proto::DT_FLOAT);
}

// Rounds a float32 to the nearest, and a tie to even.
Scalar ToBfloat16(Scalar x) {
  const Scalar bits = Bitcast(x, proto::DT_UINT32), high = bits >> 16;
  const Scalar rounded = (bits + 0x7fff + (high & 1)) >> 16;
  return Bitcast(Select(Equal(x, x), rounded, high | 0x40).To(proto::DT_UINT16),
                 proto::DT_BFLOAT16);
}

Scalar Convert(Scalar x, mlir::Type type, bool is_unsigned) {
  mlir::Builder& builder = x.emitter->builder;
  if (x.type() == type) {
    // Only the sign changes.
  } else if (llvm::isa<mlir::ComplexType>(type)) {
    return MakeComplex(Convert(Real(x), PartType(type), false),
                       Convert(Imaginary(x), PartType(type), false));
  } else if (x.is_complex()) {
    return Convert(Real(x), type, is_unsigned);
  } else if (x.type().isBF16()) {
    return Convert(FromBfloat16(x), type, is_unsigned);
  } else if (type.isInteger(1)) {
    return NotEqual(x, 0);
  } else if (x.type().isIndex() || type.isIndex()) {
    if (x.is_float() || llvm::isa<mlir::FloatType>(type))
      return Convert(Convert(x, builder.getI64Type(), false), type,
                     is_unsigned);
    x = Apply(x.is_unsigned ? "arith.index_castui" : "arith.index_cast", x,
              type);
  } else if (llvm::isa<mlir::FloatType>(type)) {
    // Eigen makes a float of 16 bits from one of 32.
    if (type.getIntOrFloatBitWidth() < 32)
      x = Convert(x, builder.getF32Type(), false);
    if (type.isBF16()) return ToBfloat16(x);
    x = Apply(!x.is_float() ? (x.is_unsigned ? "arith.uitofp" : "arith.sitofp")
              : x.type().getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth()
                  ? "arith.extf"
                  : "arith.truncf",
              x, type);
  } else if (x.is_float()) {
    // Through 64 bits, a value outside a narrow type wraps as in TensorFlow.
    const bool is_wide = is_unsigned && type.isInteger(64);
    return Convert(Apply(is_wide ? "arith.fptoui" : "arith.fptosi", x,
                         builder.getI64Type()),
                   type, is_unsigned);
  } else {
    x = Apply(x.type().getIntOrFloatBitWidth() > type.getIntOrFloatBitWidth()
                  ? "arith.trunci"
              : x.is_unsigned ? "arith.extui"
                              : "arith.extsi",
              x, type);
  }
  x.is_unsigned = is_unsigned;
  return x;
}

Scalar Extreme(Emitter& emitter, proto::DataType dtype, bool is_lowest) {
  Scalar zero = emitter.Number(0, dtype);
  if (!zero.is_integer()) return zero.Like(is_lowest ? -INFINITY : INFINITY);
  const unsigned width = zero.type().getIntOrFloatBitWidth();
  zero.value = emitter.Constant(mlir::IntegerAttr::get(
      zero.type(), is_lowest
                       ? llvm::APSInt::getMinValue(width, zero.is_unsigned)
                       : llvm::APSInt::getMaxValue(width, zero.is_unsigned)));
  return zero;
}

}  // namespace

std::optional<int64_t> Scalar::constant() const {
  llvm::APInt number;
  if (!mlir::matchPattern(value, mlir::m_ConstantInt(&number)))
    return std::nullopt;
  return is_unsigned ? static_cast<int64_t>(number.getZExtValue())
                     : number.getSExtValue();
}

Scalar Scalar::To(proto::DataType dtype) const {
  return Convert(*this, ElementType(dtype, value.getContext()),
                 IsUnsigned(dtype));
}

Scalar Scalar::To(const Scalar& like) const {
  return Convert(*this, like.type(), like.is_unsigned);
}

Scalar Scalar::ToIndex() const {
  return Convert(*this, emitter->builder.getIndexType(), false);
}

Scalar Scalar::Like(double number) const {
  return Literal(*this, number, std::nullopt);
}

Scalar Operand::Beside(const Operand& other) const {
  if (scalar_.value) return scalar_;
  return is_whole_ ? Literal(other.scalar_, static_cast<double>(whole_), whole_)
                   : other.scalar_.Like(real_);
}

Scalar operator+(Operand left, Operand right) {
  return Binary({"arith.addi", "", "arith.addf", "complex.add"}, left, right);
}
Scalar operator-(Operand left, Operand right) {
  return Binary({"arith.subi", "", "arith.subf", "complex.sub"}, left, right);
}
Scalar operator*(Operand left, Operand right) {
  return Binary({"arith.muli", "", "arith.mulf", "complex.mul"}, left, right);
}
Scalar operator/(Operand left, Operand right) {
  return Binary({"arith.divsi", "arith.divui", "arith.divf", "complex.div"},
                left, right);
}
Scalar operator%(Operand left, Operand right) {
  return Binary({"arith.remsi", "arith.remui", "arith.remf"}, left, right);
}
Scalar operator&(Operand left, Operand right) {
  return Binary({"arith.andi"}, left, right);
}
Scalar operator|(Operand left, Operand right) {
  return Binary({"arith.ori"}, left, right);
}
Scalar operator^(Operand left, Operand right) {
  return Binary({"arith.xori"}, left, right);
}
Scalar operator<<(Operand left, Operand right) {
  return Binary({"arith.shli"}, left, right);
}
Scalar operator>>(Operand left, Operand right) {
  return Binary({"arith.shrsi", "arith.shrui"}, left, right);
}
Scalar Max(Operand left, Operand right) {
  return Binary({"arith.maxsi", "arith.maxui", "arith.maximumf"}, left, right);
}
Scalar Min(Operand left, Operand right) {
  return Binary({"arith.minsi", "arith.minui", "arith.minimumf"}, left, right);
}
Scalar CeilDivide(Scalar left, Operand right) {
  return Binary({"arith.ceildivsi", "arith.ceildivui"}, left, right);
}

Scalar operator-(Scalar operand) {
  if (operand.is_integer()) return 0 - operand;
  return Apply(operand.is_float() ? "arith.negf" : "complex.neg", operand);
}
Scalar operator!(Scalar operand) { return operand ^ 1; }

Scalar operator<(Operand left, Operand right) {
  return Compare(CmpIPredicate::slt, CmpIPredicate::ult, CmpFPredicate::OLT,
                 left, right);
}
Scalar operator<=(Operand left, Operand right) {
  return Compare(CmpIPredicate::sle, CmpIPredicate::ule, CmpFPredicate::OLE,
                 left, right);
}
Scalar operator>(Operand left, Operand right) {
  return Compare(CmpIPredicate::sgt, CmpIPredicate::ugt, CmpFPredicate::OGT,
                 left, right);
}
Scalar operator>=(Operand left, Operand right) {
  return Compare(CmpIPredicate::sge, CmpIPredicate::uge, CmpFPredicate::OGE,
                 left, right);
}

Scalar Equal(Operand left, Operand right) {
  if (const Scalar x = left.Beside(right), y = right.Beside(left);
      x.is_complex())
    return Equal(Real(x), Real(y)) & Equal(Imaginary(x), Imaginary(y));
  return Compare(CmpIPredicate::eq, CmpIPredicate::eq, CmpFPredicate::OEQ, left,
                 right);
}

Scalar NotEqual(Operand left, Operand right) {
  if (left.Beside(right).is_complex()) return !Equal(left, right);
  return Compare(CmpIPredicate::ne, CmpIPredicate::ne, CmpFPredicate::UNE, left,
                 right);
}

Scalar Select(Scalar condition, Operand yes, Operand no) {
  const Scalar size = condition.emitter->Index(0);
  const Scalar first = yes.Beside(no.Beside(size));
  return Apply("arith.select", {condition, first, no.Beside(first)});
}

Scalar Abs(Scalar x) {
  if (x.is_complex()) return Apply("complex.abs", x, PartType(x.type()));
  if (x.is_float()) return Apply("math.absf", x);
  return x.is_unsigned ? x : Max(x, -x);
}

Scalar Math(std::string_view op, Scalar x) {
  return Apply(absl::StrCat(x.is_complex() ? "complex." : "math.", op), x);
}

Scalar Math(std::string_view op, Scalar x, Scalar y) {
  return Apply(absl::StrCat(x.is_complex() ? "complex." : "math.", op), {x, y});
}

Scalar Real(Scalar x) {
  return x.is_complex() ? Apply("complex.re", x, PartType(x.type())) : x;
}

Scalar Imaginary(Scalar x) {
  return x.is_complex() ? Apply("complex.im", x, PartType(x.type()))
                        : x.Like(0);
}

Scalar Conjugate(Scalar x) { return x.is_complex() ? Math("conj", x) : x; }

Scalar MakeComplex(Scalar real, Scalar imaginary) {
  return Apply("complex.create", {real, imaginary},
               mlir::ComplexType::get(real.type()));
}

Scalar Bitcast(Scalar x, proto::DataType dtype) {
  x = Apply("arith.bitcast", x, ElementType(dtype, x.value.getContext()));
  x.is_unsigned = IsUnsigned(dtype);
  return x;
}

mlir::Type ElementType(proto::DataType dtype, mlir::MLIRContext* context) {
  const bool is_quantized =
      llvm::is_contained({proto::DT_QINT8, proto::DT_QUINT8, proto::DT_QINT16,
                          proto::DT_QUINT16, proto::DT_QINT32},
                         dtype);
  const NumericType* numeric = FindNumericType(dtype);
  if (numeric == nullptr || !(HasDenseForm(dtype) || is_quantized))
    return nullptr;
  if (numeric->kind != ElementKind::kSigned &&
      numeric->kind != ElementKind::kUnsigned)
    return LiftDataType(dtype, context);
  return mlir::IntegerType::get(context, 8 * numeric->bytes);
}

bool IsUnsigned(proto::DataType dtype) {
  const NumericType* numeric = FindNumericType(dtype);
  return numeric != nullptr && (numeric->kind == ElementKind::kUnsigned ||
                                numeric->kind == ElementKind::kBool);
}

proto::DataType WorkingType(proto::DataType dtype) {
  return dtype == proto::DT_HALF || dtype == proto::DT_BFLOAT16
             ? proto::DT_FLOAT
             : dtype;
}

Emitter::Emitter(mlir::Block& entry)
    : builder(mlir::OpBuilder::atBlockEnd(&entry)),
      location(entry.getParentOp()->getLoc()),
      entry_(entry) {}

Scalar Emitter::Index(int64_t value) {
  return {this, Constant(builder.getIndexAttr(value))};
}

Scalar Emitter::Number(double value, proto::DataType dtype) {
  const mlir::Type type = ElementType(dtype, builder.getContext());
  const bool is_complex = llvm::isa<mlir::ComplexType>(type);
  const Scalar zero = {
      this, Constant(builder.getZeroAttr(is_complex ? PartType(type) : type)),
      IsUnsigned(dtype)};
  return is_complex ? MakeComplex(zero.Like(value), zero) : zero.Like(value);
}

Scalar Emitter::Lowest(proto::DataType dtype) {
  return Extreme(*this, dtype, /*is_lowest=*/true);
}
Scalar Emitter::Highest(proto::DataType dtype) {
  return Extreme(*this, dtype, /*is_lowest=*/false);
}

mlir::Value Emitter::Constant(mlir::TypedAttr value) {
  mlir::Value& known = constants_[value];
  if (known) return known;
  mlir::OpBuilder start = mlir::OpBuilder::atBlockBegin(&entry_);
  if (last_constant_ != nullptr) start.setInsertionPointAfter(last_constant_);
  last_constant_ = start.create<mlir::arith::ConstantOp>(location, value);
  return known = last_constant_->getResult(0);
}

mlir::Value Emitter::Make(llvm::StringRef op, mlir::ValueRange operands,
                          mlir::Type result,
                          llvm::ArrayRef<mlir::NamedAttribute> attrs) {
  return Fold(builder.create(location, builder.getStringAttr(op), operands,
                             result, attrs));
}

mlir::Value Emitter::Fold(mlir::Operation* op) {
  llvm::SmallVector<mlir::OpFoldResult, 1> folded;
  // The first time, it may only move a constant to the right.
  if (mlir::succeeded(op->fold(folded)) && folded.empty())
    (void)op->fold(folded);
  if (folded.empty()) return op->getResult(0);
  mlir::Value value = llvm::dyn_cast<mlir::Value>(folded[0]);
  if (const auto attr = llvm::dyn_cast<mlir::Attribute>(folded[0]);
      llvm::isa_and_present<mlir::IntegerAttr, mlir::FloatAttr>(attr)) {
    value = Constant(llvm::cast<mlir::TypedAttr>(attr));
  }
  if (!value || value == op->getResult(0)) return op->getResult(0);
  op->erase();
  return value;
}

void Emitter::Assert(Scalar condition, std::string_view message) {
  if (condition.Is(1)) return;
  const auto name = llvm::dyn_cast<mlir::NameLoc>(location);
  const std::string text =
      absl::StrCat(name ? name.getName().str() : "", ": ", message);
  builder.create(location, builder.getStringAttr("cf.assert"), condition.value,
                 {}, builder.getNamedAttr("msg", builder.getStringAttr(text)));
}

Scalar Emitter::Same(Scalar left, Scalar right) {
  Assert(Equal(left, right), "two sizes must be equal");
  return right.constant() && !left.constant() ? right : left;
}

Scalar Emitter::Within(Scalar index, Scalar size) {
  Assert((index >= 0) & (index < size), "an index is out of range");
  return index;
}

}  // namespace graphlift::linalg
