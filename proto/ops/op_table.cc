#include "proto/ops/op_table.h"

#include "absl/base/no_destructor.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

#include "proto/ops/builtin_ops.inc"

using SerializedOps = absl::flat_hash_map<std::string_view, std::string_view>;

SerializedOps IndexBuiltinOps() {
  SerializedOps index;
  WireReader list(std::string_view(kOpList, sizeof(kOpList) - 1));
  for (WireField op; list.Next(op);) {
    // protoc writes fields in order, so the name comes first.
    if (WireField name; WireReader(op.payload).Next(name)) {
      index.emplace(name.payload, op.payload);
    }
  }
  return index;
}

}  // namespace

void OpTable::Add(const proto::OpDef& definition) {
  std::unique_ptr<proto::OpDef>& slot = added_[definition.name()];
  if (slot == nullptr) slot = std::make_unique<proto::OpDef>(definition);
}

void OpTable::Add(const proto::OpList& definitions) {
  for (const proto::OpDef& definition : definitions.op()) Add(definition);
}

const proto::OpDef* OpTable::Find(std::string_view name) const {
  const proto::OpDef* added = FindAdded(name);
  return added != nullptr ? added : FindBuiltin(name);
}

const proto::OpDef* OpTable::FindAdded(std::string_view name) const {
  const auto found = added_.find(name);
  return found == added_.end() ? nullptr : found->second.get();
}

const proto::OpDef* OpTable::FindBuiltin(std::string_view name) const {
  if (const auto parsed = parsed_builtins_.find(name);
      parsed != parsed_builtins_.end()) {
    return parsed->second.get();
  }
  static const absl::NoDestructor<SerializedOps> kIndex(IndexBuiltinOps());
  const auto serialized = kIndex->find(name);
  if (serialized == kIndex->end()) return nullptr;
  auto definition = std::make_unique<proto::OpDef>();
  if (!definition->ParseFromString(serialized->second)) return nullptr;
  return (parsed_builtins_[name] = std::move(definition)).get();
}

std::string_view BuiltinOpsSource() { return kSource; }

const proto::OpDef::AttrDef* FindAttrDef(const proto::OpDef& definition,
                                         std::string_view name) {
  for (const proto::OpDef::AttrDef& attr : definition.attr()) {
    if (attr.name() == name) return &attr;
  }
  return nullptr;
}

}  // namespace graphlift
