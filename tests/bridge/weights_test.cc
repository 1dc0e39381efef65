// Large tensors: inline, in bytecode and in a weight file.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "mlir_bridge/io/hex.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string Counting(size_t size, int modulus = 251) {
  std::string bytes;
  for (size_t i = 0; i < size; ++i) bytes += static_cast<char>(i % modulus);
  return bytes;
}

TEST(Hex, AgreesWithAbseilAtEverySizeAroundABlock) {
  for (size_t size = 0; size < 300; ++size) {
    const std::string bytes = Counting(size + 7, 256).substr(7);
    const std::string lower = absl::BytesToHexString(bytes);
    std::string digits(2 * size, ' ');
    EncodeHex(bytes, digits.data());
    EXPECT_EQ(digits, absl::AsciiStrToUpper(lower));
    for (const std::string& text : {digits, lower}) {
      std::string decoded(size, ' ');
      EXPECT_TRUE(DecodeHex(text, decoded.data()));
      EXPECT_EQ(decoded, bytes);
    }
  }
}

TEST(Hex, RefusesEveryOtherCharacterAnywhere) {
  char bytes[35];
  for (int c = 0; c < 256; ++c) {
    for (size_t at = 0; at < 70; ++at) {
      std::string digits(70, '0');
      digits[at] = static_cast<char>(c);
      EXPECT_EQ(DecodeHex(digits, bytes), absl::ascii_isxdigit(c))
          << c << " at " << at;
    }
  }
  EXPECT_FALSE(DecodeHex("123", bytes));
}

proto::TensorProto Large(proto::DataType dtype, int64_t count,
                         std::string_view content) {
  proto::TensorProto tensor;
  tensor.set_dtype(dtype);
  tensor.mutable_tensor_shape()->add_dim()->set_size(count);
  tensor.set_tensor_content(content);
  return tensor;
}

proto::AttrValue& AddValue(proto::NodeDef& node, std::string_view name,
                           const std::string& key = "value") {
  node.set_name(name);
  node.set_op("Const");
  return (*node.mutable_attr())[key];
}

proto::GraphDef OneWeight(std::string_view content = Counting(1200)) {
  proto::GraphDef graph;
  *AddValue(*graph.add_node(), "conv/kernel").mutable_tensor() =
      Large(proto::DT_FLOAT, 300, content);
  return graph;
}

proto::GraphDef WeightsEverywhere() {
  const proto::TensorProto floats = Large(proto::DT_FLOAT, 300, Counting(1200));
  proto::GraphDef graph = OneWeight();
  *AddValue(*graph.add_node(), "mask").mutable_tensor() =
      Large(proto::DT_BOOL, 1027, Counting(1027, 2));
  *AddValue(*graph.add_node(), "q").mutable_tensor() =
      Large(proto::DT_QINT8, 1100, Counting(1100));
  *AddValue(*graph.add_node(), "z").mutable_tensor() =
      Large(proto::DT_COMPLEX64, 200, Counting(1600));
  *AddValue(*graph.add_node(), "__metadata__").mutable_tensor() = floats;
  *AddValue(*graph.add_node(), "list", "_all").mutable_list()->add_tensor() =
      floats;
  *(*AddValue(*graph.add_node(), "dense_resource<weights0>", "f")
         .mutable_func()
         ->mutable_attr())["t"]
       .mutable_tensor() = floats;
  proto::FunctionDef& function = *graph.mutable_library()->add_function();
  function.mutable_signature()->set_name("F");
  *AddValue(*function.add_node_def(), "conv/kernel").mutable_tensor() = floats;
  return graph;
}

TEST(InlineWeights, AreExactInEveryForm) {
  const Model model = *Model::FromMessage(WeightsEverywhere());
  for (const IrFormat format :
       {IrFormat::kText, IrFormat::kGenericText, IrFormat::kBytecode}) {
    EXPECT_THAT(ExportText(ImportText(model, {}, format)), EqualsModel(model));
  }
}

