// What tells of a model and leaves it as it is.

#include "python/native/call.h"

// The rest follows Python's headers.
#include <cstddef>
#include <optional>

#include "converter/frontend/diff.h"
#include "converter/frontend/look.h"
#include "converter/frontend/option_names.h"
#include "graphlift/check.h"
#include "graphlift/roundtrip.h"

namespace graphlift::python {
namespace {

std::string Info(const Model& model, const std::string& signature,
                 bool infer_shapes) {
  return Call([&](const WarningHandler& warn) {
    return frontend::Describe(model,
                              {.signature = signature,
                               .infer_shapes = infer_shapes,
                               .describe = {.json = true, .warn = warn}});
  });
}

std::string Draw(const Model& model, const std::string& signature,
                 bool main_graph, const std::string& function,
                 std::optional<int> depth, const std::string& around,
                 int radius, bool infer_shapes) {
  return Call([&](const WarningHandler& warn) {
    return frontend::Draw(model, {.signature = signature,
                                  .main_graph = main_graph,
                                  .draw = {.depth = depth,
                                           .around = around,
                                           .radius = radius,
                                           .function = function,
                                           .warn = warn,
                                           .shapes = infer_shapes}});
  });
}

// Gives their JSON, and then the line for each.
std::vector<std::string> FindProblems(const Model& model) {
  std::vector<Problem> problems = Call([&](auto&&) { return Check(model); });
  for (Problem& problem : problems)
    problem.cause = frontend::NameFlags(problem.cause);
  std::vector<std::string> texts = {ProblemsAsJson(problems)};
  for (const Problem& problem : problems)
    texts.push_back(FormatProblem(problem));
  return texts;
}

Comparison Diff(const Model& left, const Model& right,
                const std::string& signature, bool semantic,
                const std::vector<std::string>& ignore, bool variables) {
  const CompareOptions options = {
      .semantic = semantic, .ignore = ignore, .variables = variables};
  return Call([&](const WarningHandler& warn) {
    absl::StatusOr<Comparison> comparison = frontend::Diff(
        left, right,
        {.signature = signature, .compare = options, .warn = warn});
    // Models that share their values have none that could differ.
    const bool shares_values =
        left.source().checkpoint == right.source().checkpoint &&
        left.source().folder == right.source().folder;
    if (comparison.ok() && !shares_values)
      frontend::WarnOfSideFiles(left.source(), right.source(), options, warn);
    return comparison;
  });
}

Comparison GoAndReturn(const Model& model, IrFormat format) {
  return Call([&](const WarningHandler& warn) {
    return RoundTrip(model, {.format = format, .warn = warn});
  });
}

}  // namespace

void BindReports(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::class_<Comparison>(module, "Comparison")
      .def_prop_ro(
          "count",
          [](const Comparison& self) { return self.differences.size(); })
      .def("to_text",
           [](const Comparison& self, size_t limit) {
             return self.ToText({.limit = limit});
           })
      .def("to_json",
           [](const Comparison& self) { return self.ToJson({.limit = 0}); });
  module.def("info", Info);
  module.def("draw", Draw, "model"_a, "signature"_a, "main_graph"_a,
             "function"_a, "depth"_a.none(), "around"_a, "radius"_a,
             "infer_shapes"_a);
  module.def("find_problems", FindProblems);
  module.def("diff", Diff);
  module.def("round_trip", GoAndReturn);
}

}  // namespace graphlift::python
