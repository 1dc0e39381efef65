// A model that carries its checkpoint, and checkpoints in memory.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/cord.h"
#include "gmock/gmock.h"
#include "graphlift/compare.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "graphlift/model_file.h"
#include "graphlift/roundtrip.h"
#include "gtest/gtest.h"
#include "proto/checkpoint/checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

using ::testing::HasSubstr;

constexpr char kKeras[] = "testdata/checkpoint/keras";
constexpr char kKernel[] = "_all_variables/0/.ATTRIBUTES/VARIABLE_VALUE";

CheckpointTensor Vector(proto::DataType dtype, int64_t count,
                        std::string_view bytes) {
  CheckpointTensor tensor = {.key = "k", .values = {dtype, count}};
  tensor.shape.add_dim()->set_size(count);
  tensor.values.bytes = bytes;
  tensor.values.bytes.Flatten();
  return tensor;
}

Model Carrying(CheckpointTensor tensor) {
  proto::GraphDef graph;
  graph.add_node()->set_name("n");
  graph.mutable_node(0)->set_op("NoOp");
  return {ModelKind::kGraphDef,
          Model::FromMessage(graph)->bytes(),
          {.checkpoint = std::make_shared<Checkpoint>(
               Checkpoint::FromTensors({std::move(tensor)}, "").value())}};
}

TEST(CarriedCheckpoint, IsSharedFromTheShardToTheExportedModel) {
  EXPECT_EQ(ReadModel(kKeras).value().source().checkpoint, nullptr);
  const Model model = ReadModel(kKeras, {.variables = true}).value();
  Model exported;
  {
    mlir::MLIRContext context;
    exported = Export(*Import(model, &context).value()).value();
  }
  const auto data = [](const Model& owner) -> const void* {
    return owner.source().checkpoint->Read(kKernel)->values.view().data();
  };
  EXPECT_EQ(data(exported), data(model));
  EXPECT_TRUE(Compare(model, exported, {.variables = true}).value().equal());
}

TEST(CarriedCheckpoint, KeepsTheBitsOfEveryTypeInEveryForm) {
  for (int number = 0; number < kRefOffset; ++number) {
    const auto dtype = static_cast<proto::DataType>(number);
    const NumericType* type = FindNumericType(dtype);
    if (type == nullptr) continue;
    for (const int count : {0, 1, 3, 1100}) {
      for (const int step : {0, 1, 37}) {
        std::string bytes(count * type->bytes, '\xff');
        for (size_t i = 0; step != 0 && i < bytes.size(); ++i)
          bytes[i] = static_cast<char>(step == 1 ? i % 2 : i * step);
        for (const IrFormat format : {IrFormat::kText, IrFormat::kBytecode}) {
          SCOPED_TRACE(testing::Message()
                       << DataTypeName(dtype) << " " << count << " " << step);
          mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
          const CheckpointTensor tensor = Vector(dtype, count, bytes);
          const auto lifted = Import(Carrying(tensor), &context).value();
          const auto parsed =
              ParseIr(SerializeIr(*lifted, format).value(), &context).value();
          const absl::StatusOr<Model> exported = Export(*parsed);
          ASSERT_TRUE(exported.ok()) << exported.status();
          EXPECT_TRUE(SameElements(
              exported->source().checkpoint->Read("k")->values, tensor.values));
        }
      }
    }
  }
}

TEST(CarriedCheckpoint, NeverExpandsASplat) {
  constexpr int64_t kHuge = int64_t{1} << 50;
  const Model ones = Carrying(Vector(proto::DT_UINT8, kHuge, "\1"));
  EXPECT_TRUE(RoundTrip(ones).value().equal());
  const Model threes = Carrying(Vector(proto::DT_UINT8, kHuge, "\3"));
  EXPECT_TRUE(Compare(ones, threes).value().equal());
  const Comparison changed = Compare(ones, threes, {.variables = true}).value();
  ASSERT_EQ(changed.differences.size(), 1);
  EXPECT_EQ(changed.differences[0].tensor->differing, kHuge);
  EXPECT_EQ(changed.differences[0].tensor->largest_error, 2);
}

TEST(MemoryCheckpoint, GivesSlices) {
  const auto slice = [](std::string_view stored) {
    return Checkpoint::FromTensors({Vector(proto::DT_UINT8, 4, stored)}, "m")
        ->Read("k", "4 1,2");
  };
  EXPECT_EQ(slice("abcd")->values.view(), "bc");
  EXPECT_EQ(slice("a")->values.view(), "a");
  EXPECT_EQ(slice("a")->values.count, 2);
  EXPECT_THAT(slice("ab").status().message(),
              HasSubstr("m: error: key 'k': a slice is taken"));
}

}  // namespace
}  // namespace graphlift
