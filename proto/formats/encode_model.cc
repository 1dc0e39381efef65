#include "proto/formats/encode_model.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/gzip_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/json_proto.h"
#include "proto/formats/loss.h"
#include "proto/formats/model_message.h"
#include "proto/formats/text_proto.h"
#include "proto/formats/text_runs.h"

namespace graphlift {
namespace {

namespace io = ::google::protobuf::io;

// Lets protobuf's streams write to an output, and stops them when it fails.
class OutputSink : public io::CopyingOutputStream {
 public:
  explicit OutputSink(OutputFile& output) : output_(output) {}

  bool Write(const void* data, int size) override {
    output_.Write({static_cast<const char*>(data), static_cast<size_t>(size)});
    return output_.Flush().ok();
  }

 private:
  OutputFile& output_;
};

absl::Status AcceptLosses(const std::vector<std::string>& losses,
                          const WriteOptions& options, std::string_view place) {
  if (losses.empty()) return absl::OkStatus();
  if (!options.allow_loss) {
    return Invalid(absl::StrJoin(losses, "; "),
                   "; write a binary file, or accept that with "
                   "the option `allow_loss`");
  }
  for (const std::string& loss : losses) {
    if (options.warn) options.warn(FormatWarning(place, loss));
  }
  return absl::OkStatus();
}

// A failure of `stream` is left for the output to report.
absl::Status EncodeToStream(const Model& model, Encoding encoding,
                            const WriteOptions& options, std::string_view place,
                            io::ZeroCopyOutputStream& stream) {
  std::optional<absl::Cord> encoded;
  if (encoding == Encoding::kBinary) encoded = model.bytes();
  if (encoding == Encoding::kText && model.kind() == ModelKind::kGraphDef)
    encoded = PrintGraphInRuns(model.bytes());
  if (encoded) {
    io::CodedOutputStream(&stream).WriteCord(*encoded);
    return absl::OkStatus();
  }
  google::protobuf::Arena arena;
  ASSIGN_OR_RETURN(google::protobuf::Message * message,
                   ParseModel(model, arena));
  ASSIGN_OR_RETURN(const auto losses, RemoveWhatIsLost(*message, encoding));
  RETURN_IF_ERROR(AcceptLosses(losses, options, place));
  if (encoding == Encoding::kJson) {
    ASSIGN_OR_RETURN(const std::string json, PrintJson(*message));
    io::CodedOutputStream(&stream).WriteString(json);
  } else if (PrintTextProto(*message, stream) &&
             static_cast<uint64_t>(stream.ByteCount()) >= kMessageSizeLimit) {
    return TooLarge("the text");
  }
  return absl::OkStatus();
}

absl::Status Encode(const Model& model, FileFormat format,
                    const WriteOptions& options, OutputFile& output) {
  if (model.bytes().size() >= kMessageSizeLimit) return TooLarge("the model");
  if (format.encoding == Encoding::kBinary && !format.is_gzipped) {
    for (const std::string_view chunk : model.bytes().Chunks()) {
      output.Write(chunk);
    }
    return absl::OkStatus();
  }
  constexpr int kBlockSize = 256 << 10;
  OutputSink sink(output);
  io::CopyingOutputStreamAdaptor plain(&sink, kBlockSize);
  if (!format.is_gzipped) {
    return EncodeToStream(model, format.encoding, options, output.place(),
                          plain);
  }
  io::GzipOutputStream zipped(&plain);
  return EncodeToStream(model, format.encoding, options, output.place(),
                        zipped);
}

// In lower case, and the one before ".gz".
std::string ExtensionOf(const std::string& path) {
  const std::string lower = absl::AsciiStrToLower(path);
  return std::filesystem::path(absl::StripSuffix(lower, ".gz")).extension();
}

bool IsTextProtoExtension(std::string_view extension) {
  return extension == ".pbtxt" || extension == ".txtpb" ||
         extension == ".textproto" || extension == ".prototxt";
}

}  // namespace

bool HasModelExtension(const std::string& path) {
  const std::string extension = ExtensionOf(path);
  return extension == ".pb" || extension == ".meta" || extension == ".json" ||
         IsTextProtoExtension(extension);
}

absl::StatusOr<FileFormat> ChooseFormat(const std::string& path,
                                        const WriteOptions& options) {
  FileFormat format = {.is_gzipped = absl::EndsWithIgnoreCase(path, ".gz")};
  const std::string extension = ExtensionOf(path);
  if (options.encoding) {
    format.encoding = *options.encoding;
  } else if (extension == ".json") {
    format.encoding = Encoding::kJson;
  } else if (path == "-" || extension == ".txt" ||
             IsTextProtoExtension(extension)) {
    format.encoding = Encoding::kText;
  } else if (extension == ".mlir" || extension == ".mlirbc") {
    return AtPlace(Invalid("this name is for MLIR; a model is written to .pb, "
                           ".pbtxt, .json or a folder"),
                   path);
  }
  return format;
}

absl::Status EncodeModel(const Model& model, FileFormat format,
                         const WriteOptions& options, OutputFile& output) {
  RETURN_IF_ERROR(
      AtPlace(Encode(model, format, options, output), output.place()));
  return output.Flush();
}

}  // namespace graphlift
