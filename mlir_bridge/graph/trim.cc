#include "mlir_bridge/graph/trim.h"

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

template <typename Value>
concept IsContext = requires(Value& value) { PivotsOf(value); };
template <typename Value>
concept IsResource = std::is_same_v<Value, proto::VariableDef> ||
                     std::is_same_v<Value, proto::QueueRunnerDef>;

void Append(const std::vector<std::string*>& names,
            std::vector<std::string>& list) {
  for (const std::string* name : names) list.push_back(*name);
}

// `needs` starts with the pivots of the contexts around this one.
template <IsContext Context>
void AddDependencies(Context& context, std::vector<std::string> needs,
                     std::vector<Dependency>& dependencies) {
  Append(PivotsOf(context), needs);
  Dependency own{.needs = needs};
  for (const std::string& value : context.values_def().values()) {
    if (!context.values_def().external_values().contains(value))
      own.triggers.push_back(value);
  }
  dependencies.push_back(std::move(own));
  for (auto& nested : *context.mutable_nested_contexts()) {
    VisitContext(nested, [&](auto& inner) {
      AddDependencies(inner, needs, dependencies);
    });
  }
}

class Trimmer {
 public:
  Trimmer(absl::FunctionRef<bool(const std::string&)> is_gone, Report& report)
      : is_gone_(is_gone), report_(report) {}

  // Each gives whether anything of use is left.
  template <typename Value>
  bool operator()(Value& value) {
    if constexpr (IsContext<Value>) return TrimContext(value);
    if constexpr (IsResource<Value>) return !AnyGone(NamesIn(value));
    return true;
  }

  bool TrimSignature(const std::string& key, proto::SignatureDef& signature) {
    const std::vector<std::string> outputs = Trim(*signature.mutable_outputs());
    const std::string name = absl::StrCat("signature ", Quoted(key));
    if (!outputs.empty() && signature.outputs().empty()) {
      report_.Warn(absl::StrCat(name,
                                " is dropped, since none of its outputs "
                                "is left"));
      return false;
    }
    for (const std::string& output : outputs)
      report_.Warn(absl::StrCat(name, " loses its output ", Quoted(output)));
    for (const std::string& input : Trim(*signature.mutable_inputs())) {
      signature.mutable_defaults()->erase(input);
      report_.Warn(absl::StrCat(name, " loses its input ", Quoted(input)));
    }
    return true;
  }

  // Gives how many names went.
  int64_t Trim(google::protobuf::RepeatedPtrField<std::string>& names) {
    const int before = names.size();
    names.erase(std::remove_if(names.begin(), names.end(), is_gone_),
                names.end());
    return before - names.size();
  }

 private:
  bool AnyGone(const std::vector<std::string*>& names) {
    return llvm::any_of(names, [&](auto* name) { return is_gone_(*name); });
  }

  // Gives the keys that went.
  std::vector<std::string> Trim(
      google::protobuf::Map<std::string, proto::TensorInfo>& tensors) {
    std::vector<std::string> keys = SortedKeys(tensors);
    std::erase_if(keys, [&](const std::string& key) {
      return !AnyGone(NamesIn(tensors.at(key)));
    });
    for (const std::string& key : keys) tensors.erase(key);
    return keys;
  }

  template <IsContext Context>
  bool TrimContext(Context& context) {
    if (AnyGone(PivotsOf(context))) return false;
    if constexpr (std::is_same_v<Context, proto::WhileContextDef>) {
      Trim(*context.mutable_loop_enter_names());
      Trim(*context.mutable_loop_exit_names());
    }
    if (context.has_values_def()) TrimValues(*context.mutable_values_def());
    auto& nested = *context.mutable_nested_contexts();
    const auto is_empty = [&](proto::ControlFlowContextDef& either) {
      bool is_left = true;
      VisitContext(either, [&](auto& inner) { is_left = TrimContext(inner); });
      return !is_left;
    };
    nested.erase(std::remove_if(nested.begin(), nested.end(), is_empty),
                 nested.end());
    return true;
  }

  void TrimValues(proto::ValuesDef& values) {
    // An outer value without its entry would count as one of the context's own.
    absl::flat_hash_set<std::string> unused;
    for (const auto& [outer, inner] : values.external_values()) {
      if (is_gone_(outer) || is_gone_(inner)) unused.insert(outer);
    }
    for (const std::string& outer : unused)
      values.mutable_external_values()->erase(outer);
    auto& names = *values.mutable_values();
    const auto goes = [&](const std::string& name) {
      return unused.contains(name) || is_gone_(name);
    };
    names.erase(std::remove_if(names.begin(), names.end(), goes), names.end());
  }

  absl::FunctionRef<bool(const std::string&)> is_gone_;
  Report& report_;
};

}  // namespace

std::vector<Dependency> DependenciesOf(proto::MetaGraphDef& meta,
                                       std::vector<CollectionItem>& items) {
  std::vector<Dependency> dependencies;
  for (auto& [key, signature] : *meta.mutable_signature_def()) {
    for (auto& [name, input] : *signature.mutable_inputs()) {
      std::vector<std::string> parts;
      Append(NamesIn(input), parts);
      if (parts.size() > 1)
        dependencies.push_back({.triggers = parts, .needs = parts});
    }
  }
  const auto add = [&]<typename Value>(Value& value) {
    if constexpr (IsContext<Value>) AddDependencies(value, {}, dependencies);
    if constexpr (IsResource<Value>) {
      Dependency& dependency = dependencies.emplace_back();
      Append(NamesIn(value), dependency.needs);
      dependency.triggers = {dependency.needs.front()};
    }
  };
  for (CollectionItem& item : items) std::visit(add, item.value);
  return dependencies;
}

void TrimMetaGraph(proto::MetaGraphDef& meta,
                   std::vector<CollectionItem>& items,
                   absl::FunctionRef<bool(const std::string&)> is_gone,
                   Report& report) {
  Trimmer trimmer(is_gone, report);
  auto& signatures = *meta.mutable_signature_def();
  for (const std::string& key : SortedKeys(signatures)) {
    if (!trimmer.TrimSignature(key, signatures.at(key))) signatures.erase(key);
  }
  int64_t dropped = 0;
  auto& collections = *meta.mutable_collection_def();
  for (const std::string& name : SortedKeys(collections)) {
    if (collections.at(name).node_list().value().empty()) continue;
    auto& nodes = *collections.at(name).mutable_node_list()->mutable_value();
    dropped += trimmer.Trim(nodes);
    if (nodes.empty()) collections.erase(name);
  }
  for (CollectionItem& item : items) {
    if (item.is_dropped || std::visit(trimmer, item.value)) continue;
    item.is_dropped = true;
    ++dropped;
  }
  report.Count("dropped # item(s) of collections", dropped);
}

}  // namespace graphlift
