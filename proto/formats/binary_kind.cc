#include "proto/formats/binary_kind.h"

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/formats/model_message.h"
#include "proto/formats/wire_survey.h"

namespace graphlift {
namespace {

// The top level of a message of an ordinary model.
struct Outline {
  int last_field;
  int number_field;  // The one field that is not length-delimited, or 0.
  int inner_field;   // The way to the nodes.
};

// From the outside in.
constexpr Outline kOutlines[] = {
    {proto::SavedModel::kMetaGraphsFieldNumber,
     proto::SavedModel::kSavedModelSchemaVersionFieldNumber,
     proto::SavedModel::kMetaGraphsFieldNumber},
    {proto::MetaGraphDef::kObjectGraphDefFieldNumber, 0,
     proto::MetaGraphDef::kGraphDefFieldNumber},
    {proto::GraphDef::kDebugInfoFieldNumber,
     proto::GraphDef::kVersionFieldNumber, proto::GraphDef::kNodeFieldNumber},
    {proto::NodeDef::kExperimentalTypeFieldNumber, 0,
     proto::NodeDef::kOpFieldNumber},
};

// Whether only known fields lead to a first node with an op. This needs no
// descriptors, whose pool takes longer to build than a small graph to import.
bool IsOrdinary(std::string_view message, ModelKind kind) {
  const size_t first = kind == ModelKind::kSavedModel  ? 0
                       : kind == ModelKind::kMetaGraph ? 1
                                                       : 2;
  for (const Outline& outline : absl::MakeSpan(kOutlines).subspan(first)) {
    std::string_view inner;
    WireReader reader(message);
    for (WireField field; reader.Next(field);) {
      if (field.number > outline.last_field ||
          field.is_length_delimited == (field.number == outline.number_field)) {
        return false;
      }
      if (inner.empty() && field.number == outline.inner_field) {
        inner = field.payload;
      }
    }
    if (!reader.ok()) return false;
    message = inner;
  }
  return CouldBeOpName(message);
}

struct Candidate : WireSurvey {
  ModelKind kind;

