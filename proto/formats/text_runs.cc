#include "proto/formats/text_runs.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "proto/base/threads.h"
#include "proto/base/wire.h"
#include "proto/formats/loss.h"
#include "proto/formats/text_proto.h"

namespace graphlift {
namespace {

using ::google::protobuf::Arena;
using ::graphlift::proto::GraphDef;
using ::graphlift::proto::NodeDef;

// What protobuf's printer puts around the fields of a node.
constexpr std::string_view kOpening = "node {\n";
constexpr std::string_view kClosing = "\n}\n";

// Nodes that are cut before each attribute, in text or on the wire. Each part
// goes through protobuf as a node of its own.
class PartedNodes {
 public:
  struct Part {
    std::string_view bytes;
    bool starts_node;
  };

  void StartNode(std::string_view head) {
    nodes_.push_back({.begin = uses_.size(), .size = 1});
    uses_.push_back(parts_.size());
    parts_.push_back({.bytes = head, .starts_node = true});
  }

  void Continue(std::string_view part) {
    const auto [known, is_new] = indices_.try_emplace(part, parts_.size());
    if (is_new) parts_.push_back({.bytes = part, .starts_node = false});
    uses_.push_back(known->second);
    ++nodes_.back().size;
  }

  const std::vector<Part>& distinct() const { return parts_; }
  size_t node_count() const { return nodes_.size(); }
  // Indices into `distinct`.
  absl::Span<const size_t> PartsOf(size_t node) const {
    return {&uses_[nodes_[node].begin], nodes_[node].size};
  }

 private:
  struct Range {
    size_t begin;
    size_t size;
  };

  std::vector<Part> parts_;
  absl::flat_hash_map<std::string_view, size_t> indices_;
  std::vector<size_t> uses_;
  std::vector<Range> nodes_;
};

// Protobuf writes a node's fields by their numbers, and attributes by key.
using Rank = std::pair<int, std::string_view>;

Rank RankOf(const WireField& field) {
  Rank rank = {field.number, ""};
  if (field.number != NodeDef::kAttrFieldNumber) return rank;
  WireReader reader(field.payload);
  for (WireField inner; reader.Next(inner);) {
    if (inner.Holds(kMapKeyField)) rank.second = inner.payload;
  }
  return rank;
}

// Takes the lines within the node that `text` starts with.
std::optional<std::string_view> TakeNodeLines(std::string_view& text) {
  if (!text.starts_with(kOpening)) return std::nullopt;
  const size_t end = text.find(kClosing, kOpening.size() - 1);
  if (end == text.npos) return std::nullopt;
  const std::string_view lines =
      text.substr(kOpening.size(), end + 1 - kOpening.size());
  text.remove_prefix(end + kClosing.size());
  return lines;
}

// No string holds a line break, so a cut parts no token. And if each piece
// parses, each cut was at the top level.
std::vector<std::string_view> CutBeforeNodes(std::string_view text) {
  constexpr size_t kPieceSize = 256 << 10;
  std::vector<std::string_view> pieces;
  for (size_t cut; (cut = text.find("\nnode {", kPieceSize)) != text.npos;) {
    // Both get the line break, which tells that a carriage return is none.
    pieces.push_back(text.substr(0, cut + 1));
    text.remove_prefix(cut);
  }
  pieces.push_back(text);
  return pieces;
}

// Gives nothing unless `text` is just nodes, laid out as protobuf prints them.
std::optional<PartedNodes> CutText(std::string_view text) {
  PartedNodes parted;
  absl::ConsumePrefix(&text, "\n");
  while (!text.empty()) {
    std::optional<std::string_view> lines = TakeNodeLines(text);
    if (!lines) return std::nullopt;
    const auto take_part = [&] {
      const size_t cut = lines->find("\n  attr {\n");
      const std::string_view part =
          lines->substr(0, cut == text.npos ? cut : cut + 1);
      lines->remove_prefix(part.size());
      return part;
    };
    parted.StartNode(take_part());
    while (!lines->empty()) parted.Continue(take_part());
  }
  return parted;
}

// Null after an error or a warning.
GraphDef* ParsePlainly(std::string_view text, Arena& arena) {
  auto* graph = Arena::Create<GraphDef>(&arena);
  bool is_plain = true;
  const auto warn = [&](std::string_view) { is_plain = false; };
  return ParseTextProto(text, "", warn, *graph).ok() && is_plain &&
                 graph->ByteSizeLong() < kMessageSizeLimit
             ? graph
             : nullptr;
}

struct ParsedPart {
  explicit ParsedPart(const NodeDef& node)
      : wire(SerializeDeterministically(node)) {
    WireReader reader(wire);
    for (WireField field; reader.Next(field);) {
      last = RankOf(field);
      if (first.first == 0) first = last;
    }
  }

