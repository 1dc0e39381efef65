#include "proto/formats/sniff.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace graphlift {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

void SkipSpaces(std::string_view& text) {
  do {
    text = absl::StripLeadingAsciiWhitespace(text);
  } while (absl::ConsumePrefix(&text, kNoBreakSpace));
}

void SkipLine(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
}

// Takes letters, digits, underscores and `others` from the front.
std::string_view TakeWord(std::string_view& text,
                          std::string_view others = "") {
  const size_t size =
      std::ranges::find_if_not(text,
                               [&](char c) {
                                 return absl::ascii_isalnum(c) || c == '_' ||
                                        absl::StrContains(others, c);
                               }) -
      text.begin();
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

bool StartsWithField(std::string_view text) {
  const std::string_view name = TakeWord(text);
  SkipSpaces(text);
  return !name.empty() && !absl::ascii_isdigit(name[0]) && !text.empty() &&
         absl::StrContains(":{<", text[0]);
}

// "#name =" or "!name =", though the first could be a text proto's comment.
bool StartsWithAlias(std::string_view text) {
  text.remove_prefix(1);
  const std::string_view name = TakeWord(text, ".$-");
  SkipSpaces(text);
  return !name.empty() && text.starts_with('=');
}

bool StartsWithOperation(std::string_view text) {
  if (text.starts_with("{-#")) return true;
  if (text.starts_with('!') || text.starts_with('%')) {
    return text.size() > 1 && !absl::ascii_isspace(text[1]);
  }
  const bool is_generic = absl::ConsumePrefix(&text, "\"");
  const std::string_view name = TakeWord(text, ".");
  if (name.empty() || !absl::ascii_isalpha(name[0])) return false;
  if (is_generic) return text.starts_with("\"(");
  if (name == "func") return text.starts_with(" @");
  if (name == "module" || name.starts_with("tfg.")) return true;
  // The name of a file or of a host has a dot too, but no symbol or region.
  return absl::StrContains(name, '.') && !name.ends_with('.') &&
         text.find_first_of("@{") != std::string_view::npos;
}

struct Signature {
  size_t offset;
  std::string_view magic;
  std::string_view description;
};

constexpr std::string_view kZip =
    "this is a zip archive, as .keras and PyTorch files are too; if it holds "
    "a SavedModel or a graph, unzip it first";
constexpr std::string_view kUtf32 = "this is UTF-32 text; save it as UTF-8";
constexpr std::string_view kPickle =
    "this is a Python pickle, such as a PyTorch checkpoint, not a TensorFlow "
    "graph";

constexpr Signature kSignatures[] = {
    {0, "version https://git-lfs",
     "this is a Git LFS pointer, not the model itself; fetch that with "
     "`git lfs pull`"},
    {4, "TFL3",
     "this is a TensorFlow Lite (TFLite) model; use the SavedModel or the "
     "graph that it was converted from"},
    {0, "\x89HDF\r\n\x1A\n",
     "this is an HDF5 file, such as a Keras .h5 model; load it in Keras and "
     "export it as a SavedModel"},
    {0, "PK\x03\x04", kZip},
    {0, "PK\x05\x06", kZip},
    {257, "ustar",
     "this is a tar archive; unpack it and name the model inside"},
    {0, "BZh", "this is compressed with bzip2; decompress it first"},
    {0, "\xFD\x37zXZ", "this is compressed with xz; decompress it first"},
    {0, "\x28\xB5\x2F\xFD",
     "this is compressed with zstd; decompress it first"},
    {0, "7z\xBC\xAF", "this is a 7-Zip archive; unpack it first"},
    {0, "\x1F\x8B", "this was gzipped twice; decompress it first"},
    {0, "\xFF\xFE\0\0"sv, kUtf32},
    {0, "\0\0\xFE\xFF"sv, kUtf32},
    {8, "{\"", "this is a safetensors file, which holds weights but no graph"},
    {0, "\x93NUMPY", "this is a NumPy array, not a TensorFlow graph"},
    {0, "GGUF", "this is a GGUF model, not a TensorFlow graph"},
    {0, "\x80\x02\x8A", kPickle},
    {0, "\x80\x04\x95", kPickle},
    {0, "\x80\x05\x95", kPickle},
    {23, "brain.Event:",
     "this is a TensorBoard event file whose first record is damaged"},
    {0, "\x7F\x45LF", "this is a program or a library, not a TensorFlow graph"},
    {0, "\x89PNG", "this is a PNG picture, not a TensorFlow graph"},
    {0, "\xFF\xD8\xFF", "this is a JPEG picture, not a TensorFlow graph"},
};

std::optional<std::string_view> DescribeMarkup(std::string_view text) {
  text = text.substr(0, 1024);
  SkipSpaces(text);
  if (!text.starts_with('<') || HasControlBytes(text)) return std::nullopt;
  for (const std::string_view tag : {"html", "<head", "<body", "<h1"}) {
    if (absl::StrContainsIgnoreCase(text, tag)) {
      return "this is an HTML page, not a model; a download probably saved an "
             "error page or a preview instead of the file";
    }
  }
  if (!text.starts_with("<?xml")) return std::nullopt;
  return "this is an XML document, such as a storage service's error reply, "
         "not a TensorFlow graph";
}

struct OtherMessage {
  bool is_json;
  std::string_view first_field;
  std::string_view description;
};

constexpr std::string_view kKerasConfig =
    "this is a Keras model's configuration; load it in Keras and export it as "
    "a SavedModel";
constexpr std::string_view kOpList =
    "this is an OpList, not a model; op definitions are given with "
    "the option `ops`";

constexpr OtherMessage kOtherMessages[] = {
    {false, "op", kOpList},
    {true, "op", kOpList},
    {false, "model_checkpoint_path",
     "this is the list of a run's checkpoints; the graph is in the .meta file "
     "of one of them"},
    {false, "model",
     "this is a text proto of another message, probably an object detection "
     "pipeline's configuration; use the exported model"},
    {false, "item",
     "this is a text proto of another message, probably a label map"},
    {false, "layer",
     "this is a text proto of another message, probably a Caffe network"},
    {false, "ir_version", "this is an ONNX model, not a TensorFlow graph"},
    {true, "irVersion", "this is an ONNX model, not a TensorFlow graph"},
    {true, "class_name", kKerasConfig},
    {true, "module", kKerasConfig},
};

}  // namespace

