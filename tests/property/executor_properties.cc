// Properties of the way through the executor dialect, which is not exact.

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "gtest/gtest.h"
#include "proto/base/status.h"
#include "tests/property/for_all.h"
#include "tests/property/random_model.h"

namespace graphlift::property {
namespace {

using ::google::protobuf::Message;

absl::StatusOr<std::string> ToExecutorText(const Model& model) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  ASSIGN_OR_RETURN(const auto module,
                   Import(model, &context, {.dialect = Dialect::kExecutor}));
  // What was imported must verify, so a failure here is no refusal.
  absl::StatusOr<std::string> text = SerializeIr(*module);
  return text.ok() ? text : absl::InternalError(text.status().message());
}

absl::StatusOr<Model> Trip(const Model& model) {
  ASSIGN_OR_RETURN(std::string text, ToExecutorText(model));
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  ASSIGN_OR_RETURN(const auto module, ParseIr(std::move(text), &context));
  return Export(*module);
}

TEST(ExecutorProperty, AnyModelIsRefusedCleanlyOrVerifies) {
  int tried = 0;
  int converted = 0;
  ForAllModels([&](const Message& message, Random&) -> absl::Status {
    ++tried;
    const absl::StatusOr<std::string> text = ToExecutorText(ToModel(message));
    if (!text.ok()) {
      const bool is_clean =
          absl::IsInvalidArgument(text.status()) &&
          absl::StrContains(text.status().message(), "error: ");
      return is_clean ? absl::OkStatus() : text.status();
    }
    converted += absl::StrContains(*text, "tf_executor.island") ? 1 : 0;
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    return ParseIr(*text, &context).status();
  });
  EXPECT_GE(converted, tried / 4) << "too few graphs with nodes got through";
}

TEST(ExecutorProperty, ASoundGraphConvertsAndASecondTripChangesNothing) {
  ForAllSoundGraphs([](const Model& model) -> absl::Status {
    ASSIGN_OR_RETURN(const Model once, Trip(model));
    ASSIGN_OR_RETURN(const Model twice, Trip(once));
    return CheckEqual(once, twice);
  });
}

}  // namespace
}  // namespace graphlift::property
