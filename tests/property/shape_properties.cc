// Properties of inference, folding and checking.

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "graphlift/check.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "graphlift/shapes.h"
#include "gtest/gtest.h"
#include "proto/base/status.h"
#include "tests/property/for_all.h"
#include "tests/property/random_model.h"

namespace graphlift::property {
namespace {

using ::google::protobuf::Message;

absl::Status CheckSound(const Model& model) {
  ASSIGN_OR_RETURN(const std::vector<Problem> problems, Check(model));
  return problems.empty() ? absl::OkStatus()
                          : Invalid(ProblemsAsJson(problems));
}

TEST(ShapeProperty, InferredIrComesBackExactly) {
  ForAllModels([](const Message& message, Random&) -> absl::Status {
    const Model model = ToModel(message);
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    ASSIGN_OR_RETURN(const auto module,
                     Import(model, &context, {.infer_shapes = true}));
    ASSIGN_OR_RETURN(std::string text, SerializeIr(*module));
    ASSIGN_OR_RETURN(const auto read, ParseIr(std::move(text), &context));
    ASSIGN_OR_RETURN(const Model back, Export(*read));
    return CheckEqual(model, back);
  });
}

TEST(ShapeProperty, AnyModelCanBeCheckedAndFolded) {
  ForAllModels([](const Message& message, Random&) -> absl::Status {
    RETURN_IF_ERROR(Check(ToModel(message)).status());
    return Edit(ToModel(message), "fold-constants,infer-shapes{annotate=true}")
        .status();
  });
}

TEST(ShapeProperty, FoldingAndAnnotatingKeepAGraphSound) {
  int sound = 0;
  ForAllSoundGraphs([&](const Model& model) -> absl::Status {
    if (!CheckSound(model).ok()) return absl::OkStatus();
    ++sound;
    ASSIGN_OR_RETURN(const Model folded, Edit(model, "fold-constants"));
    ASSIGN_OR_RETURN(const Model annotated, InferShapes(folded));
    return CheckSound(annotated);
  });
  EXPECT_GT(sound, 0);
}

}  // namespace
}  // namespace graphlift::property
