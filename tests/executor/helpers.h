// Short ways to convert, and to look at the result.

#ifndef GRAPHLIFT_TESTS_EXECUTOR_HELPERS_H_
#define GRAPHLIFT_TESTS_EXECUTOR_HELPERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "gtest/gtest.h"
#include "tests/support/conversion.h"

namespace graphlift::executor_test {

struct Outcome {
  std::string text;       // Of an import.
  proto::GraphDef graph;  // Of an export.
  std::string error;
  std::string warnings;

  WarningHandler Collector() {
    return [this](std::string_view line) {
      absl::StrAppend(&warnings, line, "\n");
    };
  }
};

template <typename Message>
Outcome ImportMessage(const Message& message, ImportOptions options = {}) {
  Outcome outcome;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  options.dialect = Dialect::kExecutor;
  options.warn = outcome.Collector();
  const auto module = Import(*Model::FromMessage(message), &context, options);
  outcome.error = module.status().message();
  if (module.ok()) outcome.text = SerializeIr(**module).value();
  return outcome;
}

inline Outcome ImportText(std::string_view graph,
                          const EntryOptions& entry = {}) {
  return ImportMessage(ParseText<proto::GraphDef>(graph), {.entry = entry});
}

inline Outcome ExportText(const std::string& text, ExportOptions options = {}) {
  Outcome outcome;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  options.warn = outcome.Collector();
  const auto module = ParseIr(text, &context, "in.mlir");
  const absl::StatusOr<Model> model =
      module.ok() ? Export(**module, options) : module.status();
  outcome.error = model.status().message();
  if (model.ok()) outcome.graph = model->ToGraphDef().value();
  return outcome;
}

// The graph of a text that must export.
inline proto::GraphDef Exported(const std::string& text,
                                const ExportOptions& options = {}) {
  const Outcome outcome = ExportText(text, options);
  EXPECT_EQ(outcome.error, "");
  return outcome.graph;
}

using Nodes = google::protobuf::RepeatedPtrField<proto::NodeDef>;

// "name = Op(input, ^control)" for each node.
inline std::vector<std::string> Outline(const Nodes& nodes) {
  std::vector<std::string> lines;
  for (const proto::NodeDef& node : nodes) {
    lines.push_back(absl::StrCat(node.name(), " = ", node.op(), "(",
                                 absl::StrJoin(node.input(), ", "), ")"));
  }
  return lines;
}

inline std::string OneLine(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  EXPECT_TRUE(printer.PrintToString(message, &text));
  return std::string(absl::StripAsciiWhitespace(text));
}

// The attribute of a top-level node as a text proto, or "absent".
inline std::string Attr(const proto::GraphDef& graph, std::string_view name,
                        const std::string& key) {
  for (const proto::NodeDef& node : graph.node()) {
    if (node.name() != name) continue;
    return node.attr().contains(key) ? OneLine(node.attr().at(key)) : "absent";
  }
  return "no such node";
}

}  // namespace graphlift::executor_test

#endif  // GRAPHLIFT_TESTS_EXECUTOR_HELPERS_H_
