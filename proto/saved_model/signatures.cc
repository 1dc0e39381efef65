#include "proto/saved_model/signatures.h"

#include "llvm/ADT/STLExtras.h"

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
    return {sparse.mutable_values_tensor_name(),
            sparse.mutable_indices_tensor_name(),
            sparse.mutable_dense_shape_tensor_name()};
  }
  std::vector<std::string*> names;
  if (!info.has_composite_tensor()) return names;
  for (auto& part : *info.mutable_composite_tensor()->mutable_components())
    llvm::append_range(names, NamesIn(part));
  return names;
}

}  // namespace graphlift
