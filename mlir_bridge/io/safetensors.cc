#include "mlir_bridge/io/safetensors.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/str_join.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir_bridge/io/strings.h"
#include "proto/base/status.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

constexpr size_t kLengthBytes = sizeof(uint64_t);
constexpr llvm::StringLiteral kMetadataKey = "__metadata__";
constexpr llvm::StringLiteral kIdKey = "graphlift.id";

std::string ElementName(proto::DataType dtype, const NumericType& type) {
  if (dtype == proto::DT_BFLOAT16) return "BF16";
  if (dtype == proto::DT_FLOAT8_E5M2) return "F8_E5M2";
  if (dtype == proto::DT_FLOAT8_E4M3FN) return "F8_E4M3";
  switch (type.kind) {
    case ElementKind::kBool:
      return "BOOL";
    case ElementKind::kSigned:
      return absl::StrCat("I", 8 * type.bytes);
    case ElementKind::kComplex:
      return absl::StrCat("F", 4 * type.bytes);
    case ElementKind::kFloat:
      if (type.bytes > 1) return absl::StrCat("F", 8 * type.bytes);
      [[fallthrough]];
    case ElementKind::kUnsigned:
      break;
  }
  return absl::StrCat("U", 8 * type.bytes);
}

std::string HeaderOf(const std::vector<StoredTensor>& tensors,
                     std::string_view id) {
  std::string header;
  llvm::raw_string_ostream stream(header);
  llvm::json::OStream json(stream);
  json.object([&] {
    json.attributeObject(kMetadataKey,
                         [&] { json.attribute(kIdKey, llvm::StringRef(id)); });
    uint64_t offset = 0;
    for (const StoredTensor& tensor : tensors) {
      json.attributeObject(tensor.name, [&] {
        json.attribute("dtype", tensor.type.dtype);
        json.attribute("shape", tensor.type.shape);
        json.attribute("data_offsets",
                       llvm::json::Array{offset, offset + tensor.bytes.size()});
      });
      offset += tensor.bytes.size();
    }
  });
  header.resize(llvm::alignTo(header.size(), kLengthBytes), ' ');
  return header;
}

// A header has three levels, and LLVM's parser would recurse through any
// number.
bool IsShallow(std::string_view json) {
  constexpr int kDeepest = 8;
  int depth = 0;
  for (size_t at = 0; at < json.size() && depth <= kDeepest; ++at) {
    if (json[at] == '"')
      at = SkipStringLiteral(json, at) - 1;
    else if (json[at] == '{' || json[at] == '[')
      ++depth;
    else if (json[at] == '}' || json[at] == ']')
      --depth;
  }
  return depth <= kDeepest;
}

}  // namespace

std::string StoredType::ToString() const {
  return absl::StrCat(dtype, "[", absl::StrJoin(shape, ","), "]");
}

StoredType StoredTypeOf(proto::DataType dtype, llvm::ArrayRef<int64_t> shape) {
  const NumericType& type = *FindNumericType(dtype);
  StoredType stored = {ElementName(dtype, type), shape.vec()};
  if (type.kind == ElementKind::kComplex) stored.shape.push_back(2);
  return stored;
}

void WriteSafetensors(std::vector<StoredTensor> tensors, std::string_view id,
                      absl::FunctionRef<void(std::string_view)> write) {
  // The format allows no padding, so only their order can align the tensors.
  std::ranges::stable_sort(
      tensors, std::greater(), [](const StoredTensor& tensor) {
        return llvm::MinAlign(tensor.bytes.size(), kLengthBytes);
      });
  const std::string header = HeaderOf(tensors, id);
  char length[kLengthBytes];
  llvm::support::endian::write64le(length, header.size());
  write({length, kLengthBytes});
  write(header);
  for (const StoredTensor& tensor : tensors) write(*tensor.bytes.TryFlat());
}

absl::StatusOr<SafetensorsFile> SafetensorsFile::Parse(absl::Cord bytes) {
  const std::string_view view = bytes.Flatten();
  if (view.size() < kLengthBytes ||
      llvm::support::endian::read64le(view.data()) >
          view.size() - kLengthBytes) {
    return Invalid("it is cut short, or is no safetensors file");
  }
  const std::string_view header =
      view.substr(kLengthBytes, llvm::support::endian::read64le(view.data()));
  const std::optional<llvm::json::Value> json =
      IsShallow(header) ? llvm::expectedToOptional(llvm::json::parse(header))
                        : std::nullopt;
  if (!json || json->getAsObject() == nullptr)
    return Invalid("its header is not that of a safetensors file");

  SafetensorsFile file;
  file.data_ = bytes.Subcord(kLengthBytes + header.size(), view.size());
  for (const auto& [name, value] : *json->getAsObject()) {
    llvm::json::Path::Root root;
    llvm::json::ObjectMapper fields(value, root);
    Entry entry;
    if (llvm::StringRef(name) == kMetadataKey) {
      if (fields) fields.mapOptional(kIdKey, file.id_);
    } else if (fields && fields.map("dtype", entry.type.dtype) &&
               fields.map("shape", entry.type.shape) &&
               fields.map("data_offsets", entry.offsets) &&
               entry.offsets.size() == 2 && entry.offsets[0] >= 0 &&
               entry.offsets[0] <= entry.offsets[1]) {
      file.entries_[name.str()] = std::move(entry);
    }
  }
  return file;
}

absl::StatusOr<absl::Cord> SafetensorsFile::Read(const std::string& name,
                                                 const StoredType& type) const {
  const auto found = entries_.find(name);
  if (found == entries_.end())
    return Invalid("it has no tensor ", Quoted(name));
  const Entry& entry = found->second;
  if (entry.type != type) {
    return Invalid("it holds ", Quoted(entry.type.ToString()),
                   ", but the IR has ", Quoted(type.ToString()));
  }
  if (std::cmp_greater(entry.offsets[1], data_.size())) {
    return Invalid("it is cut short by ", entry.offsets[1] - data_.size(),
                   " bytes or more");
  }
  return data_.Subcord(entry.offsets[0], entry.offsets[1] - entry.offsets[0]);
}

}  // namespace graphlift
