// A TensorFlow model, and the files that hold one. Nothing here needs MLIR.
//
// Throughout the library, the message of a failed status is ready to show:
// "file[:line:column]: error: cause". Warnings have the same form.

#ifndef GRAPHLIFT_MODEL_H_
#define GRAPHLIFT_MODEL_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift {

// Receives each warning. An empty handler discards them.
using WarningHandler = std::function<void(std::string_view)>;

enum class ModelKind { kGraphDef, kMetaGraph, kSavedModel };
enum class Encoding { kBinary, kText, kJson };

class Checkpoint;

// Where a model was read from.
struct ModelSource {
  std::string path;    // The file that held the message; messages name it.
  std::string folder;  // The SavedModel folder around that file, if any.
  Encoding encoding = Encoding::kBinary;
  bool is_mlir = false;  // Whether the message was exported from MLIR.
  absl::Cord text;    // The source of a text proto, to find lines for errors.
  proto::OpList ops;  // The definitions of custom ops that the MLIR carried.
  // The values of its variables, if it was read with them or exported from IR
  // that has them. `Import` lifts them, and `WriteModel` writes them.
  std::shared_ptr<const Checkpoint> checkpoint;
  // Whether its variables became constants, so that a folder needs none.
  bool is_frozen = false;
};

// A GraphDef, MetaGraphDef or SavedModel in protobuf's binary encoding.
//
// The bytes are shared, never copied: a copy of the model is cheap, and a model
// keeps the file mapping or the weights that it refers to alive by itself.
class Model {
 public:
  // An empty GraphDef.
  Model() = default;
  // `bytes` are checked when they are first used, not here.
  Model(ModelKind kind, absl::Cord bytes, ModelSource source = {})
      : kind_(kind), bytes_(std::move(bytes)), source_(std::move(source)) {}

  // These fail for a message of 2 GiB or more.
  static absl::StatusOr<Model> FromMessage(const proto::GraphDef& graph);
  static absl::StatusOr<Model> FromMessage(
      const proto::MetaGraphDef& meta_graph);
  static absl::StatusOr<Model> FromMessage(
      const proto::SavedModel& saved_model);

  ModelKind kind() const { return kind_; }
  const absl::Cord& bytes() const { return bytes_; }
  const ModelSource& source() const { return source_; }

  // Each fails unless the model is of that kind and well-formed.
  absl::StatusOr<proto::GraphDef> ToGraphDef() const;
  absl::StatusOr<proto::MetaGraphDef> ToMetaGraphDef() const;
  absl::StatusOr<proto::SavedModel> ToSavedModel() const;

 private:
  ModelKind kind_ = ModelKind::kGraphDef;
  absl::Cord bytes_;
  ModelSource source_;
};

// "GraphDef", "MetaGraph" or "SavedModel".
std::string_view ModelKindName(ModelKind kind);

// Spells out control characters and bytes that are not UTF-8, as messages do,
// so that a name or a path is safe to show on a terminal.
std::string EscapeForDisplay(std::string_view text);

}  // namespace graphlift

#endif  // GRAPHLIFT_MODEL_H_
