// Random tensors, in every encoding.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "google/protobuf/io/coded_stream.h"
#include "proto/tensor/dtype.h"
#include "tests/property/random_values.h"

namespace graphlift::property {
namespace {

using Tensor = proto::TensorProto;

// As half or as bfloat16: ones, zeros, infinities and both kinds of NaN.
constexpr uint16_t kHalfBits[] = {0x3C00, 0x3F80, 0x0000, 0x8000, 0x0001,
                                  0x7C00, 0x7F80, 0x7D01, 0x7F81, 0xFFFF};

template <typename Number>
std::string BytesOf(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

template <typename Number>
Number FromBytes(std::string_view bytes) {
  Number number = 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  return number;
}

std::string RandomFloatBytes(Random& random, int size) {
  if (size == 8) return BytesOf(RandomDouble(random));
  if (size == 4) return BytesOf(RandomFloat(random));
  return BytesOf(random.OneIn(2) ? random.Pick(kHalfBits) : random.Bits())
      .substr(0, size);
}

// One element as it lies in `tensor_content`.
std::string RandomElement(Random& random, proto::DataType dtype) {
  const NumericType& type = *FindNumericType(dtype);
  switch (type.kind) {
    case ElementKind::kBool:
      return BytesOf(random.OneIn(2));
    case ElementKind::kFloat:
      return RandomFloatBytes(random, type.bytes);
    case ElementKind::kComplex: {
      const std::string real = RandomFloatBytes(random, type.bytes / 2);
      return real + RandomFloatBytes(random, type.bytes / 2);
    }
    default:
      break;
  }
  int64_t value = RandomInteger(random);
  if (dtype == proto::DT_INT4) value = random.Between(-8, 7);
  if (dtype == proto::DT_UINT4) value = random.Between(0, 15);
  if (dtype == proto::DT_INT2) value = random.Between(-2, 1);
  if (dtype == proto::DT_UINT2) value = random.Between(0, 3);
  return BytesOf(value).substr(0, type.bytes);
}

void AddToList(std::string_view element, Tensor& tensor) {
  const NumericType& type = *FindNumericType(tensor.dtype());
  const auto bits = FromBytes<uint64_t>(element.substr(0, 8));
  const int spare = type.kind == ElementKind::kSigned ? 64 - 8 * type.bytes : 0;
  const int64_t integer = static_cast<int64_t>(bits << spare) >> spare;
  switch (type.list_field) {
    case Tensor::kFloatValFieldNumber:
      return tensor.add_float_val(FromBytes<float>(element));
    case Tensor::kDoubleValFieldNumber:
      return tensor.add_double_val(FromBytes<double>(element));
    case Tensor::kScomplexValFieldNumber:
      tensor.add_scomplex_val(FromBytes<float>(element.substr(0, 4)));
      return tensor.add_scomplex_val(FromBytes<float>(element.substr(4)));
    case Tensor::kDcomplexValFieldNumber:
      tensor.add_dcomplex_val(FromBytes<double>(element.substr(0, 8)));
      return tensor.add_dcomplex_val(FromBytes<double>(element.substr(8)));
    case Tensor::kIntValFieldNumber:
      return tensor.add_int_val(static_cast<int32_t>(integer));
    case Tensor::kHalfValFieldNumber:
      return tensor.add_half_val(static_cast<int32_t>(bits));
    case Tensor::kInt64ValFieldNumber:
      return tensor.add_int64_val(integer);
    case Tensor::kUint32ValFieldNumber:
      return tensor.add_uint32_val(static_cast<uint32_t>(bits));
    case Tensor::kUint64ValFieldNumber:
      return tensor.add_uint64_val(bits);
    case Tensor::kBoolValFieldNumber:
      return tensor.add_bool_val(bits != 0);
    default:
      tensor.mutable_float8_val()->append(element);
  }
}

void StoreNumbers(Random& random, int stored, bool as_content, Tensor& tensor) {
  // Runs of one value are what exporters shorten.
  const int change_odds = random.Pick({1, 1, 1, 3, 1000000});
  std::string element =
      random.OneIn(6) ? std::string(FindNumericType(tensor.dtype())->bytes, 0)
                      : RandomElement(random, tensor.dtype());
  for (int i = 0; i < stored; ++i) {
    if (as_content) {
      tensor.mutable_tensor_content()->append(element);
    } else {
      AddToList(element, tensor);
    }
    if (random.OneIn(change_odds)) {
      element = RandomElement(random, tensor.dtype());
    }
  }
}

void StoreStrings(Random& random, int stored, bool as_content, Tensor& tensor) {
  std::string lengths;
  std::string contents;
  std::string element;
  for (int i = 0; i < stored; ++i) {
    if (!random.OneIn(3)) element = RandomBytes(random);
    if (!as_content) tensor.add_string_val(element);
    uint8_t length[10];
    lengths.append(
        length, google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
                    element.size(), length));
    contents += element;
  }
  if (as_content) tensor.set_tensor_content(lengths + contents);
}

void StoreOpaque(Random& random, int depth, Tensor& tensor) {
  if (tensor.dtype() == proto::DT_VARIANT) {
    proto::VariantTensorDataProto& variant = *tensor.add_variant_val();
    variant.set_type_name(RandomName(random));
    variant.set_metadata(RandomBytes(random));
    if (depth < kDeepestValue)
      *variant.add_tensors() = RandomTensor(random, depth + 1);
  } else if (tensor.dtype() == proto::DT_RESOURCE) {
    proto::ResourceHandleProto& handle = *tensor.add_resource_handle_val();
    handle.set_device("/device:CPU:0");
    handle.set_container(RandomName(random));
    handle.set_name(RandomName(random));
    handle.set_hash_code(random.Bits());
    handle.set_maybe_type_name(RandomName(random));
    *handle.add_dtypes_and_shapes()->mutable_shape() = RandomShape(random);
  } else {
    tensor.set_tensor_content(RandomBytes(random));
  }
}

// Leaves a tensor that TensorFlow may not be able to read. It is still data.
void Distort(Random& random, Tensor& tensor) {
  switch (random.Below(7)) {
    case 0:
      return tensor.clear_tensor_shape();
    case 1:
      *tensor.mutable_tensor_shape() = RandomShape(random);
      return;
    case 2:
      return tensor.set_version_number(1);
    case 3:
      return tensor.add_int_val(static_cast<int32_t>(RandomInteger(random)));
    case 4:
      tensor.mutable_tensor_content()->push_back('\2');
      return;
    case 5:
      return tensor.set_dtype(RandomDataType(random));
    default:
      for (auto& dim : *tensor.mutable_tensor_shape()->mutable_dim()) {
        dim.set_name(RandomName(random));
      }
  }
}

// Returns how many elements the shape has, or a few if it has too many to list.
int ChooseTensorShape(Random& random, Tensor& tensor, bool& can_list_all) {
  proto::TensorShapeProto& shape = *tensor.mutable_tensor_shape();
  can_list_all = !random.OneIn(20);
  if (!can_list_all) {
    shape.add_dim()->set_size(1 << 20);
    shape.add_dim()->set_size(1 << 20);
    return 3;
  }
  if (random.OneIn(8)) {
    // On both sides of 100 elements, where MLIR prints hex, and of 1 KiB,
    // where weights become blobs.
    const NumericType* type = FindNumericType(tensor.dtype());
    const int large = 1024 / (type == nullptr ? 64 : type->bytes);
    shape.add_dim()->set_size(
        random.Pick({100, 101, large - 1, large, large, large + 3}));
    if (random.OneIn(3)) shape.add_dim()->set_size(2);
  } else {
    for (int rank = random.Below(4); rank > 0; --rank) {
      shape.add_dim()->set_size(random.OneIn(12) ? 0 : random.Between(1, 3));
    }
  }
  return static_cast<int>(*CountElements(shape));
}

}  // namespace

Tensor RandomTensor(Random& random, int depth) {
  Tensor tensor;
  tensor.set_dtype(RandomDataType(random));
  bool can_list_all = false;
  const int count = ChooseTensorShape(random, tensor, can_list_all);
  const bool as_content = can_list_all && random.OneIn(2);
  const int stored =
      as_content
          ? count
          : random.Pick({count, count, std::min(count, 1), std::min(count, 1),
                         0, random.Between(0, count)});
  if (FindNumericType(tensor.dtype()) != nullptr) {
    StoreNumbers(random, stored, as_content, tensor);
  } else if (tensor.dtype() == proto::DT_STRING) {
    StoreStrings(random, stored, as_content, tensor);
  } else if (stored > 0) {
    StoreOpaque(random, depth, tensor);
  }
  if (random.Odd()) Distort(random, tensor);
  return tensor;
}

}  // namespace graphlift::property
