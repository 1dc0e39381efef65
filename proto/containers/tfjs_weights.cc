#include "proto/containers/tfjs_weights.h"

#include <cmath>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/checkpoint_files.h"
#include "proto/os/paths.h"
#include "proto/os/staged_folder.h"
#include "proto/tensor/dtype.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;

struct Quantization {
  std::string dtype;
  std::optional<double> scale;
  std::optional<double> min;
};

struct Entry {
  std::string name;
  std::vector<int64_t> shape;
  std::string dtype;
  std::optional<Quantization> quantization;
};

struct Group {
  std::vector<std::string> paths;
  std::vector<Entry> weights;
};

// NOLINTBEGIN(readability-identifier-naming): LLVM looks for this name.
bool fromJSON(const json::Value& value, Quantization& out, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("dtype", out.dtype) &&
         fields.map("scale", out.scale) && fields.map("min", out.min);
}

bool fromJSON(const json::Value& value, Entry& out, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", out.name) &&
         fields.map("shape", out.shape) && fields.map("dtype", out.dtype) &&
         fields.map("quantization", out.quantization);
}

bool fromJSON(const json::Value& value, Group& out, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("paths", out.paths) &&
         fields.map("weights", out.weights);
}
// NOLINTEND(readability-identifier-naming)

absl::StatusOr<std::vector<Group>> ParseManifest(const json::Value* manifest) {
  std::vector<Group> groups;
  json::Path::Root root("weightsManifest");
  if (manifest == nullptr || fromJSON(*manifest, groups, root)) return groups;
  return Invalid(llvm::toString(root.getError()));
}

absl::StatusOr<absl::Cord> MapShard(const std::string& name,
                                    const std::string& model_path) {
  if (model_path == "<stdin>")
    return Invalid("standard input has no folder to look in; name the file");
  const fs::path folder = FolderOf(model_path);
  std::error_code error;
  // This sees through links and "..", and does not open the file.
  if (fs::path(name).is_absolute() || absl::StrContains(name, '\0') ||
      !IsWithin(fs::weakly_canonical(folder / name, error),
                fs::canonical(folder, error))) {
    return Invalid("it lies outside the model's folder, so it is not read");
  }
  return MapCheckpointFile(folder / name);
}

absl::StatusOr<TfjsWeight> Describe(const Entry& entry) {
  TfjsWeight weight;
  weight.dtype = llvm::StringSwitch<proto::DataType>(entry.dtype)
                     .Case("float32", proto::DT_FLOAT)
                     .Case("int32", proto::DT_INT32)
                     .Case("bool", proto::DT_BOOL)
                     .Case("complex64", proto::DT_COMPLEX64)
                     .Case("string", proto::DT_STRING)
                     .Default(proto::DT_INVALID);
  if (weight.dtype == proto::DT_INVALID)
    return Invalid("TensorFlow.js has no type ", Quoted(entry.dtype));
  for (const int64_t size : entry.shape) weight.shape.add_dim()->set_size(size);
  if (!CountElements(weight.shape))
    return Invalid(ShapeText(weight.shape), " is no shape of a tensor");
  weight.stored_as = weight.dtype;
  if (!entry.quantization) return weight;
  const auto& [dtype, scale, min] = *entry.quantization;
  if (dtype == "float16" && weight.dtype == proto::DT_FLOAT) {
    weight.stored_as = proto::DT_HALF;
    return weight;
  }
  if ((dtype != "uint8" && dtype != "uint16") ||
      (weight.dtype != proto::DT_FLOAT && weight.dtype != proto::DT_INT32)) {
    return Invalid(entry.dtype, " cannot be quantized as ", Quoted(dtype));
  }
  if (!scale || !min) return Invalid("its quantization lacks 'scale' or 'min'");
  weight.stored_as = dtype == "uint8" ? proto::DT_UINT8 : proto::DT_UINT16;
  weight.scale = *scale;
  weight.min = *min;
  return weight;
}

template <typename Number>
Number Load(std::string_view bytes, size_t index) {
  Number number;
  std::memcpy(&number, bytes.data() + index * sizeof(number), sizeof(number));
  return number;
}

template <typename Number>
void Append(Number number, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
}

