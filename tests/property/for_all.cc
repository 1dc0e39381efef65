#include "tests/property/for_all.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/strings/ascii.h"
#include "google/protobuf/text_format.h"
#include "graphlift/convert.h"
#include "graphlift/passes.h"
#include "gtest/gtest.h"
#include "proto/base/status.h"
#include "tests/property/random_model.h"
#include "tests/property/reflection.h"
#include "tests/property/sound_graph.h"

ABSL_FLAG(uint64_t, graphs, 300, "How many models each property is tried on");
ABSL_FLAG(uint64_t, seed, 1, "The first model's seed; the next has one more");
ABSL_FLAG(int, failures, 3, "How many failures end a property's run");

namespace graphlift::property {
namespace {

// Shrinking must not slip from one fault to another, such as from a lost value
// to the refusal of a graph that is no longer well-formed.
bool IsSameFault(const absl::Status& a, const absl::Status& b) {
  const auto cause = [](const absl::Status& status) {
    return status.message().substr(status.message().rfind(' ') + 1);
  };
  return a.code() == b.code() &&
         (a.code() == absl::StatusCode::kDataLoss || cause(a) == cause(b));
}

}  // namespace

void ForAllModels(Property property) {
  int failures = 0;
  for (uint64_t i = 0; i < absl::GetFlag(FLAGS_graphs); ++i) {
    const uint64_t seed = absl::GetFlag(FLAGS_seed) + i;
    Random random(seed);
    const std::unique_ptr<Message> model = RandomModel(random);
    const auto check = [&](const Message& candidate) {
      Random copy = random;
      return property(candidate, copy);
    };
    const absl::Status fault = check(*model);
    if (fault.ok()) continue;
    Shrink(*model, [&](const Message& candidate) {
      return IsSameFault(check(candidate), fault);
    });
    google::protobuf::TextFormat::Printer printer;
    printer.SetSingleLineMode(true);
    printer.SetUseShortRepeatedPrimitives(true);
    printer.SetTruncateStringFieldLongerThan(200);
    std::string text;
    printer.PrintToString(*model, &text);
    ADD_FAILURE() << "--seed=" << seed << " --graphs=1 shrinks to the "
                  << model->GetDescriptor()->name() << "\n"
                  << text << "\n"
                  << check(*model).message();
    if (++failures == absl::GetFlag(FLAGS_failures)) return;
  }
}

void ForAllSoundGraphs(absl::FunctionRef<absl::Status(const Model&)> property) {
  int failures = 0;
  for (uint64_t i = 0; i < absl::GetFlag(FLAGS_graphs); ++i) {
    const uint64_t seed = absl::GetFlag(FLAGS_seed) + i;
    Random random(seed);
    const std::string text = RandomSoundGraph(random);
    proto::GraphDef graph;
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &graph));
    const absl::Status fault = property(ToModel(graph));
    if (fault.ok()) continue;
    ADD_FAILURE() << "--seed=" << seed << " --graphs=1 gives\n"
                  << text << fault.message();
    if (++failures == absl::GetFlag(FLAGS_failures)) return;
  }
}

absl::StatusOr<Model> Edit(const Model& model, std::string_view pipeline) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  ASSIGN_OR_RETURN(auto module, Import(model, &context));
  RETURN_IF_ERROR(RunPipeline(*module, pipeline));
  return Export(*module);
}

bool IsPlainName(std::string_view name) {
  return !name.empty() && absl::ascii_isalpha(name.front()) &&
         std::ranges::all_of(name, [](char c) {
           return absl::ascii_isalnum(c) || c == '_' || c == '/';
         });
}

absl::Status CheckEqual(const Model& expected, const Model& actual,
                        const CompareOptions& options) {
  ASSIGN_OR_RETURN(const Comparison comparison,
                   Compare(expected, actual, options));
  return comparison.equal() ? absl::OkStatus()
                            : absl::DataLossError(comparison.ToText());
}

}  // namespace graphlift::property

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  absl::ParseCommandLine(argc, argv);
  return RUN_ALL_TESTS();
}
