// The rules `function-names` and `node-names`. They pair what two models name
// differently, and give the right model the left one's names. The comparison
// that follows is by name as ever, so no pairing can hide a difference.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_ALIGN_H_
#define GRAPHLIFT_CONVERTER_COMPARE_ALIGN_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "converter/compare/rules.h"
#include "converter/compare/scope.h"
#include "google/protobuf/message.h"

namespace graphlift::compare {

// For each top-level node of the right model that has one, its partner's name.
using NodePartners = absl::flat_hash_map<std::string, std::string>;

// Takes two models of one kind, and changes both.
NodePartners Align(google::protobuf::Message& left,
                   google::protobuf::Message& right, const RuleSet& rules,
                   ExtraOps left_ops, ExtraOps right_ops);

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_ALIGN_H_
