#include "mlir_bridge/io/write_ir.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir_bridge/io/bytecode_seal.h"
#include "mlir_bridge/io/hex.h"
#include "mlir_bridge/io/line_printer.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/io/weight_file.h"
#include "mlir_bridge/io/written_module.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/elided.h"
#include "mlir_bridge/values/lift_tensor.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

// Suits any element.
constexpr uint32_t kAlignment = 16;

// Has bytecode store each weight at that alignment, for the tools that read it
// in place. MLIR takes the alignment from the blob, so the writer is handed a
// twin of each resource, which claims that alignment.
class AlignedWeights : public mlir::AttrTypeBytecodeWriter<mlir::Attribute> {
 public:
  explicit AlignedWeights(const std::vector<Weight>& weights) {
    for (const Weight& weight : weights) {
      BlobHandle handle = weight.attr.getRawHandle();
      if (twins_.lookup(handle.getKey()) != nullptr) continue;
      twins_.insert(handle.getKey(),
                    mlir::UnmanagedAsmResourceBlob::allocateWithAlign(
                        handle.getBlob()->getData(), kAlignment));
    }
  }

  mlir::LogicalResult write(mlir::Attribute attr,
                            std::optional<llvm::StringRef>& /*dialect*/,
                            mlir::DialectBytecodeWriter& writer) override {
    const auto resource = llvm::dyn_cast<mlir::DenseResourceElementsAttr>(attr);
    if (!resource) return mlir::failure();
    const BlobHandle handle = resource.getRawHandle();
    auto* twin = twins_.lookup(handle.getKey());
    constexpr uint64_t kDenseResourceCode = 16;  // In the builtin dialect.
    writer.writeVarInt(kDenseResourceCode);
    writer.writeType(resource.getType());
    writer.writeResourceHandle(
        twin == nullptr ? handle : BlobHandle(twin, handle.getDialect()));
    return mlir::success();
  }

 private:
  mlir::DialectResourceBlobManager twins_;
};

// Holds bytecode back until it can be sealed, without copying its weights.
class SealingStream : public llvm::raw_ostream {
 public:
  explicit SealingStream(const std::vector<Weight>& weights)
      : llvm::raw_ostream(/*unbuffered=*/true) {
    for (const Weight& weight : weights)
      blobs_.insert(weight.attr.getRawHandle().getBlob()->getData().data());
  }

  void reserveExtraSpace(uint64_t size) override {
    if (blobs_.empty()) head_.reserve(head_.size() + size);
  }

  void Finish(ByteSink sink) {
    SealBytecode(head_, weights_.size(), tail_);
    sink(head_);
    for (const std::string_view chunk : weights_.Chunks()) sink(chunk);
    sink(tail_);
  }

 private:
  void write_impl(const char* bytes, size_t size) override {
    if (!blobs_.contains(bytes)) {
      (weights_.empty() ? head_ : tail_).append(bytes, size);
      return;
    }
    weights_.Append(std::string_view(tail_));
    weights_.Append(absl::MakeCordFromExternal({bytes, size}, [] {}));
    tail_.clear();
  }
  uint64_t current_pos() const override {
    return head_.size() + weights_.size() + tail_.size();
  }

  absl::flat_hash_set<const void*> blobs_;
  std::string head_;
  absl::Cord weights_;  // With what stands between them.
  std::string tail_;
};

// Under local scope, MLIR prints just the key of a resource.
mlir::OpPrintingFlags FlagsFor(const TextOptions& options) {
  mlir::OpPrintingFlags flags;
  flags.useLocalScope().assumeVerified().enableDebugInfo().printGenericOpForm(
      options.generic);
  if (options.numbers) flags.printLargeElementsAttrWithHex(-1);
  return flags;
}

// Hands on whole lines, many at a time.
class LineStream : public llvm::raw_ostream {
 public:
  explicit LineStream(ByteSink write) : write_(write) {
    SetBufferSize(256 << 10);
  }
  ~LineStream() override { flush(); }

