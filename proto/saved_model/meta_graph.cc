#include "proto/saved_model/meta_graph.h"

#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "llvm/ADT/STLExtras.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using Opaque = CollectionItem::Opaque;
using ItemValue = decltype(CollectionItem::value);

// Finds what could be a name: the whole, or a field if it is a message.
void CollectFields(std::string_view bytes, int depth, Opaque& texts) {
  constexpr int kDeepest = 8;
  constexpr size_t kLongestName = 4096;
  if (bytes.size() <= kLongestName) texts.emplace_back(bytes);
  if (depth == kDeepest) return;
  std::vector<std::string_view> payloads;
  WireReader reader(bytes);
  for (WireField field; reader.Next(field);) {
    if (!field.payload.empty()) payloads.push_back(field.payload);
  }
  if (!reader.ok()) return;
  for (const std::string_view payload : payloads)
    CollectFields(payload, depth + 1, texts);
}

Opaque Scan(std::string_view bytes) {
  Opaque texts;
  CollectFields(bytes, 0, texts);
  // Exporters also store JSON. Of its strings, only tensor names count.
  for (const std::string_view piece : absl::StrSplit(bytes, '"')) {
    if (piece.size() != bytes.size() && piece.find(':') != piece.npos)
      texts.emplace_back(piece);
  }
  return texts;
}

template <typename Message>
ItemValue Parse(std::string_view bytes) {
  Message message;
  if (MergeWire(bytes, /*depth=*/0, message).ok()) return message;
  return Scan(bytes);
}

// TensorFlow tells the type of these bytes from the collection's name.
ItemValue DecodeBytes(std::string_view collection, std::string_view bytes) {
  if (llvm::is_contained(
          {"variables", "trainable_variables", "local_variables",
           "model_variables", "moving_average_variables", "metric_variables",
           "trainable_resource_variables", "global_step"},
          collection)) {
    return Parse<proto::VariableDef>(bytes);
  }
  if (collection == "queue_runners") return Parse<proto::QueueRunnerDef>(bytes);
  if (collection == "cond_context") return Parse<proto::CondContextDef>(bytes);
  if (collection == "while_context")
    return Parse<proto::WhileContextDef>(bytes);
  if (collection == "savers") return Parse<proto::SaverDef>(bytes);
  return Scan(bytes);
}

ItemValue DecodeAny(const google::protobuf::Any& any) {
  const std::string_view type = any.type_url();
  // The second is the first's ancestor, with the same fields.
  if (type.ends_with("/tensorflow.AssetFileDef") ||
      type.ends_with("/tensorflow.serving.AssetFile")) {
    return Parse<proto::AssetFileDef>(any.value());
  }
  if (type.ends_with("/tensorflow.TensorInfo"))
    return Parse<proto::TensorInfo>(any.value());
  return Scan(any.value());
}

// Bytes that still mean the same stay as they are.
template <typename Message>
void Pack(const Message& message, std::string& bytes) {
  if constexpr (!std::is_same_v<Message, Opaque>) {
    std::string packed = SerializeDeterministically(message);
    Message before;
    if (!MergeWire(bytes, /*depth=*/0, before).ok() ||
        SerializeDeterministically(before) != packed) {
      bytes = std::move(packed);
    }
  }
}

template <typename List>
void EraseAt(const absl::flat_hash_set<int>& indices, List& list) {
  int kept = 0;
  for (int i = 0; i < list.size(); ++i) {
    if (!indices.contains(i)) list.SwapElements(kept++, i);
  }
  list.DeleteSubrange(kept, list.size() - kept);
}

// Loaders run the first three. The others set up tables, or are lists that
// belong together item by item.
bool IsEssentialCollection(std::string_view name) {
  return llvm::is_contained({"saved_model_main_op", "legacy_init_op",
                             "serving_init_op", "table_initializer"},
                            name) ||
         name.starts_with("tft_schema_override_");
}

// Visits the names in each kind of message on behalf of one holder.
class NameVisitor {
 public:
  NameVisitor(std::string description, ReferenceVisitor visit)
      : holder_{std::move(description), Grip::kNamed}, visit_(visit) {}

  void Visit(std::string& name, Grip grip) {
    holder_.grip = grip;
    if (!name.empty()) visit_(name, holder_);
  }
  void Visit(const std::vector<std::string*>& names, Grip grip) {
    for (std::string* name : names) Visit(*name, grip);
  }
  void Visit(google::protobuf::RepeatedPtrField<std::string>& names,
             Grip grip) {
    for (std::string& name : names) Visit(name, grip);
  }

  void operator()(Opaque& texts) {
    for (std::string& text : texts) Visit(text, Grip::kOpaque);
  }
  void operator()(proto::VariableDef& variable) {
    Visit(NamesIn(variable), Grip::kNamed);
  }
  void operator()(proto::QueueRunnerDef& runner) {
    Visit(NamesIn(runner), Grip::kNamed);
  }
  void operator()(proto::SaverDef& saver) {
    Visit({saver.mutable_filename_tensor_name(),
           saver.mutable_save_tensor_name(), saver.mutable_restore_op_name()},
          Grip::kEssential);
  }
  void operator()(proto::AssetFileDef& asset) {
    if (asset.has_tensor_info()) (*this)(*asset.mutable_tensor_info());
  }
  void operator()(proto::TensorInfo& info) {
    Visit(NamesIn(info), Grip::kEssential);
  }
  void operator()(proto::CondContextDef& context) { VisitCommon(context); }
  void operator()(proto::WhileContextDef& context) {
    Visit(*context.mutable_loop_enter_names(), Grip::kNamed);
    Visit(*context.mutable_loop_exit_names(), Grip::kNamed);
    VisitCommon(context);
  }