bool HasControlBytes(std::string_view text) {
  return std::ranges::any_of(text, [](char c) {
    return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c);
  });
}

size_t DebugMarkerLength(std::string_view text) {
  std::string_view rest = text;
  if (!absl::ConsumePrefix(&rest, "goo.gle/") &&
      !absl::ConsumePrefix(&rest, "go/")) {
    return 0;
  }
  const std::string_view word = TakeWord(rest);
  return word.starts_with("debug") || word == "nodeserialize"
             ? text.size() - rest.size()
             : 0;
}

bool StartsLikeMlir(std::string_view bytes) {
  if (bytes.starts_with("ML\xEFR")) return true;
  // A binary graph can begin with a line break and a name like "module/x".
  if (HasControlBytes(bytes.substr(0, 256))) return false;
  std::string_view text = bytes.substr(0, kSniffedBytes);
  bool has_comment = false;
  bool has_alias = false;
  for (SkipSpaces(text); text.starts_with('#') || text.starts_with("//");
       SkipSpaces(text)) {
    has_comment |= text[0] == '/';
    has_alias |= text[0] == '#' && StartsWithAlias(text);
    SkipLine(text);
  }
  if (text.empty()) return has_comment || has_alias;
  if (DebugMarkerLength(text) > 0) return false;
  return StartsWithOperation(text) || (has_alias && !StartsWithField(text));
}

TextStart ReadTextStart(std::string_view text) {
  SkipSpaces(text);
  if (absl::ConsumePrefix(&text, "{")) {
    SkipSpaces(text);
    const bool is_blank = text.starts_with('}');
    return {.is_json = true,
            .is_blank = is_blank,
            .first_field = absl::ConsumePrefix(&text, "\"")
                               ? TakeWord(text)
                               : std::string_view()};
  }
  for (; text.starts_with('#'); SkipSpaces(text)) SkipLine(text);
  text.remove_prefix(DebugMarkerLength(text));
  SkipSpaces(text);
  if (!StartsWithField(text)) return {.is_blank = text.empty()};
  return {.first_field = TakeWord(text)};
}

std::optional<std::string_view> DescribeOtherFormat(std::string_view bytes) {
  const bool is_text = !HasControlBytes(bytes.substr(0, 512));
  for (const auto& [offset, magic, description] : kSignatures) {
    // Text may have any few letters anywhere.
    if (offset > 0 && is_text) continue;
    if (offset < bytes.size() && bytes.substr(offset).starts_with(magic)) {
      return description;
    }
  }
  if (bytes.ends_with(kTableMagic)) {
    return "this is a checkpoint index, which lists variables but holds no "
           "graph; use the .meta file beside it, or the SavedModel's folder";
  }
  if (StartsLikeMlir(bytes)) {
    return "this is MLIR, not a protobuf; `export` turns it into a model";
  }
  return DescribeMarkup(bytes);
}

std::optional<std::string_view> DescribeOtherMessage(const TextStart& start) {
  for (const auto& [is_json, first_field, description] : kOtherMessages) {
    if (is_json == start.is_json && first_field == start.first_field) {
      return description;
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> DescribeSideFile(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name == "fingerprint.pb" || name == "keras_metadata.pb" ||
      name == "tfhub_module.pb") {
    return "this is a side file of a SavedModel and holds no graph; name the "
           "folder instead";
  }
  if (absl::StrContains(name, ".data-0")) {
    return "this is a checkpoint's data, which holds the values of variables "
           "but no graph; use the .meta file beside it, or the SavedModel's "
           "folder";
  }
  return std::nullopt;
}

}  // namespace graphlift
