// Each rule alone, on facts that are written as text.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/shapes/rule.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/op_table.h"
#include "tests/property/random.h"

namespace graphlift::shapes {
namespace {

using ::graphlift::property::Random;

class NoFunctions final : public Caller {
  std::vector<Facts> Call(mlir::Attribute, std::vector<Facts>,
                          Purpose) override {
    return {};
  }
};

// "?", "7", or a symbol such as "b" or "4b".
Size ParseSize(std::string_view text) {
  if (text == "?") return Size();
  const int symbol = text.back() >= 'a' ? text.back() : 0;
  if (symbol != 0) text.remove_suffix(1);
  int64_t factor = 1;
  EXPECT_TRUE(text.empty() || absl::SimpleAtoi(text, &factor)) << text;
  return Size::Multiple(factor, symbol);
}

std::string Spell(llvm::ArrayRef<Size> sizes) {
  return absl::StrJoin(sizes, ",", [](std::string* out, Size size) {
    if (size.is_unknown()) return void(*out += '?');
    if (size.is_known() || *size != 1) absl::StrAppend(out, *size);
    if (size.is_symbolic()) *out += static_cast<char>(size.symbol());
  });
}

Sizes ParseSizes(std::string_view text) {
  Sizes sizes;
  for (const auto item :
       absl::StrSplit(text, absl::ByAnyChar("[,]"), absl::SkipEmpty()))
    sizes.push_back(ParseSize(item));
  return sizes;
}

// A shape, and after "=" the values of int32: "[b,3]", "[*]", "[2]=b,-1".
Facts ParseFacts(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, '=');
  Facts facts = {parts[0] == "[*]" ? Shape() : Shape(ParseSizes(parts[0]))};
  if (parts.size() > 1) {
    const Sizes values = ParseSizes(parts[1]);
    facts.elements = std::make_shared<Elements>(
        proto::DT_INT32, std::vector<Size>(values.begin(), values.end()));
  }
  return facts;
}

std::string Spell(const Facts& facts) {
  if (!facts.shape.has_rank()) return "[*]";
  return "[" + Spell(facts.shape.sizes()) + "]" +
         (facts.elements ? "=" + Spell(facts.elements->values) : "");
}

class RuleTest : public testing::Test {
 protected:
  struct Result {
    std::vector<Facts> outputs;
    NodeView::State state;
    std::string cause;
  };

  RuleTest() { context_.loadDialect<tfg::TfgDialect>(); }

  Result Apply(const OpInfo& op, mlir::DictionaryAttr attrs,
               const std::vector<Facts>& inputs) {
    mlir::OpBuilder builder(&context_);
    mlir::OwningOpRef<mlir::ModuleOp> module =
        mlir::ModuleOp::create(builder.getUnknownLoc());
    builder.setInsertionPointToEnd(module->getBody());
    const ArgLayout layout = ArgLayout::OfOutputs(op, attrs).value();
    NodeSpec spec = {.op = op.name(), .attrs = attrs};
    for (int i = 0; i < layout.size(); ++i)
      spec.results.push_back(layout.ValueType(i));
    const mlir::Value source =
        CreateNode(builder,
                   {.op = "Placeholder", .results = {builder.getNoneType()}})
            ->getResult(0);
    spec.inputs.assign(inputs.size(), source);
    std::vector<const Facts*> pointers;
    for (const Facts& input : inputs) pointers.push_back(&input);
    std::vector<Facts> outputs(layout.size());
    NoFunctions caller;
    Site site(NodeView(CreateNode(builder, spec), op, pointers), outputs,
              caller);
    FindRule(op)->Apply(site);
    return {outputs, site.state(), site.cause()};
  }

  // Gives the outputs, or else the contradiction.
  std::string Infer(std::string_view op, std::string_view inputs,
                    std::string_view attrs = "") {
    std::vector<Facts> facts;
    for (const auto text : absl::StrSplit(inputs, ' ', absl::SkipEmpty()))
      facts.push_back(ParseFacts(text));
    const auto dictionary =
        llvm::cast<mlir::DictionaryAttr>(mlir::parseAttribute(
            absl::StrCat("{T = i32", attrs.empty() ? "" : ", ", attrs, "}"),
            &context_));
    const Result result = Apply(*FindBuiltinOp(op), dictionary, facts);
    if (result.state != NodeView::State::kFine) return result.cause;
    return absl::StrJoin(
        result.outputs, " ",
        [](std::string* out, const Facts& output) { *out += Spell(output); });
  }

