// A summary for a person: short sections, each with a bounded table.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "converter/inspect/summary.h"
#include "converter/inspect/wording.h"

namespace graphlift::inspect {
namespace {

using Row = std::vector<std::string>;

constexpr size_t kMostRows = 10;
constexpr size_t kAllRows = SIZE_MAX;

std::string InFunction(std::string_view function) {
  return function.empty() ? "" : " in function " + Printable(function);
}

class Page {
 public:
  std::string Take() { return std::move(text_); }

  void Line(std::string_view line) { absl::StrAppend(&text_, line, "\n"); }

  void Fact(std::string_view name, std::string_view value) {
    if (!value.empty()) Line(absl::StrCat(name, ": ", value));
  }

  // Writes `heading` and a row for each of the first `limit` items, if any.
  template <typename Items, typename MakeRow>
  void Section(std::string_view heading, const Items& items, size_t limit,
               MakeRow make_row) {
    if (items.empty()) return;
    std::vector<Row> rows;
    for (const auto& item : items) {
      if (rows.size() == limit) break;
      rows.push_back(make_row(item));
    }
    Line(absl::StrCat("\n", heading));
    Table(rows);
    if (items.size() > limit) {
      Line(absl::StrCat("  ... and ", items.size() - limit, " more"));
    }
  }

 private:
  // A cell beyond this sticks out instead of widening its column.
  static constexpr size_t kWidestColumn = 64;

  void Table(const std::vector<Row>& rows) {
    std::vector<size_t> widths(rows.front().size());
    for (const Row& row : rows) {
      for (size_t i = 0; i < row.size(); ++i) {
        widths[i] = std::max(widths[i], std::min(row[i].size(), kWidestColumn));
      }
    }
    for (const Row& row : rows) {
      std::string line;
      for (size_t i = 0; i < row.size(); ++i) {
        if (widths[i] == 0) continue;
        absl::StrAppend(&line, "  ", row[i]);
        line.append(widths[i] - std::min(widths[i], row[i].size()), ' ');
      }
      Line(absl::StripTrailingAsciiWhitespace(line));
    }
  }

