#include "graphlift/compare.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "converter/compare/align.h"
#include "converter/compare/checkpoints.h"
#include "converter/compare/differ.h"
#include "converter/compare/rules.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/message.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/model_message.h"

namespace graphlift {
namespace {

using ::google::protobuf::Arena;
using ::google::protobuf::Message;

absl::StatusOr<Message*> Parse(const Model& model, Arena& arena) {
  // Joining the pieces of an exported model would be a second copy of its
  // weights. Export has checked its names, so protobuf finds nothing to log.
  const absl::Cord& bytes = model.bytes();
  if (model.source().is_mlir && bytes.size() < kMessageSizeLimit) {
    Message& message = NewMessage(DescriptorOf(model.kind()), arena);
    if (message.ParseFromString(bytes)) return &message;
  }
  return ParseModel(model, arena);
}

// For models that differ by name. Those that do not are equal in any case,
// which no pairing may undo.
compare::NodePartners AlignAndCompare(Message& left, Message& right,
                                      const compare::RuleSet& rules,
                                      compare::ExtraOps left_ops,
                                      compare::ExtraOps right_ops,
                                      Comparison& comparison) {
  compare::NodePartners partners =
      compare::Align(left, right, rules, left_ops, right_ops);
  comparison.differences =
      compare::Differ(rules, left_ops, right_ops).Run(left, right);
  return partners;
}

absl::StatusOr<Comparison> CompareMessages(const Message& left,
                                           const Message& right,
                                           const CompareOptions& options) {
  ASSIGN_OR_RETURN(const auto rules, compare::RuleSet::Create(options));
  const compare::ExtraOps ops = {.given = options.ops};
  Comparison comparison = {
      .differences = compare::Differ(rules, ops, ops).Run(left, right)};
  if (comparison.equal() || !rules.PairsNames()) return comparison;
  Arena arena;
  Message& ours = *left.New(&arena);
  Message& theirs = *right.New(&arena);
  ours.CopyFrom(left);
  theirs.CopyFrom(right);
  AlignAndCompare(ours, theirs, rules, ops, ops, comparison);
  return comparison;
}

}  // namespace

absl::StatusOr<Comparison> Compare(const Model& left, const Model& right,
                                   const CompareOptions& options) {
  ASSIGN_OR_RETURN(const auto rules, compare::RuleSet::Create(options));
  Comparison comparison{.left_name = left.source().path,
                        .right_name = right.source().path};
  compare::NodePartners partners;
  if (left.kind() != right.kind()) {
    comparison.differences.push_back(
        {.left = std::string(ModelKindName(left.kind())),
         .right = std::string(ModelKindName(right.kind())),
         .note = "the option `graph_only` compares just their graphs"});
  } else if (left.bytes() != right.bytes()) {
    Arena arena;
    ASSIGN_OR_RETURN(Message * ours, Parse(left, arena));
    ASSIGN_OR_RETURN(Message * theirs, Parse(right, arena));
    const compare::ExtraOps our_ops = {left.source().ops, options.ops};
    const compare::ExtraOps their_ops = {right.source().ops, options.ops};
    comparison.differences =
        compare::Differ(rules, our_ops, their_ops).Run(*ours, *theirs);
    if (!comparison.equal() && rules.PairsNames())
      partners = AlignAndCompare(*ours, *theirs, rules, our_ops, their_ops,
                                 comparison);
  }
  if (options.variables) {
    comparison.variables = true;
    ASSIGN_OR_RETURN(auto values,
                     compare::CompareCheckpoints(left, right, partners));
    std::ranges::move(values, std::back_inserter(comparison.differences));
  }
  return comparison;
}

absl::StatusOr<Comparison> Compare(const proto::GraphDef& left,
                                   const proto::GraphDef& right,
                                   const CompareOptions& options) {
  return CompareMessages(left, right, options);
}

absl::StatusOr<Comparison> Compare(const proto::MetaGraphDef& left,
                                   const proto::MetaGraphDef& right,
                                   const CompareOptions& options) {
  return CompareMessages(left, right, options);
}

absl::StatusOr<Comparison> Compare(const proto::SavedModel& left,
                                   const proto::SavedModel& right,
                                   const CompareOptions& options) {
  return CompareMessages(left, right, options);
}

}  // namespace graphlift