 private:
  template <typename Context>
  void VisitCommon(Context& context) {
    Visit(PivotsOf(context), Grip::kNamed);
    if (context.has_values_def()) VisitValues(*context.mutable_values_def());
    for (auto& nested : *context.mutable_nested_contexts())
      VisitContext(nested, *this);
  }

  void VisitValues(proto::ValuesDef& values) {
    Visit(*values.mutable_values(), Grip::kListed);
    google::protobuf::Map<std::string, std::string> external;
    for (std::string& outer : SortedKeys(values.external_values())) {
      std::string inner = values.external_values().at(outer);
      Visit({&outer, &inner}, Grip::kNamed);
      external[outer] = std::move(inner);
    }
    values.mutable_external_values()->swap(external);
  }

  Holder holder_;
  ReferenceVisitor visit_;
};

void VisitSignature(const std::string& key, proto::SignatureDef& signature,
                    ReferenceVisitor visit) {
  NameVisitor names(absl::StrCat("signature ", Quoted(key)), visit);
  const Grip grip = key == kInitSignature ? Grip::kEssential : Grip::kNamed;
  for (auto* side : {signature.mutable_inputs(), signature.mutable_outputs()}) {
    for (const std::string& name : SortedKeys(*side))
      names.Visit(NamesIn(side->at(name)), grip);
  }
}

}  // namespace

std::vector<CollectionItem> UnpackCollections(const proto::MetaGraphDef& meta) {
  std::vector<CollectionItem> items;
  for (const std::string& name : SortedKeys(meta.collection_def())) {
    const proto::CollectionDef& collection = meta.collection_def().at(name);
    int index = 0;
    for (const std::string& bytes : collection.bytes_list().value())
      items.push_back({name, index++, DecodeBytes(name, bytes)});
    for (const google::protobuf::Any& any : collection.any_list().value())
      items.push_back({name, index++, DecodeAny(any)});
  }
  return items;
}

void PackCollections(const std::vector<CollectionItem>& items,
                     proto::MetaGraphDef& meta) {
  absl::flat_hash_map<std::string_view, absl::flat_hash_set<int>> dropped;
  auto& collections = *meta.mutable_collection_def();
  for (const CollectionItem& item : items) {
    proto::CollectionDef& collection = collections.at(item.collection);
    std::string& bytes =
        collection.has_bytes_list()
            ? *collection.mutable_bytes_list()->mutable_value(item.index)
            : *collection.mutable_any_list()
                   ->mutable_value(item.index)
                   ->mutable_value();
    std::visit([&](const auto& value) { Pack(value, bytes); }, item.value);
    if (item.is_dropped) dropped[item.collection].insert(item.index);
  }
  // Nothing that an `any_list` holds is ever dropped.
  for (const auto& [name, indices] : dropped) {
    auto& list = *collections.at(name).mutable_bytes_list()->mutable_value();
    EraseAt(indices, list);
    if (list.empty()) collections.erase(name);
  }
}

void VisitReferences(proto::MetaGraphDef& meta,
                     std::vector<CollectionItem>& items,
                     ReferenceVisitor visit) {
  const auto collection = [&](std::string_view name) {
    return NameVisitor(absl::StrCat("collection ", Quoted(name)), visit);
  };
  for (const std::string& key : SortedKeys(meta.signature_def()))
    VisitSignature(key, meta.mutable_signature_def()->at(key), visit);
  if (meta.has_saver_def())
    NameVisitor("the saver", visit)(*meta.mutable_saver_def());
  for (proto::AssetFileDef& asset : *meta.mutable_asset_file_def())
    NameVisitor(absl::StrCat("asset ", Quoted(asset.filename())), visit)(asset);
  for (const std::string& name : SortedKeys(meta.collection_def())) {
    proto::CollectionDef& nodes = meta.mutable_collection_def()->at(name);
    if (!nodes.has_node_list()) continue;
    collection(name).Visit(
        *nodes.mutable_node_list()->mutable_value(),
        IsEssentialCollection(name) ? Grip::kEssential : Grip::kNamed);
  }
  for (CollectionItem& item : items) {
    if (!item.is_dropped) std::visit(collection(item.collection), item.value);
  }
  if (!meta.has_object_graph_def()) return;
  NameVisitor objects("the object graph", visit);
  for (auto& object : *meta.mutable_object_graph_def()->mutable_nodes()) {
    if (!object.has_constant()) continue;
    objects.Visit(*object.mutable_constant()->mutable_operation(),
                  Grip::kEssential);
  }
}

std::vector<std::string*> PivotsOf(proto::CondContextDef& context) {
  return {context.mutable_pred_name(), context.mutable_pivot_name()};
}

std::vector<std::string*> PivotsOf(proto::WhileContextDef& context) {
  return {context.mutable_pivot_name(), context.mutable_pivot_for_pred_name(),
          context.mutable_pivot_for_body_name(),
          context.mutable_maximum_iterations_name()};
}

std::vector<std::string*> NamesIn(proto::VariableDef& variable) {
  return {variable.mutable_variable_name(), variable.mutable_initializer_name(),
          variable.mutable_snapshot_name(),
          variable.mutable_initial_value_name()};
}

std::vector<std::string*> NamesIn(proto::QueueRunnerDef& runner) {
  std::vector<std::string*> names = {runner.mutable_queue_name(),
                                     runner.mutable_close_op_name(),
                                     runner.mutable_cancel_op_name()};
  for (std::string& name : *runner.mutable_enqueue_op_name())
    names.push_back(&name);
  return names;
}

}  // namespace graphlift
