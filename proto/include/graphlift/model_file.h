// Reading and writing model files.

#ifndef GRAPHLIFT_MODEL_FILE_H_
#define GRAPHLIFT_MODEL_FILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "graphlift/model.h"

namespace graphlift {

struct ReadOptions {
  // Settles what the content alone cannot.
  std::optional<ModelKind> kind;
  // Keeps only the MetaGraph that has exactly these tags.
  std::vector<std::string> tags;
  // Gives just the GraphDef of a MetaGraph or SavedModel, with a warning if
  // that leaves variables or tables that nothing will fill.
  bool graph_only = false;
  WarningHandler warn;
  // Has the model carry its checkpoint: that of its SavedModel folder or its
  // .meta file, or what its MLIR holds. It may lack one only if it needs none.
  bool variables = false;
  // Has it carry this one instead: a prefix, or a folder that names one.
  std::string checkpoint;
};

// Reads a file, a SavedModel folder, or "-" for standard input. The kind and
// the encoding come from the content. A binary file is mapped, not copied, so
// it may be replaced or removed but not overwritten while the model lives.
absl::StatusOr<Model> ReadModel(const std::string& path,
                                const ReadOptions& options = {});

// Applies `tags` and `graph_only` to a model that has come from elsewhere.
// A bare graph keeps the checkpoint only with `variables` or `checkpoint`.
absl::StatusOr<Model> SelectFromModel(const Model& model,
                                      const ReadOptions& options);

// Applies all of `options` but `kind`, and so opens a checkpoint too.
absl::StatusOr<Model> ApplyReadOptions(const Model& model,
                                       const ReadOptions& options);

enum class FileAccess {
  kMap,
  // For a program that goes on while its inputs may be overwritten, which would
  // change a mapped model or end the process with SIGBUS.
  kCopy,
};

// Sets how every later read of the process gets at a file; at first `kMap`.
void SetFileAccess(FileAccess access);

struct WriteOptions {
  // Overrides the encoding that the path's extension stands for.
  std::optional<Encoding> encoding;
  // The SavedModel folder that supplies the variables and assets of a folder.
  std::string copy_from;
  // Warns, instead of failing, of what text or JSON cannot hold, and of a
  // checkpoint that has no place beside the file.
  bool allow_loss = false;
  WarningHandler warn;
};

// Writes a file, a SavedModel folder if `path` ends in "/", or text to standard
// output for "-". An earlier output is replaced in one step, or not at all.
// A checkpoint that the model carries goes into a folder or beside X.meta.
absl::Status WriteModel(const Model& model, const std::string& path,
                        const WriteOptions& options = {});

// Writes any other output, such as a picture, in the same safe way.
absl::Status WriteFile(std::string_view bytes, const std::string& path);

// Reads op definitions from an OpList, text or binary.
absl::StatusOr<proto::OpList> ReadOpList(const std::string& path);

}  // namespace graphlift

#endif  // GRAPHLIFT_MODEL_FILE_H_