 private:
  void write_impl(const char* bytes, size_t size) override {
    position_ += size;
    const std::string_view text(bytes, size);
    const size_t whole = text.rfind('\n') + 1;
    if (whole != 0) {
      write_(held_.append(text.substr(0, whole)));
      held_.clear();
    }
    held_ += text.substr(whole);
  }
  uint64_t current_pos() const override { return position_; }

  ByteSink write_;
  std::string held_;
  uint64_t position_ = 0;
};

void PrintWithMlir(mlir::ModuleOp module, mlir::DictionaryAttr attrs,
                   const TextOptions& options, ByteSink write) {
  const WrittenModule written(module, attrs);
  LineStream stream(write);
  written.get()->print(stream, FlagsFor(options));
  stream << '\n';
}

void WriteDigits(std::string_view bytes, ByteSink write) {
  // Small enough to stay in the cache between being encoded and being written.
  constexpr size_t kChunk = 128 << 10;
  const auto digits = std::make_unique_for_overwrite<char[]>(
      2 * std::min(kChunk, bytes.size()));
  for (size_t at = 0; at < bytes.size(); at += kChunk) {
    const std::string_view chunk = bytes.substr(at, kChunk);
    EncodeHex(chunk, digits.get());
    write({digits.get(), 2 * chunk.size()});
  }
}

void WriteHex(std::string_view bytes, ByteSink write) {
  write("\"0x");
  WriteDigits(bytes, write);
  write("\">");
}

// The section in which MLIR's own text has its resources.
void WriteResources(const std::vector<Weight>& weights, ByteSink write) {
  llvm::StringSet<> written;
  for (const Weight& weight : weights) {
    const BlobHandle handle = weight.attr.getRawHandle();
    if (!written.insert(handle.getKey()).second) continue;
    std::string head =
        written.size() == 1
            ? "{-#\n  dialect_resources: {\n    builtin: {\n      "
            : ",\n      ";
    AppendName(handle.getKey(), head);
    write(head + ": \"0x");
    WriteDigits(
        {reinterpret_cast<const char*>(&kAlignment), sizeof(kAlignment)},
        write);
    const llvm::ArrayRef<char> data = handle.getBlob()->getData();
    WriteDigits({data.data(), data.size()}, write);
    write("\"");
  }
  if (!written.empty()) write("\n    }\n  }\n#-}\n");
}

std::string PackBits(std::string_view flags) {
  std::string bits((flags.size() + 7) / 8, '\0');
  for (size_t i = 0; i < flags.size(); ++i)
    bits[i / 8] |= static_cast<char>((flags[i] != 0) << (i % 8));
  return bits;
}

absl::Status WriteInline(const Weight& weight, const TextOptions& options,
                         ByteSink write) {
  ASSIGN_OR_RETURN(const TensorValues values, ReadTensor(weight.attr));
  if (HasDenseForm(values.dtype) && options.numbers) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    mlir::AsmState state(weight.attr.getContext(), FlagsFor(options));
    LiftDense(values, weight.attr.getType())
        .print(stream, state, /*elideType=*/true);
    write(text);
    return absl::OkStatus();
  }
  if (HasDenseForm(values.dtype)) {
    write("dense<");
    WriteHex(values.dtype == proto::DT_BOOL
                 ? std::string_view(PackBits(values.view()))
                 : values.view(),
             write);
    return absl::OkStatus();
  }
  // The text of a byte takes up to four, and protobuf must be able to parse it.
  if (values.bytes.size() >= kMessageSizeLimit / 5)
    return Invalid(
        "it is too large for text; use the option `weights` set to external");
  proto::TensorProto tensor;
  tensor.set_dtype(values.dtype);
  *tensor.mutable_tensor_shape() = LowerShape(weight.attr.getType());
  tensor.set_tensor_content(values.view());
  write("#tf_type<tensor_proto : ");
  WriteHex(MangleTensor(tensor), write);
  return absl::OkStatus();
}

// Null for a resource that has no data.
using WeightsByKey = absl::flat_hash_map<std::string_view, const Weight*>;

