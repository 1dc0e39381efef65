#include "mlir_bridge/io/weight_file.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "mlir_bridge/io/safetensors.h"
#include "mlir_bridge/io/weight_file_names.h"
#include "mlir_bridge/values/elided.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/formats/encode_model.h"
#include "proto/os/descriptor.h"
#include "proto/os/input_file.h"
#include "proto/os/interrupts.h"
#include "proto/os/paths.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;

// Ties a text to its weights. It comes from the content, so that the same input
// gives the same bytes.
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

absl::StatusOr<SafetensorsFile> ParseFile(const fs::path& path) {
  if (std::error_code error; !fs::is_regular_file(path, error))
    return Invalid("it is no regular file");
  ASSIGN_OR_RETURN(const InputFile input, MapFile(path));
  return SafetensorsFile::Parse(input.bytes);
}

// The weights with this id, if a writer has put their text in place but not yet
// them.
std::optional<SafetensorsFile> FindParked(const fs::path& weights,
                                          const std::string& id) {
  const fs::path parked =
      ParkingPlaceOf(FollowLinks(weights).value_or(weights));
  if (std::error_code error; id.empty() || fs::is_symlink(parked, error))
    return std::nullopt;
  absl::StatusOr<SafetensorsFile> file = ParseFile(parked);
  if (!file.ok() || file->id() != id) return std::nullopt;
  return *std::move(file);
}

absl::StatusOr<SafetensorsFile> OpenAt(const fs::path& path,
                                       const std::string& id,
                                       const std::string& ir_path) {
  if (std::error_code error; fs::is_symlink(path, error))
    RETURN_IF_ERROR(CheckIsBeside(path, ir_path));
  if (std::optional<SafetensorsFile> parked = FindParked(path, id))
    return *std::move(parked);
  RETURN_IF_ERROR(CheckIsBeside(path, ir_path));
  ASSIGN_OR_RETURN(SafetensorsFile file, ParseFile(path));
  if (!id.empty() && !file.id().empty() && id != file.id()) {
    return Invalid("it was written for another IR file: its id is ",
                   Quoted(file.id()), ", not ", Quoted(id),
                   "; to use it anyway, remove the id from ",
                   std::string_view(kWeightsAttr));
  }
  return file;
}

absl::StatusOr<SafetensorsFile> OpenWeightFile(const WeightReference& reference,
                                               const std::string& ir_path) {
  const std::string& name = reference.name;
  if (name.empty() || name == ".." ||
      name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    return Invalid("it must be the name of a file in the IR file's own folder");
  }
  absl::Status failure;
  for (const fs::path& place : PlacesOfWeightFile(name, ir_path)) {
    absl::StatusOr<SafetensorsFile> file = OpenAt(place, reference.id, ir_path);
    if (file.ok()) return file;
    if (failure.ok() || Exists(place)) failure = file.status();
  }
  return failure;
}

// "net" and "net.mlir" ask for one name, and a stored "net.v1" may have it too.
std::optional<fs::path> FindOtherOwner(const fs::path& weights,
                                       const fs::path& ir) {
  for (const fs::path& name :
       ListFolder(FolderOf(weights)).value_or(std::vector<fs::path>())) {
    if (name != weights.stem() && name.stem() != weights.stem()) continue;
    const fs::path other = weights.parent_path() / name;
    if (!HasModelExtension(name) && !IsSameFile(other, ir) &&
        NeedsWeightFile(other, weights))
      return name;
  }
  return std::nullopt;
}

