// Picks a MetaGraph or its graph out of a model, sharing the model's bytes.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/decode_model.h"
#include "proto/formats/model_message.h"
#include "proto/formats/stranded_state.h"
#include "proto/formats/wire_survey.h"

namespace graphlift {
namespace {

using ::graphlift::proto::MetaGraphDef;
using Tags = std::set<std::string_view>;

std::string DescribeTags(const Tags& tags) {
  return Quoted(absl::StrJoin(tags, ","));
}

bool DropsValues(const ReadOptions& options) {
  return options.graph_only && !options.variables && options.checkpoint.empty();
}

class Selector {
 public:
  Selector(const Model& model, const ReadOptions& options)
      : model_(model),
        options_(options),
        bytes_(model.bytes()),
        view_(bytes_.Flatten()) {}

  absl::StatusOr<Model> Run() {
    if (view_.size() >= kMessageSizeLimit) return TooLarge("the model");
    const bool is_saved_model = model_.kind() == ModelKind::kSavedModel;
    const std::vector<std::string_view> meta_graphs =
        is_saved_model
            ? Payloads(view_, proto::SavedModel::kMetaGraphsFieldNumber)
            : std::vector{view_};
    const absl::StatusOr<std::string_view> chosen = Choose(meta_graphs);
    absl::Cord bytes = bytes_;
    if (chosen.ok() && options_.graph_only) {
      bytes = GraphOf(*chosen);
    } else if (chosen.ok() && is_saved_model) {
      bytes = WithOnly(*chosen);
    }
    if (is_damaged_) {
      RETURN_IF_ERROR(SurveyWire(view_, DescriptorOf(model_.kind())).fault);
    }
    RETURN_IF_ERROR(chosen.status());
    if (DropsValues(options_) && options_.warn) {
      for (const std::string& cause : DescribeStrandedState(*chosen))
        options_.warn(FormatWarning(model_.source().path, cause));
    }

    ModelSource source = model_.source();
    // Positions in the text would be those of another MetaGraph.
    if (chosen->data() != meta_graphs.front().data()) source.text.Clear();
    if (options_.graph_only) source.folder.clear();
    if (DropsValues(options_)) source.checkpoint.reset();
    return Model(options_.graph_only ? ModelKind::kGraphDef : model_.kind(),
                 std::move(bytes), std::move(source));
  }

 private:
  std::vector<std::string_view> Payloads(std::string_view message, int number) {
    std::vector<std::string_view> payloads;
    WireReader reader(message);
    for (WireField field; reader.Next(field);) {
      if (field.Holds(number)) payloads.push_back(field.payload);
    }
    is_damaged_ |= !reader.ok();
    return payloads;
  }

  Tags TagsOf(std::string_view meta_graph) {
    Tags tags;
    for (const std::string_view info :
         Payloads(meta_graph, MetaGraphDef::kMetaInfoDefFieldNumber)) {
      const auto more =
          Payloads(info, MetaGraphDef::MetaInfoDef::kTagsFieldNumber);
      tags.insert(more.begin(), more.end());
    }
    return tags;
  }

  absl::StatusOr<std::string_view> Choose(
      const std::vector<std::string_view>& meta_graphs) {
    if (meta_graphs.empty()) return Invalid("this SavedModel has no MetaGraph");
    const Tags wanted(options_.tags.begin(), options_.tags.end());
    if (wanted.empty() && meta_graphs.size() == 1) return meta_graphs.front();
    constexpr size_t kMostListed = 20;
    std::vector<std::string> listed;
    std::vector<std::string_view> matches;
    for (const std::string_view meta_graph : meta_graphs) {
      const Tags tags = TagsOf(meta_graph);
      if (tags == wanted) matches.push_back(meta_graph);
      if (listed.size() < kMostListed) listed.push_back(DescribeTags(tags));
    }
    const std::string choices =
        absl::StrCat(absl::StrJoin(listed, ", "),
                     meta_graphs.size() > kMostListed ? ", ..." : "");
    if (wanted.empty()) {
      return Invalid("this SavedModel has ", meta_graphs.size(),
                     " MetaGraphs; pick one with the option `tags`: ", choices);
    }
    if (matches.empty()) {
      return Invalid("no MetaGraph has exactly the tags ", DescribeTags(wanted),
                     "; the model has ", choices);
    }
    if (matches.size() > 1 && options_.warn) {
      options_.warn(FormatWarning(
          model_.source().path,
          absl::StrCat(matches.size(), " MetaGraphs have the tags ",
                       DescribeTags(wanted),
                       "; taking the first, as TensorFlow does")));
    }
    return matches.front();
  }

  absl::Cord Share(std::string_view part) const {
    return bytes_.Subcord(part.data() - view_.data(), part.size());
  }

  absl::Cord GraphOf(std::string_view meta_graph) {
    absl::Cord graph;
    for (const std::string_view part :
         Payloads(meta_graph, MetaGraphDef::kGraphDefFieldNumber)) {
      graph.Append(Share(part));
    }
    return graph;
  }

  absl::Cord WithOnly(std::string_view meta_graph) const {
    absl::Cord saved_model;
    WireReader reader(view_);
    for (WireField field; reader.Next(field);) {
      if (!field.Holds(proto::SavedModel::kMetaGraphsFieldNumber) ||
          field.payload.data() == meta_graph.data()) {
        saved_model.Append(Share(field.bytes));
      }
    }
    // One piece spares the importer a copy.
    return saved_model.size() == bytes_.size() ? bytes_ : saved_model;
  }

  const Model& model_;
  const ReadOptions& options_;
  absl::Cord bytes_;
  const std::string_view view_;
  bool is_damaged_ = false;
};

}  // namespace

absl::StatusOr<Model> SelectFromModel(const Model& model,
                                      const ReadOptions& options) {
  const bool is_graph = model.kind() == ModelKind::kGraphDef;
  if (options.tags.empty() && (is_graph || !options.graph_only)) return model;
  absl::StatusOr<Model> selected =
      is_graph ? Invalid(
                     "this is a GraphDef, which has no tags; omit "
                     "the option `tags`")
               : Selector(model, options).Run();
  RETURN_IF_ERROR(AtPlace(selected.status(), model.source().path));
  return selected;
}

}  // namespace graphlift