  mlir::Attribute RandomAttr(const proto::OpDef::AttrDef& declared,
                             Random& random) {
    mlir::Builder builder(&context_);
    const auto item = [&](std::string_view kind) -> mlir::Attribute {
      if (kind == "int")
        return builder.getI64IntegerAttr(random.Pick({1, 1, 2, 0, 3}));
      if (kind == "bool") return builder.getBoolAttr(random.OneIn(2));
      if (kind == "type") return mlir::TypeAttr::get(builder.getI32Type());
      if (kind == "shape") return RandomFacts(random).shape.ToAttr(&context_);
      const auto& allowed = declared.allowed_values().list().s();
      return builder.getStringAttr(allowed.empty() ? "ab,bc->ac"
                                                   : random.Pick(allowed));
    };
    llvm::StringRef kind = declared.type();
    if (!kind.consume_front("list(")) return item(kind);
    llvm::SmallVector<mlir::Attribute> items(random.Pick({0, 1, 2, 4, 4, 5}));
    for (mlir::Attribute& each : items) each = item(kind.drop_back());
    return builder.getArrayAttr(items);
  }

  static Facts RandomFacts(Random& random) {
    Sizes sizes(random.Pick({0, 0, 1, 1, 1, 2, 2, 3, 4}));
    for (Size& size : sizes) size = random.Pick({1, 2, 2, 2, 3, 4, 0});
    Facts facts = {Shape(sizes)};
    std::vector<Size> values(*facts.shape.Count());
    for (Size& value : values) value = random.Between(-1, 3);
    if (std::ssize(values) <= kMostElements)
      facts.elements = std::make_shared<Elements>(proto::DT_INT32, values);
    return facts;
  }

