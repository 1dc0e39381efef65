#include "proto/tensor/dtype.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace graphlift {
namespace {

using Tensor = proto::TensorProto;
using enum ElementKind;

struct Row {
  proto::DataType dtype;
  NumericType type;
};

constexpr Row kNumericTypes[] = {
    {proto::DT_FLOAT, {kFloat, 4, Tensor::kFloatValFieldNumber}},
    {proto::DT_INT32, {kSigned, 4, Tensor::kIntValFieldNumber}},
    {proto::DT_INT64, {kSigned, 8, Tensor::kInt64ValFieldNumber}},
    {proto::DT_BOOL, {kBool, 1, Tensor::kBoolValFieldNumber}},
    {proto::DT_DOUBLE, {kFloat, 8, Tensor::kDoubleValFieldNumber}},
    {proto::DT_HALF, {kFloat, 2, Tensor::kHalfValFieldNumber}},
    {proto::DT_BFLOAT16, {kFloat, 2, Tensor::kHalfValFieldNumber}},
    {proto::DT_INT8, {kSigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_INT16, {kSigned, 2, Tensor::kIntValFieldNumber}},
    {proto::DT_UINT8, {kUnsigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_UINT16, {kUnsigned, 2, Tensor::kIntValFieldNumber}},
    {proto::DT_UINT32, {kUnsigned, 4, Tensor::kUint32ValFieldNumber}},
    {proto::DT_UINT64, {kUnsigned, 8, Tensor::kUint64ValFieldNumber}},
    {proto::DT_COMPLEX64, {kComplex, 8, Tensor::kScomplexValFieldNumber}},
    {proto::DT_COMPLEX128, {kComplex, 16, Tensor::kDcomplexValFieldNumber}},
    {proto::DT_QINT8, {kSigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_QINT16, {kSigned, 2, Tensor::kIntValFieldNumber}},
    {proto::DT_QINT32, {kSigned, 4, Tensor::kIntValFieldNumber}},
    {proto::DT_QUINT8, {kUnsigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_QUINT16, {kUnsigned, 2, Tensor::kIntValFieldNumber}},
    {proto::DT_INT4, {kSigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_INT2, {kSigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_UINT4, {kUnsigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_UINT2, {kUnsigned, 1, Tensor::kIntValFieldNumber}},
    {proto::DT_FLOAT8_E5M2, {kFloat, 1, Tensor::kFloat8ValFieldNumber}},
    {proto::DT_FLOAT8_E4M3FN, {kFloat, 1, Tensor::kFloat8ValFieldNumber}},
    {proto::DT_FLOAT8_E4M3FNUZ, {kFloat, 1, Tensor::kFloat8ValFieldNumber}},
    {proto::DT_FLOAT8_E4M3B11FNUZ, {kFloat, 1, Tensor::kFloat8ValFieldNumber}},
    {proto::DT_FLOAT8_E5M2FNUZ, {kFloat, 1, Tensor::kFloat8ValFieldNumber}},
};

}  // namespace

const NumericType* FindNumericType(proto::DataType dtype) {
  for (const Row& row : kNumericTypes) {
    if (row.dtype == dtype) return &row.type;
  }
  return nullptr;
}

bool IsRefType(proto::DataType dtype) {
  return dtype > kRefOffset && proto::DataType_IsValid(dtype);
}

proto::DataType RemoveRef(proto::DataType dtype) {
  return IsRefType(dtype) ? static_cast<proto::DataType>(dtype - kRefOffset)
                          : dtype;
}

std::string DataTypeName(proto::DataType dtype) {
  return proto::DataType_IsValid(dtype) ? proto::DataType_Name(dtype)
                                        : absl::StrCat(static_cast<int>(dtype));
}

std::optional<int64_t> CountElements(const proto::TensorShapeProto& shape) {
  if (shape.unknown_rank()) return std::nullopt;
  // Zeros are set aside, so that the order of dimensions cannot hide an
  // overflow.
  int64_t product = 1;
  bool is_empty = false;
  for (const proto::TensorShapeProto::Dim& dim : shape.dim()) {
    if (dim.size() == 0) {
      is_empty = true;
    } else if (dim.size() < 0 ||
               __builtin_mul_overflow(product, dim.size(), &product)) {
      return std::nullopt;
    }
  }
  return is_empty ? 0 : product;
}

std::string ShapeText(const proto::TensorShapeProto& shape) {
  if (shape.unknown_rank()) return "[*]";
  const auto append = [](std::string* out,
                         const proto::TensorShapeProto::Dim& dim) {
    absl::StrAppend(out, dim.size() == -1 ? "?" : absl::StrCat(dim.size()));
  };
  return absl::StrCat("[", absl::StrJoin(shape.dim(), ",", append), "]");
}

}  // namespace graphlift
