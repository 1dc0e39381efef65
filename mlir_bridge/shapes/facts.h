// What is known of one tensor.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_FACTS_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_FACTS_H_

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "graphlift/proto/tensor.pb.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir_bridge/shapes/shape.h"

namespace graphlift::shapes {

// Values are followed only through tensors of at most this many elements.
inline constexpr int64_t kMostElements = 128;

// The values of a small tensor with a static shape, in row-major order. A
// boolean is 0 or 1, and a float has the bits of a double.
struct Elements {
  proto::DataType dtype;
  std::vector<Size> values;

  bool operator==(const Elements&) const = default;
};

// Only booleans, integers, and floats of 32 and 64 bits have `Elements`.
bool HasElements(proto::DataType dtype);
inline bool IsFloat(proto::DataType dtype) {
  return dtype == proto::DT_FLOAT || dtype == proto::DT_DOUBLE;
}
inline double ToDouble(Size element) { return std::bit_cast<double>(*element); }
inline Size FromDouble(double value) { return std::bit_cast<int64_t>(value); }

// What a resource or a list holds.
struct Contents {
  struct Part {
    proto::DataType dtype;
    Shape shape;  // As it was declared.

    bool operator==(const Part&) const = default;
  };

  // One for a variable or a list, and more for a queue or a table.
  std::vector<Part> parts;
  // These are for a list or a TensorArray.
  Size length;
  std::optional<Shape> items;   // Of all that has been put in, if anything.
  const void* array = nullptr;  // Tells one TensorArray from another.

  // All that is known of a part.
  Shape ShapeOf(size_t part) const;

  bool operator==(const Contents&) const = default;
};

struct Facts {
  Shape shape;
  std::shared_ptr<const Elements> elements;  // Null if none is known.
  std::shared_ptr<const Contents> contents;  // Likewise.
  // It lies behind a Switch whose predicate is constant, and never comes.
  bool is_dead = false;

  // What a constant, or a result type, tells.
  static Facts Of(mlir::Attribute tensor);
  static Facts Of(mlir::Type tensor);

  // Unknown for an index that lies outside.
  Size At(llvm::ArrayRef<int64_t> index) const;
  // Whether every element is known.
  bool is_constant() const;

  // `type` with this shape and these contents. Any other type than a tensor's
  // stays as it is.
  mlir::Type Refine(mlir::Type type) const;
  // The facts must be constant.
  mlir::DenseElementsAttr ToAttr(mlir::MLIRContext* context) const;

  // Replaces each symbolic size and value. `symbol` may give an unknown.
  void MapSymbols(llvm::function_ref<Size(int)> symbol);

  bool operator==(const Facts& other) const;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Facts& facts) {
    if (facts.elements)
      hash = Hash::combine(std::move(hash), facts.elements->values);
    if (facts.contents) {
      hash = Hash::combine(std::move(hash), facts.contents->ShapeOf(0),
                           facts.contents->length, facts.contents->array);
    }
    return Hash::combine(std::move(hash), facts.shape);
  }
};

// What is known of a tensor that is either.
Facts Join(const Facts& left, const Facts& right);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_FACTS_H_
