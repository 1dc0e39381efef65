// TensorFlow's keywords for the numbers of data types and full types.

#ifndef GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_KEYWORDS_H_
#define GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_KEYWORDS_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace graphlift::tf_type {

struct Keyword {
  int32_t number;
  llvm::StringLiteral text;
};

inline constexpr int32_t kResource = 20;
inline constexpr int32_t kVariant = 21;

inline constexpr Keyword kDTypeKeywords[] = {{7, "string"},
                                             {11, "qint8"},
                                             {12, "quint8"},
                                             {13, "qint32"},
                                             {15, "qint16"},
                                             {16, "quint16"},
                                             {kResource, "resource"},
                                             {kVariant, "variant"},
                                             {101, "f32ref"},
                                             {102, "f64ref"},
                                             {103, "int32ref"},
                                             {104, "uint8ref"},
                                             {105, "int16ref"},
                                             {106, "int8ref"},
                                             {107, "stringref"},
                                             {108, "complex64ref"},
                                             {109, "int64ref"},
                                             {110, "boolref"},
                                             {111, "qint8ref"},
                                             {112, "quint8ref"},
                                             {113, "qint32ref"},
                                             {114, "bfloat16ref"},
                                             {115, "qint16ref"},
                                             {116, "quint16ref"},
                                             {117, "uint16ref"},
                                             {118, "complex128ref"},
                                             {119, "halfref"},
                                             {120, "resourceref"},
                                             {121, "variantref"},
                                             {122, "uint32ref"},
                                             {123, "uint64ref"},
                                             {124, "float8e5m2ref"},
                                             {125, "float8e4m3fnref"},
                                             {126, "float8e4m3fnuzref"},
                                             {127, "float8e4m3b11fnuzref"},
                                             {128, "float8e5m2fnuzref"},
                                             {129, "int4ref"},
                                             {130, "uint4ref"},
                                             {131, "int2ref"},
                                             {132, "uint2ref"}};

inline constexpr Keyword kFullTypeKeywords[] = {{0, "unset"},
                                                {1, "var"},
                                                {2, "any"},
                                                {3, "product"},
                                                {4, "named"},
                                                {20, "for_each"},
                                                {100, "callable"},
                                                {200, "bool"},
                                                {201, "uint8"},
                                                {202, "uint16"},
                                                {203, "uint32"},
                                                {204, "uint64"},
                                                {205, "int8"},
                                                {206, "int16"},
                                                {207, "int32"},
                                                {208, "int64"},
                                                {209, "half"},
                                                {210, "float"},
                                                {211, "double"},
                                                {212, "complex64"},
                                                {213, "complex128"},
                                                {214, "string"},
                                                {215, "bfloat16"},
                                                {1000, "tensor"},
                                                {1001, "array"},
                                                {1002, "optional"},
                                                {1003, "literal"},
                                                {1004, "encoded"},
                                                {1005, "shape_tensor"},
                                                {10102, "dataset"},
                                                {10103, "ragged"},
                                                {10104, "iterator"},
                                                {10202, "mutex_lock"},
                                                {10203, "legacy_variant"}};

inline std::optional<int32_t> NumberOf(llvm::ArrayRef<Keyword> keywords,
                                       llvm::StringRef text) {
  for (const Keyword& keyword : keywords) {
    if (keyword.text == text) return keyword.number;
  }
  return std::nullopt;
}

// Empty if the number has no keyword.
inline llvm::StringRef TextOf(llvm::ArrayRef<Keyword> keywords,
                              int32_t number) {
  for (const Keyword& keyword : keywords) {
    if (keyword.number == number) return keyword.text;
  }
  return {};
}

}  // namespace graphlift::tf_type

#endif  // GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_KEYWORDS_H_
