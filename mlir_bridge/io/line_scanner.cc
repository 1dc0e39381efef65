#include "mlir_bridge/io/line_scanner.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringRef.h"
#include "mlir_bridge/io/strings.h"

namespace graphlift {
namespace {

enum class CharacterClass : uint8_t {
  kOther,
  kOpen,
  kClose,
  kComma,
  kQuote,
  kSlash
};

constexpr std::array<CharacterClass, 256> kClasses = [] {
  std::array<CharacterClass, 256> table = {};
  for (const char c : std::string_view("([{<"))
    table[c] = CharacterClass::kOpen;
  for (const char c : std::string_view(")]}>"))
    table[c] = CharacterClass::kClose;
  table[','] = CharacterClass::kComma;
  table['"'] = CharacterClass::kQuote;
  table['/'] = CharacterClass::kSlash;
  return table;
}();

// Reads a text from left to right. A method that gives false or nothing may
// have consumed any part of it, unless it is called `Consume`.
class Cursor {
 public:
  explicit Cursor(std::string_view line) : rest_(line) {}

  std::string_view rest() const { return rest_; }
  bool Consume(std::string_view prefix) { return rest_.consume_front(prefix); }
  bool Number(uint32_t& number) { return !rest_.consumeInteger(10, number); }

  bool ConsumeWord(std::string_view word) {
    rest_ = rest_.ltrim();
    if (!Consume(word)) return false;
    rest_ = rest_.ltrim();
    return true;
  }

  std::string_view Take(size_t size) {
    const std::string_view taken = rest_.take_front(size);
    rest_ = rest_.substr(size);
    return taken;
  }

  std::string_view Identifier() {
    size_t size = 0;
    while (size < rest_.size() && IsIdentifierCharacter(rest_[size])) ++size;
    return Take(size);
  }

  bool StringLiteral(std::string_view& literal) {
    if (!rest_.starts_with("\"")) return false;
    literal = Take(SkipStringLiteral(rest_, 0));
    return true;
  }

  // Up to a comma, a closing bracket or the opening bracket `stop` that is not
  // inside brackets of its own. Empty if there is none, or a comment comes
  // first.
  std::string_view ListItem(char stop = '\0') {
    int depth = 0;
    for (size_t at = 0; at < rest_.size(); ++at) {
      switch (kClasses[static_cast<uint8_t>(rest_[at])]) {
        case CharacterClass::kOther:
          break;
        case CharacterClass::kQuote:
          at = SkipStringLiteral(rest_, at) - 1;
          break;
        case CharacterClass::kSlash:
          return {};
        case CharacterClass::kOpen:
          if (depth++ == 0 && rest_[at] == stop) return Take(at);
          break;
        case CharacterClass::kComma:
          if (depth == 0) return Take(at);
          break;
        case CharacterClass::kClose:
          if (depth-- == 0) return Take(at);
      }
    }
    return {};
  }

 private:
  llvm::StringRef rest_;
};

class LineScanner {
 public:
  explicit LineScanner(std::string_view text) : rest_(text) {
    // Room that stays unused costs nothing, while growing would copy it all.
    constexpr size_t kShortLine = 128;
    scanned_.ops.reserve(text.size() / kShortLine);
    scanned_.values.reserve(3 * scanned_.ops.capacity());
  }

  std::optional<ScannedText> Scan() && {
    while (NextLine()) {
      const bool has_body =
          line_.starts_with("tfg.graph ") || line_.starts_with("tfg.func ");
      if (has_body && !ScanBody()) return std::nullopt;
      scanned_.skeleton += whole_line_;
    }
    return std::move(scanned_);
  }

 private:
  // The kinds of piece, by what is put around one to make it an attribute.
  enum PieceKind { kEntry, kWhole, kOperandTypes, kPieceKinds };

  bool NextLine() {
    if (rest_.empty()) return false;
    whole_line_ =
        rest_.substr(0, std::min(rest_.find('\n'), rest_.size() - 1) + 1);
    rest_.remove_prefix(whole_line_.size());
    line_ = absl::StripAsciiWhitespace(whole_line_);
    ++line_number_;
    return true;
  }

