#include "tests/property/random_values.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "google/protobuf/io/coded_stream.h"
#include "proto/dtype.h"

namespace graphlift::property {
namespace {

using Tensor = proto::TensorProto;
using std::string_view_literals::operator""sv;

constexpr int kDeepest = 2;

// Each of these means something to MLIR's syntax, to TFG or to an input.
constexpr std::string_view kAwkwardNames[] = {
    "",
    " ",
    "a b",
    "say \"hi\"",
    "it's",
    "a\\b",
    "end\\",
    "a\\41",
    "two\nlines",
    "tab\t",
    "nul\0"sv,
    "größe/层/😀",
    "0",
    "1a",
    "-",
    "%a",
    "a#1",
    "@f",
    "a.ctl",
    "ctl",
    "a_b",
    "a/b",
    "a.b",
    "a-b",
    "$a",
    "// no",
    "{-#",
    "#-}",
    "<(",
    "]}>",
    "a:b",
    "a:1",
    "a:0",
    "^a",
    "a@f",
    "true",
    "loc",
    "func",
    "graph",
    "return",
    "name",
    "device",
    "get_result",
    "generic",
    "arg0",
    "dense<\"0x00\">",
    "dense_resource<a>",
    "__metadata__",
    "external",
    "$func",
};

constexpr std::string_view kAwkwardKeys[] = {
    "_mlir_name",
    "_mlir_device",
    "_mlir_assigned_device",
    "_mlir_fulltype",
    "sym_name",
    "function_type",
    "arg_attrs",
    "tf.x",
    "tf._x",
    "tfg.name",
    "graphlift.x",
    "a.b.c",
    "f.n",
    "_output_shapes",
    "_class",
    "unknown_fields",
    "value",
    "dtype",
    "T",
    "N",
    "parallel_iterations",
    "_mlir_key.",
    "_mlir_key._mlir_name",
    "rest",
};

constexpr std::string_view kAwkwardBytes[] = {
    "\xff",
    "\0"sv,
    "0x4142",
    "tfdtype$DT_FLOAT",
    "tfshape$dim { size: 2 }",
    "\xc3\x28",
    "loc:@a",
    "tftensor$dtype: DT_FLOAT",
};

constexpr uint32_t kFloatBits[] = {
    0x00000000, 0x80000000, 0x00000001, 0x007FFFFF, 0x00800000, 0x7F7FFFFF,
    0x7F800000, 0xFF800000, 0x7FC00000, 0xFFC00000, 0x7FC12345, 0x7FA00001,
};

constexpr uint64_t kDoubleBits[] = {
    0x0000000000000000, 0x8000000000000000, 0x0000000000000001,
    0x7FEFFFFFFFFFFFFF, 0xFFF0000000000000, 0x7FF8000000012345,
    0x7FF4000000000001,
};

// As half or as bfloat16: ones, zeros, infinities and both kinds of NaN.
constexpr uint16_t kHalfBits[] = {0x3C00, 0x3F80, 0x0000, 0x8000, 0x0001,
                                  0x7C00, 0x7F80, 0x7D01, 0x7F81, 0xFFFF};

constexpr std::string_view kAttrKinds[] = {"string", "int",   "float",  "bool",
                                           "type",   "shape", "tensor", "func"};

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
    if (depth < kDeepest)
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

proto::NameAttrList RandomFunc(Random& random, int depth) {
  proto::NameAttrList func;
  func.set_name(random.OneIn(2) ? "f" : RandomName(random));
  if (depth < kDeepest)
    AddRandomAttrs(random, 2, *func.mutable_attr(), depth + 1);
  return func;
}

void AddItem(Random& random, std::string_view kind, int depth,
             proto::AttrValue::ListValue& list) {
  if (kind == "string") list.add_s(RandomBytes(random));
  if (kind == "int") list.add_i(RandomInteger(random));
  if (kind == "float") list.add_f(RandomFloat(random));
  if (kind == "bool") list.add_b(random.OneIn(2));
  if (kind == "type") list.add_type(RandomDataType(random));
  if (kind == "shape") *list.add_shape() = RandomShape(random);
  if (kind == "tensor") *list.add_tensor() = RandomTensor(random, depth);
  if (kind == "func") *list.add_func() = RandomFunc(random, depth);
}

}  // namespace

std::string RandomName(Random& random) {
  if (!random.Odd() && !random.Odd()) {
    const char* stem = random.Pick({"a", "x", "add", "layer/w", "Const_"});
    return absl::StrCat(stem, random.Below(20));
  }
  std::string name(random.Pick(kAwkwardNames));
  if (random.OneIn(4)) name += random.Pick(kAwkwardNames);
  return name;
}

std::string RandomBytes(Random& random) {
  if (random.OneIn(2)) return RandomName(random);
  if (random.OneIn(3)) return std::string(random.Pick(kAwkwardBytes));
  std::string bytes(random.OneIn(50) ? 1100 : random.Below(6), 0);
  for (char& byte : bytes) byte = static_cast<char>(random.Bits());
  return bytes;
}

int64_t RandomInteger(Random& random) {
  if (random.OneIn(2)) return random.Between(-2, 5);
  if (random.OneIn(2)) return static_cast<int64_t>(random.Bits());
  // The limits of every width, and their neighbours.
  const uint64_t power = uint64_t{1} << random.Pick({7, 8, 15, 31, 32, 63});
  const uint64_t near = power - random.Below(2);
  return static_cast<int64_t>(random.OneIn(2) ? near : -near);
}

float RandomFloat(Random& random) {
  if (random.OneIn(2))
    return random.Pick({1.0F, -2.5F, 0.1F, 1e-3F, 16777216.0F});
  return std::bit_cast<float>(random.OneIn(2)
                                  ? random.Pick(kFloatBits)
                                  : static_cast<uint32_t>(random.Bits()));
}

double RandomDouble(Random& random) {
  if (random.OneIn(2)) return random.Pick({1.0, -2.5, 0.1, 1.0 / 3, 1e300});
  return std::bit_cast<double>(random.OneIn(2) ? random.Pick(kDoubleBits)
                                               : random.Bits());
}

proto::DataType RandomDataType(Random& random) {
  int dtype =
      random.OneIn(3)
          ? random.Pick({proto::DT_FLOAT, proto::DT_INT32, proto::DT_STRING})
          : random.Between(proto::DT_FLOAT, proto::DT_UINT2);
  if (random.Odd()) {
    dtype = random.Pick({dtype + kRefOffset, dtype + kRefOffset, 0, 77,
                         kRefOffset, -1, std::numeric_limits<int>::max()});
  }
  return static_cast<proto::DataType>(dtype);
}

proto::TensorShapeProto RandomShape(Random& random) {
  proto::TensorShapeProto shape;
  shape.set_unknown_rank(random.OneIn(6));
  if (shape.unknown_rank() && !random.Odd()) return shape;
  for (int rank = random.Below(4); rank > 0; --rank) {
    proto::TensorShapeProto::Dim& dim = *shape.add_dim();
    dim.set_size(random.Odd() ? RandomInteger(random) : random.Between(-1, 4));
    if (random.Odd()) dim.set_name(RandomName(random));
  }
  return shape;
}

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

proto::FullTypeDef RandomFullType(Random& random, int depth) {
  const google::protobuf::EnumDescriptor& ids = *proto::FullTypeId_descriptor();
  proto::FullTypeDef type;
  type.set_type_id(static_cast<proto::FullTypeId>(
      random.Odd() ? random.Pick({31337, -1})
                   : ids.value(random.Below(ids.value_count()))->number()));
  if (random.OneIn(5)) type.set_s(RandomName(random));
  if (random.OneIn(5)) type.set_i(RandomInteger(random));
  for (int n = depth < kDeepest ? random.Below(3) : 0; n > 0; --n) {
    *type.add_args() = RandomFullType(random, depth + 1);
  }
  return type;
}

proto::AttrValue RandomAttr(Random& random, std::string_view type, int depth) {
  proto::AttrValue value;
  bool is_list = absl::ConsumePrefix(&type, "list(");
  absl::ConsumeSuffix(&type, ")");
  if (type.empty()) {
    if (random.Odd()) {
      if (random.OneIn(2)) value.set_placeholder(RandomName(random));
      return value;
    }
    type = random.OneIn(5) ? "tensor" : random.Pick(kAttrKinds);
    is_list = random.OneIn(3);
  }
  if (is_list) {
    proto::AttrValue::ListValue& list = *value.mutable_list();
    for (int n = random.Below(4); n > 0; --n) {
      AddItem(random, random.Odd() ? random.Pick(kAttrKinds) : type, depth,
              list);
    }
    return value;
  }
  if (type == "string") value.set_s(RandomBytes(random));
  if (type == "int") value.set_i(RandomInteger(random));
  if (type == "float") value.set_f(RandomFloat(random));
  if (type == "bool") value.set_b(random.OneIn(2));
  if (type == "type") value.set_type(RandomDataType(random));
  if (type == "shape") *value.mutable_shape() = RandomShape(random);
  if (type == "tensor") *value.mutable_tensor() = RandomTensor(random, depth);
  if (type == "func") *value.mutable_func() = RandomFunc(random, depth);
  return value;
}

void AddRandomAttrs(Random& random, int most, AttrMap& attrs, int depth) {
  for (int n = random.Between(0, most); n > 0; --n) {
    std::string key = random.Odd() ? std::string(random.Pick(kAwkwardKeys))
                                   : RandomName(random);
    if (random.OneIn(3)) key.insert(0, "_");
    attrs[key] = RandomAttr(random, "", depth);
  }
}

}  // namespace graphlift::property
