// The shortcuts for large text protos give what protobuf makes of the whole.

#include "proto/formats/text_runs.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "proto/base/wire.h"
#include "proto/formats/text_proto.h"
#include "tests/support/parse_text.h"

namespace graphlift {
namespace {

constexpr std::string_view kNode = R"(node {
  name: "a"
  input: "b"
  attr {
    key: "N"
    value {
      i: 1
    }
  }
  attr {
    key: "T"
  }
  experimental_type {
  }
}
)";

// What follows `nodes` makes them a run that is not the last.
std::string InLargeText(std::string_view nodes) {
  return absl::StrCat(nodes, "node {\n  name: '", std::string(1 << 18, 'x'),
                      "'\n}\n", kNode);
}

// Nothing after an error or a warning.
std::optional<std::string> ParseWhole(const std::string& text) {
  proto::GraphDef graph;
  bool has_warned = false;
  const auto warn = [&](std::string_view) { has_warned = true; };
  if (!ParseTextProto(text, "", warn, graph).ok() || has_warned)
    return std::nullopt;
  return SerializeDeterministically(graph);
}

TEST(TextRuns, AnyLineAnywhereInANodeReadsAsInTheWhole) {
  int taken = 0;
  for (const std::string_view line :
       {"# }\n", "  name: ''\n", "  op: 'Neg'\n", "  input: ''\n", "  input:\n",
        "  attr {\n", "  }\n", "}\n", "node {\n", "  } node {\n",
        "  } library {\n", "  attr {\n    key: 'A'\n  }\n",
        "  attr {\n    key: 'T'\n  }\n", "  attr { key: 'Z' } device: ''\n",
        "  experimental_type {}\n", "  experimental_debug_info {}\n"}) {
    for (size_t at = 0; at < kNode.size(); at = kNode.find('\n', at) + 1) {
      const std::string node = std::string(kNode).insert(at, line);
      const std::string text = InLargeText(absl::StrCat(kNode, node));
      const std::optional<std::string> wire = ParseGraphInRuns(text);
      if (!wire) continue;
      ++taken;
      EXPECT_TRUE(wire == ParseWhole(text)) << node;
    }
  }
  EXPECT_GT(taken, 30);
}

TEST(TextRuns, FieldsInAnyOrderPrintAsInTheWhole) {
  std::vector<std::string> fields;
  for (const char* text :
       {"name: 'a'", "input: 'b'", "attr { key: 'N' value { i: 1 } }",
        "attr { key: 'N' value { i: 2 } }", "attr { key: 'T' value {} }",
        "experimental_type {}"}) {
    fields.push_back(ParseText<proto::NodeDef>(text).SerializeAsString());
  }
  std::ranges::sort(fields);
  std::string wire;
  do {
    for (size_t count = 0; count <= fields.size(); ++count) {
      AppendField(proto::GraphDef::kNodeFieldNumber,
                  absl::StrJoin(absl::MakeSpan(fields).first(count), ""), wire);
    }
  } while (std::ranges::next_permutation(fields).found);

  proto::GraphDef graph;
  ASSERT_TRUE(graph.ParseFromString(wire));
  std::string expected;
  ASSERT_TRUE(google::protobuf::TextFormat::PrintToString(graph, &expected));
  EXPECT_TRUE(PrintGraphInRuns(absl::Cord(wire)) == expected);
}

}  // namespace
}  // namespace graphlift
