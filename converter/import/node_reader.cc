#include "converter/import/node_reader.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "llvm/ADT/SmallPtrSet.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using Node = proto::NodeDef;

}  // namespace

NodeReader::NodeReader(absl::Cord source, mlir::MLIRContext* context)
    : source_(std::move(source)),
      values_(context),
      name_attr_(mlir::StringAttr::get(context, tfg::kNameAttr)),
      device_attr_(mlir::StringAttr::get(context, tfg::kDeviceAttr)) {}

absl::StatusOr<std::string_view> NodeReader::Read(
    std::string_view bytes, int depth, std::vector<std::string_view>& inputs) {
  LiftedNode& node = nodes_.emplace_back();
  if (absl::Status status = ReadFields(bytes, depth, node, inputs);
      !status.ok()) {
    return Within(status, "node", node.name);
  }
  return node.name;
}

// Names and dictionaries each fill one of MLIR's tables, and have loops of
// their own so that the table stays in the cache.
std::vector<LiftedNode> NodeReader::TakeNodes() {
  // Each node has that attribute once, since a key like it is escaped.
  auto node = nodes_.begin();
  for (mlir::NamedAttribute& attr : attrs_) {
    if (attr.getName() == name_attr_)
      attr.setValue(mlir::StringAttr::get(context(), node++->name));
  }
  llvm::ArrayRef<mlir::NamedAttribute> rest = attrs_;
  for (auto [each, count] : llvm::zip_equal(nodes_, attr_counts_)) {
    each.attrs =
        mlir::DictionaryAttr::getWithSorted(context(), rest.take_front(count));
    rest = rest.drop_front(count);
  }
  attrs_ = std::vector<mlir::NamedAttribute>();  // The ops reuse its memory.
  attr_counts_.clear();
  return std::exchange(nodes_, {});
}

absl::Status NodeReader::ReadFields(std::string_view bytes, int depth,
                                    LiftedNode& node,
                                    std::vector<std::string_view>& inputs) {
  entries_.clear();
  std::string_view device;
  std::string rare_fields;
  WireReader reader(bytes);
  for (WireField field; reader.Next(field);) {
    if (!field.is_length_delimited || field.number > Node::kAttrFieldNumber) {
      rare_fields += field.bytes;
    } else if (field.number == Node::kAttrFieldNumber) {
      ASSIGN_OR_RETURN(entries_.emplace_back(),
                       ReadEntry(field.payload, depth + 1));
    } else if (!IsUtf8(field.payload)) {
      return CheckText(field.payload);
    } else if (field.number == Node::kInputFieldNumber) {
      inputs.push_back(field.payload);
      ++node.input_count;
    } else if (field.number == Node::kNameFieldNumber) {
      node.name = field.payload;
    } else if (field.number == Node::kOpFieldNumber) {
      node.op = field.payload;
    } else {
      device = field.payload;
    }
  }
  if (!reader.ok()) return Malformed(Node::default_instance());

  mlir::Builder builder(context());
  // Any string holds the place of the name, until `TakeNodes` makes that.
  entries_.push_back({name_attr_, {name_attr_}});
  if (!device.empty())
    entries_.push_back({device_attr_, {builder.getStringAttr(device)}});
  AddRequiredDefault(node.op);
  SparseDictionary hints(context());
  if (!rare_fields.empty()) {
    ASSIGN_OR_RETURN(hints, LiftRareFields(rare_fields, depth));
  }
  KeepAttrs(std::move(hints), node);
  return absl::OkStatus();
}

absl::StatusOr<NodeReader::Entry> NodeReader::ReadEntry(std::string_view bytes,
                                                        int depth) {
  // Even hashing a weight would cost more than all else that is done with it.
  if (bytes.size() >= kLargeTensorBytes) return LiftEntry(bytes, depth);
  Entry& entry = lifted_entries_[bytes];
  if (!entry.name) {
    ASSIGN_OR_RETURN(entry, LiftEntry(bytes, depth));
  }
  return entry;
}

absl::StatusOr<NodeReader::Entry> NodeReader::LiftEntry(std::string_view bytes,
                                                        int depth) {
  std::string_view key;
  llvm::SmallVector<std::string_view, 1> parts;
  WireReader reader(bytes);
  for (WireField field; reader.Next(field);) {
    if (field.Holds(kMapKeyField)) key = field.payload;
    if (field.Holds(kMapValueField)) parts.push_back(field.payload);
  }
  if (!reader.ok()) return Malformed(Node::default_instance());
  RETURN_IF_ERROR(CheckText(key));

  const auto lift = [&]() -> absl::StatusOr<Lifted<>> {
    if (parts.size() == 1)
      return values_.LiftSerialized(parts.front(), depth + 1, source_);
    proto::AttrValue merged;
    for (const std::string_view part : parts)
      RETURN_IF_ERROR(MergeWire(part, depth + 1, merged));
    return values_.Lift(merged);
  };
  const absl::StatusOr<Lifted<>> value = lift();
  RETURN_IF_ERROR(Within(value.status(), "attribute", key));
  return Entry{mlir::StringAttr::get(context(), tfg::MlirAttrName(key)),
               *value};
}

absl::StatusOr<SparseDictionary> NodeReader::LiftRareFields(
    std::string_view bytes, int depth) {
  Node rest;
  RETURN_IF_ERROR(MergeWire(bytes, depth, rest));
  SparseDictionary hints(context());
  if (rest.has_experimental_type()) {
    entries_.push_back({mlir::StringAttr::get(context(), tfg::kFullTypeAttr),
                        {LiftFullType(rest.experimental_type(), context())}});
    hints.Set(hint::kFullType,
              FullTypeHint(rest.experimental_type(), context()));
    rest.clear_experimental_type();
  }
  return hints.Set(hint::kRest, LiftUnlessEmpty(rest, context()));
}

void NodeReader::AddRequiredDefault(std::string_view op) {
  if (op != "While" && op != "StatelessWhile") return;
  mlir::Builder builder(context());
  // It comes first, so that the node's own entry wins.
  entries_.insert(
      entries_.begin(),
      {builder.getStringAttr(hint::kAddedAttr),
       {builder.getI64IntegerAttr(hint::kAddedAttrValue),
        SparseDictionary(context()).SetFlag(hint::kAbsent, true).Build()}});
}

void NodeReader::KeepAttrs(SparseDictionary hints, LiftedNode& node) {
  llvm::SmallVector<mlir::NamedAttribute, 16> attrs;
  llvm::SmallPtrSet<mlir::Attribute, 16> seen;
  SparseDictionary attr_hints(context());
  // Of a map's entries with one key, the last counts.
  for (const auto& [name, value] : llvm::reverse(entries_)) {
    if (!seen.insert(name).second) continue;
    attrs.emplace_back(name, value.attr);
    attr_hints.Set(name, value.hint);
    node.has_placeholder |= llvm::isa<tf_type::PlaceholderAttr>(value.attr);
  }
  std::ranges::reverse(attrs);  // Writers tend to sort them already.
  std::ranges::sort(attrs, std::less<>());
  llvm::append_range(attrs_, attrs);
  attr_counts_.push_back(attrs.size());
  node.hints =
      hints.Set(hint::kAttrs, attr_hints.BuildUnlessEmpty()).BuildUnlessEmpty();
}

}  // namespace graphlift
