#include "graphlift/inspect.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "graphlift/model.h"
#include "gtest/gtest.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "tests/support/parse_text.h"

namespace graphlift {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

template <typename Message = proto::GraphDef>
Model ModelOf(std::string_view text) {
  return *Model::FromMessage(ParseText<Message>(text));
}

std::string Node(std::string_view name, std::string_view op,
                 std::string_view inputs = "", std::string_view rest = "") {
  return absl::Substitute("node { name: '$0' op: '$1' input: [$2] $3 }\n", name,
                          op, inputs, rest);
}

std::string Constant(std::string_view name, std::string_view size) {
  return Node(
      name, "Const", "",
      absl::Substitute("attr { key: 'value' value { tensor { dtype: "
                       "DT_FLOAT tensor_shape { dim { size: $0 } } } } }",
                       size));
}

constexpr char kTyped[] = R"(attr { key: 'dtype' value { type: DT_HALF } }
  attr { key: 'shape' value { shape { dim { size: -1 } dim { size: 3 } } } })";

constexpr char kLibrary[] = R"(library { function {
  signature { name: 'twice' input_arg { name: 'a' type: DT_INT32 }
              output_arg { name: 'b' type_attr: 'T' } }
  node_def { name: 'sum' op: 'AddV2' input: ['a', 'gone:z:0'] }
  ret { key: 'b' value: 'sum:z:0' } } })";

std::string TextOrError(const absl::StatusOr<std::string>& text) {
  return text.ok() ? *text : std::string(text.status().message());
}

// One member of the first graph's JSON, printed on one line with sorted keys.
std::string Fact(const Model& model, llvm::StringRef key) {
  const llvm::json::Value root =
      llvm::cantFail(llvm::json::parse(*DescribeModel(model, {.json = true})));
  return llvm::formatv(
      "{0}",
      *root.getAsObject()->getArray("graphs")->front().getAsObject()->get(key));
}

std::vector<std::string> Names(const Model& model, llvm::StringRef key) {
  const llvm::json::Value list =
      llvm::cantFail(llvm::json::parse(Fact(model, key)));
  std::vector<std::string> names;
  for (const llvm::json::Value& item : *list.getAsArray()) {
    names.push_back(item.getAsObject()->getString("name")->str());
  }
  return names;
}

TEST(DescribeTest, DescribesAGraphToAPerson) {
  const Model model =
      ModelOf(Node("x", "Placeholder", "", kTyped) + Constant("w", "1024") +
              Node("y", "Fancy", "'x', 'w'") + Node("z", "twice", "'y'") +
              kLibrary + "versions { producer: 27 min_consumer: 12 }");
  EXPECT_EQ(*DescribeModel(model), R"(Kind: GraphDef
Encoding: binary
Producer version: 27 (consumers from 12)
Graph: 4 nodes, and 1 node in 1 function
Weights: 4.0 KiB in 1 constant

Likely inputs
  x  Placeholder  float16[?,3]

Likely outputs
  z  twice

Ops
  AddV2 1, Const 1, Fancy 1, Placeholder 1, twice 1

Ops that are not TensorFlow's
  Fancy 1

Functions
  twice  1 node  1 argument  1 result

Largest tensors
  4.0 KiB  float32[1024]  constant  w

Dangling references
  input  gone  named by sum in function twice
)");
  EXPECT_EQ(
      Fact(model, "inputs"),
      R"([{"dtype":"float16","name":"x","op":"Placeholder","shape":[null,3]}])");
  EXPECT_EQ(Fact(model, "custom_ops"), R"({"Fancy":1})");
  EXPECT_EQ(Fact(model, "producer"), "27");
}

TEST(DescribeTest, OutputsOfATrainingGraphAreTheEndsOfItsForwardPass) {
  const Model model = ModelOf(
      Node("x", "Placeholder") + Node("rate", "PlaceholderWithDefault") +
      Node("labels", "Placeholder") + Node("w", "VariableV2") +
      Node("w/Assign", "Assign", "'w'") + Node("stray", "Identity", "'w'") +
      Node("logits", "MatMul", "'x', 'w'") +
      Node("scores", "Softmax", "'logits'") +
      Node("error", "Sub", "'logits', 'labels'") +
      Node("loss", "Mean", "'error'") + Node("shape", "Shape", "'logits'") +
      Node("state", "Exit", "'logits'") +
      Node("log", "ScalarSummary", "'loss'") +
      Node("tower/gradients_1/g", "Mul", "'loss'") +
      Node("norm", "L2Loss", "'tower/gradients_1/g'") +
      Node("update", "ApplyGradientDescent",
           "'w', 'rate', 'tower/gradients_1/g'") +
      Node("train", "NoOp", "'^update', '^scores'") +
      Node("save/filename", "PlaceholderWithDefault") +
      Node("save/done", "Identity", "'save/filename'"));
  EXPECT_THAT(Names(model, "inputs"), ElementsAre("x", "labels", "rate"));
  EXPECT_THAT(Names(model, "outputs"), ElementsAre("loss", "scores"));
}