  static Facts Blurred(Facts facts, Random& random) {
    if (random.OneIn(2)) return facts;
    if (facts.elements && !facts.elements->values.empty() && random.OneIn(2)) {
      Elements elements = *facts.elements;
      elements.values[random.Below(elements.values.size())] = Size();
      facts.elements = std::make_shared<Elements>(elements);
      return facts;
    }
    return {random.OneIn(4) ? Shape()
                            : facts.shape.With(random.Below(4), Size())};
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
};

TEST_F(RuleTest, NameOpsOnceAndFitThem) {
  std::set<std::string_view> seen;
  for (const auto family : AllRules()) {
    for (const Rule& rule : family) {
      for (const std::string_view name : absl::StrSplit(rule.ops, ' ')) {
        EXPECT_TRUE(seen.insert(name).second) << name;
        const OpInfo* op = FindBuiltinOp(name);
        if (op == nullptr) ADD_FAILURE() << "there is no op " << name;
        if (op == nullptr || rule.pattern.empty()) continue;
        const auto [inputs, outputs] =
            llvm::StringRef(rule.pattern).split("->");
        EXPECT_LE(inputs.count('['), op->definition().input_arg_size()) << name;
        EXPECT_GE(outputs.count('['), 1) << name;
        if (outputs.contains('@')) {
          EXPECT_NE(op->FindAttr(outputs.split('@').second.take_until(
                        [](char c) { return c == ',' || c == ']'; })),
                    nullptr)
              << name;
        }
      }
    }
  }
}

// With less known of the inputs, a rule may say less, but nothing else.
TEST_F(RuleTest, NeverContradictWhatTheySayWhenTheyKnowMore) {
  Random random(1);
  int compared = 0;
  std::vector<std::string_view> names = BuiltinOpNames();
  std::ranges::sort(names);
  for (const std::string_view name : names) {
    const OpInfo& op = *FindBuiltinOp(name);
    const Rule* rule = FindRule(op);
    for (int round = 0; rule && round < (rule->function ? 200 : 10); ++round) {
      mlir::NamedAttrList attrs;
      for (const auto& declared : op.definition().attr()) {
        if (!declared.has_default_value() || random.OneIn(3))
          attrs.set(declared.name(), RandomAttr(declared, random));
      }
      const mlir::DictionaryAttr dictionary = attrs.getDictionary(&context_);
      std::vector<Facts> exact(
          ArgLayout::OfInputs(op, dictionary).value().size()),
          vague;
      for (Facts& input : exact)
        vague.push_back(Blurred(input = RandomFacts(random), random));
      const Result more = Apply(op, dictionary, exact),
                   less = Apply(op, dictionary, vague);
      if (more.state != NodeView::State::kFine) continue;
      const auto spell = [](std::string* out, const Facts& facts) {
        *out += Spell(facts);
      };
      SCOPED_TRACE(absl::StrCat(name, " of ", absl::StrJoin(exact, " ", spell),
                                " and of ", absl::StrJoin(vague, " ", spell)));
      ASSERT_EQ(less.cause, "");
      for (const auto [one, other] : llvm::zip(more.outputs, less.outputs)) {
        ASSERT_TRUE(Meet(one.shape, other.shape)) << Spell(one) << Spell(other);
        ++compared;
        if (!one.elements || !other.elements) continue;
        for (const auto [x, y] :
             llvm::zip(one.elements->values, other.elements->values))
          ASSERT_TRUE(Meet(x, y)) << Spell(one) << Spell(other);
      }
    }
  }
  EXPECT_GT(compared, 20000);
}

TEST_F(RuleTest, Broadcast) {
  EXPECT_EQ(Infer("AddV2", "[b,1,3] [4,1]"), "[b,4,3]");
  EXPECT_EQ(Infer("AddV2", "[b,n] [b,7]"), "[b,7]");
  EXPECT_EQ(Infer("AddV2", "[a] [b]"), "[?]");
  EXPECT_EQ(Infer("AddV2", "[*] [2]"), "[*]");
  EXPECT_EQ(Infer("AddV2", "[2] [3]"),
            "the shapes [2] and [3] do not broadcast");
  EXPECT_EQ(Infer("Equal", "[2] [3]", "incompatible_shape_error = false"),
            "[]");
  EXPECT_EQ(Infer("Select", "[3] [b,4] [?,4]"), "[3,4]");
  EXPECT_EQ(Infer("BiasAdd", "[b,c,5,5] [3]", R"(data_format = "NCHW")"),
            "[b,3,5,5]");
}

TEST_F(RuleTest, FollowShapeArithmetic) {
  EXPECT_EQ(Infer("Shape", "[b,4,5]"), "[3]=b,4,5");
  EXPECT_EQ(Infer("Size", "[b,4,5]"), "[]=20b");
  EXPECT_EQ(Infer("Shape", "[3000000000,2]"), "[2]=?,2");
  EXPECT_EQ(Infer("Prod", "[2]=b,16 [1]=0"), "[]=16b");
  EXPECT_EQ(Infer("GatherV2", "[3]=b,4,5 [2]=2,0 []=0", "Tparams = i32"),
            "[2]=5,b");
  EXPECT_EQ(Infer("ConcatV2", "[1]=b [1] [1]=7 []=0", "N = 3"), "[3]=b,?,7");
  EXPECT_EQ(Infer("Pack", "[]=b []=-1", "N = 2"), "[2]=b,-1");
  EXPECT_EQ(Infer("Unpack", "[2]=b,3", "num = 2"), "[]=b []=3");
  EXPECT_EQ(Infer("FloorDiv", "[3]=-7,6b,5b []=2"), "[3]=-4,3b,?");
  EXPECT_EQ(Infer("FloorMod", "[2]=-7,7 [2]=2,0"), "[2]=1,?");
  EXPECT_EQ(Infer("Div", "[]=-7 []=2"), "[]=-3");
  EXPECT_EQ(Infer("Mul", "[]=65536 []=65536"), "[]");
  EXPECT_EQ(Infer("Equal", "[2]=b,b [2]=b,c"), "[2]=1,?");
  EXPECT_EQ(Infer("Range", "[]=5 []=0 []=-2"), "[3]=5,3,1");
  EXPECT_EQ(Infer("Range", "[]=0 []=n []=1"), "[n]");
  EXPECT_EQ(Infer("BroadcastGradientArgs", "[2]=2,3 [1]=3"), "[0]= [1]=0");
}

TEST_F(RuleTest, Reshape) {
  EXPECT_EQ(Infer("Reshape", "[b,4,5] [2]=b,-1"), "[b,20]");
  EXPECT_EQ(Infer("Reshape", "[b,16,32] [2]=-1,32"), "[16b,32]");
  EXPECT_EQ(Infer("Reshape", "[16b,32] [3]=-1,16,32"), "[b,16,32]");
  EXPECT_EQ(Infer("Reshape", "[a,b] [1]=-1"), "[?]");
  EXPECT_EQ(Infer("Reshape", "[6] [2]=?,2"), "[3,2]");
  EXPECT_EQ(Infer("Reshape", "[*] [3]"), "[?,?,?]");
  EXPECT_EQ(Infer("Reshape", "[6] [1]=5"),
            "6 elements do not fill the shape [5]");
  EXPECT_EQ(Infer("Squeeze", "[b,1]"), "[*]");
}

TEST_F(RuleTest, Slice) {
  EXPECT_EQ(Infer("StridedSlice", "[3]=b,4,5 [1]=0 [1]=1 [1]=1",
                  "shrink_axis_mask = 1"),
            "[]=b");
  EXPECT_EQ(Infer("StridedSlice", "[3]=b,4,5 [1]=0 [1]=0 [1]=-2",
                  "begin_mask = 1, end_mask = 1"),
            "[2]=5,b");
  EXPECT_EQ(Infer("StridedSlice", "[b,7,9] [3]=0,0,-3 [3]=0,0,99 [3]=1,1,1",
                  "ellipsis_mask = 1, new_axis_mask = 2"),
            "[b,7,1,3]");
  EXPECT_EQ(Infer("StridedSlice", "[b,7] [1]=1 [1]=3 [1]=1"), "[?,7]");
  EXPECT_EQ(
      Infer("StridedSlice", "[2] [1]=2 [1]=3 [1]=1", "shrink_axis_mask = 1"),
      "there is no index 2 in the size 2");
  EXPECT_EQ(Infer("Slice", "[b,9] [2]=0,2 [2]=-1,-1"), "[b,7]");
  EXPECT_EQ(Infer("SplitV", "[b,9] [3]=2,-1,1 []=-1", "num_split = 3"),
            "[b,2] [b,6] [b,1]");
  EXPECT_EQ(Infer("GatherV2", "[b,7,9] [b,4] []=2", "batch_dims = 1"),
            "[b,7,4]");
}

TEST_F(RuleTest, SlideWindows) {
  const std::string same = R"(padding = "SAME", strides = )";
  EXPECT_EQ(Infer("Conv2D", "[b,h,9,4] [3,3,2,6]", same + "[1, 1, 2, 1]"),
            "[b,h,5,6]");
  EXPECT_EQ(
      Infer(
          "Conv2D", "[b,3,9,9] [3,3,3,6]",
          R"(padding = "VALID", data_format = "NCHW", strides = [1, 1, 1, 1], dilations = [1, 1, 2, 3])"),
      "[b,6,5,3]");
  EXPECT_EQ(Infer("Conv2D", "[b,9,9,5] [3,3,2,6]", same + "[1, 1, 1, 1]"),
            "the 5 channels of the input are no multiple of 2");
  EXPECT_EQ(
      Infer("DepthwiseConv2dNative", "[*] [3,3,4,2]", same + "[1, 1, 1, 1]"),
      "[?,?,?,8]");
  EXPECT_EQ(
      Infer(
          "MaxPool", "[1,2,2,1]",
          R"(padding = "VALID", strides = [1, 1, 1, 1], ksize = [1, 3, 3, 1])"),
      "a window of 3 is larger than the size 2");
  EXPECT_EQ(
      Infer(
          "Dilation2D", "[1,2,4,1] [3,3,1]",
          R"(padding = "VALID", strides = [1, 1, 1, 1], rates = [1, 1, 1, 1])"),
      "[1,0,2,1]");
  EXPECT_EQ(Infer("Conv2D", "[b,9,9,2] [3,3,2,6]",
                  same + "[1, 1, 1, 1], explicit_paddings = [1]"),
            "'explicit_paddings' needs the padding 'EXPLICIT'");
}

TEST_F(RuleTest, Contract) {
  EXPECT_EQ(Infer("MatMul", "[*] [5,3]", "transpose_b = true"), "[?,5]");
  EXPECT_EQ(Infer("BatchMatMulV2", "[b,1,2,3] [4,3,5]"), "[b,4,2,5]");
  EXPECT_EQ(Infer("Einsum", "[b,2,3] [3,4,5]",
                  R"(N = 2, equation = "...c,cde->e...d")"),
            "[5,b,2,4]");
  EXPECT_EQ(Infer("MatMul", "[2,3] [4,5]"), "the sizes 3 and 4 must be equal");
}

TEST_F(RuleTest, MatchPatterns) {
  EXPECT_EQ(Infer("ResizeBilinear", "[b,5,5,3] [2]=?,8"), "[b,?,8,3]");
  EXPECT_EQ(Infer("TopKV2", "[b,9] []=3"), "[b,3] [b,3]");
  EXPECT_EQ(Infer("SparseFillEmptyRows", "[n,2] [7] [2]=4,5 []"),
            "[?,2] [?] [4] [7]");
  EXPECT_EQ(Infer("Softmax", "[]"), "input 0 must have rank 1 or more");
  EXPECT_EQ(Infer("ParseExample", "[b] [0] [] [] [0]",
                  "Nsparse = 1, Ndense = 1, sparse_types = [i64], Tdense = "
                  "[f32], dense_shapes = [#tf_type.shape<3>]"),
            "[?,2] [?] [2] [b,3]");
  EXPECT_EQ(Infer("RangeDataset", "[] [] []"), "[]");
}

}  // namespace
}  // namespace graphlift::shapes
