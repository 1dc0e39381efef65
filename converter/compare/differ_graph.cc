// The parts of Differ that know about nodes, functions, inputs and tensors.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "converter/compare/differ.h"
#include "converter/compare/elements.h"
#include "graphlift/proto/model.pb.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift::compare {
namespace {

using ::google::protobuf::DownCastMessage;
using ::google::protobuf::DynamicCastMessage;

// Empty unless the messages are of this type.
template <typename Type>
std::optional<std::pair<const Type&, const Type&>> Both(const Message& left,
                                                        const Message& right) {
  const Type* ours = DynamicCastMessage<Type>(&left);
  if (ours == nullptr) return std::nullopt;
  return {{*ours, DownCastMessage<Type>(right)}};
}

// A kind of message that is paired by its name wherever a list holds it.
struct NamedType {
  const google::protobuf::Descriptor* (*descriptor)();
  std::string (*name)(const Message&);
  Place::Step step;
  std::optional<Rule> order_rule;
};

template <typename Type, auto kName>
constexpr NamedType Named(Place::Step step, std::optional<Rule> order_rule) {
  const auto name = [](const Message& message) -> std::string {
    return kName(DownCastMessage<Type>(message));
  };
  return {&Type::descriptor, name, step, order_rule};
}

constexpr auto kOwnName = [](const auto& message) { return message.name(); };
constexpr auto kSignatureName = [](const proto::FunctionDef& function) {
  return function.signature().name();
};
constexpr auto kFunctionName = [](const proto::GradientDef& gradient) {
  return gradient.function_name();
};
constexpr auto kOpType = [](const proto::RegisteredGradient& gradient) {
  return gradient.registered_op_type();
};
constexpr auto kTags = [](const proto::MetaGraphDef& meta_graph) {
  return absl::StrJoin(meta_graph.meta_info_def().tags(), ",");
};

const NamedType* FindNamedType(const FieldDescriptor& field) {
  using enum Place::Step;
  static constexpr NamedType kTypes[] = {
      Named<proto::NodeDef, kOwnName>(kNode, Rule::kNodeOrder),
      Named<proto::FunctionDef, kSignatureName>(kFunction,
                                                Rule::kFunctionOrder),
      Named<proto::GradientDef, kFunctionName>(kStringKey,
                                               Rule::kFunctionOrder),
      Named<proto::RegisteredGradient, kOpType>(kStringKey,
                                                Rule::kFunctionOrder),
      Named<proto::OpDef::AttrDef, kOwnName>(kStringKey, Rule::kFunctionOrder),
      Named<proto::OpDef, kOwnName>(kStringKey, std::nullopt),
      Named<proto::MetaGraphDef, kTags>(kMetaGraph, std::nullopt),
  };
  if (field.message_type() == nullptr) return nullptr;
  for (const NamedType& type : kTypes) {
    if (type.descriptor() == field.message_type()) return &type;
  }
  return nullptr;
}

// Generated code is several times as quick as reflection, and most nodes are
// equal. Large ones are left out, because this would copy their weights.
bool AreSmallAndIdentical(const Message& left, const Message& right) {
  constexpr size_t kLargest = 1 << 16;
  const size_t size = left.ByteSizeLong();
  return size <= kLargest && size == right.ByteSizeLong() &&
         SerializeDeterministically(left) == SerializeDeterministically(right);
}

// A node's inputs as the rules see them.
struct Inputs {
  Inputs(const proto::NodeDef& node, const RuleSet& rules, Scope& scope) {
    absl::flat_hash_set<std::string_view> seen;
    for (int i = 0; i < node.input_size(); ++i) {
      const std::string_view input = node.input(i);
      const bool is_control = input.starts_with('^');
      if (is_control && rules.Has(Rule::kRepeatedControls) &&
          !seen.insert(input).second) {
        continue;
      }
      List& list =
          is_control && rules.Has(Rule::kControlOrder) ? unordered : ordered;
      list.positions.push_back(i);
      list.keys.emplace_back(rules.Has(Rule::kPortZero) ? scope.TensorKey(input)
                                                        : std::string(input));
    }
  }

  struct List {
    int size() const { return static_cast<int>(keys.size()); }
    int Position(int i) const { return i == kAbsent ? i : positions[i]; }

