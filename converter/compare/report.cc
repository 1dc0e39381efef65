// Differences as one line, as a report for a person, and as JSON.

#include <charconv>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "graphlift/compare.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include "proto/base/json.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

using Kind = Difference::Kind;

struct Style {
  std::string_view name;
  std::string_view sign;
  std::string_view color;
};

constexpr std::string_view kBold = "\033[1m";

Style StyleOf(Kind kind) {
  switch (kind) {
    case Kind::kAdded:
      return {"added", "+ ", "\033[32m"};
    case Kind::kRemoved:
      return {"removed", "- ", "\033[31m"};
    case Kind::kReordered:
      return {"reordered", "~ ", "\033[33m"};
    case Kind::kChanged:
      break;
  }
  return {"changed", "~ ", "\033[33m"};
}

std::string JoinParts(std::vector<std::string> parts,
                      std::string_view separator = ": ") {
  std::erase(parts, "");
  return absl::StrJoin(parts, separator);
}

std::string Count(size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

// Such as "function 'f': node 'n'".
std::string OwnerText(const Difference& difference) {
  const auto part = [](std::string_view kind,
                       const std::optional<std::string>& name) {
    return name ? absl::StrCat(kind, " ", Quoted(*name)) : "";
  };
  return JoinParts(
      {part("MetaGraph", difference.meta_graph),
       part("function", difference.function), part("node", difference.node),
       part("variable", difference.variable), part("key", difference.key)});
}

std::string TensorText(const TensorDifference& tensor) {
  std::string text =
      absl::StrCat(tensor.differing, " of ", Count(tensor.elements, "element"),
                   tensor.differing == 1 ? " differs" : " differ",
                   ", first at [", absl::StrJoin(tensor.first_index, ","), "]");
  if (tensor.largest_error) {
    absl::StrAppend(&text, ", largest error ", *tensor.largest_error);
  }
  return text;
}

std::string ValuesText(const Difference& difference) {
  if (difference.tensor) return TensorText(*difference.tensor);
  std::string text = JoinParts({difference.left, difference.right}, " -> ");
  if (difference.kind == Kind::kReordered) text.insert(0, "reordered, ");
  if (!difference.note.empty()) {
    absl::StrAppend(&text, " (", difference.note, ")");
  }
  return text;
}

bool IsWhole(const Difference& difference) {
  return difference.path.empty() &&
         (difference.kind == Kind::kAdded || difference.kind == Kind::kRemoved);
}

// How many nodes, functions or keys the differences touch.
class Tally {
 public:
  void Add(const Difference& difference, bool is_whole,
           const std::optional<std::string>& node) {
    if (is_whole) {
      ++(difference.kind == Kind::kAdded ? added_ : removed_);
    } else {
      changed_.emplace(difference.meta_graph, difference.function, node);
    }
  }

  std::string Text(std::string_view nouns) const {
    const auto part = [](size_t count, std::string_view verb) {
      return count == 0 ? "" : absl::StrCat(count, " ", verb);
    };
    const std::string parts =
        JoinParts({part(added_, "added"), part(removed_, "removed"),
                   part(changed_.size(), "changed")},
                  ", ");
    return parts.empty() ? "" : absl::StrCat(nouns, ": ", parts);
  }

  void Write(llvm::StringRef key, llvm::json::OStream& json) const {
    json.attributeObject(key, [&] {
      json.attribute("added", added_);
      json.attribute("removed", removed_);
      json.attribute("changed", changed_.size());
    });
  }

 private:
  using Name = std::optional<std::string_view>;

  size_t added_ = 0;
  size_t removed_ = 0;
  absl::flat_hash_set<std::tuple<Name, Name, Name>> changed_;
};

struct Summary {
  explicit Summary(absl::Span<const Difference> differences) {
    for (const Difference& each : differences) {
      if (each.node) nodes.Add(each, IsWhole(each), each.node);
      if (each.key) variables.Add(each, IsWhole(each), each.key);
      if (each.function) {
        functions.Add(each, IsWhole(each) && !each.node, std::nullopt);
      }
    }
  }

  Tally nodes;
  Tally functions;
  Tally variables;
};

absl::Span<const Difference> Shown(absl::Span<const Difference> differences,
                                   const ReportOptions& options) {
  return options.limit == 0 ? differences
                            : differences.subspan(0, options.limit);
}

// An empty name is still a name.
llvm::json::Value NameOrNull(const std::optional<std::string>& name) {
  return name ? JsonText(*name) : llvm::json::Value(nullptr);
}

void WriteError(std::optional<double> error, llvm::json::OStream& json) {
  if (!error) return json.value(nullptr);
  // JSON has no such numbers, and a null would pass a test for a small error.
  if (std::isnan(*error)) return json.value("NaN");
  if (std::isinf(*error)) return json.value("Infinity");
  // LLVM would write the decimal comma of the caller's locale.
  char digits[32];
  const char* end =
      std::to_chars(std::begin(digits), std::end(digits), *error).ptr;
  json.rawValue(llvm::StringRef(digits, end - digits));
}

void WriteTensor(const TensorDifference& tensor, llvm::json::OStream& json) {
  json.attribute("elements", tensor.elements);
  json.attribute("differing", tensor.differing);
  json.attribute("first_index", llvm::json::Array(tensor.first_index));
  json.attributeBegin("largest_error");
  WriteError(tensor.largest_error, json);
  json.attributeEnd();
}

// As in the JSON of `info`, every key is always there.
void WriteDifference(const Difference& difference, llvm::json::OStream& json) {
  json.attribute("kind", JsonText(StyleOf(difference.kind).name));
  json.attribute("meta_graph", NameOrNull(difference.meta_graph));
  json.attribute("function", NameOrNull(difference.function));
  json.attribute("node", NameOrNull(difference.node));
  json.attribute("path", JsonText(difference.path));
  json.attribute("left", TextOrNull(difference.left));
  json.attribute("right", TextOrNull(difference.right));
  json.attribute("note", TextOrNull(difference.note));
  if (difference.tensor) {
    json.attributeObject("tensor",
                         [&] { WriteTensor(*difference.tensor, json); });
  } else {
    json.attribute("tensor", nullptr);
  }
}

}  // namespace

