#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "graphlift/node.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/tensor/dtype.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {
namespace {

// Copies, since a blob has no alignment.
llvm::APInt LoadBits(std::string_view bytes) {
  llvm::APInt bits(8 * bytes.size(), 0);
  llvm::LoadIntFromMemory(bits, llvm::arrayRefFromStringRef(bytes).data(),
                          bytes.size());
  return bits;
}

std::optional<llvm::APSInt> LoadInteger(proto::DataType dtype,
                                        std::string_view bytes) {
  const NumericType* type = FindNumericType(dtype);
  if (type == nullptr || type->kind == ElementKind::kFloat ||
      type->kind == ElementKind::kComplex) {
    return std::nullopt;
  }
  return llvm::APSInt(LoadBits(bytes), type->kind != ElementKind::kSigned);
}

}  // namespace

struct Constant::Data {
  static absl::StatusOr<Constant> Read(mlir::Attribute tensor) {
    if (!tensor) return Invalid("there is no such attribute");
    auto data = std::make_shared<Data>();
    ASSIGN_OR_RETURN(data->values, ReadTensor(tensor));
    ASSIGN_OR_RETURN(data->shape, ReadTensorShape(tensor));
    if (auto type = llvm::dyn_cast<mlir::FloatType>(
            LiftDataType(data->values.dtype, tensor.getContext()))) {
      data->float_format = &type.getFloatSemantics();
    }
    Constant constant;
    constant.data_ = std::move(data);
    return constant;
  }

  TensorValues values;
  std::vector<int64_t> shape;
  const llvm::fltSemantics* float_format = nullptr;
};

absl::StatusOr<Constant> Constant::Read(mlir::Attribute tensor) {
  absl::StatusOr<Constant> constant = Data::Read(tensor);
  RETURN_IF_ERROR(AtPlace(constant.status(), ""));
  return constant;
}

absl::StatusOr<Constant> Node::ReadConstant(std::string_view key) const {
  absl::StatusOr<Constant> constant = Constant::Data::Read(GetAttr(key));
  if (constant.ok()) return constant;
  return AtPlace(
      AtNode(Within(constant.status(), "attribute", key), operation_),
      PlaceOf(operation_));
}

proto::DataType Constant::dtype() const { return data_->values.dtype; }

absl::Span<const int64_t> Constant::shape() const { return data_->shape; }

int64_t Constant::size() const { return data_->values.count; }

int64_t Constant::stored_size() const { return data_->values.CountStored(); }

std::optional<std::string_view> Constant::BytesAt(int64_t index) const {
  if (index < 0 || index >= size()) return std::nullopt;
  return data_->values.At(index);
}

std::optional<int64_t> Constant::IntegerAt(int64_t index) const {
  const std::optional<std::string_view> bytes = BytesAt(index);
  if (!bytes) return std::nullopt;
  const std::optional<llvm::APSInt> integer = LoadInteger(dtype(), *bytes);
  return integer ? integer->tryExtValue() : std::nullopt;
}

std::optional<double> Constant::NumberAt(int64_t index) const {
  const std::optional<std::string_view> bytes = BytesAt(index);
  if (!bytes) return std::nullopt;
  if (data_->float_format != nullptr) {
    return llvm::APFloat(*data_->float_format, LoadBits(*bytes))
        .convertToDouble();
  }
  const std::optional<llvm::APSInt> integer = LoadInteger(dtype(), *bytes);
  if (!integer) return std::nullopt;
  return integer->isSigned() ? static_cast<double>(integer->getSExtValue())
                             : static_cast<double>(integer->getZExtValue());
}

}  // namespace graphlift