absl::StatusOr<absl::Cord> Take(absl::Cord& data, uint64_t count,
                                uint64_t size) {
  if (count > data.size() / size)
    return Invalid("the shards end before it does");
  absl::Cord taken = data.Subcord(0, count * size);
  data.RemovePrefix(taken.size());
  return taken;
}

absl::Status TakeElements(absl::Cord& data, TfjsWeight& weight) {
  const int64_t count = *CountElements(weight.shape);
  if (const NumericType* type = FindNumericType(weight.stored_as)) {
    ASSIGN_OR_RETURN(weight.bytes, Take(data, count, type->bytes));
    return absl::OkStatus();
  }
  for (int64_t i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(absl::Cord length, Take(data, 1, sizeof(uint32_t)));
    ASSIGN_OR_RETURN(absl::Cord text,
                     Take(data, Load<uint32_t>(length.Flatten(), 0), 1));
    weight.strings.emplace_back(text.Flatten());
  }
  return absl::OkStatus();
}

absl::Status AddWeight(const Entry& entry, absl::Cord& data,
                       TfjsWeights& weights) {
  ASSIGN_OR_RETURN(TfjsWeight weight, Describe(entry));
  RETURN_IF_ERROR(TakeElements(data, weight));
  if (!weights.emplace(entry.name, std::move(weight)).second)
    return Invalid("the manifest lists it twice");
  return absl::OkStatus();
}

// The number that TensorFlow.js computes with. A complex one counts as two.
double NumberAt(const TfjsWeight& weight, std::string_view bytes, size_t i) {
  switch (weight.stored_as) {
    case proto::DT_INT32:
      return Load<int32_t>(bytes, i);
    case proto::DT_HALF:
      return llvm::APFloat(llvm::APFloat::IEEEhalf(),
                           llvm::APInt(16, Load<uint16_t>(bytes, i)))
          .convertToDouble();
    case proto::DT_UINT8:
    case proto::DT_UINT16: {
      const double steps = weight.stored_as == proto::DT_UINT8
                               ? Load<uint8_t>(bytes, i)
                               : Load<uint16_t>(bytes, i);
      const double number = steps * weight.scale + weight.min;
      return weight.dtype == proto::DT_INT32 ? std::floor(number + 0.5)
                                             : static_cast<float>(number);
    }
    default:
      return Load<float>(bytes, i);
  }
}

void AppendFloat(double number, proto::DataType dtype, std::string& bytes) {
  if (dtype == proto::DT_FLOAT)
    return Append(static_cast<float>(number), bytes);
  if (dtype != proto::DT_HALF && dtype != proto::DT_BFLOAT16)
    return Append(number, bytes);
  llvm::APFloat narrow(number);
  bool is_rounded = false;
  narrow.convert(dtype == proto::DT_HALF ? llvm::APFloat::IEEEhalf()
                                         : llvm::APFloat::BFloat(),
                 llvm::APFloat::rmNearestTiesToEven, &is_rounded);
  Append(static_cast<uint16_t>(narrow.bitcastToAPInt().getZExtValue()), bytes);
}

bool AppendInteger(double number, const NumericType& type, std::string& bytes) {
  if (!(std::abs(number) <= UINT32_MAX)) return false;
  const auto integer = static_cast<int64_t>(number);
  bytes.append(reinterpret_cast<const char*>(&integer), type.bytes);
  return type.kind == ElementKind::kSigned
             ? llvm::isIntN(8 * type.bytes, integer)
             : integer >= 0 && llvm::isUIntN(8 * type.bytes, integer);
}

// The converter stores each type as the one of its kind that JavaScript has.
proto::DataType ManifestTypeOf(proto::DataType dtype) {
  const NumericType* type = FindNumericType(dtype);
  if (type == nullptr || type->kind == ElementKind::kBool) return dtype;
  if (type->kind == ElementKind::kComplex) return proto::DT_COMPLEX64;
  if (type->kind != ElementKind::kFloat) return proto::DT_INT32;
  return type->bytes > 1 ? proto::DT_FLOAT : dtype;
}

