// Properties of the comparison, and of the generator that all properties use.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "graphlift/compare.h"
#include "gtest/gtest.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "proto/base/status.h"
#include "tests/property/for_all.h"
#include "tests/property/random_model.h"
#include "tests/property/reflection.h"

namespace graphlift::property {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;

// The deterministic encoding is the oracle: it changes just if the message did.
TEST(CompareProperty, AnySingleChangeIsReported) {
  ForAllModels([](const Message& message, Random& random) -> absl::Status {
    const Model model = ToModel(message);
    const std::unique_ptr<Message> changed = ToMessage(model);
    const std::string field = ChangeOneField(random, *changed);
    const Model other = ToModel(*ToMessage(ToModel(*changed)));
    ASSIGN_OR_RETURN(const Comparison forth, Compare(model, other));
    ASSIGN_OR_RETURN(const Comparison back, Compare(other, model));
    const bool is_same = model.bytes() == other.bytes();
    if (forth.equal() != is_same || back.equal() != is_same) {
      return absl::DataLossError(absl::StrCat("missed a change to ", field));
    }
    if (llvm::Error error = llvm::json::parse(forth.ToJson()).takeError()) {
      return Invalid(llvm::toString(std::move(error)));
    }
    return absl::OkStatus();
  });
}

// Reverses what has no order, and doubles what may be repeated.
void Respell(Message& model) {
  for (Message* message : AllMessages(model)) {
    using ::google::protobuf::DynamicCastMessage;
    if (auto* node = DynamicCastMessage<proto::NodeDef>(message)) {
      const std::vector<std::string> inputs(node->input().begin(),
                                            node->input().end());
      for (const std::string& input : inputs) {
        if (input.starts_with('^')) node->add_input(input);
      }
      std::ranges::stable_partition(*node->mutable_input(), [](auto& input) {
        return input.starts_with('^');
      });
      node->mutable_experimental_debug_info();
    } else if (auto* function =
                   DynamicCastMessage<proto::FunctionDef>(message)) {
      auto& nodes = *function->mutable_node_def();
      std::reverse(nodes.pointer_begin(), nodes.pointer_end());
    } else if (auto* graph = DynamicCastMessage<proto::GraphDef>(message)) {
      auto& functions = *graph->mutable_library()->mutable_function();
      std::reverse(functions.pointer_begin(), functions.pointer_end());
      auto& nodes = *graph->mutable_node();
      std::reverse(nodes.pointer_begin(), nodes.pointer_end());
    }
  }
}

TEST(CompareProperty, SpellingIsForgiven) {
  ForAllModels([](const Message& message, Random&) {
    const Model model = ToModel(message);
    const std::unique_ptr<Message> respelled = ToMessage(model);
    Respell(*respelled);
    return CheckEqual(model, ToModel(*respelled), {.semantic = true});
  });
}

void CollectFields(const Descriptor& type, std::set<std::string>& fields) {
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    const bool is_new =
        type.map_key() != nullptr || fields.emplace(field.full_name()).second;
    if (is_new && field.message_type() != nullptr) {
      CollectFields(*field.message_type(), fields);
    }
  }
}

TEST(GeneratorTest, SetsEveryFieldOfAGraphDef) {
  std::set<std::string> unset;
  CollectFields(*proto::GraphDef::descriptor(), unset);
  for (uint64_t seed = 0; seed < 5000 && !unset.empty(); ++seed) {
    Random random(seed);
    const std::unique_ptr<Message> model = RandomModel(random);
    for (const Message* message : AllMessages(*model)) {
      std::vector<const FieldDescriptor*> fields;
      message->GetReflection()->ListFields(*message, &fields);
      for (const auto* field : fields)
        unset.erase(std::string(field->full_name()));
    }
  }
  EXPECT_THAT(unset, testing::IsEmpty());
}

TEST(GeneratorTest, ASeedAlwaysGivesTheSameModel) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random first(seed);
    Random second(seed);
    EXPECT_TRUE(ToModel(*RandomModel(first)).bytes() ==
                ToModel(*RandomModel(second)).bytes())
        << seed;
  }
}

TEST(GeneratorTest, ShrinkingKeepsJustWhatFails) {
  proto::GraphDef graph;
  for (const char* name : {"a", "b", "c"}) {
    proto::NodeDef& node = *graph.add_node();
    node.set_name(name);
    (*node.mutable_attr())[name].set_i(1);
  }
  Shrink(graph, [](const Message& candidate) {
    return std::ranges::any_of(
        google::protobuf::DownCastMessage<proto::GraphDef>(candidate).node(),
        [](const proto::NodeDef& node) { return node.attr().contains("b"); });
  });
  proto::GraphDef least;
  (*least.add_node()->mutable_attr())["b"];
  EXPECT_TRUE(Compare(graph, least)->equal());
}

}  // namespace
}  // namespace graphlift::property