// Writes `text` with each resource replaced by its data or by its weight's
// name.
absl::Status SpliceWeights(std::string_view text, const WeightsByKey& by_key,
                           const TextOptions& options, ByteSink write) {
  size_t written = 0;
  for (size_t at = 0; !by_key.empty() && at < text.size(); ++at) {
    if (text[at] == '"') at = SkipStringLiteral(text, at) - 1;
    if (text[at] != '<' || !text.substr(0, at + 1).ends_with(kResourceOpening))
      continue;
    const std::optional<ResourceKey> key = ParseResourceKey(text, at + 1);
    const auto found = key ? by_key.find(key->key) : by_key.end();
    if (found == by_key.end())
      return Invalid("a resource outside an op's attributes cannot be written");
    const Weight* weight = found->second;
    write(text.substr(written, at + 1 - kResourceOpening.size() - written));
    if (weight == nullptr) {
      write(absl::StrCat(kResourceOpening, std::string_view(kElidedKey), ">"));
    } else if (options.weight_file) {
      std::string reference(kResourceOpening);
      AppendStringLiteral(weight->name, reference);
      write(reference + ">");
    } else {
      RETURN_IF_ERROR(weight->Blame(WriteInline(*weight, options, write)));
    }
    written = key->end;
    at = written - 1;
  }
  write(text.substr(written));
  return absl::OkStatus();
}

}  // namespace

absl::Status WriteText(mlir::ModuleOp module,
                       const std::vector<Weight>& weights,
                       const TextOptions& options, ByteSink write) {
  WeightsByKey by_key;
  for (const Weight& weight : weights) {
    by_key.emplace(weight.attr.getRawHandle().getKey(), &weight);
  }
  if (HasResourceWithoutBlob(module.getContext())) {
    for (const Weight& elided : FindResourcesWithoutData(module))
      by_key.emplace(elided.attr.getRawHandle().getKey(), nullptr);
  }
  absl::Status status;
  const auto splice = [&](std::string_view text) {
    if (status.ok()) status = SpliceWeights(text, by_key, options, write);
  };
  mlir::NamedAttrList all(module->getAttrDictionary());
  if (options.weight_file) all.set(kWeightsAttr, options.weight_file);
  const mlir::DictionaryAttr attrs = all.getDictionary(module.getContext());
  if (IsTfgModule(module)) {
    PrintLines(module, attrs, FlagsFor(options), splice);
  } else if (module->hasAttr(kOneWayAttr) && !options.weight_file &&
             !options.numbers) {
    // A compiler would hash and copy a dense constant.
    PrintWithMlir(module, attrs, options, write);
    WriteResources(weights, write);
  } else {
    PrintWithMlir(module, attrs, options, splice);
  }
  return status;
}

absl::Status WriteBytecode(mlir::ModuleOp module,
                           const std::vector<Weight>& weights, ByteSink write) {
  for (const Weight& weight : weights) {
    RETURN_IF_ERROR(weight.Blame(ReadTensor(weight.attr).status()));
    if (weight.is_in_func_value) {
      return weight.Blame(
          Invalid("bytecode cannot hold a resource inside a func value; make "
                  "it dense"));
    }
  }
  // Later versions store properties in a form that only our own dialect could
  // read, and spend time on the order of uses, which means nothing here.
  constexpr int64_t kBytecodeVersion = 1;
  const std::string producer = UnsealedProducer();
  mlir::BytecodeWriterConfig config(producer);
  config.setDesiredBytecodeVersion(kBytecodeVersion);
  config.attachAttributeCallback(std::make_unique<AlignedWeights>(weights));
  const WrittenModule written(module, module->getAttrDictionary());
  const DiagnosticCapture capture(module.getContext(), {});
  SealingStream stream(weights);
  if (mlir::failed(mlir::writeBytecodeToFile(written.get(), stream, config)))
    return capture.Failure();
  stream.Finish(write);
  return absl::OkStatus();
}

}  // namespace graphlift
