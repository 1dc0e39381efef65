// A text and its weight file stay a pair.

#include <filesystem>
#include <iterator>
#include <string>
#include <thread>

#include "mlir_bridge/io/weight_file_names.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

proto::GraphDef Version(char version) {
  proto::GraphDef graph;
  proto::NodeDef& node = *graph.add_node();
  node.set_name("w");
  node.set_op("Const");
  proto::TensorProto& tensor =
      *(*node.mutable_attr())["value"].mutable_tensor();
  tensor.set_dtype(proto::DT_UINT8);
  tensor.mutable_tensor_shape()->add_dim()->set_size(2000);
  tensor.set_tensor_content(std::string(1999, version) + "!");
  return graph;
}

class WeightPair : public testing::Test {
 protected:
  std::string At(const std::string& name) const { return folder_ + name; }

  // Gives the error, if any.
  std::string Write(char version, const std::string& name) const {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    return std::string(WriteIr(**Import(Version(version), &context), At(name),
                               {.weights = WeightStorage::kExternal})
                           .message());
  }

  absl::StatusOr<Model> Load(const std::string& name) const {
    return LoadModel(At(name));
  }

  auto CountFiles() const {
    return std::distance(fs::directory_iterator(folder_), {});
  }

 private:
  const std::string folder_ = NewFolder();
};

TEST_F(WeightPair, OutputsWithOneStemKeepTheirOwn) {
  ASSERT_EQ(
      Write('a', "net.v1") + Write('b', "net.v2") + Write('c', "net.mlir"), "");
  EXPECT_THAT(Write('d', "net"), HasSubstr("which 'net.mlir' needs"));
  EXPECT_THAT(Write('d', "net.v1.mlir"), HasSubstr("which 'net.v1' needs"));
  EXPECT_THAT(Load("net.v1"), EqualsModel(Version('a')));
  EXPECT_THAT(Load("net.v2"), EqualsModel(Version('b')));
  EXPECT_THAT(Load("net.mlir"), EqualsModel(Version('c')));
}

TEST_F(WeightPair, AsTheFirstReleaseNamedItIsReadAndKept) {
  ASSERT_EQ(Write('a', "net.mlir"), "");
  fs::rename(At("net.mlir"), At("net.v1"));
  EXPECT_THAT(Write('b', "net.mlir"), HasSubstr("which 'net.v1' needs"));
  EXPECT_THAT(Load("net.v1"), EqualsModel(Version('a')));
}

TEST_F(WeightPair, IsReadAndWrittenThroughALink) {
  fs::create_directory(At("sub"));
  fs::create_symlink("sub/z.mlir", At("link.mlir"));
  ASSERT_EQ(Write('a', "sub/z.mlir"), "");
  EXPECT_THAT(Load("link.mlir"), EqualsModel(Version('a')));
  ASSERT_EQ(Write('b', "link.mlir"), "");
  EXPECT_THAT(Load("sub/z.mlir"), EqualsModel(Version('b')));
  // As in a download cache, and as the first release wrote through a link.
  fs::rename(At("sub/z.safetensors"), At("z.safetensors"));
  EXPECT_THAT(Load("link.mlir"), EqualsModel(Version('b')));
}

TEST_F(WeightPair, ALinkToOtherWeightsIsNotWrittenThrough) {
  fs::create_directory(At("sub"));
  ASSERT_EQ(Write('a', "m.mlir"), "");
  fs::create_symlink("m.safetensors", At("n.safetensors"));
  fs::create_symlink("../m.safetensors", At("sub/n.safetensors"));
  EXPECT_THAT(Write('b', "n.mlir"), HasSubstr("which 'm.mlir' needs"));
  EXPECT_THAT(Write('b', "sub/n.mlir"), HasSubstr("a link in its folder"));
  EXPECT_THAT(Load("m.mlir"), EqualsModel(Version('a')));
}

TEST_F(WeightPair, SurvivesAKillAtEachStep) {
  const std::string parked = ParkingPlaceOf(At("m.safetensors"));
  ASSERT_EQ(Write('b', "m.mlir"), "");
  const std::string text = ReadFile(At("m.mlir"));
  const std::string weights = ReadFile(At("m.safetensors"));
  ASSERT_EQ(Write('a', "m.mlir"), "");
  PutFile(parked, weights);
  EXPECT_THAT(Load("m.mlir"), EqualsModel(Version('a')));
  PutFile(At("m.mlir"), text);
  EXPECT_THAT(Load("m.mlir"), EqualsModel(Version('b')));
  ASSERT_EQ(Write('c', "m.mlir"), "");
  EXPECT_THAT(Load("m.mlir"), EqualsModel(Version('c')));
  EXPECT_EQ(CountFiles(), 2);
}

TEST_F(WeightPair, SurvivesTwoWritersAtOnce) {
  for (int round = 0; round < 30; ++round) {
    std::thread other([&] { EXPECT_EQ(Write('a', "m.mlir"), ""); });
    EXPECT_EQ(Write('b', "m.mlir"), "");
    other.join();
    ASSERT_EQ(Load("m.mlir").status(), absl::OkStatus());
    ASSERT_EQ(CountFiles(), 2);
  }
}

}  // namespace
}  // namespace graphlift
