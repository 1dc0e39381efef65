#include "tests/property/random_values.h"

#include <bit>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/tensor/dtype.h"

namespace graphlift::property {
namespace {

using std::string_view_literals::operator""sv;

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

constexpr std::string_view kAttrKinds[] = {"string", "int",   "float",  "bool",
                                           "type",   "shape", "tensor", "func"};

proto::NameAttrList RandomFunc(Random& random, int depth) {
  proto::NameAttrList func;
  func.set_name(random.OneIn(2) ? "f" : RandomName(random));
  if (depth < kDeepestValue)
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

proto::FullTypeDef RandomFullType(Random& random, int depth) {
  const google::protobuf::EnumDescriptor& ids = *proto::FullTypeId_descriptor();
  proto::FullTypeDef type;
  type.set_type_id(static_cast<proto::FullTypeId>(
      random.Odd() ? random.Pick({31337, -1})
                   : ids.value(random.Below(ids.value_count()))->number()));
  if (random.OneIn(5)) type.set_s(RandomName(random));
  if (random.OneIn(5)) type.set_i(RandomInteger(random));
  for (int n = depth < kDeepestValue ? random.Below(3) : 0; n > 0; --n) {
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
