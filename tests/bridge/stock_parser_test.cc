#include "mlir_bridge/io/stock_parser.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "mlir_bridge/values/locations.h"
#include "tests/support/conversion.h"

namespace graphlift {
namespace {

TEST(StockParser, GivesEachOpItsRealPlaceBesideItsNames) {
  mlir::DialectRegistry dialects;
  RegisterDialects(dialects);
  mlir::MLIRContext context(dialects, mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseWithMlir(R"(tf_executor.graph {
%a = tf_executor.island wraps "tf.A"() : () -> () loc(fused["a", "x.py":9:9])
%b = tf_executor.island {
  "tf.B"() : () -> () loc("b")
} loc("b")
%c = tf_executor.island { "tf.C"() : () -> () loc("c") } loc("around")
})",
                                    "m", &context);
  ASSERT_EQ(module.status(), absl::OkStatus());
  std::vector<std::string> seen;
  module->get().walk([&](mlir::Operation* op) {
    const LocationParts parts = SplitLocation(op->getLoc());
    if (parts.names.empty() || op->getName().stripDialect() == "yield") return;
    seen.push_back(absl::StrCat(op->getName().stripDialect().str(), " ",
                                parts.names.front().str(), " ", PlaceOf(op)));
  });
  EXPECT_THAT(seen, testing::ElementsAre("A a m:2:31", "island a m:2:31",
                                         "B b m:4:3", "island b m:3:6",
                                         "C c m:6:27", "island around m:6:6"));
}

}  // namespace
}  // namespace graphlift
