// What a MetaGraph holds around its graph, and the node names in it.

#ifndef GRAPHLIFT_PROTO_SAVED_MODEL_META_GRAPH_H_
#define GRAPHLIFT_PROTO_SAVED_MODEL_META_GRAPH_H_

#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "graphlift/proto/collections.pb.h"
#include "graphlift/proto/model.pb.h"
#include "proto/saved_model/signatures.h"

namespace graphlift {

// How firmly a reference holds its node.
enum class Grip {
  // An inventory, which loses the name when the node goes.
  kListed,
  // The node is an interface. Only pruning may drop the reference.
  kNamed,
  // The model does not load, or not properly, without the node.
  kEssential,
  // The same, in data of unknown form, where the name cannot be changed.
  kOpaque,
};

struct Holder {
  std::string description;  // "signature 'serve'"
  Grip grip;
};

// May change `name`, which is that of a node or of one of its tensors.
using ReferenceVisitor =
    absl::FunctionRef<void(std::string& name, const Holder& holder)>;

// A message that a collection holds as bytes.
struct CollectionItem {
  // Data of unknown form, as the texts in it that could be names.
  using Opaque = std::vector<std::string>;

  std::string collection;
  int index;
  std::variant<Opaque, proto::VariableDef, proto::QueueRunnerDef,
               proto::CondContextDef, proto::WhileContextDef, proto::SaverDef,
               proto::AssetFileDef, proto::TensorInfo>
      value;
  bool is_dropped = false;
};

// Decodes the items of all `bytes_list` and `any_list` collections.
std::vector<CollectionItem> UnpackCollections(const proto::MetaGraphDef& meta);
// Writes back the items that changed, and removes those that were dropped.
void PackCollections(const std::vector<CollectionItem>& items,
                     proto::MetaGraphDef& meta);

// Visits every name of a top-level node, in a fixed order.
void VisitReferences(proto::MetaGraphDef& meta,
                     std::vector<CollectionItem>& items,
                     ReferenceVisitor visit);

// The names that a control-flow context cannot do without.
std::vector<std::string*> PivotsOf(proto::CondContextDef& context);
std::vector<std::string*> PivotsOf(proto::WhileContextDef& context);
// The variable or the queue comes first.
std::vector<std::string*> NamesIn(proto::VariableDef& variable);
std::vector<std::string*> NamesIn(proto::QueueRunnerDef& runner);

// Calls `visit` with the context of either kind that `nested` holds.
template <typename Visit>
void VisitContext(proto::ControlFlowContextDef& nested, Visit&& visit) {
  if (nested.has_cond_ctxt()) visit(*nested.mutable_cond_ctxt());
  if (nested.has_while_ctxt()) visit(*nested.mutable_while_ctxt());
}

}  // namespace graphlift

#endif  // GRAPHLIFT_PROTO_SAVED_MODEL_META_GRAPH_H_