  // Starts at the first line of the header, and stops at the closing brace.
  bool ScanBody() {
    ScannedBody body = {.line = line_number_};
    const char* start = whole_line_.data();
    while (!line_.ends_with('{')) {
      if (!NextLine()) return false;
    }
    if (!ScanHeader({start, rest_.data()}, body) || !NextLine()) return false;
    body.ops.begin = scanned_.ops.size();
    while (!line_.starts_with('}')) {
      scanned_.skeleton += '\n';
      const bool is_blank =
          line_.empty() || (line_.starts_with("//") &&
                            line_.find('\r') == std::string_view::npos);
      if (!is_blank && !ScanOp(scanned_.ops.emplace_back())) return false;
      if (!NextLine()) return false;
    }
    body.ops.size = scanned_.ops.size() - body.ops.begin;
    scanned_.bodies.push_back(std::move(body));
    return line_ == "}" || line_.starts_with("} loc(");
  }

  bool ScanHeader(std::string_view header, ScannedBody& body) {
    scanned_.skeleton += header;
    Cursor cursor(header);
    if (cursor.ConsumeWord("tfg.graph #tf_type.version<")) {
      do {
        cursor.ListItem();
      } while (cursor.Consume(","));
      if (!cursor.Consume(">")) return false;
    } else if (!ScanSignature(cursor, body)) {
      return false;
    }
    return (!cursor.ConsumeWord("attributes {") ||
            ScanOwnAttrs(cursor, body)) &&
           cursor.ConsumeWord("{") && cursor.rest().empty();
  }

  // The skeleton's copy of a part of the header that was scanned last.
  absl::Span<char> InSkeleton(std::string_view part) {
    std::string& skeleton = scanned_.skeleton;
    return absl::MakeSpan(skeleton).subspan(
        skeleton.size() - (rest_.data() - part.data()), part.size());
  }

  // Everything else stays at its line and column.
  void Blank(std::string_view part) {
    for (char& c : InSkeleton(part)) c = c == '\n' ? c : ' ';
  }

  bool ScanSignature(Cursor& cursor, ScannedBody& body) {
    cursor.ListItem(/*stop=*/'(');
    if (!cursor.Consume("(")) return false;
    while (cursor.Consume("%")) {
      body.arguments.push_back(cursor.Identifier());
      if (!cursor.Consume(":") ||
          !ScanTypeAndAttrs(cursor, body.argument_attrs.emplace_back())) {
        return false;
      }
      cursor.ConsumeWord(",");
    }
    if (!cursor.Consume(")")) return false;
    if (!cursor.ConsumeWord("-> (")) return true;
    do {
      if (!ScanTypeAndAttrs(cursor, body.result_attrs.emplace_back()))
        return false;
    } while (cursor.Consume(","));
    return cursor.Consume(")");
  }

  bool ScanTypeAndAttrs(Cursor& cursor, Slice& attrs) {
    if (cursor.ListItem(/*stop=*/'{').empty()) return false;
    const char* start = cursor.rest().data();
    if (!cursor.Consume("{")) return true;
    if (!ScanAttrs(cursor, attrs)) return false;
    Blank({start, cursor.rest().data()});
    return cursor.rest().starts_with(',') || cursor.rest().starts_with(')');
  }

  // Leaves the op's own fields to its parser, which checks their kinds.
  bool ScanOwnAttrs(Cursor& cursor, ScannedBody& body) {
    bool has_kept_any = false;
    for (std::string_view comma = cursor.Take(0);; comma = cursor.Take(2)) {
      const std::string_view entry = cursor.ListItem();
      if (entry.empty()) return false;
      const bool is_kept = !entry.starts_with("tf.");
      if (!is_kept || !has_kept_any) Blank(comma);
      if (!is_kept) {
        AddPiece(Intern(kEntry, entry), body.attrs);
        Blank(entry);
      }
      has_kept_any |= is_kept;
      if (!cursor.rest().starts_with(", ")) return cursor.Consume("}");
    }
  }

  PieceId Intern(PieceKind kind, std::string_view text) {
    const auto [known, is_new] =
        piece_ids_[kind].try_emplace(text, scanned_.pieces.size());
    if (is_new) {
      scanned_.pieces.push_back(kind == kEntry ? absl::StrCat("{", text, "}")
                                : kind == kOperandTypes
                                    ? absl::StrCat("(", text, ") -> ()")
                                    : std::string(text));
    }
    return known->second;
  }

