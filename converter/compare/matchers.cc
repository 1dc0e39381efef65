#include "graphlift/matchers.h"

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

class FirstError : public google::protobuf::io::ErrorCollector {
 public:
  void RecordError(int line, int column, std::string_view message) override {
    status_.Update(
        AtPlace(Invalid(message),
                absl::StrCat("<expected graph>:", line + 1, ":", column + 1)));
  }

  const absl::Status& status() const { return status_; }

 private:
  absl::Status status_;
};

absl::StatusOr<Model> ParseGraph(std::string_view text) {
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  proto::GraphDef graph;
  if (!parser.ParseFromString(text, &graph)) return error.status();
  return Model::FromMessage(graph);
}

void PrintSummary(ModelKind kind, size_t size, std::ostream* out) {
  *out << "a " << ModelKindName(kind) << " of " << size << " bytes";
}

void Describe(const absl::StatusOr<Model>& expected,
              const CompareOptions& options, std::ostream* out) {
  PrintTo(expected, out);
  if (options.semantic) *out << " in meaning";
  if (!options.ignore.empty()) {
    *out << ", ignoring " << absl::StrJoin(options.ignore, ", ");
  }
}

}  // namespace

bool ModelMatcher::Matches(const absl::StatusOr<Model>& actual,
                           std::ostream* explanation) const {
  const auto compare = [&]() -> absl::StatusOr<Comparison> {
    RETURN_IF_ERROR(expected_.status());
    RETURN_IF_ERROR(actual.status());
    return Compare(*expected_, *actual, options_);
  };
  const absl::StatusOr<Comparison> comparison = compare();
  if (!comparison.ok()) {
    ADD_FAILURE() << comparison.status().message();
    return false;
  }
  if (explanation != nullptr && !comparison->equal()) {
    *explanation << "which differs (expected -> actual):\n"
                 << comparison->ToText();
  }
  return comparison->equal();
}

void ModelMatcher::DescribeTo(std::ostream* out) const {
  *out << "equals ";
  Describe(expected_, options_, out);
}

void ModelMatcher::DescribeNegationTo(std::ostream* out) const {
  *out << "differs from ";
  Describe(expected_, options_, out);
}

ModelMatcher EqualsGraph(std::string_view text, CompareOptions options) {
  return {ParseGraph(text), std::move(options)};
}

void PrintTo(const Model& model, std::ostream* out) {
  PrintSummary(model.kind(), model.bytes().size(), out);
  if (!model.source().path.empty()) *out << " from " << model.source().path;
}

void PrintTo(const absl::StatusOr<Model>& model, std::ostream* out) {
  if (model.ok()) {
    PrintTo(*model, out);
  } else {
    *out << model.status().message();
  }
}

namespace proto {

void PrintTo(const GraphDef& graph, std::ostream* out) {
  PrintSummary(ModelKind::kGraphDef, graph.ByteSizeLong(), out);
}

void PrintTo(const MetaGraphDef& meta_graph, std::ostream* out) {
  PrintSummary(ModelKind::kMetaGraph, meta_graph.ByteSizeLong(), out);
}

void PrintTo(const SavedModel& saved_model, std::ostream* out) {
  PrintSummary(ModelKind::kSavedModel, saved_model.ByteSizeLong(), out);
}

}  // namespace proto
}  // namespace graphlift
