// Large inputs are cut into runs, which no output or message may show.

#include "graphlift/threads.h"

#include <pthread.h>

#include <fstream>
#include <iterator>
#include <latch>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "graphlift/model_file.h"
#include "graphlift/roundtrip.h"
#include "gtest/gtest.h"

namespace graphlift {
namespace {

using ::google::protobuf::TextFormat;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Enough that workers share them.
constexpr int kNodes = 17000;
constexpr int kFunctions = 520;

// A node on each line. Every third has a hint.
std::string LargeGraph() {
  std::string text = "node { name: 'n0' op: 'Placeholder' }\n";
  for (int i = 1; i < kNodes; ++i) {
    absl::StrAppendFormat(&text,
                          "node { name: 'n%d' op: 'Neg' input: 'n%d%s' attr { "
                          "key: 'T' value { type: DT_FLOAT } } }\n",
                          i, i - 1, i % 3 == 0 ? ":0" : "");
  }
  text += "library {\n";
  for (int i = 0; i < kFunctions; ++i) {
    absl::StrAppendFormat(&text,
                          "function { signature { name: 'f%d' } node_def { "
                          "name: 'a' op: 'NoOp' } }\n",
                          i);
  }
  return text + "}\nversions { producer: 7 }\n";
}

class Threads : public testing::TestWithParam<int> {
 protected:
  absl::StatusOr<Model> Load(const std::string& text) {
    const auto warn =
        [this, caller = std::this_thread::get_id()](std::string_view warning) {
          EXPECT_EQ(std::this_thread::get_id(), caller);
          warnings_.emplace_back(warning);
        };
    return LoadModelFromMemory(text, {.read = {.warn = warn}}, "in");
  }

  static std::string Print(const Model& model) {
    mlir::MLIRContext context;
    context.disableMultithreading();
    return *SerializeIr(**Import(model, &context));
  }

  const ThreadLimit limit_{GetParam()};
  const std::string text_ = LargeGraph();
  std::vector<std::string> warnings_;
};

TEST_P(Threads, TextProtosAreWhatProtobufMakesOfTheWhole) {
  proto::GraphDef graph;
  ASSERT_TRUE(TextFormat::ParseFromString(text_, &graph));
  const Model model = *Load(text_);
  EXPECT_EQ(model.bytes(), Model::FromMessage(graph)->bytes());

  const std::string path = testing::TempDir() + "/graph.pbtxt";
  ASSERT_TRUE(WriteModel(model, path).ok());
  std::string expected;
  ASSERT_TRUE(TextFormat::PrintToString(graph, &expected));
  std::ifstream file(path);
  EXPECT_TRUE(std::string(std::istreambuf_iterator(file), {}) == expected);
}

TEST_P(Threads, ATextProtoKeepsItsLinesAndItsWarnings) {
  EXPECT_THAT(
      Load(absl::StrReplaceAll(text_, {{"name: 'n6000'", "nome: 'n6000'"}}))
          .status()
          .message(),
      StartsWith("in:6001:8: error: "));
  EXPECT_TRUE(Load("versions { producer: 3 }\n" + text_).ok());
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("the last value counts")));
}

TEST_P(Threads, ALossInALateNodeIsFound) {
  proto::GraphDef graph = *Load(text_)->ToGraphDef();
  graph.mutable_node(6000)->mutable_unknown_fields()->AddVarint(99, 1);
  EXPECT_THAT(WriteModel(*Model::FromMessage(graph),
                         testing::TempDir() + "/lossy.pbtxt")
                  .message(),
              HasSubstr("'n6000': text cannot hold unknown field 99"));
}

TEST_P(Threads, IrIsTheSameAndComesBackExactly) {
  const Model model = *Load(text_);
  const std::string text = Print(model);
  EXPECT_TRUE(RoundTrip(model)->equal());
  EXPECT_TRUE(RoundTrip(model, {.format = IrFormat::kGenericText})->equal());
  EXPECT_EQ(Load(text)->bytes(), model.bytes());
  const ThreadLimit alone(1);
  EXPECT_TRUE(text == Print(model));
}

TEST_P(Threads, ALongTensorIsDecodedWholeOrRefused) {
  // Two whole runs of digits, and a short one.
  std::string content((32 << 20) + 1001, '\0');
  for (size_t i = 0; i < content.size(); ++i)
    content[i] = static_cast<char>(i % 251);
  proto::GraphDef graph;
  proto::NodeDef& node = *graph.add_node();
  node.set_name("w");
  node.set_op("Const");
  proto::TensorProto& tensor =
      *(*node.mutable_attr())["value"].mutable_tensor();
  tensor.set_dtype(proto::DT_UINT8);
  tensor.mutable_tensor_shape()->add_dim()->set_size(std::ssize(content));
  tensor.set_tensor_content(content);
  const Model model = *Model::FromMessage(graph);

  std::string text = Print(model);
  EXPECT_TRUE(Load(text)->bytes() == model.bytes());
  text[text.rfind("\">") - 1] = 'x';
  EXPECT_THAT(Load(text).status().message(), HasSubstr("hex digits"));
}

TEST_P(Threads, WarningsComeInOrderUpToTheFirstError) {
  const std::string text = absl::StrReplaceAll(
      Print(*Load(text_)),
      {{"@f10()", "@f10() attributes {early}"},
       {"@f100()", "@f100() attributes {late}"},
       {"@f130()", "@f130() attributes {tf.x = () -> ()}"},
       {"@f131()", "@f131() attributes {unseen}"},
       {"@f199()", "@f199() attributes {tf.x = () -> ()}"}});
  EXPECT_THAT(Load(text).status().message(), HasSubstr("'f130'"));
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("'early'"), HasSubstr("'late'")));
}

TEST_P(Threads, ResultsAreTakenInOrderByTheCaller) {
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<size_t> squares(40);
  std::vector<size_t> taken;
  const absl::Status status = ForEachInOrder(
      squares.size(),
      [&](size_t index) {
        EXPECT_TRUE(GetParam() > 1 || std::this_thread::get_id() == caller);
        squares[index] = index * index;
      },
      [&](size_t index) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        taken.push_back(squares[index]);
        return index < 3 ? absl::OkStatus() : absl::AbortedError("enough");
      });
  EXPECT_EQ(status.message(), "enough");
  EXPECT_THAT(taken, ElementsAre(0, 1, 4, 9));
}

TEST(ThreadLimitTest, TwoWorkAtOnce) {
  const ThreadLimit limit(2);
  std::latch both(2);
  EXPECT_TRUE(ForEachInOrder(
                  2, [&](size_t) { both.arrive_and_wait(); },
                  [](size_t) { return absl::OkStatus(); })
                  .ok());
}

TEST(ThreadLimitTest, TheCallerWorksWhereNoThreadCanStart) {
  pthread_attr_t usual;
  pthread_attr_t greedy;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&greedy);
  pthread_attr_setstacksize(&greedy, size_t{1} << 60);
  ASSERT_EQ(pthread_setattr_default_np(&greedy), 0);
  const ThreadLimit limit(2);
  std::vector<std::thread::id> makers(3);
  EXPECT_TRUE(ForEachInOrder(
                  makers.size(),
                  [&](size_t i) { makers[i] = std::this_thread::get_id(); },
                  [](size_t) { return absl::OkStatus(); })
                  .ok());
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&usual);
  pthread_attr_destroy(&greedy);
  EXPECT_THAT(makers, testing::Each(std::this_thread::get_id()));
}

INSTANTIATE_TEST_SUITE_P(Limit, Threads, testing::Values(1, 2, 5));

}  // namespace
}  // namespace graphlift