// The sizes that decide where an element lies.
std::vector<int64_t> LayoutOf(const proto::TensorShapeProto& shape) {
  std::vector<int64_t> sizes;
  for (const auto& dim : shape.dim()) {
    if (dim.size() != 1) sizes.push_back(dim.size());
  }
  return sizes;
}

absl::StatusOr<absl::Cord> ConvertNumbers(const TfjsWeight& weight,
                                          proto::DataType dtype) {
  absl::Cord stored = weight.bytes;
  const std::string_view view = stored.Flatten();
  if (weight.stored_as == dtype && weight.dtype == dtype) return stored;
  const NumericType& type = *FindNumericType(dtype);
  const int64_t count = *CountElements(weight.shape) *
                        (type.kind == ElementKind::kComplex ? 2 : 1);
  std::string bytes;
  for (int64_t i = 0; i < count; ++i) {
    const double number = NumberAt(weight, view, i);
    if (weight.dtype != proto::DT_INT32) {
      AppendFloat(number, dtype, bytes);
    } else if (!AppendInteger(number, type, bytes)) {
      return Invalid("its weight has the element ", number, ", which no ",
                     DataTypeName(dtype), " holds");
    }
  }
  return MoveToCord(std::move(bytes));
}

}  // namespace

absl::StatusOr<TfjsWeights> ReadTfjsWeights(const json::Value* manifest,
                                            const std::string& model_path) {
  ASSIGN_OR_RETURN(const std::vector<Group> groups, ParseManifest(manifest));
  TfjsWeights weights;
  std::set<fs::path> shards;
  uint64_t total = 0;
  for (const Group& group : groups) {
    absl::Cord data;
    for (const std::string& name : group.paths) {
      const absl::StatusOr<absl::Cord> shard = MapShard(name, model_path);
      RETURN_IF_ERROR(Within(shard.status(), "shard", name));
      if (!shards.insert(fs::path(name).lexically_normal()).second)
        return Invalid("the manifest lists the shard ", Quoted(name), " twice");
      if ((total += shard->size()) >= kMessageSizeLimit)
        return TooLarge("the model");
      data.Append(*shard);
    }
    for (const Entry& entry : group.weights) {
      RETURN_IF_ERROR(
          Within(AddWeight(entry, data, weights), "weight", entry.name));
    }
    if (!data.empty()) {
      return Invalid("the shards up to ", Quoted(group.paths.back()), " hold ",
                     data.size(),
                     " bytes more than their weights, so they are not this "
                     "manifest's");
    }
  }
  return weights;
}

std::vector<std::string> ShardNames(const json::Value* manifest) {
  std::vector<std::string> names;
  for (const Group& group :
       ParseManifest(manifest).value_or(std::vector<Group>())) {
    names.insert(names.end(), group.paths.begin(), group.paths.end());
  }
  return names;
}

absl::Status StoreWeight(const TfjsWeight& weight, uint64_t& room,
                         proto::TensorProto& tensor) {
  TensorValues values = {.dtype = tensor.dtype(),
                         .count = *CountElements(weight.shape)};
  if (ManifestTypeOf(tensor.dtype()) != weight.dtype ||
      CountElements(tensor.tensor_shape()) != values.count ||
      LayoutOf(tensor.tensor_shape()) != LayoutOf(weight.shape)) {
    return Invalid("it is ", DataTypeName(tensor.dtype()),
                   ShapeText(tensor.tensor_shape()), ", but its weight is ",
                   DataTypeName(weight.dtype), ShapeText(weight.shape));
  }
  const NumericType* type = FindNumericType(tensor.dtype());
  uint64_t size = values.count * (type != nullptr ? type->bytes : 1);
  for (const std::string& text : weight.strings) size += text.size();
  if (size >= room) return TooLarge("the model");
  room -= size;
  if (type == nullptr) {
    values.strings = weight.strings;
  } else {
    ASSIGN_OR_RETURN(values.bytes, ConvertNumbers(weight, tensor.dtype()));
    values.bytes.Flatten();
  }
  const TensorEncoding encoding = DefaultEncoding(values);
  ASSIGN_OR_RETURN(absl::Cord content,
                   EncodeTensor(std::move(values), encoding, tensor));
  tensor.set_tensor_content(content.Flatten());
  return absl::OkStatus();
}

}  // namespace graphlift
