// Numbers and sizes as values of the IR, with C++'s operators.
//
// What is constant is folded as it is built. So one piece of code serves static
// and dynamic sizes, and leaves no arithmetic behind for the static ones.

#ifndef GRAPHLIFT_CONVERTER_LINALG_SCALAR_H_
#define GRAPHLIFT_CONVERTER_LINALG_SCALAR_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

#include "graphlift/proto/tensor.pb.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphlift::linalg {

class Emitter;

// MLIR's integers have no sign, so a scalar remembers it.
struct Scalar {
  mlir::Type type() const { return value.getType(); }
  bool is_float() const { return llvm::isa<mlir::FloatType>(type()); }
  bool is_complex() const { return llvm::isa<mlir::ComplexType>(type()); }
  bool is_integer() const { return type().isIntOrIndex(); }

  // Of an integer or a size that is known by now.
  std::optional<int64_t> constant() const;
  bool Is(int64_t number) const { return constant() == number; }
  // Whether both are certain to be equal.
  bool Is(const Scalar& other) const { return value == other.value; }

  // Converts as TensorFlow's `Cast` does.
  Scalar To(proto::DataType dtype) const;
  Scalar To(const Scalar& like) const;
  Scalar ToIndex() const;
  // A constant of the same type.
  Scalar Like(double number) const;

  Emitter* emitter = nullptr;
  mlir::Value value;
  bool is_unsigned = false;
};

using Scalars = llvm::SmallVector<Scalar, 4>;

// A scalar, or a literal that takes the type of the other operand.
class Operand {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Operand(Scalar scalar) : scalar_(scalar) {}
  Operand(double number) : real_(number) {}
  Operand(std::integral auto number) : whole_(number), is_whole_(true) {}
  // NOLINTEND(google-explicit-constructor)

  Scalar Beside(const Operand& other) const;

 private:
  Scalar scalar_;
  double real_ = 0;
  int64_t whole_ = 0;
  bool is_whole_ = false;
};

// Integers wrap, and their division truncates.
Scalar operator+(Operand left, Operand right);
Scalar operator-(Operand left, Operand right);
Scalar operator*(Operand left, Operand right);
Scalar operator/(Operand left, Operand right);
Scalar operator%(Operand left, Operand right);
Scalar operator&(Operand left, Operand right);
Scalar operator|(Operand left, Operand right);
Scalar operator^(Operand left, Operand right);
Scalar operator<<(Operand left, Operand right);
Scalar operator>>(Operand left, Operand right);
Scalar operator-(Scalar operand);
Scalar operator!(Scalar operand);
// Of these, only `NotEqual` holds for a NaN.
Scalar operator<(Operand left, Operand right);
Scalar operator<=(Operand left, Operand right);
Scalar operator>(Operand left, Operand right);
Scalar operator>=(Operand left, Operand right);
Scalar Equal(Operand left, Operand right);
Scalar NotEqual(Operand left, Operand right);

// A NaN wins in these.
Scalar Max(Operand left, Operand right);
Scalar Min(Operand left, Operand right);
inline Scalar Clamp(Scalar x, Operand low, Operand high) {
  return Max(Min(x, high), low);
}
// If both choices are literals, they are sizes.
Scalar Select(Scalar condition, Operand yes, Operand no);
Scalar Abs(Scalar x);
// For integers.
Scalar CeilDivide(Scalar left, Operand right);

// The op of that name in `math`, or for a complex number in `complex`.
Scalar Math(std::string_view op, Scalar x);
Scalar Math(std::string_view op, Scalar x, Scalar y);

// These take real numbers too.
Scalar Real(Scalar x);
Scalar Imaginary(Scalar x);
Scalar Conjugate(Scalar x);
Scalar MakeComplex(Scalar real, Scalar imaginary);
// The same bits as another type of the same width.
Scalar Bitcast(Scalar x, proto::DataType dtype);

// Null for a type that is not lowered, such as a string.
mlir::Type ElementType(proto::DataType dtype, mlir::MLIRContext* context);
bool IsUnsigned(proto::DataType dtype);
// Floats of 16 bits are computed in 32, and any other type as it is.
proto::DataType WorkingType(proto::DataType dtype);

// Builds the ops of one function.
class Emitter {
 public:
  explicit Emitter(mlir::Block& entry);

  Scalar Index(int64_t value);
  Scalar Number(double value, proto::DataType dtype);
  // The ends of a type, which for a float are the infinities.
  Scalar Lowest(proto::DataType dtype);
  Scalar Highest(proto::DataType dtype);
  // Each constant stands once, at the start of the function.
  mlir::Value Constant(mlir::TypedAttr value);

  mlir::Value Make(llvm::StringRef op, mlir::ValueRange operands,
                   mlir::Type result,
                   llvm::ArrayRef<mlir::NamedAttribute> attrs = {});
  // Gives what the new op's one result folds to.
  mlir::Value Fold(mlir::Operation* op);

  // Ends the program where TensorFlow would fail.
  void Assert(Scalar condition, std::string_view message);
  // Asserts that two sizes are equal, and gives the better known.
  Scalar Same(Scalar left, Scalar right);
  // Asserts that `index` is below `size` and not negative, and gives it.
  Scalar Within(Scalar index, Scalar size);

  mlir::OpBuilder builder;
  mlir::Location location;  // The name of the node at hand.

 private:
  mlir::Block& entry_;
  llvm::DenseMap<mlir::Attribute, mlir::Value> constants_;
  mlir::Operation* last_constant_ = nullptr;
};

}  // namespace graphlift::linalg

#endif  // GRAPHLIFT_CONVERTER_LINALG_SCALAR_H_
