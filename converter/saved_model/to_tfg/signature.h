// The nodes that feed an exported function and that are fetched from it, and
// the SignatureDef that names them.

#ifndef GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_SIGNATURE_H_
#define GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_SIGNATURE_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/status/statusor.h"
#include "converter/executor/to_tfg/body.h"
#include "graphlift/proto/model.pb.h"

namespace graphlift::saved_model {

// Call the members in their order.
class SignatureBuilder {
 public:
  SignatureBuilder(mlir::func::FuncOp function, executor::NodeNamer& nodes,
                   executor::Losses& losses)
      : function_(function), nodes_(nodes), losses_(losses) {}

  // Gives a value for each argument, which is null for one that is bound.
  absl::StatusOr<Values> AddInputs();
  absl::StatusOr<proto::SignatureDef> AddOutputs(
      const executor::BodyResults& results);

 private:
  // The inputs or the outputs.
  struct Side {
    const char* noun;
    google::protobuf::Map<std::string, proto::TensorInfo>& infos;
    std::vector<std::string> tensors;  // As the source graph named them.
    // The names that a sparse or composite tensor is still without.
    absl::btree_map<std::string, std::vector<std::string*>> parts = {};
  };

  Side OpenSide(const char* noun,
                google::protobuf::Map<std::string, proto::TensorInfo>& infos,
                size_t count) const;
  // Gives the key, and where the tensor's name belongs.
  std::pair<std::string, std::string*> Describe(mlir::DictionaryAttr attrs,
                                                mlir::Type type, Side& side,
                                                NameSet& keys);
  static absl::Status CheckIsWhole(const Side& side);

  mlir::func::FuncOp function_;
  executor::NodeNamer& nodes_;
  executor::Losses& losses_;
  proto::SignatureDef signature_;
};

}  // namespace graphlift::saved_model

#endif  // GRAPHLIFT_CONVERTER_SAVED_MODEL_TO_TFG_SIGNATURE_H_
