#include "proto/ops/op_table.h"

#include <deque>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/base/no_destructor.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

#include "proto/ops/builtin_ops.inc"

// Parses each definition when it is first asked for, since a graph uses few.
class BuiltinOps {
 public:
  BuiltinOps() {
    WireReader list(std::string_view(kOpList, sizeof(kOpList) - 1));
    for (WireField op; list.Next(op);) {
      // protoc writes fields in order, so the name comes first.
      if (WireField name; WireReader(op.payload).Next(name))
        by_name_.emplace(name.payload, &entries_.emplace_back(op.payload));
    }
  }

  const OpInfo* Find(std::string_view name) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return nullptr;
    Entry& entry = *found->second;
    absl::call_once(entry.parsed, [&] {
      if (proto::OpDef op; op.ParseFromString(entry.serialized))
        entry.op = std::make_unique<OpInfo>(std::move(op), OpOrigin::kBuiltin);
    });
    return entry.op.get();
  }

  std::vector<std::string_view> Names() const {
    std::vector<std::string_view> names;
    for (const auto& [name, entry] : by_name_) names.push_back(name);
    return names;
  }

 private:
  struct Entry {
    std::string_view serialized;
    absl::once_flag parsed;
    std::unique_ptr<OpInfo> op;
  };

  std::deque<Entry> entries_;
  absl::flat_hash_map<std::string_view, Entry*> by_name_;
};

const BuiltinOps& Builtins() {
  static const absl::NoDestructor<BuiltinOps> kOps;
  return *kOps;
}

}  // namespace

OpTable::OpTable(OpSources sources) {
  const auto add = [&](proto::OpList& list, OpOrigin origin) {
    for (proto::OpDef& definition : *list.mutable_op()) {
      auto op = std::make_unique<OpInfo>(std::move(definition), origin);
      const std::string_view name = op->name();
      ops_.try_emplace(name, std::move(op));
    }
  };
  add(sources.functions, OpOrigin::kFunction);
  add(sources.carried, OpOrigin::kCarried);
  add(sources.given, OpOrigin::kGiven);
  add(sources.listed, OpOrigin::kListed);
}

const OpInfo* OpTable::Find(std::string_view name) const {
  const auto found = ops_.find(name);
  return found != ops_.end() ? found->second.get() : FindBuiltinOp(name);
}

const OpInfo* FindBuiltinOp(std::string_view name) {
  return Builtins().Find(name);
}

std::vector<std::string_view> BuiltinOpNames() { return Builtins().Names(); }

std::string_view BuiltinOpsSource() { return kSource; }

proto::OpList SignaturesOf(const proto::FunctionDefLibrary& library) {
  proto::OpList signatures;
  for (const proto::FunctionDef& function : library.function())
    *signatures.add_op() = function.signature();
  return signatures;
}

}  // namespace graphlift
