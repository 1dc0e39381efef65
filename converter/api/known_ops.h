// The definitions of custom ops that a model is converted with.

#ifndef GRAPHLIFT_CONVERTER_API_KNOWN_OPS_H_
#define GRAPHLIFT_CONVERTER_API_KNOWN_OPS_H_

#include "graphlift/model.h"

namespace graphlift {

// Those that the model carries come first, so they win over `given`.
inline proto::OpList KnownOps(const Model& model, const proto::OpList& given) {
  proto::OpList ops = model.source().ops;
  ops.MergeFrom(given);
  return ops;
}

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_KNOWN_OPS_H_