std::string Difference::ToString() const {
  std::string values = ValuesText(*this);
  if (kind == Kind::kAdded || kind == Kind::kRemoved) {
    values = absl::StrCat(StyleOf(kind).name, " ", values);
  }
  return Escaped(JoinParts({OwnerText(*this), path, values}));
}

std::string Comparison::ToText(const ReportOptions& options) const {
  if (equal()) return "";
  std::string text;
  const auto add_line = [&](std::string_view color, const auto&... parts) {
    absl::StrAppend(&text, options.color ? color : "",
                    Escaped(absl::StrCat(parts...)),
                    options.color ? "\033[0m\n" : "\n");
  };
  if (!left_name.empty() && !right_name.empty()) {
    add_line(kBold, "--- ", left_name);
    add_line(kBold, "+++ ", right_name);
  }
  const absl::Span<const Difference> shown = Shown(differences, options);
  std::string heading;
  for (const Difference& difference : shown) {
    const Style style = StyleOf(difference.kind);
    const std::string owner = OwnerText(difference);
    const std::string values = ValuesText(difference);
    if (owner.empty() || IsWhole(difference)) {
      heading.clear();
      add_line(style.color, style.sign,
               JoinParts({owner, difference.path, values}));
      continue;
    }
    if (owner != heading) add_line(kBold, "~ ", heading = owner);
    add_line(style.color, "    ", style.sign,
             JoinParts({difference.path, values}));
  }
  if (const size_t rest = differences.size() - shown.size(); rest > 0) {
    absl::StrAppend(&text, "... and ", rest, " more\n");
  }
  const Summary summary(differences);
  add_line(kBold, JoinParts({Count(differences.size(), "difference"),
                             summary.nodes.Text("nodes"),
                             summary.functions.Text("functions"),
                             summary.variables.Text("variables")},
                            "; "));
  return text;
}

std::string Comparison::ToJson(const ReportOptions& options) const {
  const absl::Span<const Difference> shown = Shown(differences, options);
  const Summary summary(differences);
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("left", TextOrNull(left_name));
    json.attribute("right", TextOrNull(right_name));
    json.attribute("equal", equal());
    summary.nodes.Write("nodes", json);
    summary.functions.Write("functions", json);
    if (variables) summary.variables.Write("variables", json);
    json.attributeArray("differences", [&] {
      for (const Difference& difference : shown) {
        json.object([&] {
          WriteDifference(difference, json);
          if (!variables) return;
          json.attribute("variable", NameOrNull(difference.variable));
          json.attribute("key", NameOrNull(difference.key));
        });
      }
    });
    json.attribute("omitted", differences.size() - shown.size());
  });
  stream << "\n";
  return EscapedJson(text);
}

}  // namespace graphlift
