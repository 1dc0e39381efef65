#include "converter/export/node_writer.h"

#include <utility>

#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/values/blobs.h"
#include "mlir_bridge/values/lower_value.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using NodeDef = proto::NodeDef;

// Whether import added the attribute, and nobody has changed it since.
bool IsAbsentFromSource(mlir::NamedAttribute attr, Hint hints) {
  return hints[hint::kAbsent] && attr.getName() == hint::kAddedAttr &&
         LowerInteger<int64_t>(attr.getValue()).value_or(0) ==
             hint::kAddedAttrValue;
}

// Whether `name` escapes a key that needs no escape, and that `attrs` also has.
bool RepeatsKey(llvm::StringRef name, mlir::DictionaryAttr attrs) {
  const llvm::StringRef key = tfg::AttrKey(name);
  return key.size() != name.size() && tfg::MlirAttrName(key) == key &&
         attrs.contains(key);
}

// TensorFlow keeps debug info as locations named "node" or "node@function".
absl::Status LowerNameLocations(const LocationParts& location, NodeDef& node) {
  for (const mlir::StringAttr name : location.names) {
    RETURN_IF_ERROR(CheckText(name.getValue()));
    const auto [node_name, function_name] = name.getValue().split('@');
    auto& debug_info = *node.mutable_experimental_debug_info();
    debug_info.add_original_node_names(node_name);
    if (!function_name.empty())
      debug_info.add_original_func_names(function_name);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status NodeWriter::Write(const Node& node, int number, absl::Cord& out) {
  large_fields_.Clear();
  fields_.clear();
  const auto [op_name, is_new] = op_names_.try_emplace(node.op->getName());
  if (is_new) op_name->second = tfg::TensorFlowOpName(node.op->getName());
  RETURN_IF_ERROR(WriteText(NodeDef::kNameFieldNumber, node.name));
  RETURN_IF_ERROR(WriteText(NodeDef::kOpFieldNumber, op_name->second));
  for (const std::string& input : node.inputs) {
    RETURN_IF_ERROR(CheckText(input));
    AppendField(NodeDef::kInputFieldNumber, input, fields_);
  }
  RETURN_IF_ERROR(
      WriteText(NodeDef::kDeviceFieldNumber, tfg::NodeDevice(node.op)));

  const Hint attr_hints = Hint(node.location.hints)[hint::kAttrs];
  mlir::Attribute full_type;
  for (const mlir::NamedAttribute attr : node.attrs) {
    const llvm::StringRef name = attr.getName().getValue();
    if (!tfg::IsNodeField(name)) {
      if (RepeatsKey(name, node.attrs)) return RepeatedKey(tfg::AttrKey(name));
      RETURN_IF_ERROR(Within(WriteAttr(attr, attr_hints[name], node.depth + 2),
                             "attribute", name));
    } else if (name == tfg::kFullTypeAttr) {
      full_type = attr.getValue();
    }
  }
  if (full_type || node.location.hints || !node.location.names.empty()) {
    RETURN_IF_ERROR(WriteRareFields(node, full_type));
  }

  std::string header;
  AppendFieldHeader(number, large_fields_.size() + fields_.size(), header);
  out.Append(header);
  if (!large_fields_.empty()) out.Append(std::move(large_fields_));
  out.Append(std::string_view(fields_));
  return absl::OkStatus();
}

absl::Status NodeWriter::WriteText(int number, std::string_view text) {
  if (!text.empty()) AppendField(number, text, fields_);
  return CheckText(text);
}

absl::Status NodeWriter::WriteAttr(mlir::NamedAttribute attr, Hint hints,
                                   int depth) {
  std::string& known = entries_[{attr.getName().getAsOpaquePointer(),
                                 attr.getValue().getAsOpaquePointer(),
                                 hints.attr().getAsOpaquePointer(), depth}];
  if (known.empty()) {
    if (IsAbsentFromSource(attr, hints)) return absl::OkStatus();
    const std::string_view key = tfg::AttrKey(attr.getName());
    RETURN_IF_ERROR(CheckText(key));
    ASSIGN_OR_RETURN(absl::Cord value,
                     LowerSerializedValue(attr.getValue(), hints, depth));
    absl::Cord entry;
    AppendField(kMapKeyField, absl::Cord(key), entry);
    AppendField(kMapValueField, std::move(value), entry);
    if (entry.size() >= kLargeTensorBytes) {
      SpillFields();
      AppendField(NodeDef::kAttrFieldNumber, std::move(entry), large_fields_);
      return absl::OkStatus();
    }
    AppendField(NodeDef::kAttrFieldNumber, entry.Flatten(), known);
  }
  fields_ += known;
  return absl::OkStatus();
}

absl::Status NodeWriter::WriteRareFields(const Node& node,
                                         mlir::Attribute full_type) {
  const Hint hints(node.location.hints);
  NodeDef hinted;
  RETURN_IF_ERROR(
      Within(LowerMessage(hints[hint::kRest].attr(), node.depth, hinted),
             "hint", hint::kRest));
  NodeDef rest;
  rest.mutable_unknown_fields()->Swap(hinted.mutable_unknown_fields());
  if (hinted.has_experimental_debug_info() && node.location.names.empty()) {
    rest.mutable_experimental_debug_info()->Swap(
        hinted.mutable_experimental_debug_info());
  } else {
    RETURN_IF_ERROR(LowerNameLocations(node.location, rest));
  }
  if (const auto type =
          llvm::dyn_cast_if_present<tf_type::FullTypeAttr>(full_type)) {
    RETURN_IF_ERROR(
        Within(LowerFullType(type, hints[hint::kFullType].attr(),
                             node.depth + 1, *rest.mutable_experimental_type()),
               "attribute", tfg::kFullTypeAttr));
  }
  fields_ += SerializeDeterministically(rest);
  return absl::OkStatus();
}

void NodeWriter::SpillFields() {
  large_fields_.Append(std::string_view(fields_));
  fields_.clear();
}

}  // namespace graphlift
