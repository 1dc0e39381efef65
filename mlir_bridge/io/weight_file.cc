#include "mlir_bridge/io/weight_file.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "mlir_bridge/io/safetensors.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/os/input_file.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

constexpr llvm::StringLiteral kFileKey = "file";
constexpr llvm::StringLiteral kIdKey = "id";

// Two files take two renames. The id shows if only the first has happened, and
// it comes from the content so that the same input gives the same bytes.
std::string IdOf(const std::vector<StoredTensor>& tensors) {
  std::string summary;
  for (const StoredTensor& tensor : tensors) {
    absl::StrAppend(&summary, tensor.name, tensor.type.ToString(),
                    llvm::xxh3_64bits(*tensor.bytes.TryFlat()), "\n");
  }
  return absl::StrFormat("%016x", llvm::xxh3_64bits(summary));
}

absl::StatusOr<StoredType> TypeInFile(const Weight& weight) {
  const mlir::ShapedType type = weight.attr.getType();
  ASSIGN_OR_RETURN(const proto::DataType dtype,
                   LowerDataType(type.getElementType()));
  if (FindNumericType(dtype) == nullptr || !type.hasStaticShape()) {
    return Invalid("a weight must have a known shape and hold numbers");
  }
  return StoredTypeOf(dtype, type.getShape());
}

// A link may lead into the folder of the IR file, or of the file that it links
// to.
absl::Status CheckIsBeside(const fs::path& weights, const fs::path& ir) {
  std::error_code error;
  const fs::path folder = fs::canonical(weights, error).parent_path();
  if (error) return Invalid(error.message());
  if (folder == fs::canonical(fs::absolute(ir, error).parent_path(), error) ||
      folder == fs::canonical(ir, error).parent_path()) {
    return absl::OkStatus();
  }
  return Invalid("it is a link that leads out of the IR file's folder");
}

absl::StatusOr<SafetensorsFile> OpenWeightFile(const std::string& name, Hint id,
                                               const std::string& ir_path) {
  if (name.empty() || name == ".." ||
      name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    return Invalid("it must be the name of a file in the IR file's own folder");
  }
  const fs::path path = fs::path(ir_path).replace_filename(name);
  RETURN_IF_ERROR(CheckIsBeside(path, ir_path));
  if (std::error_code error; !fs::is_regular_file(path, error))
    return Invalid("it is no regular file");
  ASSIGN_OR_RETURN(const InputFile input, MapFile(path));
  ASSIGN_OR_RETURN(SafetensorsFile file, SafetensorsFile::Parse(input.bytes));
  if (const auto expected = id.As<mlir::StringAttr>();
      expected && !file.id().empty() && expected != file.id()) {
    return Invalid("it was written for another IR file: its id is ",
                   Quoted(file.id()), ", not ", Quoted(expected.getValue()),
                   "; to use it anyway, remove the id from ",
                   std::string_view(kWeightsAttr));
  }
  return file;
}

// Another tool's weights may well be called model.safetensors. Ours have an id,
// unless they have been edited, and then the earlier IR still names them.
absl::Status CheckMayReplace(const fs::path& weights, const fs::path& ir) {
  std::error_code error;
  if (!fs::is_regular_file(weights, error)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const InputFile earlier, MapFile(weights));
  const absl::StatusOr<SafetensorsFile> file =
      SafetensorsFile::Parse(earlier.bytes);
  if (earlier.bytes.empty() || (file.ok() && !file->id().empty()))
    return absl::OkStatus();
  if (fs::is_regular_file(ir, error)) {
    ASSIGN_OR_RETURN(const InputFile text, MapFile(ir));
    std::string reference = absl::StrCat(kFileKey.str(), " = ");
    AppendStringLiteral(weights.filename().native(), reference);
    if (absl::StrContains(text.view(), reference)) return absl::OkStatus();
  }
  return Invalid("its weights would replace ",
                 Quoted(weights.filename().native()),
                 ", which graphlift did not write; move that file, or choose "
                 "another name");
}

absl::Status Attach(const Weight& weight, const std::string& key,
                    const SafetensorsFile& file) {
  ASSIGN_OR_RETURN(const StoredType type, TypeInFile(weight));
  ASSIGN_OR_RETURN(absl::Cord bytes, file.Read(key, type));
  SetBlob(weight.attr.getRawHandle(), std::move(bytes));
  return ReadTensor(weight.attr).status();
}

}  // namespace

absl::StatusOr<WeightFile> WriteWeightFile(const std::vector<Weight>& weights,
                                           const std::string& ir_path,
                                           mlir::MLIRContext* context) {
  const fs::path path = fs::path(ir_path).replace_extension(".safetensors");
  if (std::error_code error;
      ir_path == "-" || path == ir_path ||
      (fs::exists(ir_path, error) && !fs::is_regular_file(ir_path, error))) {
    return Invalid(
        "external weights go beside the IR, so it must be written to a .mlir "
        "file");
  }
  RETURN_IF_ERROR(CheckMayReplace(path, ir_path));
  std::vector<StoredTensor> tensors;
  for (const Weight& weight : weights) {
    const absl::StatusOr<TensorValues> values = ReadTensor(weight.attr);
    RETURN_IF_ERROR(weight.Blame(values.status()));
    tensors.push_back(
        {weight.name,
         StoredTypeOf(values->dtype, weight.attr.getType().getShape()),
         values->bytes});
  }
  const std::string id = IdOf(tensors);
  ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> output, OutputFile::Open(path));
  WriteSafetensors(std::move(tensors), id,
                   [&](std::string_view bytes) { output->Write(bytes); });
  RETURN_IF_ERROR(output->Flush());
  return WeightFile{std::move(output),
                    SparseDictionary(context)
                        .SetText(kFileKey, path.filename().string())
                        .SetText(kIdKey, id)
                        .Build()};
}

absl::Status AttachWeightFile(mlir::ModuleOp module, const std::string& ir_path,
                              const WrittenKeys& written_keys) {
  const Hint attr(module->removeAttr(kWeightsAttr));
  if (!attr) return absl::OkStatus();
  std::vector<Weight> weights = FindWeights(module);
  std::erase_if(weights, [](const Weight& weight) {
    return weight.attr.getRawHandle().getBlob() != nullptr;
  });
  if (weights.empty()) return absl::OkStatus();

  const auto written_name = attr[kFileKey].As<mlir::StringAttr>();
  const std::string name = written_name ? written_name.str() : "";
  const absl::StatusOr<SafetensorsFile> file =
      OpenWeightFile(name, attr[kIdKey], ir_path);
  for (const Weight& weight : weights) {
    const BlobHandle handle = weight.attr.getRawHandle();
    const auto written = written_keys.find(handle.getKey());
    const std::string key =
        written == written_keys.end() ? handle.getKey().str() : written->second;
    RETURN_IF_ERROR(weight.Blame(
        Within(file.ok() ? Attach(weight, key, *file) : file.status(),
               "weight file", name)));
  }
  return absl::OkStatus();
}

}  // namespace graphlift
