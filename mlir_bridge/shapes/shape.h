// Sizes and shapes, as far as they are known.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_SHAPE_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_SHAPE_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/Attributes.h"
#include "mlir/IR/BuiltinTypes.h"

namespace graphlift::shapes {

using Integers = llvm::SmallVector<int64_t>;

// An integer that is known, or unknown, or a multiple of a symbol. A symbol
// stands for one unknown size, such as the batch, wherever that turns up in
// one run of a body.
class Size {
 public:
  constexpr Size() = default;
  constexpr Size(int64_t value)  // NOLINT(google-explicit-constructor)
      : factor_(value), symbol_(0) {}
  // `symbol` is positive, or else 0 for a known value.
  static Size Multiple(int64_t factor, int symbol);

  bool is_known() const { return symbol_ == 0; }
  bool is_symbolic() const { return symbol_ > 0; }
  bool is_unknown() const { return symbol_ < 0; }
  // The value, or the factor of the symbol.
  int64_t operator*() const { return factor_; }
  int symbol() const { return symbol_; }

  // Whether both are certain to be equal. `==` also holds for two unknowns.
  bool Is(Size other) const { return !is_unknown() && *this == other; }
  bool operator==(const Size&) const = default;

  // A value below zero is no size, and gives an unknown one.
  Size OrUnknownIfNegative() const { return factor_ < 0 ? Size() : *this; }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Size& size) {
    return Hash::combine(std::move(hash), size.factor_, size.symbol_);
  }

 private:
  int64_t factor_ = 1;
  int symbol_ = -1;
};

// These give an unknown where they would overflow, or divide by zero.
Size operator+(Size left, Size right);
Size operator-(Size left, Size right);
Size operator*(Size left, Size right);
Size FloorDivide(Size left, Size right);
Size CeilDivide(Size left, Size right);

using Sizes = llvm::SmallVector<Size, 4>;

// No operation fails: what lies outside the known sizes is unknown.
class Shape {
 public:
  // TensorFlow's own limit. A higher rank counts as unknown.
  static constexpr int kHighestRank = 254;

  // Of unknown rank.
  Shape() = default;
  Shape(std::initializer_list<Size> sizes) : Shape(llvm::ArrayRef(sizes)) {}
  explicit Shape(llvm::ArrayRef<Size> sizes);
  static Shape Scalar() { return OfRank(0); }
  static Shape OfRank(Size rank);
  // These take anything, and tell nothing of what has no shape.
  static Shape Of(mlir::Type tensor);
  static Shape Of(mlir::Attribute shape);

  bool has_rank() const { return has_rank_; }
  // Zero if it is unknown.
  int rank() const { return static_cast<int>(sizes_.size()); }
  bool is_scalar() const { return has_rank_ && sizes_.empty(); }
  bool is_static() const;
  llvm::ArrayRef<Size> sizes() const { return sizes_; }
  llvm::MutableArrayRef<Size> sizes() { return sizes_; }
  // The number of elements.
  Size Count() const;

  // In these, a negative position counts from the end.
  Size operator[](int64_t position) const;
  Shape With(int64_t position, Size size) const;
  Shape Before(int64_t position) const;
  Shape From(int64_t position) const;

  mlir::TensorType ToType(mlir::Type element) const;
  mlir::Attribute ToAttr(mlir::MLIRContext* context) const;
  // "[2,?,3]", or "[*]".
  std::string ToString() const;

  bool operator==(const Shape&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Shape& shape) {
    return Hash::combine(
        Hash::combine_contiguous(std::move(hash), shape.sizes_.data(),
                                 shape.rank()),
        shape.has_rank_);
  }

 private:
  Sizes sizes_;
  bool has_rank_ = false;
};

// The sizes of one, and then those of the other.
Shape operator+(const Shape& left, const Shape& right);

// What is known of something that is both. Nothing if they contradict.
std::optional<Size> Meet(Size left, Size right);
std::optional<Shape> Meet(const Shape& left, const Shape& right);
// The same, but `known` where they contradict.
Shape Refine(const Shape& known, const Shape& stated);

// What is known of something that is either.
inline Size Join(Size left, Size right) {
  return left == right ? left : Size();
}
Shape Join(const Shape& left, const Shape& right);

// As NumPy does it. Nothing if they do not fit.
std::optional<Shape> Broadcast(const Shape& left, const Shape& right);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_SHAPE_H_