TEST(InlineWeights, AreSpelledAsTensorFlowReadsThem) {
  const std::string text = ImportText(*Model::FromMessage(WeightsEverywhere()));
  EXPECT_THAT(text,
              HasSubstr(R"(name("conv/kernel") {value = dense<"0x000102)"));
  EXPECT_THAT(text, HasSubstr(R"(name("mask") {value = dense<"0xAAAAAA)"));
  EXPECT_THAT(
      text,
      HasSubstr(
          R"(name("q") {value = #tf_type<tensor_proto : "0x746674656E736F7224)"));
  EXPECT_THAT(text, Not(HasSubstr("= dense_resource")));
}

TEST(InlineWeights, AreNotCopiedByImport) {
  const Model model = *Model::FromMessage(OneWeight());
  mlir::MLIRContext context;
  const auto module = Import(model, &context);
  mlir::Operation& node =
      module->get().getBody()->front().getRegion(0).front().front();
  const char* weights =
      node.getAttrOfType<mlir::DenseResourceElementsAttr>("value")
          .getData()
          .data();
  const std::string_view source = *model.bytes().TryFlat();
  EXPECT_EQ(weights, source.data() + source.find(Counting(1200)));
}

// MLIR's reader would abort on some of these, and misread others.
TEST(Bytecode, WithAnyByteChangedIsRefusedOrReadRight) {
  const Model model = *Model::FromMessage(OneWeight());
  const std::string bytecode = ImportText(model, {}, IrFormat::kBytecode);
  const size_t weight = bytecode.find(Counting(1200));
  for (size_t at = 0; at < bytecode.size(); ++at) {
    if (at == weight) at += 1200;
    for (const int bit : {0x01, 0x10, 0x80}) {
      std::string damaged = bytecode;
      damaged[at] ^= static_cast<char>(bit);
      if (const absl::StatusOr<Model> read = ExportText(damaged); read.ok()) {
        EXPECT_THAT(read, EqualsModel(model)) << "at " << at;
      }
    }
  }
}

TEST(InlineWeights, WithABadDigitAreRefusedAtTheirLine) {
  const std::string text = ImportText(*Model::FromMessage(OneWeight()));
  EXPECT_THAT(ExportText(Edited(text, "0x000102", "0x0001G2")),
              FailsWith("m.mlir:3:"));
  EXPECT_THAT(ExportText(Edited(text, "0x000102", "0x0001")),
              FailsWith("m.mlir:3:"));
}

class WeightFile : public testing::Test {
 protected:
  void Write(const proto::GraphDef& graph, const std::string& path,
             WriteIrOptions options = {}) {
    mlir::MLIRContext context;
    options.weights = WeightStorage::kExternal;
    ASSERT_EQ(WriteIr(**Import(graph, &context), path, options),
              absl::OkStatus());
  }

  // Replaces the file as another tool would: with no metadata.
  void StoreWeights(std::string_view header, std::string_view data) {
    const uint64_t size = header.size();
    PutFile(weights_,
            absl::StrCat(std::string_view(reinterpret_cast<const char*>(&size),
                                          sizeof(size)),
                         header, data));
  }

  const std::string folder_ = NewFolder();
  const std::string ir_ = folder_ + "m.mlir";
  const std::string weights_ = folder_ + "m.safetensors";
};

TEST_F(WeightFile, IsKeyedByNodeAndQualifiedWhereNeeded) {
  Write(WeightsEverywhere(), ir_);
  const std::string file = ReadFile(weights_);
  EXPECT_THAT(
      file,
      HasSubstr(
          R"("conv/kernel":{"dtype":"F32","shape":[300],"data_offsets":[0,1200]})"));
  EXPECT_THAT(file, HasSubstr(R"("conv/kernel@F":{"dtype":"F32")"));
  EXPECT_THAT(file, HasSubstr(R"("list:_all[0]":{"dtype":"F32")"));
  EXPECT_THAT(file, HasSubstr(R"("__metadata__#2":{"dtype":"F32")"));
  EXPECT_THAT(file, HasSubstr(R"("mask":{"dtype":"BOOL","shape":[1027])"));
  EXPECT_THAT(file, HasSubstr(R"("q":{"dtype":"I8","shape":[1100])"));
  EXPECT_THAT(file, HasSubstr(R"("z":{"dtype":"F32","shape":[200,2])"));
  EXPECT_THAT(
      ReadFile(ir_),
      HasSubstr(
          R"({value = dense_resource<"conv/kernel"> : tensor<300xf32>})"));
  EXPECT_THAT(LoadModel(ir_), EqualsModel(WeightsEverywhere()));
}

TEST_F(WeightFile, ServesTheGenericFormToo) {
  Write(WeightsEverywhere(), ir_, {.format = IrFormat::kGenericText});
  EXPECT_THAT(LoadModel(ir_), EqualsModel(WeightsEverywhere()));
}

TEST_F(WeightFile, OfTwoModulesInOneContextStayApart) {
  const proto::GraphDef other = OneWeight(Counting(1200, 7));
  Write(OneWeight(), ir_);
  Write(other, folder_ + "other.mlir");
  mlir::MLIRContext context;
  const auto first = ReadIr(ir_, &context);
  const auto second = ReadIr(folder_ + "other.mlir", &context);
  EXPECT_THAT(Export(**first), EqualsModel(OneWeight()));
  EXPECT_THAT(Export(**second), EqualsModel(other));
}

TEST_F(WeightFile, ReplacedWeightsShowInTheExport) {
  Write(OneWeight(), ir_);
  StoreWeights(
      R"({"conv/kernel":{"dtype":"F32","shape":[300],"data_offsets":[0,1200]}})",
      Counting(1200, 7));
  EXPECT_THAT(LoadModel(ir_), EqualsModel(OneWeight(Counting(1200, 7))));
}

TEST_F(WeightFile, EachFaultNamesTheTensor) {
  Write(OneWeight(), ir_);
  const auto expect = [&](std::string_view cause) {
    EXPECT_THAT(
        LoadModel(ir_),
        FailsWith(absl::StrCat(
            "error: tensor 'conv/kernel': weight file 'm.safetensors': ",
            cause)));
  };
  std::filesystem::resize_file(weights_,
                               std::filesystem::file_size(weights_) - 5);
  expect("it is cut short by 5 bytes");
  std::filesystem::resize_file(weights_, 20);
  expect("it is cut short");
  StoreWeights("{}", "");
  expect("it has no tensor 'conv/kernel'");
  StoreWeights(std::string(100000, '['), "");
  expect("its header is not that of a safetensors file");
  StoreWeights(
      R"({"conv/kernel":{"dtype":"F32","shape":[3,100],"data_offsets":[0,1200]}})",
      Counting(1200));
  expect("it holds 'F32[3,100]', but the IR has 'F32[300]'");
  StoreWeights(
      R"({"conv/kernel":{"dtype":"F32","shape":[300],"data_offsets":[0,8]}})",
      Counting(1200));
  expect("the resource 'conv/kernel' has 8 bytes");
  std::filesystem::remove(weights_);
  expect("No such file");
}

TEST_F(WeightFile, OfAnotherIrFileIsRefused) {
  Write(OneWeight(), ir_);
  Write(OneWeight(Counting(1200, 7)), folder_ + "other.mlir");
  std::filesystem::rename(folder_ + "other.safetensors", weights_);
  EXPECT_THAT(LoadModel(ir_), FailsWith("it was written for another IR file"));
}

TEST_F(WeightFile, IsNeverLookedForOutsideTheFolder) {
  Write(OneWeight(), ir_);
  const std::string inner = folder_ + "inner/";
  std::filesystem::create_directory(inner);
  PutFile(inner + "m.mlir",
          Edited(ReadFile(ir_), "m.safetensors", "../m.safetensors"));
  EXPECT_THAT(LoadModel(inner + "m.mlir"),
              FailsWith("in the IR file's own folder"));
  PutFile(inner + "m.mlir", ReadFile(ir_));
  std::filesystem::create_symlink(weights_, inner + "m.safetensors");
  EXPECT_THAT(LoadModel(inner + "m.mlir"), FailsWith("a link that leads out"));
}

TEST_F(WeightFile, OfAnotherToolIsNotReplaced) {
  mlir::MLIRContext context;
  const auto module = Import(OneWeight(), &context);
  ASSERT_EQ(WriteIr(**module, ir_), absl::OkStatus());
  const std::string inline_text = ReadFile(ir_);
  StoreWeights("{}", "theirs");
  EXPECT_THAT(
      WriteIr(**module, ir_, {.weights = WeightStorage::kExternal}).message(),
      HasSubstr("replace 'm.safetensors', which graphlift did not write"));
  EXPECT_THAT(ReadFile(weights_), testing::EndsWith("theirs"));
  EXPECT_EQ(ReadFile(ir_), inline_text);
}

TEST_F(WeightFile, OfAnEarlierOutputIsReplacedEvenAfterAnEdit) {
  Write(OneWeight(Counting(1200, 7)), ir_);
  std::filesystem::remove(ir_);
  Write(OneWeight(Counting(1200, 9)), ir_);
  StoreWeights("{}", "edited");
  Write(OneWeight(), ir_);
  EXPECT_THAT(LoadModel(ir_), EqualsModel(OneWeight()));
}

TEST_F(WeightFile, NeedsATextFileToGoBeside) {
  mlir::MLIRContext context;
  const auto module = Import(OneWeight(), &context);
  const WriteIrOptions external = {.weights = WeightStorage::kExternal};
  EXPECT_THAT(WriteIr(**module, "-", external).message(),
              HasSubstr("must be written to a .mlir file"));
  EXPECT_THAT(WriteIr(**module, ir_ + "bc", external).message(),
              HasSubstr("bytecode holds its weights itself"));
  EXPECT_TRUE(std::filesystem::is_empty(folder_));
}

TEST(InlineWeights, ThatMakeAVeryLargeTextNameTheFlag) {
  proto::GraphDef graph;
  std::string content(26'000'000, '\0');
  content.back() = 1;
  *AddValue(*graph.add_node(), "w").mutable_tensor() =
      Large(proto::DT_UINT8, 26'000'000, content);
  mlir::MLIRContext context;
  std::string warning;
  EXPECT_EQ(WriteIr(**Import(graph, &context), "/dev/null",
                    {.warn = [&](std::string_view text) { warning = text; }}),
            absl::OkStatus());
  EXPECT_THAT(warning, HasSubstr("over 52 MB; the option `weights`"));
}

}  // namespace
}  // namespace graphlift