    std::vector<std::string> keys;
    std::vector<int> positions;
  };

  List ordered;
  List unordered;
};

const proto::AttrValue* Find(const AttrMap& attrs, std::string_view name) {
  const auto found = attrs.find(name);
  return found == attrs.end() ? nullptr : &found->second;
}

}  // namespace

void Differ::CompareMessages(const Place& place, const Message& left,
                             const Message& right) {
  const auto enter = [&](const auto& both) {
    left_scope_.Enter(both->first);
    right_scope_.Enter(both->second);
  };
  if (Both<proto::NodeDef>(left, right)) {
    if (AreSmallAndIdentical(left, right)) return;
  } else if (const auto shapes = Both<proto::TensorShapeProto>(left, right)) {
    // A shape is read as a whole, unless it is only a detail that differs.
    std::string ours = Describe(shapes->first);
    std::string theirs = Describe(shapes->second);
    if (ours != theirs) {
      Report(place, std::move(ours), std::move(theirs));
      return;
    }
  } else if (const auto metas = Both<proto::MetaGraphDef>(left, right)) {
    enter(metas);
  } else if (const auto graphs = Both<proto::GraphDef>(left, right)) {
    enter(graphs);
  } else if (const auto functions = Both<proto::FunctionDef>(left, right)) {
    enter(functions);
    CompareFields(place, left, right);
    left_scope_.LeaveFunction();
    right_scope_.LeaveFunction();
    return;
  }
  CompareFields(place, left, right);
  if (const auto tensors = Both<proto::TensorProto>(left, right)) {
    CompareStorage(place, tensors->first, tensors->second);
  }
}

bool Differ::CompareGraphField(const Place& place, const Fields& fields) {
  if (FindAttrMap(fields.left, fields.field) != nullptr) {
    CompareAttrs(place, fields);
    return true;
  }
  if (const auto nodes = Both<proto::NodeDef>(fields.left, fields.right);
      nodes && fields.field.number() == proto::NodeDef::kInputFieldNumber) {
    CompareInputs(place, nodes->first, nodes->second);
    return true;
  }
  return CompareNamedList(place, fields);
}

bool Differ::CompareNamedList(const Place& place, const Fields& fields) {
  const NamedType* type = FindNamedType(fields.field);
  if (type == nullptr) return false;
  const auto names_in = [&](const Message& owner) {
    std::vector<std::string> names;
    for (int i = 0, size = SizeOf(owner, fields.field); i < size; ++i) {
      names.push_back(type->name(Value(owner, fields.field, i).message()));
    }
    return names;
  };
  const auto content_in = [&](const Message& owner) {
    return [&](int i) {
      return SerializeDeterministically(
          Value(owner, fields.field, i).message());
    };
  };
  const std::vector<std::string> ours = names_in(fields.left);
  const std::vector<std::string> theirs = names_in(fields.right);
  const bool is_ordered = !type->order_rule || !rules_.Has(*type->order_rule);
  std::vector<Pair> pairs =
      is_ordered ? PairByKey(ours, theirs)
                 : PairByKeyAndContent(ours, theirs, content_in(fields.left),
                                       content_in(fields.right));
  // With one MetaGraph on each side, other tags are a change like any other.
  if (type->step == Place::Step::kMetaGraph && ours.size() == 1 &&
      theirs.size() == 1) {
    pairs = {{0, 0}};
  }
  if (is_ordered) CompareOrder(place, pairs, ours);
  for (const Pair pair : pairs) {
    const std::string& name =
        pair.left != kAbsent ? ours[pair.left] : theirs[pair.right];
    ComparePair(place.Named(type->step, name), fields, pair);
  }
  return true;
}

// One difference stands for the whole order, and names the first sign of it.
void Differ::CompareOrder(const Place& place, absl::Span<const Pair> pairs,
                          absl::Span<const std::string> left_names) {
  Pair previous;
  for (const Pair pair : pairs) {
    if (pair.left == kAbsent || pair.right == kAbsent) continue;
    if (pair.right < previous.right) {
      const std::string first = Quoted(left_names[previous.left]);
      const std::string second = Quoted(left_names[pair.left]);
      Report(place, absl::StrCat(first, " before ", second),
             absl::StrCat(second, " before ", first))
          .kind = Difference::Kind::kReordered;
      return;
    }
    previous = pair;
  }
}

