#include "mlir_bridge/shapes/shape.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"
#include "mlir_bridge/dialect/tf_type.h"

namespace graphlift::shapes {
namespace {

Shape FromIntegers(llvm::ArrayRef<int64_t> sizes) {
  if (sizes.size() > Shape::kHighestRank) return Shape();
  return Shape(llvm::map_to_vector<4>(
      sizes, [](int64_t size) { return Size(size).OrUnknownIfNegative(); }));
}

Integers ToIntegers(const Shape& shape, int64_t unknown) {
  Integers sizes;
  for (const Size size : shape.sizes())
    sizes.push_back(size.is_known() ? *size : unknown);
  return sizes;
}

// The quotient, if it is whole for any value of the symbols.
Size DivideExactly(Size left, Size right) {
  if (left.is_unknown() || *left % *right != 0) return Size();
  if (right.is_known()) return Size::Multiple(*left / *right, left.symbol());
  return left.symbol() == right.symbol() ? Size(*left / *right) : Size();
}

bool CanDivide(Size left, Size right) {
  return !right.is_unknown() && *right != 0 &&
         !(*right == -1 && *left == std::numeric_limits<int64_t>::min());
}

}  // namespace

Size Size::Multiple(int64_t factor, int symbol) {
  Size size(factor);
  if (factor != 0) size.symbol_ = symbol;
  return size;
}

Size operator+(Size left, Size right) {
  if (left.Is(0)) return right;
  if (right.Is(0)) return left;
  int64_t sum = 0;
  if (left.is_unknown() || left.symbol() != right.symbol() ||
      llvm::AddOverflow(*left, *right, sum)) {
    return Size();
  }
  return Size::Multiple(sum, left.symbol());
}

Size operator-(Size left, Size right) { return left + right * -1; }

Size operator*(Size left, Size right) {
  if (left.Is(0) || right.Is(0)) return 0;
  if (!left.is_known()) std::swap(left, right);
  int64_t product = 0;
  if (!left.is_known() || right.is_unknown() ||
      llvm::MulOverflow(*left, *right, product)) {
    return Size();
  }
  return Size::Multiple(product, right.symbol());
}

Size FloorDivide(Size left, Size right) {
  if (!CanDivide(left, right)) return Size();
  return left.is_known() && right.is_known()
             ? Size(llvm::divideFloorSigned(*left, *right))
             : DivideExactly(left, right);
}

Size CeilDivide(Size left, Size right) {
  return FloorDivide(left * -1, right) * -1;
}

Shape::Shape(llvm::ArrayRef<Size> sizes)
    : has_rank_(sizes.size() <= kHighestRank) {
  if (has_rank_) sizes_.assign(sizes.begin(), sizes.end());
}

Shape Shape::OfRank(Size rank) {
  if (!rank.is_known() || *rank < 0 || *rank > kHighestRank) return Shape();
  return Shape(Sizes(*rank));
}

Shape Shape::Of(mlir::Type tensor) {
  const auto ranked = llvm::dyn_cast_if_present<mlir::RankedTensorType>(tensor);
  return ranked ? FromIntegers(ranked.getShape()) : Shape();
}

Shape Shape::Of(mlir::Attribute shape) {
  const auto stated = llvm::dyn_cast_if_present<tf_type::ShapeAttr>(shape);
  return stated && !stated.getUnranked() ? FromIntegers(stated.getSizes())
                                         : Shape();
}

bool Shape::is_static() const {
  return has_rank_ &&
         llvm::all_of(sizes_, [](Size size) { return size.is_known(); });
}

Size Shape::Count() const {
  Size count = has_rank_ ? Size(1) : Size();
  for (const Size size : sizes_) count = count * size;
  return count;
}

Size Shape::operator[](int64_t position) const {
  if (position < 0) position += rank();
  return position >= 0 && position < rank() ? sizes_[position] : Size();
}

Shape Shape::With(int64_t position, Size size) const {
  if (position < 0) position += rank();
  Shape changed = *this;
  if (position >= 0 && position < rank()) changed.sizes_[position] = size;
  return changed;
}

Shape Shape::Before(int64_t position) const {
  if (position == 0) return Scalar();
  if (position < 0) position += rank();
  if (!has_rank_ || position < 0 || position > rank()) return Shape();
  return Shape(sizes().take_front(position));
}

Shape Shape::From(int64_t position) const {
  if (position < 0) position += rank();
  if (!has_rank_ || position < 0 || position > rank()) return Shape();
  return Shape(sizes().drop_front(position));
}

mlir::TensorType Shape::ToType(mlir::Type element) const {
  if (!has_rank_) return mlir::UnrankedTensorType::get(element);
  return mlir::RankedTensorType::get(
      ToIntegers(*this, mlir::ShapedType::kDynamic), element);
}

mlir::Attribute Shape::ToAttr(mlir::MLIRContext* context) const {
  return tf_type::ShapeAttr::get(context, ToIntegers(*this, -1), !has_rank_);
}

std::string Shape::ToString() const {
  if (!has_rank_) return "[*]";
  const auto spell = [](std::string* out, Size size) {
    *out += size.is_known() ? absl::StrCat(*size) : "?";
  };
  return absl::StrCat("[", absl::StrJoin(sizes_, ",", spell), "]");
}

Shape operator+(const Shape& left, const Shape& right) {
  if (!left.has_rank() || !right.has_rank()) return Shape();
  Sizes sizes(left.sizes());
  llvm::append_range(sizes, right.sizes());
  return Shape(sizes);
}

std::optional<Size> Meet(Size left, Size right) {
  if (left.is_known() && right.is_known() && left != right) return std::nullopt;
  return right.is_known() || left.is_unknown() ? right : left;
}

std::optional<Shape> Meet(const Shape& left, const Shape& right) {
  if (!left.has_rank()) return right;
  if (!right.has_rank()) return left;
  if (left.rank() != right.rank()) return std::nullopt;
  Shape both = left;
  for (auto [size, other] : llvm::zip(both.sizes(), right.sizes())) {
    const std::optional<Size> met = Meet(size, other);
    if (!met) return std::nullopt;
    size = *met;
  }
  return both;
}

Shape Refine(const Shape& known, const Shape& stated) {
  return Meet(known, stated).value_or(known);
}

Shape Join(const Shape& left, const Shape& right) {
  if (!right.has_rank() || left.rank() != right.rank()) return Shape();
  Shape either = left;
  for (auto [size, other] : llvm::zip(either.sizes(), right.sizes()))
    size = Join(size, other);
  return either;
}

std::optional<Shape> Broadcast(const Shape& left, const Shape& right) {
  if (!left.has_rank() || !right.has_rank()) return Shape();
  const bool is_left_longer = left.rank() >= right.rank();
  Shape result = is_left_longer ? left : right;
  const Shape& shorter = is_left_longer ? right : left;
  for (auto [size, other] :
       llvm::zip(result.sizes().take_back(shorter.rank()), shorter.sizes())) {
    if (other.Is(1) || other.Is(size)) continue;
    if (size.Is(1) || (other.is_known() && !size.is_known())) {
      size = other;
    } else if (other.is_known()) {
      return std::nullopt;
    } else if (!size.is_known()) {
      size = Size();  // Either may be 1.
    }
  }
  return result;
}

}  // namespace graphlift::shapes
