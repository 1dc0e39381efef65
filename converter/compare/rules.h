// The rules that a comparison has turned on.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_RULES_H_
#define GRAPHLIFT_CONVERTER_COMPARE_RULES_H_

#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"
#include "graphlift/compare.h"

namespace graphlift::compare {

// In the order of CompareRules().
enum class Rule {
  kNodeOrder,
  kFunctionOrder,
  kControlOrder,
  kRepeatedControls,
  kPortZero,
  kTensorEncoding,
  kDefaultAttrs,
  kEmptyFields,
  kDevices,
  kInternalAttrs,
  kDebugInfo,
  kVersions,
  kUnknownFields,
  kFunctionNames,
  kNodeNames,
  kNamedAttr,
};

class RuleSet {
 public:
  static constexpr size_t kSize = static_cast<size_t>(Rule::kNamedAttr) + 1;

  // Fails for a name that no rule has.
  static absl::StatusOr<RuleSet> Create(const CompareOptions& options);

  bool Has(Rule rule) const { return enabled_[static_cast<size_t>(rule)]; }
  bool PairsNames() const {
    return Has(Rule::kFunctionNames) || Has(Rule::kNodeNames);
  }
  bool IgnoresField(const google::protobuf::FieldDescriptor& field) const;
  bool IgnoresAttr(std::string_view name) const;
  // Whether `field` may be absent on one side and empty on the other.
  bool IgnoresPresence(const google::protobuf::FieldDescriptor& field) const;

 private:
  absl::Status Enable(std::string_view name);

  std::bitset<kSize> enabled_;
  absl::flat_hash_set<std::string> attrs_;
  absl::flat_hash_set<std::string_view> fields_;
};

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_RULES_H_