void Differ::CompareAttrs(const Place& place, const Fields& fields) {
  const AttrMap& left = *FindAttrMap(fields.left, fields.field);
  const AttrMap& right = *FindAttrMap(fields.right, fields.field);
  std::vector<std::string_view> names;
  for (const auto& [name, value] : left) names.push_back(name);
  for (const auto& [name, value] : right) {
    if (!left.contains(name)) names.push_back(name);
  }
  std::ranges::sort(names);
  for (const std::string_view name : names) {
    if (rules_.IgnoresAttr(name)) continue;
    const Place inner = place.Named(Place::Step::kStringKey, name);
    const proto::AttrValue* ours = Find(left, name);
    const proto::AttrValue* theirs = Find(right, name);
    if (ours != nullptr && theirs != nullptr) {
      CompareMessages(inner, *ours, *theirs);
    } else if (ours != nullptr) {
      if (IsDefault(right_scope_, fields.right, name, *ours)) continue;
      Report(inner, Describe(*ours), "");
    } else if (!IsDefault(left_scope_, fields.left, name, *theirs)) {
      Report(inner, "", Describe(*theirs));
    }
  }
}

// Whether `value` is what `owner`, which lacks the attribute, gets for it.
bool Differ::IsDefault(Scope& scope, const Message& owner,
                       std::string_view name, const proto::AttrValue& value) {
  const auto* node = DynamicCastMessage<proto::NodeDef>(&owner);
  if (node == nullptr || !rules_.Has(Rule::kDefaultAttrs)) return false;
  const proto::AttrValue* fallback = scope.FindDefault(node->op(), name);
  return fallback != nullptr &&
         Differ(rules_, ExtraOps(), ExtraOps()).Run(*fallback, value).empty();
}

void Differ::CompareInputs(const Place& place, const proto::NodeDef& left,
                           const proto::NodeDef& right) {
  const auto report = [&](int i, int j) {
    Report(place.Index(i != kAbsent ? i : j),
           i == kAbsent ? "" : DescribeString(left.input(i)),
           j == kAbsent ? "" : DescribeString(right.input(j)));
  };
  const Inputs ours(left, rules_, left_scope_);
  const Inputs theirs(right, rules_, right_scope_);
  // Equal spellings are equal even if only one side's scope explains them.
  const auto same = [&](int i, int j) {
    return ours.ordered.keys[i] == theirs.ordered.keys[j] ||
           left.input(ours.ordered.Position(i)) ==
               right.input(theirs.ordered.Position(j));
  };
  for (const auto [i, j] :
       PairDifferences(ours.ordered.size(), theirs.ordered.size(), same)) {
    report(ours.ordered.Position(i), theirs.ordered.Position(j));
  }
  for (const auto [i, j] :
       PairByKey(ours.unordered.keys, theirs.unordered.keys)) {
    if (i == kAbsent || j == kAbsent) {
      report(ours.unordered.Position(i), theirs.unordered.Position(j));
    }
  }
}

// A function's `ret` names tensors just as inputs do.
bool Differ::IsSameResult(const FieldDescriptor& map, const Value& left,
                          const Value& right) {
  if (!rules_.Has(Rule::kPortZero) ||
      map.containing_type() != proto::FunctionDef::descriptor() ||
      map.number() != proto::FunctionDef::kRetFieldNumber) {
    return false;
  }
  std::string left_scratch;
  std::string right_scratch;
  return left_scope_.TensorKey(left.Bytes(left_scratch)) ==
         right_scope_.TensorKey(right.Bytes(right_scratch));
}

void Differ::CompareStorage(const Place& place, const proto::TensorProto& left,
                            const proto::TensorProto& right) {
  if (SameStorage(left, right)) return;
  std::optional<TensorDifference> elements = CompareElements(left, right);
  if (elements && elements->differing > 0) {
    Report(place, Describe(left), Describe(right)).tensor = std::move(elements);
  } else if (!elements || !rules_.Has(Rule::kTensorEncoding)) {
    Report(place, DescribeStorage(left), DescribeStorage(right)).note =
        elements ? "the same elements" : "other contents";
  }
}

}  // namespace graphlift::compare