TEST(DescribeTest, AGradientThatTrainsNothingGivesOutputs) {
  const std::string gradient =
      Node("x", "Placeholder") + Node("energy", "Square", "'x'") +
      Node("gradients/unused", "Neg", "'x'") +
      Node("gradients/seed", "OnesLike", "'energy'") +
      Node("gradients/x", "Mul", "'x', 'gradients/seed'");
  EXPECT_THAT(Names(ModelOf(gradient), "outputs"),
              ElementsAre("gradients/x", "energy"));
  const std::string field = gradient + Node("force", "Neg", "'gradients/x'");
  EXPECT_THAT(Names(ModelOf(field), "outputs"), ElementsAre("force", "energy"));
  const std::string training =
      Node("w", "VarHandleOp") + Node("gradients_1/w", "Mul", "'force'") +
      Node("norm", "L2Loss", "'gradients_1/w'") +
      Node("update", "ResourceApplyAdam", "'w', 'gradients_1/w'");
  EXPECT_THAT(Names(ModelOf(field + training), "outputs"),
              ElementsAre("force", "energy"));
  const std::string scattered =
      gradient + Node("force", "ScatterNdNonAliasingAdd", "'gradients/x'");
  EXPECT_THAT(Names(ModelOf(scattered), "outputs"),
              ElementsAre("force", "energy"));
  const std::string constant = field + Node("gradients_1/x", "Const") +
                               Node("hessian", "Neg", "'gradients_1/x'");
  EXPECT_THAT(Names(ModelOf(constant), "outputs"),
              ElementsAre("force", "energy", "hessian"));
}

TEST(DescribeTest, HandlesOfVariablesAreInputsOnlyIfNothingElseIs) {
  const std::string handle =
      Node("w", "Placeholder", "",
           "attr { key: 'dtype' value { type: DT_RESOURCE } }");
  EXPECT_THAT(Names(ModelOf(handle + Node("x", "Placeholder")), "inputs"),
              ElementsAre("x"));
  EXPECT_THAT(Names(ModelOf(handle), "inputs"), ElementsAre("w"));
}

TEST(DescribeTest, AnEmptyShapeOnceMeantAnyShape) {
  const std::string scalar =
      Node("x", "Placeholder", "", "attr { key: 'shape' value { shape {} } }");
  EXPECT_THAT(Fact(ModelOf(scalar + "versions { producer: 21 }"), "inputs"),
              HasSubstr(R"("shape":null)"));
  EXPECT_THAT(Fact(ModelOf(scalar + "versions { producer: 22 }"), "inputs"),
              HasSubstr(R"("shape":[])"));
}

TEST(DescribeTest, FollowsAnInputThroughALoop) {
  const Model model =
      ModelOf(Node("x", "Placeholder") + Node("merge", "Merge", "'x', 'next'") +
              Node("switch", "Switch", "'merge'") +
              Node("next", "NextIteration", "'switch:1'") +
              Node("exit", "Exit", "'switch'") + Constant("stray", "1"));
  EXPECT_THAT(Names(model, "outputs"), ElementsAre("exit"));
}

TEST(DescribeTest, BelievesSignatures) {
  const std::string meta_graph = absl::StrCat(
      "meta_graphs { meta_info_def { tags: ['serve', 'gpu'] } graph_def {",
      Node("x", "Placeholder"), Node("y", "Neg", "'x'"),
      Node("z", "Neg", "'y'"),
      R"(} signature_def { key: 'run' value { method_name: 'predict'
           inputs { key: 'in' value { name: 'x:0' dtype: DT_INT64
                                      tensor_shape { dim { size: -1 } } } }
           outputs { key: 'out' value { coo_sparse { values_tensor_name: 'y:0'
               indices_tensor_name: 'y:0' dense_shape_tensor_name: 'lost:1' } } }
         } } })");
  const Model model = ModelOf<proto::SavedModel>(meta_graph + meta_graph);
  EXPECT_THAT(Names(model, "outputs"), ElementsAre("y"));
  EXPECT_THAT(Names(model, "dangling"), ElementsAre("lost:1"));
  EXPECT_EQ(Fact(model, "tags"), R"(["serve","gpu"])");
  EXPECT_THAT(*DescribeModel(model),
              AllOf(HasSubstr("== MetaGraph 2 of 2 ==\n\nTags: serve,gpu\n"),
                    HasSubstr("Signature run (predict)\n"
                              "  input   in   int64[?]  x:0\n")));
  EXPECT_THAT(TextOrError(DrawModel(model)),
              HasSubstr("pick one with the option `tags`"));
}

