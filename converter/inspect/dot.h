// Spells a folded graph in Graphviz's language.

#ifndef GRAPHLIFT_CONVERTER_INSPECT_DOT_H_
#define GRAPHLIFT_CONVERTER_INSPECT_DOT_H_

#include <optional>
#include <string>
#include <string_view>

#include "converter/inspect/folding.h"
#include "proto/ops/op_table.h"
#include "proto/view/graph_view.h"

namespace graphlift::inspect {

struct DotOptions {
  std::string_view title;
  // The vertex to stress. Names are then given in full, with no frames.
  std::optional<int> focus;
  bool shapes = false;  // As in `DrawOptions`.
};

std::string WriteDot(const GraphView& graph, const Folding& folding,
                     const OpTable& ops, const DotOptions& options);

}  // namespace graphlift::inspect

#endif  // GRAPHLIFT_CONVERTER_INSPECT_DOT_H_
