#include "mlir_bridge/values/lift_tensor.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/wire.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {
namespace {

// A short list is written out in full only while that keeps the cost linear.
bool IsCheapToExpand(const TensorValues& values) {
  constexpr int64_t kAlwaysCheap = 4096;
  constexpr int64_t kLargestFactor = 16;
  const int64_t stored = values.CountStored();
  if (values.count > std::max(kAlwaysCheap, kLargestFactor * stored))
    return false;
  if (values.strings.empty()) return true;
  // The string that repeats may be long.
  constexpr int64_t kCheapBytesPerElement = 64;
  int64_t bytes = kCheapBytesPerElement * kAlwaysCheap;
  for (const std::string& element : values.strings)
    bytes += kLargestFactor * std::ssize(element);
  return (values.count - stored) * std::ssize(values.strings.back()) <= bytes;
}

Lifted<> LiftVerbatim(proto::TensorProto tensor, const absl::Cord& content,
                      mlir::ShapedType type) {
  if (!content.empty()) tensor.set_tensor_content(std::string(content));
  const std::string mangled = MangleTensor(tensor);
  const std::string bytes = SerializeDeterministically(tensor);
  const absl::StatusOr<proto::TensorProto> restored = DemangleTensor(mangled);
  SparseDictionary hints(type.getContext());
  // Text holds neither unknown fields nor the payload of a NaN.
  if (!restored.ok() || SerializeDeterministically(*restored) != bytes) {
    hints.SetText(hint::kBytes, bytes);
  }
  return {tf_type::TensorProtoAttr::get(type.getContext(), type, mangled),
          hints.BuildUnlessEmpty()};
}

mlir::Attribute LiftBlob(const TensorValues& values, mlir::ShapedType type,
                         int& blob_count) {
  const BlobHandle handle =
      DeclareBlob(absl::StrCat("weights", blob_count++), type.getContext());
  SetBlob(handle, values.bytes);
  return mlir::DenseResourceElementsAttr::get(type, handle);
}

mlir::DictionaryAttr TensorHint(const proto::TensorProto& tensor,
                                const DecodedTensor& decoded,
                                mlir::MLIRContext* context) {
  mlir::Builder builder(context);
  SparseDictionary hints(context);
  if (decoded.encoding != DefaultEncoding(decoded.values)) {
    if (decoded.encoding.is_content) {
      hints.Set(hint::kContent,
                builder.getI64IntegerAttr(decoded.values.count));
    } else {
      hints.Set(hint::kListed,
                builder.getI64IntegerAttr(decoded.encoding.listed));
    }
  }
  proto::TensorProto rest;
  rest.set_version_number(tensor.version_number());
  rest.mutable_unknown_fields()->MergeFrom(tensor.unknown_fields());
  return hints.Set(hint::kTensorRest, LiftUnlessEmpty(rest, context))
      .Set(hint::kShape, ShapeHint(tensor.tensor_shape(), context))
      .SetFlag(hint::kNoShape, !tensor.has_tensor_shape())
      .BuildUnlessEmpty();
}

}  // namespace

mlir::Attribute LiftDense(const TensorValues& values, mlir::ShapedType type) {
  if (values.dtype == proto::DT_STRING) {
    const llvm::SmallVector<llvm::StringRef> strings(values.strings.begin(),
                                                     values.strings.end());
    return mlir::DenseElementsAttr::get(type, llvm::ArrayRef(strings));
  }
  const std::string_view bytes = values.view();
  if (values.dtype == proto::DT_BOOL) {
    const llvm::SmallVector<bool> flags(bytes.begin(), bytes.end());
    return mlir::DenseElementsAttr::get(type, llvm::ArrayRef(flags));
  }
  if (const auto integer =
          llvm::dyn_cast<mlir::IntegerType>(type.getElementType());
      integer && integer.getWidth() < 8) {
    // MLIR does not extend the sign of a narrow integer.
    llvm::SmallVector<char> narrow(bytes.begin(), bytes.end());
    for (char& byte : narrow)
      byte = static_cast<char>(byte & ((1 << integer.getWidth()) - 1));
    return mlir::DenseElementsAttr::getFromRawBuffer(type, narrow);
  }
  return mlir::DenseElementsAttr::getFromRawBuffer(
      type, {bytes.data(), bytes.size()});
}

Lifted<> LiftTensor(const proto::TensorProto& tensor, const absl::Cord& content,
                    const LiftTensorOptions& options,
                    mlir::MLIRContext* context) {
  const auto type = llvm::cast<mlir::ShapedType>(
      LiftTensorType(tensor.dtype(), tensor.tensor_shape(), context));
  std::optional<DecodedTensor> decoded = DecodeTensor(tensor, content);
  if (!decoded || type.getRank() > kLargestDenseRank)
    return LiftVerbatim(tensor, content, type);

  TensorValues& values = decoded->values;
  const bool has_dense_form = HasDenseForm(values.dtype);
  if (has_dense_form && values.CountSignificant() == 1) {
    values.Resize(1);
  } else if (has_dense_form && IsCheapToExpand(values)) {
    values.Resize(values.count);
  } else if (!decoded->encoding.is_content) {
    return LiftVerbatim(tensor, content, type);
  }
  const mlir::DictionaryAttr hints = TensorHint(tensor, *decoded, context);
  // Inline text spells the blob of a type without a dense form as a
  // `tensor_proto`, to which these hints would not apply.
  if (options.blob_count != nullptr &&
      values.bytes.size() >= kLargeTensorBytes && (has_dense_form || !hints)) {
    return {LiftBlob(values, type, *options.blob_count), hints};
  }
  if (!has_dense_form) return LiftVerbatim(tensor, content, type);
  return {LiftDense(values, type), hints};
}

}  // namespace graphlift