  bool ScanValue(Cursor& cursor, std::string_view number_mark, uint32_t number,
                 Slice& values) {
    if (values.size++ == 0) values.begin = scanned_.values.size();
    if (!cursor.Consume("%")) return false;
    ScannedValue& value =
        scanned_.values.emplace_back(cursor.Identifier(), number);
    // A name that starts with a digit has nothing but digits.
    if (value.name.empty() ||
        (absl::ascii_isdigit(value.name.front()) &&
         !std::ranges::all_of(value.name, absl::ascii_isdigit))) {
      return false;
    }
    return !cursor.Consume(number_mark) || cursor.Number(value.number);
  }

  bool ScanResults(Cursor& cursor, ScannedOp& op) {
    do {
      if (!ScanValue(cursor, ":", 1, op.results)) return false;
    } while (cursor.Consume(", "));
    return cursor.Consume(" = ");
  }

  bool ScanDataOperands(Cursor& cursor, ScannedOp& op) {
    do {
      if (!ScanValue(cursor, "#", 0, op.data_operands)) return false;
    } while (cursor.Consume(", "));
    return cursor.Consume(")");
  }

  void AddPiece(PieceId piece, Slice& pieces) {
    if (pieces.size++ == 0) pieces.begin = scanned_.piece_ids.size();
    scanned_.piece_ids.push_back(piece);
  }

  bool ScanControlOperands(Cursor& cursor, ScannedOp& op) {
    do {
      if (!ScanValue(cursor, "#", 0, op.control_operands)) return false;
      if (op.op != "return") continue;
      const std::string_view attrs =
          cursor.Consume(" ") ? cursor.ListItem() : "{}";
      AddPiece(Intern(kWhole, attrs), op.control_attrs);
    } while (cursor.Consume(", "));
    return cursor.Consume("]");
  }

  bool ScanAttrs(Cursor& cursor, Slice& attrs) {
    do {
      AddPiece(Intern(kEntry, cursor.ListItem()), attrs);
    } while (cursor.Consume(", "));
    return cursor.Consume("}");
  }

  // Types have no strings, so " loc(" ends them.
  bool ScanTypesAndLocation(Cursor& cursor, ScannedOp& op) {
    if (cursor.Consume(" : ")) {
      const std::string_view types = cursor.Take(cursor.rest().find(" loc("));
      op.signature =
          Intern(types.starts_with('(') ? kWhole : kOperandTypes, types);
    }
    if (cursor.Consume(" "))
      op.location = Intern(kWhole, cursor.Take(std::string_view::npos));
    return cursor.rest().empty();
  }

  bool ScanOp(ScannedOp& op) {
    Cursor cursor(line_);
    if (line_.starts_with('%') && !ScanResults(cursor, op)) return false;
    op.line = line_number_;
    op.column = cursor.rest().data() - whole_line_.data() + 1;
    op.op = cursor.Identifier();
    if (cursor.Consume("(") && !ScanDataOperands(cursor, op)) return false;
    if (op.op == "get_result") {
      if (!cursor.Consume(" ") || !cursor.StringLiteral(op.name) ||
          !cursor.Consume(" : ") || !cursor.Number(op.output_number)) {
        return false;
      }
    } else if ((cursor.Consume(" [") && !ScanControlOperands(cursor, op)) ||
               (cursor.Consume(" device(") &&
                !(cursor.StringLiteral(op.device) && cursor.Consume(")"))) ||
               (cursor.Consume(" name(") &&
                !(cursor.StringLiteral(op.name) && cursor.Consume(")")))) {
      return false;
    }
    return (!cursor.Consume(" {") || ScanAttrs(cursor, op.attrs)) &&
           ScanTypesAndLocation(cursor, op);
  }

  std::string_view rest_;
  std::string_view whole_line_;
  std::string_view line_;  // Without the space around it.
  uint32_t line_number_ = 0;
  ScannedText scanned_;
  std::array<absl::flat_hash_map<std::string_view, PieceId>, kPieceKinds>
      piece_ids_;
};

}  // namespace

std::optional<ScannedText> ScanLines(std::string_view text) {
  if (text.size() > std::numeric_limits<uint32_t>::max()) return std::nullopt;
  return LineScanner(text).Scan();
}

}  // namespace graphlift