  std::string wire;
  std::pair<int, std::string> first;
  std::pair<int, std::string> last;
};

// Empty unless each is a sequence of whole fields of a node.
std::vector<ParsedPart> ParseParts(
    const std::vector<PartedNodes::Part>& parts) {
  // An empty string leaves no trace on the wire. With these before it, the
  // parser complains of one that stands among the attributes.
  constexpr std::string_view kTaken = "name:'-' op:'-' device:'-'\n";
  std::string text;
  for (const auto& [lines, starts_node] : parts)
    absl::StrAppend(&text, kOpening, starts_node ? "" : kTaken, lines, "}\n");
  Arena arena;
  GraphDef* graph = ParsePlainly(text, arena);
  if (graph == nullptr || graph->node_size() != std::ssize(parts)) return {};
  std::vector<ParsedPart> parsed;
  parsed.reserve(parts.size());
  for (NodeDef& node : *graph->mutable_node()) {
    if (!parts[parsed.size()].starts_node) {
      node.clear_name();
      node.clear_op();
      node.clear_device();
    }
    parsed.emplace_back(node);
  }
  graph->clear_node();
  if (graph->ByteSizeLong() != 0) return {};
  return parsed;
}

std::optional<std::string> ParseByParts(std::string_view text) {
  const std::optional<PartedNodes> parted = CutText(text);
  if (!parted) return std::nullopt;
  const std::vector<ParsedPart> parsed = ParseParts(parted->distinct());
  if (parsed.empty()) return std::nullopt;
  std::string wire;
  std::string fields;
  for (size_t node = 0; node < parted->node_count(); ++node) {
    const ParsedPart* before = nullptr;
    for (const size_t index : parted->PartsOf(node)) {
      // Then no field is given twice, and the order is protobuf's.
      if (before != nullptr && before->last >= parsed[index].first)
        return std::nullopt;
      before = &parsed[index];
      fields += before->wire;
    }
    AppendField(GraphDef::kNodeFieldNumber, fields, wire);
    fields.clear();
  }
  return wire;
}

// Fields other than nodes must be in the last piece, to be written last.
std::optional<std::string> ParsePiece(std::string_view piece,
                                      std::string_view last_piece) {
  if (std::optional<std::string> wire = ParseByParts(piece)) return wire;
  Arena arena;
  GraphDef* graph = ParsePlainly(piece, arena);
  if (graph == nullptr) return std::nullopt;
  std::string wire = SerializeDeterministically(*graph);
  graph->clear_node();
  if (piece.data() != last_piece.data() && graph->ByteSizeLong() != 0)
    return std::nullopt;
  return wire;
}

// A node stays whole if its fields would not print in the order of its parts.
PartedNodes CutWire(absl::Span<const std::string_view> nodes) {
  PartedNodes parted;
  std::vector<std::pair<Rank, std::string_view>> later;
  for (const std::string_view node : nodes) {
    later.clear();
    size_t head = 0;
    WireReader reader(node);
    for (WireField field; reader.Next(field);) {
      if (later.empty() && field.number < NodeDef::kAttrFieldNumber) {
        head += field.bytes.size();
      } else {
        later.emplace_back(RankOf(field), field.bytes);
      }
    }
    std::ranges::sort(later);
    const auto rank = [](const auto& field) { return field.first; };
    if (!reader.ok() || later.empty() ||
        later.front().first.first < NodeDef::kAttrFieldNumber ||
        std::ranges::adjacent_find(later, {}, rank) != later.end()) {
      parted.StartNode(node);
      continue;
    }
    parted.StartNode(node.substr(0, head));
    for (const auto& field : later) parted.Continue(field.second);
  }
  return parted;
}

std::optional<std::string> PrintIfLossless(GraphDef& graph) {
  const auto losses = RemoveWhatIsLost(graph, Encoding::kText);
  if (!losses.ok() || !losses->empty()) return std::nullopt;
  std::string text;
  google::protobuf::io::StringOutputStream stream(&text);
  if (!PrintTextProto(graph, stream)) return std::nullopt;
  return text;
}

std::optional<std::string> PrintByParts(
    absl::Span<const std::string_view> nodes) {
  const PartedNodes parted = CutWire(nodes);
  Arena arena;
  auto& graph = *Arena::Create<GraphDef>(&arena);
  for (const PartedNodes::Part& part : parted.distinct()) {
    if (!MergeWire(part.bytes, /*depth=*/1, *graph.add_node()).ok())
      return std::nullopt;
  }
  const std::optional<std::string> printed = PrintIfLossless(graph);
  if (!printed) return std::nullopt;
  std::vector<std::string_view> lines;
  std::string_view rest = *printed;
  while (const auto next = TakeNodeLines(rest)) lines.push_back(*next);
  std::string text;
  for (size_t node = 0; node < nodes.size(); ++node) {
    text += kOpening;
    for (const size_t index : parted.PartsOf(node)) text += lines[index];
    text += "}\n";
  }
  text.shrink_to_fit();
  return text;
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
        return ParsePiece(run.front(), pieces.back());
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
  constexpr size_t kNodesInRun = 512;
  // A loss must be found before any text is written, so all of it is held.
  constexpr size_t kMostHeld = 64 << 20;
  if (wire.size() > kMostHeld) return std::nullopt;
  GraphDef rest;
  const absl::StatusOr<WireParts> nodes = SplitField(
      {wire.Flatten()}, GraphDef::kNodeFieldNumber, /*depth=*/0, rest);
  if (!nodes.ok() || nodes->size() <= kNodesInRun) return std::nullopt;
  absl::Cord text;
  const auto append = [&](std::optional<std::string> part) {
    if (!part) return absl::CancelledError();
    text.Append(MoveToCord(*std::move(part)));
    return absl::OkStatus();
  };
  if (!MapRuns(*nodes, kNodesInRun, PrintByParts, append).ok() ||
      !append(PrintIfLossless(rest)).ok() || text.size() >= kMessageSizeLimit) {
    return std::nullopt;
  }
  return text;
}

}  // namespace graphlift
