#include "proto/formats/text_runs.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "google/protobuf/arena.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "proto/base/threads.h"
#include "proto/base/wire.h"
#include "proto/formats/loss.h"
#include "proto/formats/text_proto.h"

namespace graphlift {
namespace {

using ::google::protobuf::Arena;

// No string holds a line break, so a cut parts no token. And if each piece
// parses, each cut was at the top level.
std::vector<std::string_view> CutBeforeNodes(std::string_view text) {
  constexpr size_t kPieceSize = 128 << 10;
  std::vector<std::string_view> pieces;
  for (size_t cut; (cut = text.find("\nnode {", kPieceSize)) != text.npos;) {
    // Both get the line break, which tells that a carriage return is none.
    pieces.push_back(text.substr(0, cut + 1));
    text.remove_prefix(cut);
  }
  pieces.push_back(text);
  return pieces;
}

// Fields other than nodes must be in the last piece, to be written last.
std::optional<std::string> ParsePiece(std::string_view piece, bool is_last) {
  Arena arena;
  auto& graph = *Arena::Create<proto::GraphDef>(&arena);
  bool is_plain = true;
  const auto warn = [&](std::string_view) { is_plain = false; };
  if (!ParseTextProto(piece, "", warn, graph).ok() || !is_plain ||
      graph.ByteSizeLong() >= kMessageSizeLimit) {
    return std::nullopt;
  }
  std::string wire = SerializeDeterministically(graph);
  graph.clear_node();
  if (!is_last && graph.ByteSizeLong() != 0) return std::nullopt;
  return wire;
}

std::optional<std::string> PrintIfLossless(proto::GraphDef& graph) {
  const auto losses = RemoveWhatIsLost(graph, Encoding::kText);
  if (!losses.ok() || !losses->empty()) return std::nullopt;
  std::string text;
  google::protobuf::io::StringOutputStream stream(&text);
  if (!PrintTextProto(graph, stream)) return std::nullopt;
  text.shrink_to_fit();
  return text;
}

std::optional<std::string> PrintNodes(
    absl::Span<const std::string_view> nodes) {
  Arena arena;
  auto& graph = *Arena::Create<proto::GraphDef>(&arena);
  for (const std::string_view node : nodes) {
    if (!MergeWire(node, /*depth=*/1, *graph.add_node()).ok())
      return std::nullopt;
  }
  return PrintIfLossless(graph);
}

}  // namespace

std::optional<std::string> ParseGraphInRuns(std::string_view text) {
  const std::vector<std::string_view> pieces = CutBeforeNodes(text);
  if (pieces.size() < 2) return std::nullopt;
  std::string wire;
  wire.reserve(text.size() / 2);  // Room that stays unused costs nothing.
  const absl::Status status = MapRuns(
      pieces, /*length=*/1,
      [&](absl::Span<const std::string_view> run) {
        return ParsePiece(run.front(), run.data() == &pieces.back());
      },
      [&](const std::optional<std::string>& part) {
        if (!part) return absl::CancelledError();
        wire += *part;
        return absl::OkStatus();
      });
  if (!status.ok() || wire.size() >= kMessageSizeLimit) return std::nullopt;
  return wire;
}

std::optional<absl::Cord> PrintGraphInRuns(absl::Cord wire) {
  constexpr size_t kNodesInRun = 256;
  // A loss must be found before any text is written, so all of it is held.
  constexpr size_t kMostHeld = 64 << 20;
  if (wire.size() > kMostHeld) return std::nullopt;
  proto::GraphDef rest;
  const absl::StatusOr<WireParts> nodes = SplitField(
      {wire.Flatten()}, proto::GraphDef::kNodeFieldNumber, /*depth=*/0, rest);
  if (!nodes.ok() || nodes->size() <= kNodesInRun) return std::nullopt;
  absl::Cord text;
  const auto append = [&](std::optional<std::string> part) {
    if (!part) return absl::CancelledError();
    text.Append(MoveToCord(*std::move(part)));
    return absl::OkStatus();
  };
  if (!MapRuns(*nodes, kNodesInRun, PrintNodes, append).ok() ||
      !append(PrintIfLossless(rest)).ok() || text.size() >= kMessageSizeLimit) {
    return std::nullopt;
  }
  return text;
}

}  // namespace graphlift