  bool IsClean() const { return fault.ok() && unknown_bytes == 0; }
  bool IsConvincing() const { return IsClean() || (fault.ok() && nodes > 0); }
  // The lowest is the best.
  auto Rank() const {
    return std::tuple(!fault.ok(), unknown_bytes, nodes == 0);
  }
};

// The best comes first, and a GraphDef first among equals.
std::vector<Candidate> SurveyEachKind(std::string_view bytes) {
  std::vector<Candidate> candidates;
  for (const ModelKind kind : kModelKinds) {
    candidates.push_back({SurveyWire(bytes, DescriptorOf(kind)), kind});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::Rank);
  return candidates;
}

// An ONNX model starts with a small version, and has its graph in field 7.
bool StartsLikeOnnx(std::string_view bytes) {
  constexpr char kVersionTag = 0x08;
  constexpr char kGraphTag = 0x3A;
  if (!bytes.starts_with(kVersionTag)) return false;
  WireReader reader(bytes);
  for (WireField field; reader.Next(field) && field.number < 7;) {
    bytes.remove_prefix(field.bytes.size());
  }
  return bytes.starts_with(kGraphTag);
}

// What text tools do to a binary file is beyond repair, but easy to tell.
std::string_view TextToolHint(std::string_view bytes) {
  if (bytes.starts_with("\r\n")) {
    return "; its line endings seem to have been converted, so copy it again "
           "as a binary file";
  }
  constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
  if (absl::StrContains(bytes.substr(0, 4096), kReplacementCharacter)) {
    return "; it seems to have been saved as text, so copy it again as a "
           "binary file";
  }
  return "";
}

// The faulty reading that went furthest, if it went far enough to be believed.
const Candidate* FindDamagedModel(const std::vector<Candidate>& candidates) {
  const auto progress = [](const Candidate& candidate) {
    return std::pair(candidate.nodes, candidate.known_fields);
  };
  const Candidate* furthest = nullptr;
  for (const Candidate& candidate : candidates) {
    const bool is_believable =
        candidate.nodes > 0 ||
        (candidate.is_truncated && candidate.unknown_bytes == 0);
    if (!candidate.fault.ok() && is_believable &&
        (furthest == nullptr || progress(candidate) > progress(*furthest))) {
      furthest = &candidate;
    }
  }
  return furthest;
}

absl::StatusOr<BinaryReading> ReadUnconvincing(
    std::string_view bytes, const std::vector<Candidate>& candidates) {
  const Candidate& best = candidates.front();
  if (StartsLikeOnnx(bytes)) {
    return Invalid("this is an ONNX model, not a TensorFlow graph");
  }
  if (const Candidate* damaged = FindDamagedModel(candidates)) {
    return Invalid(damaged->fault.message(), TextToolHint(bytes));
  }
  if (!best.fault.ok()) {
    return Invalid(
        "not a GraphDef, MetaGraph or SavedModel, in binary, text or JSON: it "
        "starts with the bytes ",
        absl::BytesToHexString(bytes.substr(0, 8)), TextToolHint(bytes));
  }
  if (best.has_wrong_types) {
    return Invalid(
        "this is a binary protobuf of some other message, not a GraphDef, "
        "MetaGraph or SavedModel; if it is one of those, say which with "
        "the option `kind`");
  }
  return BinaryReading{
      .kind = best.kind,
      .is_convincing = false,
      .warning = absl::StrCat(
          "read as a ", ModelKindName(best.kind), ", but it has no nodes and ",
          best.unknown_bytes, " of its ", bytes.size(),
          " bytes are unknown fields; it may be some other message")};
}

absl::StatusOr<BinaryReading> ReadBest(
    std::string_view bytes, const std::vector<Candidate>& candidates) {
  const Candidate& best = candidates[0];
  const Candidate& second = candidates[1];
  if (best.nodes == 0 && best.garbled_nodes > 0) {
    const WireSurvey ops = SurveyWire(bytes, *proto::OpList::descriptor());
    if (ops.fault.ok() && ops.unknown_bytes == 0) {
      return Invalid(
          "this is an OpList, not a model; op definitions are given with "
          "the option `ops`");
    }
  }
  if (!best.IsConvincing()) return ReadUnconvincing(bytes, candidates);
  if (best.nodes > 0 || best.Rank() != second.Rank()) {
    return BinaryReading{.kind = best.kind};
  }
  const std::string tie = absl::StrCat(
      "the content is ambiguous: it reads as a ", ModelKindName(best.kind),
      " and as a ", ModelKindName(second.kind));
  if (best.kind != ModelKind::kGraphDef) {
    return Invalid(tie, "; say which it is with the option `kind`");
  }
  return BinaryReading{
      .warning = absl::StrCat(
          tie, "; taking the first, unless the option `kind` is given")};
}

absl::StatusOr<BinaryReading> ReadRequested(
    const std::vector<Candidate>& candidates, ModelKind kind) {
  const Candidate& best = candidates.front();
  const Candidate& requested =
      *std::ranges::find(candidates, kind, &Candidate::kind);
  if (best.IsConvincing() && best.nodes > 0 && !requested.IsClean() &&
      (requested.nodes == 0 || !requested.fault.ok())) {
    return WrongKind(best.kind, kind);
  }
  RETURN_IF_ERROR(requested.fault);
  return BinaryReading{.kind = kind, .is_convincing = requested.IsConvincing()};
}

}  // namespace

absl::StatusOr<BinaryReading> ChooseBinaryReading(
    std::string_view bytes, std::optional<ModelKind> requested) {
  for (const ModelKind kind : kModelKinds) {
    if (requested.value_or(kind) == kind && IsOrdinary(bytes, kind)) {
      return BinaryReading{.kind = kind};
    }
  }
  const std::vector<Candidate> candidates = SurveyEachKind(bytes);
  return requested ? ReadRequested(candidates, *requested)
                   : ReadBest(bytes, candidates);
}

}  // namespace graphlift
