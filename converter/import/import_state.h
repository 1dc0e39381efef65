// What the importers of one model's graphs and functions share.

#ifndef GRAPHLIFT_CONVERTER_IMPORT_IMPORT_STATE_H_
#define GRAPHLIFT_CONVERTER_IMPORT_IMPORT_STATE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "converter/import/node_reader.h"
#include "mlir_bridge/values/locations.h"
#include "proto/formats/decode_model.h"

namespace graphlift {

struct ImportState {
  NodeReader nodes;
  // What is being imported, and so where an error is.
  NodeAddress address;
  // How many more results nodes with several may have. A few bytes can ask for
  // billions, and memory must stay linear in the input.
  int64_t spare_results = 0;
  // Whether any location holds hints.
  bool has_hints = false;
  // The nodes that inputs name but their graph or function lacks.
  std::vector<std::string> missing_nodes;

  mlir::MLIRContext* context() const { return nodes.context(); }

  // The location for `hints`, which may be null.
  mlir::Location Locate(mlir::DictionaryAttr hints) {
    has_hints |= static_cast<bool>(hints);
    return HintLocation(hints, context());
  }
};

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_IMPORT_IMPORT_STATE_H_
