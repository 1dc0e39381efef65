#include "proto/saved_model/signatures.h"

#include "llvm/ADT/STLExtras.h"
#include "proto/base/nearest_names.h"
#include "proto/base/status.h"

namespace graphlift {

std::vector<TensorPart> PartsOf(const proto::TensorInfo& info) {
  if (info.has_coo_sparse()) {
    const proto::TensorInfo::CooSparse& sparse = info.coo_sparse();
    return {{sparse.indices_tensor_name(), proto::DT_INT64},
            {sparse.values_tensor_name(), info.dtype()},
            {sparse.dense_shape_tensor_name(), proto::DT_INT64}};
  }
  if (!info.has_composite_tensor()) {
    return {{info.name(), info.dtype(),
             info.has_tensor_shape() ? &info.tensor_shape() : nullptr}};
  }
  std::vector<TensorPart> parts;
  for (const proto::TensorInfo& part : info.composite_tensor().components())
    llvm::append_range(parts, PartsOf(part));
  return parts;
}

std::vector<std::string*> NamesIn(proto::TensorInfo& info) {
  if (info.has_name()) return {info.mutable_name()};
  if (info.has_coo_sparse()) {
    proto::TensorInfo::CooSparse& sparse = *info.mutable_coo_sparse();
    return {sparse.mutable_indices_tensor_name(),
            sparse.mutable_values_tensor_name(),
            sparse.mutable_dense_shape_tensor_name()};
  }
  std::vector<std::string*> names;
  if (!info.has_composite_tensor()) return names;
  for (auto& part : *info.mutable_composite_tensor()->mutable_components())
    llvm::append_range(names, NamesIn(part));
  return names;
}

std::vector<std::string> SignatureKeys(const proto::MetaGraphDef& meta) {
  std::vector<std::string> keys = SortedKeys(meta.signature_def());
  std::erase(keys, kInitSignature);
  std::erase(keys, "__saved_model_train_op");
  return keys;
}

absl::StatusOr<std::string> ChooseSignature(const proto::MetaGraphDef& meta,
                                            const std::string& key) {
  if (!key.empty() && meta.signature_def().contains(key)) return key;
  const std::vector<std::string> keys = SignatureKeys(meta);
  if (keys.empty()) {
    return Invalid(
        "the model has no signatures; use the option `inputs` and the option "
        "`outputs`");
  }
  if (key.empty() && keys.size() == 1) return keys.front();
  if (key.empty() && meta.signature_def().contains(kDefaultSignature))
    return std::string(kDefaultSignature);
  NearestNames nearest(key.empty() ? kDefaultSignature : key);
  for (const std::string& other : keys) nearest.Consider(other);
  if (!key.empty()) {
    return Invalid("the model has no signature ", Quoted(key),
                   nearest.Suggestion());
  }
  return Invalid("choose one of the ", keys.size(),
                 " signatures with the option `signature`, since none is ",
                 Quoted(kDefaultSignature), nearest.Suggestion());
}

}  // namespace graphlift