  std::string text_;
};

void WriteFacts(const Summary& summary, Page& page) {
  const auto& info = summary.meta_graph->meta_info_def();
  page.Fact("Tags", Printable(absl::StrJoin(info.tags(), ",")));
  page.Fact("TensorFlow", Printable(info.tensorflow_version()));
  const auto producer = ProducerOf(*summary.graph);
  const int min_consumer = summary.graph->versions().min_consumer();
  page.Fact("Producer version",
            absl::StrCat(producer ? absl::StrCat(*producer) : "not given",
                         min_consumer == 0 ? ""
                                           : absl::StrCat(" (consumers from ",
                                                          min_consumer, ")")));
  const auto& functions = summary.graph->library().function();
  int64_t in_functions = 0;
  for (const auto& function : functions)
    in_functions += function.node_def_size();
  page.Fact(
      "Graph",
      absl::StrCat(
          CountText(summary.graph->node_size(), "node"),
          functions.empty()
              ? ""
              : absl::StrCat(", and ", CountText(in_functions, "node"), " in ",
                             CountText(functions.size(), "function"))));
  std::vector<std::string> weights;
  for (const auto& [total, noun] : {std::pair(summary.constants, "constant"),
                                    std::pair(summary.variables, "variable")}) {
    if (total.count == 0) continue;
    weights.push_back(absl::StrCat(SizeText(total.bytes), " in ",
                                   CountText(total.count, noun)));
  }
  page.Fact("Weights", absl::StrJoin(weights, ", "));
}

void WriteSignature(const Signature& signature, Page& page) {
  std::vector<Row> rows;
  for (const auto& [side, tensors] :
       {std::pair("input", &signature.inputs),
        std::pair("output", &signature.outputs)}) {
    for (const SignatureTensor& tensor : *tensors) {
      rows.push_back({side, Printable(tensor.key), TypeText(tensor.type),
                      Printable(absl::StrJoin(tensor.names, ", "))});
    }
  }
  if (rows.empty()) rows.push_back({"no inputs or outputs"});
  page.Section(absl::StrCat("Signature ", Printable(signature.key),
                            signature.method.empty()
                                ? ""
                                : " (" + Printable(signature.method) + ")"),
               rows, kAllRows, std::identity());
}

// As many to a line as fit, since a model has dozens.
void WriteOps(std::string_view heading, const std::vector<OpCount>& ops,
              Page& page) {
  constexpr size_t kWidth = 78;
  std::vector<Row> lines;
  for (const auto& [op, count] : ops) {
    const std::string entry = absl::StrCat(Printable(op), " ", count);
    if (!lines.empty()) lines.back()[0] += ",";
    if (lines.empty() || lines.back()[0].size() + entry.size() + 2 > kWidth) {
      lines.push_back({entry});
    } else {
      absl::StrAppend(&lines.back()[0], " ", entry);
    }
  }
  page.Section(heading, lines, kAllRows, std::identity());
}

// The totals say "at least" if they lack a layer.
void WriteLayers(const std::vector<Layer>& layers, Page& page) {
  const auto total = [&](std::optional<int64_t> Layer::* count,
                         std::string_view noun) {
    int64_t sum = 0;
    bool is_whole = true;
    for (const Layer& layer : layers) {
      sum = AddBytes(sum, (layer.*count).value_or(0));
      is_whole &= (layer.*count).has_value();
    }
    return (is_whole ? "" : "at least ") + CountText(sum, noun);
  };
  const auto cell = [](std::optional<int64_t> count, std::string_view noun) {
    return !count       ? absl::StrCat("? ", noun, "s")
           : *count > 0 ? CountText(*count, noun)
                        : "-";
  };
  page.Section(absl::StrCat("Layers: ", total(&Layer::parameters, "parameter"),
                            ", ", total(&Layer::multiply_adds, "multiply-add")),
               layers, kAllRows, [&](const Layer& layer) {
                 return Row{Printable(layer.name),
                            TypeText({layer.dtype, &layer.shape}),
                            cell(layer.parameters, "parameter"),
                            cell(layer.multiply_adds, "multiply-add"),
                            Printable(absl::StrJoin(layer.ops, ", "))};
               });
}

void WriteSummary(const Summary& summary, Page& page) {
  WriteFacts(summary, page);
  for (const Signature& signature : summary.signatures) {
    WriteSignature(signature, page);
  }
  const auto endpoint_row = [](const Endpoint& end) {
    return Row{Printable(end.name), Printable(end.op), TypeText(end.type)};
  };
  page.Section("Likely inputs", summary.inputs, kMostRows, endpoint_row);
  page.Section("Likely outputs", summary.outputs, kMostRows, endpoint_row);
  if (summary.layers != nullptr) WriteLayers(*summary.layers, page);
  WriteOps("Ops", summary.ops, page);
  WriteOps("Ops that are not TensorFlow's", summary.custom_ops, page);

  std::vector<const proto::FunctionDef*> functions;
  for (const auto& function : summary.graph->library().function()) {
    functions.push_back(&function);
  }
  std::ranges::stable_sort(functions, std::greater(),
                           &proto::FunctionDef::node_def_size);
  page.Section("Functions", functions, kMostRows, [](const auto* function) {
    const proto::OpDef& signature = function->signature();
    return Row{Printable(signature.name()),
               CountText(function->node_def_size(), "node"),
               CountText(signature.input_arg_size(), "argument"),
               CountText(signature.output_arg_size(), "result")};
  });
  page.Section(
      "Largest tensors", summary.largest, kAllRows, [](const Weight& weight) {
        return Row{SizeText(weight.bytes), TypeText(weight.type),
                   weight.is_variable ? "variable" : "constant",
                   Printable(weight.name) + InFunction(weight.function)};
      });
  page.Section("Dangling references", summary.dangling, kMostRows,
               [](const Dangling& dangling) {
                 return Row{std::string(dangling.kind),
                            Printable(dangling.name),
                            absl::StrCat("named by ", Printable(dangling.user),
                                         InFunction(dangling.function))};
               });
}

void WriteCheckpoint(const Checkpoint& checkpoint, Page& page) {
  const std::string heading =
      absl::StrCat("Checkpoint ", Printable(checkpoint.place()), ", ",
                   CountText(std::ssize(checkpoint.entries()), "key"));
  if (checkpoint.entries().empty()) page.Line("\n" + heading);
  page.Section(heading, checkpoint.entries(), kMostRows,
               [](const CheckpointEntry& entry) {
                 return Row{TypeText({entry.dtype, &entry.shape}),
                            Printable(entry.key)};
               });
}

}  // namespace

std::string SummariesAsText(const Model& model,
                            const std::vector<Summary>& summaries,
                            const std::optional<Checkpoint>& checkpoint) {
  Page page;
  page.Fact("File", Printable(model.source().path));
  page.Fact("Kind", ModelKindName(model.kind()));
  page.Fact("Encoding", EncodingName(model.source()));
  if (summaries.empty()) page.Fact("MetaGraphs", "none");
  for (size_t i = 0; i < summaries.size(); ++i) {
    if (summaries.size() > 1) {
      page.Line(absl::StrCat("\n== MetaGraph ", i + 1, " of ", summaries.size(),
                             " ==\n"));
    }
    WriteSummary(summaries[i], page);
  }
  if (checkpoint) WriteCheckpoint(*checkpoint, page);
  return page.Take();
}

}  // namespace graphlift::inspect
