// Writes a model's message to one file.

#ifndef GRAPHLIFT_PROTO_FORMATS_ENCODE_MODEL_H_
#define GRAPHLIFT_PROTO_FORMATS_ENCODE_MODEL_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "graphlift/model_file.h"
#include "proto/os/output_file.h"

namespace graphlift {

struct FileFormat {
  Encoding encoding = Encoding::kBinary;
  bool is_gzipped = false;
};

// Whether a file of this name is expected to hold a model.
bool HasModelExtension(const std::string& path);

// What the extension of `path` stands for, unless `options` overrule it.
absl::StatusOr<FileFormat> ChooseFormat(const std::string& path,
                                        const WriteOptions& options);

// Writes and flushes, but does not commit. A loss is found before any byte is
// written.
absl::Status EncodeModel(const Model& model, FileFormat format,
                         const WriteOptions& options, OutputFile& output);

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_FORMATS_ENCODE_MODEL_H_