// Another tool's weights may well be called model.safetensors. Ours have an id,
// unless they have been edited, and then the earlier IR still names them.
absl::Status CheckMayReplace(const fs::path& weights, const fs::path& ir) {
  const auto refuse = [&](const auto&... cause) {
    return Invalid("its weights would replace ",
                   Quoted(weights.filename().native()), ", which ", cause...,
                   "; move that file, or choose another name");
  };
  if (!IsSameFile(FolderOf(weights), FolderOf(ir)))
    return refuse("a link in its folder leads to");
  std::error_code error;
  if (!fs::exists(weights, error)) return absl::OkStatus();
  if (!fs::is_regular_file(weights, error)) return refuse("is no regular file");
  if (NeedsWeightFile(ir, weights)) return absl::OkStatus();
  if (const std::optional<fs::path> owner = FindOtherOwner(weights, ir))
    return refuse(Quoted(owner->native()), " needs");
  const absl::StatusOr<SafetensorsFile> file = ParseFile(weights);
  if (fs::is_empty(weights, error) || (file.ok() && !file->id().empty()))
    return absl::OkStatus();
  return refuse("graphlift did not write");
}

// A writer that was killed may have left the only weights of the earlier text
// where the new ones are about to wait.
absl::Status FinishEarlierWriter(const WeightFile& weights) {
  const fs::path parked = ParkingPlaceOf(weights.path);
  if (!Exists(parked)) return absl::OkStatus();
  const std::optional<WeightReference> earlier =
      FindWeightReference(weights.ir_path);
  std::error_code error;
  if (earlier && FindParked(weights.path, earlier->id))
    fs::rename(parked, weights.path, error);
  return error ? SystemError("cannot write", error.value()) : absl::OkStatus();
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
  if (std::error_code error;
      ir_path == "-" || ir_path.ends_with(".safetensors") ||
      (fs::exists(ir_path, error) && !fs::is_regular_file(ir_path, error))) {
    return Invalid(
        "external weights go beside the IR, so it must be written to a .mlir "
        "file");
  }
  ASSIGN_OR_RETURN(const fs::path path, WeightFileFor(ir_path));
  WeightFile file;
  ASSIGN_OR_RETURN(file.path, FollowLinks(path));
  ASSIGN_OR_RETURN(file.ir_path, FollowLinks(ir_path));
  RETURN_IF_ERROR(CheckMayReplace(file.path, file.ir_path));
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
  ASSIGN_OR_RETURN(file.output, OutputFile::Open(path));
  WriteSafetensors(std::move(tensors), id,
                   [&](std::string_view bytes) { file.output->Write(bytes); });
  RETURN_IF_ERROR(file.output->Flush());
  file.attr = SparseDictionary(context)
                  .SetText(kWeightsFileKey, path.filename().string())
                  .SetText(kWeightsIdKey, id)
                  .Build();
  return file;
}

// Replacing the text is the one step that switches to the new pair: from then
// on a reader finds the new weights by their id, parked or in place.
absl::Status CommitPair(WeightFile& weights, OutputFile& text) {
  RETURN_IF_ERROR(text.Flush());
  const FileDescriptor lock = LockFolder(FolderOf(weights.path));
  const DeferredInterrupts interrupts;
  // A failure must remove the parked file before the lock is given up.
  const std::unique_ptr<OutputFile> output = std::move(weights.output);
  RETURN_IF_ERROR(FinishEarlierWriter(weights));
  // Another writer may have come since this was first checked.
  RETURN_IF_ERROR(CheckMayReplace(weights.path, weights.ir_path));
  RETURN_IF_ERROR(output->Park(ParkingPlaceOf(weights.path)));
  RETURN_IF_ERROR(text.Commit());
  return output->Commit();
}

absl::Status AttachWeightFile(mlir::ModuleOp module, const std::string& ir_path,
                              const WrittenKeys& written_keys) {
  const Hint attr(module->removeAttr(kWeightsAttr));
  if (!attr) return absl::OkStatus();
  std::vector<Weight> weights = FindResourcesWithoutData(module);
  std::erase_if(weights, [](const Weight& weight) {
    return weight.attr.getRawHandle().getKey().starts_with(kElidedKey);
  });
  if (weights.empty()) return absl::OkStatus();

  const auto text_of = [&](llvm::StringRef key) {
    const auto text = attr[key].As<mlir::StringAttr>();
    return text ? text.str() : "";
  };
  const std::string name = text_of(kWeightsFileKey);
  const absl::StatusOr<SafetensorsFile> file =
      OpenWeightFile({name, text_of(kWeightsIdKey)}, ir_path);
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