TEST(DescribeTest, FindsEachSortOfDanglingReference) {
  const Model model = ModelOf(Node("n", "If", "'^input'", R"(
      attr { key: '_class' value { list { s: ['loc:@n', 'loc:@\377'] } } }
      attr { key: 'f' value { list { func { name: 'Neg'
        attr { key: 'g' value { func { name: 'callee' } } } } } } })"));
  EXPECT_THAT(Names(model, "dangling"),
              ElementsAre("input", "\uFFFD", "callee"));
  EXPECT_THAT(*DescribeModel(model), HasSubstr("colocation  \\377"));
}

TEST(DescribeTest, FindsWhatAMetaGraphNamesAndItsGraphLacks) {
  const Model model = ModelOf<proto::MetaGraphDef>(R"(
      graph_def { node { name: 'n' }
                  library { registered_gradients { gradient_func: 'grad' } } }
      saver_def { save_tensor_name: 'n:0' restore_op_name: 'restore' }
      asset_file_def { tensor_info { name: 'path:0' } filename: 'words.txt' }
      collection_def { key: 'k' value { node_list { value: ['n', 'train'] } } })");
  EXPECT_THAT(Names(model, "dangling"),
              ElementsAre("restore", "path:0", "train", "grad"));
}

TEST(DescribeTest, WeightsAreCountedWithoutBeingExpanded) {
  const Model model =
      ModelOf(Constant("small", "2") + Constant("a", "2000000000000000000") +
              Constant("b", "2000000000000000001") +
              Node("v", "VarHandleOp", "", kTyped));
  EXPECT_THAT(Fact(model, "weights"),
              AllOf(HasSubstr(R"("constant_bytes":9223372036854775807)"),
                    HasSubstr(R"("largest":[{"bytes":8000000000000000004)"),
                    HasSubstr(R"("variables":1)")));
}

TEST(DescribeTest, GivesNoFalseSizeForAWeight) {
  EXPECT_THAT(Fact(ModelOf(Constant("c", "4000000000000000000")), "weights"),
              HasSubstr(R"("bytes":9223372036854775807)"));
  const Model strings = ModelOf(Node("s", "Const", "", R"(attr { key: 'value'
      value { tensor { dtype: DT_STRING tensor_shape { dim { size: 100 } }
                       string_val: ['a', 'bc'] } } })"));
  EXPECT_THAT(Fact(strings, "weights"), HasSubstr(R"("bytes":199,)"));
  EXPECT_THAT(
      Fact(ModelOf(Node("v", "VarHandleOp", "", kTyped)), "weights"),
      AllOf(HasSubstr(R"("largest":[])"), HasSubstr(R"("variables":1)")));
}

TEST(DescribeTest, TextListsAreShortAndJsonListsAreWhole) {
  std::string graph;
  for (int i = 0; i < 25; ++i)
    graph += Node(absl::StrCat("p", i), "Placeholder");
  EXPECT_THAT(*DescribeModel(ModelOf(graph)), HasSubstr("... and 15 more"));
  EXPECT_THAT(Names(ModelOf(graph), "inputs"), SizeIs(25));
}

TEST(DescribeTest, NamesTheDamageInAModel) {
  const Model model(ModelKind::kGraphDef, absl::Cord("\n\5\n\1n*\7"),
                    {.path = "m.pb"});
  EXPECT_THAT(TextOrError(DescribeModel(model)),
              HasSubstr("m.pb: error: node 'n': the file is damaged"));
}

// The first line of each box's label.
std::vector<std::string> Boxes(const Model& model, const DrawOptions& options) {
  const std::string dot = TextOrError(DrawModel(model, options));
  std::vector<std::string> boxes;
  for (const std::string_view line : absl::StrSplit(dot, '\n')) {
    const std::vector<std::string_view> parts =
        absl::StrSplit(line, absl::ByAnyChar("\"\\"));
    if (parts[0].ends_with("[label=") && !absl::StrContains(line, "->")) {
      boxes.emplace_back(parts[1]);
    }
  }
  return boxes;
}

TEST(DrawTest, ShowsConstantsPortsAndControlEdges) {
  EXPECT_THAT(
      *DrawModel(ModelOf(Constant("c", "3") + Node("s", "Split", "'c:0'") +
                         Node("n", "Neg", "'s:1', '^c', 'gone'"))),
      AllOf(HasSubstr(R"(n0 [label="c\nConst float32[3]")"),
            HasSubstr(R"(n3 [label="gone\nnot in the graph")"),
            HasSubstr("n0 -> n1;"), HasSubstr(R"(n1 -> n2 [label=":1"])"),
            HasSubstr("n0 -> n2 [style=dashed")));
}

TEST(DrawTest, NamesStayText) {
  EXPECT_THAT(*DrawModel(ModelOf(Node(R"(\"]; <b>&lt; \\N\n\033é\\)", "A"))),
              HasSubstr(R"([label="\"]; <b>&amp;lt; \\N\\n\\033é\\\nA"])"));
}

TEST(DrawTest, FoldsScopesToTheDepth) {
  const Model model =
      ModelOf(Node("x", "Placeholder") + Constant("weights", "512") +
              Node("net/a/mul", "Mul", "'x', 'weights'") +
              Node("net/a", "Relu", "'net/a/mul', '^x'") +
              Node("net/b/neg", "Neg", "'net/a'"));
  EXPECT_THAT(Boxes(model, {.depth = 1}), ElementsAre("x", "net"));
  EXPECT_THAT(Boxes(model, {.depth = 2}), ElementsAre("x", "a", "b/neg"));
  EXPECT_THAT(Boxes(model, {.depth = 0}), SizeIs(5));
  EXPECT_THAT(Boxes(model, {}), SizeIs(5));
  EXPECT_THAT(*DrawModel(model, {.depth = 2}),
              AllOf(HasSubstr(R"(a\n3 nodes, 1 Mul, 2.0 KiB)"),
                    HasSubstr("label=\"net\";"), Not(HasSubstr("dashed"))));
  EXPECT_THAT(TextOrError(DrawModel(model, {.depth = -1})),
              HasSubstr("negative"));
}

TEST(DrawTest, FindsTheBlocksOfAKerasModel) {
  std::string graph = Node("x", "Placeholder");
  std::string last = "'x'";
  std::string waits = last;
  for (int i = 0; i < 100; ++i) {
    const std::string name =
        absl::Substitute("net/block$0_layer$1/op", i / 10, i);
    graph += Node(name, "Neg", last);
    last = absl::StrCat("'", name, "'");
    absl::StrAppend(&waits, ", '^", name, "'");
  }
  const Model model = ModelOf(graph + Node("done", "Identity", waits));
  EXPECT_THAT(Boxes(model, {}),
              AllOf(SizeIs(12), testing::Contains("block9_*")));
  EXPECT_THAT(*DrawModel(model),
              HasSubstr(R"(done\nIdentity\n+ 9 more edges)"));
}

TEST(DrawTest, ShowsANeighbourhoodOfALongChain) {
  proto::GraphDef graph;
  for (int i = 0; i < 100'000; ++i) {
    proto::NodeDef& node = *graph.add_node();
    node.set_name(absl::StrCat("n", i));
    node.set_op("Neg");
    if (i > 0) node.add_input(absl::StrCat("n", i - 1));
  }
  const Model model = *Model::FromMessage(graph);
  EXPECT_THAT(Boxes(model, {.around = "n50:0", .radius = 1}),
              UnorderedElementsAre("n49", "n50", "n51"));
  EXPECT_THAT(Names(model, "outputs"), ElementsAre("n99999"));
  std::string warning;
  EXPECT_TRUE(
      DrawModel(model, {.warn = [&](std::string_view text) { warning = text; }})
          .ok());
  EXPECT_THAT(warning, HasSubstr("100000 boxes"));
}

TEST(DrawTest, ShowsAFunction) {
  const Model model = ModelOf(kLibrary);
  EXPECT_THAT(Boxes(model, {.function = "twice"}),
              ElementsAre("a", "sum", "gone", "b"));
  EXPECT_THAT(TextOrError(DrawModel(model)),
              HasSubstr("`function`, such as 'twice'"));
  EXPECT_THAT(TextOrError(DrawModel(model, {.function = "twise"})),
              HasSubstr("no function 'twise'; the nearest is 'twice'"));
  EXPECT_THAT(
      TextOrError(DrawModel(model, {.around = "sun", .function = "twice"})),
      HasSubstr("no node 'sun'; the nearest are 'sum'"));
}

}  // namespace
}  // namespace graphlift
