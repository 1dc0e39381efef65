#include "mlir_bridge/values/tensor_access.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/elided.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/model_message.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

// Without a collector, protobuf logs.
class IgnoreErrors : public google::protobuf::io::ErrorCollector {
  void RecordError(int, int, std::string_view) override {}
};

template <typename Message>
absl::StatusOr<Message> Demangle(std::string_view mangled,
                                 std::string_view prefix) {
  google::protobuf::TextFormat::Parser parser;
  IgnoreErrors errors;
  parser.RecordErrorsTo(&errors);
  parser.SetRecursionLimit(kMessageDepthLimit);
  Message message;
  if (!absl::ConsumePrefix(&mangled, prefix) ||
      !parser.ParseFromString(mangled, &message)) {
    return Invalid("expected ", prefix, " and the text of a ",
                   Message::descriptor()->name());
  }
  // Text lets through names that no reader of the binary model would take.
  Trail trail;
  RETURN_IF_ERROR(
      VisitMessages(message, trail, [](google::protobuf::Message& inner) {
        const auto* field = FindMalformedString(inner);
        if (field == nullptr) return absl::OkStatus();
        return Invalid("its field ", Quoted(field->name()), " is not UTF-8");
      }));
  return message;
}

std::string DenseBytes(mlir::DenseIntOrFPElementsAttr dense) {
  const auto integer =
      llvm::dyn_cast<mlir::IntegerType>(dense.getElementType());
  if (!integer || integer.getWidth() >= 8) {
    return {dense.getRawData().begin(), dense.getRawData().end()};
  }
  // MLIR packs bits, and does not extend the sign of other narrow integers.
  const bool is_signed = !integer.isUnsigned() && integer.getWidth() > 1;
  std::string bytes;
  for (const llvm::APInt& value : dense.getValues<llvm::APInt>()) {
    bytes += static_cast<char>(is_signed ? value.getSExtValue()
                                         : value.getZExtValue());
    if (dense.isSplat()) break;
  }
  return bytes;
}

absl::Status ReadResource(mlir::DenseResourceElementsAttr resource,
                          const NumericType& type, TensorValues& values) {
  const std::string key = Quoted(resource.getRawHandle().getKey());
  std::optional<absl::Cord> bytes = ShareBlob(resource.getRawHandle());
  if (!bytes && resource.getRawHandle().getKey().starts_with(kElidedKey)) {
    return Invalid(
        "the tensor's data was elided when the MLIR was printed; print it "
        "again without eliding large constants");
  }
  if (!bytes) return Invalid("the resource ", key, " has no data");
  if (bytes->size() % type.bytes != 0 ||
      std::cmp_not_equal(bytes->size() / type.bytes, values.count)) {
    return Invalid("the resource ", key, " has ", bytes->size(),
                   " bytes, which is the wrong size for ",
                   Describe(resource.getType()));
  }
  values.bytes = *std::move(bytes);
  return absl::OkStatus();
}

absl::StatusOr<TensorValues> ReadTensorProto(tf_type::TensorProtoAttr attr) {
  ASSIGN_OR_RETURN(const proto::TensorProto tensor,
                   DemangleTensor(attr.getValue()));
  std::optional<DecodedTensor> decoded =
      DecodeTensor(tensor, MoveToCord(tensor.tensor_content()));
  if (!decoded) return Invalid("the tensor holds no plain numbers or strings");
  return std::move(decoded->values);
}

}  // namespace

bool IsTensorAttr(mlir::Attribute attr) {
  return llvm::isa<mlir::DenseElementsAttr, mlir::DenseResourceElementsAttr,
                   tf_type::TensorProtoAttr>(attr);
}

absl::StatusOr<TensorValues> ReadTensor(mlir::Attribute attr) {
  if (!IsTensorAttr(attr)) return Expected("a tensor", attr);
  if (const auto mangled = llvm::dyn_cast<tf_type::TensorProtoAttr>(attr)) {
    return ReadTensorProto(mangled);
  }
  const auto type =
      llvm::cast<mlir::ShapedType>(llvm::cast<mlir::TypedAttr>(attr).getType());
  ASSIGN_OR_RETURN(const proto::DataType dtype,
                   LowerDataType(type.getElementType()));
  const std::optional<int64_t> count = CountElements(LowerShape(type));
  if (!count)
    return Invalid(Describe(type), " has an unknown or an impossible size");

  TensorValues values = {.dtype = dtype, .count = *count};
  const NumericType* numeric = FindNumericType(dtype);
  const auto strings = llvm::dyn_cast<mlir::DenseStringElementsAttr>(attr);
  if (strings ? dtype != proto::DT_STRING : numeric == nullptr) {
    return Invalid("a tensor of ", DataTypeName(dtype),
                   " must be written as a tensor_proto");
  }
  if (const auto resource =
          llvm::dyn_cast<mlir::DenseResourceElementsAttr>(attr)) {
    RETURN_IF_ERROR(ReadResource(resource, *numeric, values));
  } else if (*count > 0 && strings) {
    for (const llvm::StringRef element : strings.getRawStringData()) {
      values.strings.emplace_back(element);
    }
  } else if (*count > 0) {
    values.bytes = MoveToCord(
        DenseBytes(llvm::cast<mlir::DenseIntOrFPElementsAttr>(attr)));
  }
  if (const int64_t stored = values.CountStored();
      stored != 1 && stored != *count) {
    return Invalid("the tensor has ", stored,
                   " elements, which is the wrong number for ", Describe(type));
  }
  return values;
}

absl::StatusOr<std::vector<int64_t>> ReadTensorShape(mlir::Attribute tensor) {
  const auto mangled = llvm::dyn_cast<tf_type::TensorProtoAttr>(tensor);
  if (!mangled) {
    const mlir::Type type = llvm::cast<mlir::TypedAttr>(tensor).getType();
    return llvm::cast<mlir::ShapedType>(type).getShape().vec();
  }
  ASSIGN_OR_RETURN(const proto::TensorProto message,
                   DemangleTensor(mangled.getValue()));
  std::vector<int64_t> shape;
  for (const auto& dim : message.tensor_shape().dim())
    shape.push_back(dim.size());
  return shape;
}

bool HasDenseForm(proto::DataType dtype) {
  switch (dtype) {
    case proto::DT_BFLOAT16:
    case proto::DT_BOOL:
    case proto::DT_COMPLEX64:
    case proto::DT_COMPLEX128:
    case proto::DT_DOUBLE:
    case proto::DT_FLOAT:
    case proto::DT_HALF:
    case proto::DT_INT8:
    case proto::DT_INT16:
    case proto::DT_INT32:
    case proto::DT_INT64:
    case proto::DT_STRING:
    case proto::DT_UINT8:
    case proto::DT_UINT16:
    case proto::DT_UINT32:
    case proto::DT_UINT64:
      return true;
    default:
      return false;
  }
}

std::string MangleTensor(const proto::TensorProto& tensor) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetHideUnknownFields(true);
  std::string text;
  printer.PrintToString(tensor, &text);
  return absl::StrCat(kMangledTensor.str(),
                      absl::StripTrailingAsciiWhitespace(text));
}

absl::StatusOr<proto::TensorProto> DemangleTensor(std::string_view mangled) {
  return Demangle<proto::TensorProto>(mangled, kMangledTensor);
}

absl::StatusOr<proto::TensorShapeProto> DemangleShape(
    std::string_view mangled) {
  return Demangle<proto::TensorShapeProto>(mangled, kMangledShape);
}

}  // namespace graphlift
