// Walks two messages side by side and collects their differences.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_DIFFER_H_
#define GRAPHLIFT_CONVERTER_COMPARE_DIFFER_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "converter/compare/pairing.h"
#include "converter/compare/place.h"
#include "converter/compare/rules.h"
#include "converter/compare/scope.h"
#include "converter/compare/value.h"
#include "google/protobuf/descriptor.h"
#include "graphlift/compare.h"
#include "graphlift/proto/graph.pb.h"
#include "graphlift/proto/tensor.pb.h"

namespace graphlift::compare {

// Every field is reached by reflection, so one that is added to the schema is
// compared with no new code. Neither message is copied or changed.
class Differ {
 public:
  Differ(const RuleSet& rules, ExtraOps left_ops, ExtraOps right_ops)
      : rules_(rules), left_scope_(left_ops), right_scope_(right_ops) {}

  // The messages must be of one type.
  std::vector<Difference> Run(const Message& left, const Message& right) && {
    CompareMessages(Place(), left, right);
    return std::move(differences_);
  }

 private:
  // The same field of two messages.
  struct Fields {
    const Message& left;
    const Message& right;
    const FieldDescriptor& field;
  };

  // What holds for any message; in differ.cc.
  void CompareFields(const Place& place, const Message& left,
                     const Message& right);
  void CompareOneof(const Place& place, const Message& left,
                    const Message& right,
                    const google::protobuf::OneofDescriptor& oneof);
  void CompareSingular(const Place& place, const Fields& fields);
  void CompareRepeated(const Place& place, const Fields& fields);
  void CompareMaps(const Place& place, const Fields& fields);
  void CompareUnknownFields(const Place& place, const Message& left,
                            const Message& right);
  void CompareValues(const Place& place, const Value& left, const Value& right);
  void ComparePair(const Place& place, const Fields& fields, Pair pair);
  void CompareWithAbsent(const Place& place, const FieldDescriptor& field,
                         const Message* left, const Message* right);
  // An empty description stands for a side that has nothing there.
  Difference& Report(const Place& place, std::string left, std::string right);

  // What is particular to graphs; in differ_graph.cc.
  void CompareMessages(const Place& place, const Message& left,
                       const Message& right);
  // These return false if the field is not of their kind.
  bool CompareGraphField(const Place& place, const Fields& fields);
  bool CompareNamedList(const Place& place, const Fields& fields);
  void CompareOrder(const Place& place, absl::Span<const Pair> pairs,
                    absl::Span<const std::string> left_names);
  void CompareAttrs(const Place& place, const Fields& fields);
  bool IsDefault(Scope& scope, const Message& owner, std::string_view name,
                 const proto::AttrValue& value);
  void CompareInputs(const Place& place, const proto::NodeDef& left,
                     const proto::NodeDef& right);
  bool IsSameResult(const FieldDescriptor& map, const Value& left,
                    const Value& right);
  void CompareStorage(const Place& place, const proto::TensorProto& left,
                      const proto::TensorProto& right);

  const RuleSet& rules_;
  Scope left_scope_;
  Scope right_scope_;
  std::vector<Difference> differences_;
};

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_DIFFER_H_
