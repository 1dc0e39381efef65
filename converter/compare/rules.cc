#include "converter/compare/rules.h"

#include <iterator>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "proto/base/status.h"

namespace graphlift {
namespace compare {
namespace {

// A test holds the table in docs/diff.md to this one.
constexpr CompareRule kRules[] = {
    {"node-order", true, "the order of nodes"},
    {"function-order", true,
     "the order of functions, gradients and declared attributes"},
    {"control-order", true, "the order of control inputs"},
    {"repeated-controls", true, "a control input that is listed again"},
    {"port-zero", true, "x against x:0"},
    {"tensor-encoding", true, "how a tensor's elements are stored"},
    {"default-attrs", true, "an attribute left at its default"},
    {"empty-fields", true, "absent against empty"},
    {"devices", false, "devices"},
    {"internal-attrs", false, "attributes that start with _"},
    {"debug-info", false, "stack traces and original names"},
    {"versions", false, "the versions of the producer"},
    {"unknown-fields", false, "fields that the schema lacks"},
    {"function-names", false,
     "the names of functions, which pair by their use"},
    {"node-names", false, "the names of nodes, which pair by structure"},
    {"attr:NAME", false, "the attribute NAME"},
};
static_assert(std::size(kRules) == RuleSet::kSize);

struct IgnoredField {
  Rule rule;
  std::string_view field;
};

constexpr IgnoredField kIgnoredFields[] = {
    {Rule::kDefaultAttrs, "MetaGraphDef.MetaInfoDef.stripped_default_attrs"},
    {Rule::kDevices, "NodeDef.device"},
    {Rule::kDevices, "SavedResource.device"},
    {Rule::kDevices, "SavedVariable.device"},
    {Rule::kDebugInfo, "GraphDef.debug_info"},
    {Rule::kDebugInfo, "NodeDef.experimental_debug_info"},
    {Rule::kVersions, "GraphDef.version"},
    {Rule::kVersions, "GraphDef.versions"},
    {Rule::kVersions, "MetaGraphDef.MetaInfoDef.tensorflow_git_version"},
    {Rule::kVersions, "MetaGraphDef.MetaInfoDef.tensorflow_version"},
};

// TensorFlow acts on whether these are there, even if they are empty.
constexpr std::string_view kMeaningfulWhenEmpty[] = {
    "MetaGraphDef.object_graph_def",
    "MetaGraphDef.saver_def",
    "OpDef.AttrDef.allowed_values",
    "OpDef.AttrDef.default_value",
    "OpDef.deprecation",
    "SavedBareConcreteFunction.function_spec",
};

std::string_view NameInPackage(const google::protobuf::FieldDescriptor& field) {
  return absl::StripPrefix(field.full_name(), "graphlift.proto.");
}

}  // namespace

absl::StatusOr<RuleSet> RuleSet::Create(const CompareOptions& options) {
  RuleSet rules;
  for (size_t i = 0; i < kSize; ++i) {
    rules.enabled_[i] = options.semantic && kRules[i].is_semantic;
  }
  for (const std::string& name : options.ignore) {
    RETURN_IF_ERROR(AtPlace(rules.Enable(name), ""));
  }
  for (const IgnoredField& ignored : kIgnoredFields) {
    if (rules.Has(ignored.rule)) rules.fields_.insert(ignored.field);
  }
  return rules;
}

absl::Status RuleSet::Enable(std::string_view name) {
  if (std::string_view attr = name;
      absl::ConsumePrefix(&attr, "attr:") && !attr.empty()) {
    attrs_.emplace(attr);
    return absl::OkStatus();
  }
  for (size_t i = 0; i < kSize; ++i) {
    if (kRules[i].name == name) {
      enabled_.set(i);
      return absl::OkStatus();
    }
  }
  const auto append_name = [](std::string* out, const CompareRule& rule) {
    out->append(rule.name);
  };
  return Invalid("no rule is named ", Quoted(name), "; the rules are ",
                 absl::StrJoin(kRules, ", ", append_name));
}

bool RuleSet::IgnoresField(
    const google::protobuf::FieldDescriptor& field) const {
  return !fields_.empty() && fields_.contains(NameInPackage(field));
}

bool RuleSet::IgnoresAttr(std::string_view name) const {
  return (Has(Rule::kInternalAttrs) && name.starts_with('_')) ||
         (Has(Rule::kFunctionNames) && name == "_original_func_name") ||
         (Has(Rule::kNodeNames) && name == "_user_specified_name") ||
         attrs_.contains(name);
}

bool RuleSet::IgnoresPresence(
    const google::protobuf::FieldDescriptor& field) const {
  return Has(Rule::kEmptyFields) &&
         !absl::c_linear_search(kMeaningfulWhenEmpty, NameInPackage(field));
}

}  // namespace compare

absl::Span<const CompareRule> CompareRules() { return compare::kRules; }

}  // namespace graphlift
