#include "converter/compare/labels.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/strip.h"
#include "converter/compare/names.h"
#include "proto/base/wire.h"
#include "proto/checkpoint/value_tracer.h"
#include "proto/tensor/dtype.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift::compare {
namespace {

// By its elements, however they are stored.
Digest OfTensor(const proto::TensorProto& tensor) {
  Digest digest = Combine({static_cast<Digest>(tensor.dtype()),
                           DigestOf(ShapeText(tensor.tensor_shape()))});
  const std::optional<DecodedTensor> decoded = DecodeTensor(
      tensor, absl::MakeCordFromExternal(tensor.tensor_content(), [] {}));
  if (!decoded || decoded->values.count == 0) return digest;
  const TensorValues& values = decoded->values;
  const int64_t count = values.CountSignificant();
  if (values.strings.empty()) {
    return Combine({digest, DigestOf(values.view().substr(
                                0, count * values.At(0).size()))});
  }
  for (int64_t i = 0; i < count; ++i)
    digest = Combine({digest, DigestOf(values.At(i))});
  return digest;
}

}  // namespace

Labeller::Labeller(const proto::GraphDef& graph,
                   const proto::MetaGraphDef& meta, const RuleSet& rules,
                   ExtraOps extra_ops)
    : rules_(rules), scope_(extra_ops) {
  scope_.Enter(meta);
  scope_.Enter(graph);
  for (const proto::FunctionDef& function : graph.library().function())
    functions_[function.signature().name()] = 0;
  // Within a function all callees look alike, which spares a search for cycles.
  auto digests = functions_;
  for (const proto::FunctionDef& function : graph.library().function()) {
    const std::string& name = function.signature().name();
    if (!rules.Has(Rule::kFunctionNames)) {
      digests[name] = DigestOf(name);
      continue;
    }
    for (const proto::NodeDef& node : function.node_def())
      digests[name] += TraitsOf(node).label;
  }
  functions_ = std::move(digests);
}

std::vector<Traits> Labeller::TraitsOf(const GraphView& body) {
  std::vector<Traits> all;
  for (const Vertex& vertex : body.vertices()) {
    if (vertex.node != nullptr) {
      all.push_back(TraitsOf(*vertex.node));
      continue;
    }
    const auto role = static_cast<Digest>(vertex.role);
    const Digest detail = vertex.argument != nullptr
                              ? static_cast<Digest>(vertex.argument->type())
                              : DigestOf(vertex.name);
    all.push_back({.op = role, .label = Combine({role, detail})});
  }
  // Colocations tell twins apart too.
  for (int i = 0; i < body.size(); ++i) {
    if (body[i].node == nullptr || rules_.IgnoresAttr("_class")) continue;
    for (const std::string& place :
         AttrOf(*body[i].node, "_class").list().s()) {
      const std::optional<int> other =
          body.Find(absl::StripPrefix(place, "loc:@"));
      if (!other) {
        all[i].mentions += DigestOf(place);
        continue;
      }
      all[i].mentions += Combine({all[*other].label});
      all[*other].mentions += Combine({all[i].label, 1});
    }
  }
  return all;
}

Digest Labeller::OfFunction(std::string_view name) const {
  const auto found = functions_.find(name);
  return found != functions_.end() ? found->second : DigestOf(name);
}

Traits Labeller::TraitsOf(const proto::NodeDef& node) {
  const bool is_call = functions_.contains(node.op());
  Digest label = OfFunction(node.op());
  if (!rules_.Has(Rule::kDevices)) label += Combine({DigestOf(node.device())});
  if (!rules_.Has(Rule::kDebugInfo) && node.has_experimental_debug_info())
    label +=
        DigestOf(SerializeDeterministically(node.experimental_debug_info()));
  for (const auto& [key, value] : node.attr()) {
    if (key == "_class" || rules_.IgnoresAttr(key) ||
        NamespaceOf(node.op(), key, value, rules_)) {
      continue;
    }
    const Digest digest = OfValue(value);
    const proto::AttrValue* usual = rules_.Has(Rule::kDefaultAttrs)
                                        ? scope_.FindDefault(node.op(), key)
                                        : nullptr;
    if (usual == nullptr || OfValue(*usual) != digest)
      label += Combine({DigestOf(key), digest});
  }
  return {.op = DigestOf(is_call ? "" : node.op()),
          .label = Combine({label}),
          .is_call = is_call};
}

Digest Labeller::OfValue(const proto::AttrValue& value) const {
  if (value.has_tensor()) return OfTensor(value.tensor());
  if (value.has_func()) return OfFunction(value.func().name());
  if (value.list().func().empty())
    return DigestOf(SerializeDeterministically(value));
  Digest digest = 0;
  for (const proto::NameAttrList& func : value.list().func())
    digest = Combine({digest, OfFunction(func.name())});
  return digest;
}

}  // namespace graphlift::compare
