// Parses the short forms of TFG's region ops.
//
// A node's op may have any name, so these ops cannot be registered. But only
// inside a registered op does MLIR read `Neg` as `tfg.Neg`. So the text gets a
// registered mark before each, which parses the op and then takes its name.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/io/tfg_regions.h"

namespace graphlift {
namespace {

using Delimiter = mlir::AsmParser::Delimiter;
using Operands = llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand>;

constexpr llvm::StringLiteral kPrefix = "tfg.";
constexpr llvm::StringLiteral kCondition = "condition";

class RegionOpParser {
 public:
  RegionOpParser(mlir::OpAsmParser& parser, mlir::OperationState& state)
      : parser_(parser), state_(state) {}

  mlir::ParseResult Parse() {
    llvm::StringRef name;
    if (parser_.parseKeyword(&name)) return mlir::failure();
    name.consume_front(kPrefix);
    state_.name = {(kPrefix + name).str(), parser_.getContext()};
    const llvm::StringRef kind = RegionOpKind(name);
    if (name == kCondition ? ParseCondition() : ParseOp(kind))
      return mlir::failure();
    const mlir::Type control = tf_type::ControlType::get(parser_.getContext());
    if (name != kCondition) state_.addTypes(control);
    return mlir::failure(
        parser_.resolveOperands(data_, types_, parser_.getNameLoc(),
                                state_.operands) ||
        parser_.resolveOperands(controls_, control, state_.operands));
  }

 private:
  bool Operand() { return !parser_.parseOperand(data_.emplace_back()); }
  bool Keyword(llvm::StringRef word) { return !parser_.parseKeyword(word); }
  bool Region() { return !parser_.parseRegion(*state_.addRegion()); }
  bool Controls() {
    return !parser_.parseOperandList(controls_, Delimiter::OptionalSquare);
  }
  bool List(Operands& operands) {
    return !parser_.parseOperandList(operands, Delimiter::OptionalParen);
  }

  mlir::ParseResult ParseOp(llvm::StringRef kind) {
    return mlir::failure(ParseRegions(kind) || ParseTypes());
  }

  mlir::ParseResult ParseRegions(llvm::StringRef kind) {
    if (kind == "If") {
      return mlir::success(Operand() && Controls() && Keyword("then") &&
                           Region() && Keyword("else") && Region());
    }
    if (kind == "Case") {
      return mlir::success(Operand() && Controls() &&
                           !parser_.parseCommaSeparatedList(
                               [&] { return mlir::success(Region()); }));
    }
    if (kind == "While") {
      return mlir::success(List(data_) && Controls() && Region() &&
                           Keyword("do") && Region());
    }
    Operands carried;
    const bool is_read = List(carried) && Controls() && Keyword("from") &&
                         Operand() && Keyword("to") && Operand() &&
                         Keyword("by") && Operand() && Region();
    data_.append(carried);
    return mlir::success(is_read);
  }

  // {attrs} : (types) -> types, where the results need no parentheses.
  mlir::ParseResult ParseTypes() {
    if (parser_.parseOptionalAttrDict(state_.attributes))
      return mlir::failure();
    if (parser_.parseOptionalColon()) return mlir::success();
    if (parser_.parseCommaSeparatedList(Delimiter::Paren, [&] {
          return parser_.parseType(types_.emplace_back());
        })) {
      return mlir::failure();
    }
    if (parser_.parseOptionalArrow()) return mlir::success();
    if (parser_.parseOptionalLParen())
      return parser_.parseTypeList(state_.types);
    if (!parser_.parseOptionalRParen()) return mlir::success();
    return mlir::failure(parser_.parseTypeList(state_.types) ||
                         parser_.parseRParen());
  }

  // condition %p : type (%data) [%control] {attrs} : types
  mlir::ParseResult ParseCondition() {
    Operands carried;
    const bool is_read = Operand() &&
                         !parser_.parseColonType(types_.emplace_back()) &&
                         List(carried) && Controls() &&
                         !parser_.parseOptionalAttrDict(state_.attributes) &&
                         !parser_.parseOptionalColonTypeList(types_);
    data_.append(carried);
    return mlir::success(is_read);
  }

  mlir::OpAsmParser& parser_;
  mlir::OperationState& state_;
  Operands data_;
  Operands controls_;
  llvm::SmallVector<mlir::Type> types_;
};

// MLIR fixes the names of these members.
// NOLINTBEGIN(readability-identifier-naming)
class MarkOp : public mlir::Op<MarkOp, mlir::OpAsmOpInterface::Trait> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MarkOp)
  using Op::Op;

  static llvm::StringRef getOperationName() { return "tfg_region.op"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
  static llvm::StringRef getDefaultDialect() { return "tfg"; }
  static mlir::ParseResult parse(mlir::OpAsmParser& parser,
                                 mlir::OperationState& state) {
    return RegionOpParser(parser, state).Parse();
  }
};

class MarkDialect : public mlir::Dialect {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MarkDialect)

  explicit MarkDialect(mlir::MLIRContext* context)
      : Dialect(getDialectNamespace(), context,
                mlir::TypeID::get<MarkDialect>()) {
    addOperations<MarkOp>();
  }
  static llvm::StringRef getDialectNamespace() { return "tfg_region"; }
};
// NOLINTEND(readability-identifier-naming)

// Skips "(%a, %b#1)" or "[%c]", and the space after it.
llvm::StringRef SkipList(llvm::StringRef rest, char opening) {
  if (!rest.starts_with(opening)) return rest;
  return rest.drop_front()
      .drop_while([](char c) {
        return IsIdentifierCharacter(c) ||
               llvm::StringRef("%#-, \t\r\n").contains(c);
      })
      .substr(1)
      .ltrim();
}

// Whether `word` starts one of the short forms, and is no node of that op.
bool StartsRegionSyntax(llvm::StringRef word, llvm::StringRef rest) {
  word.consume_front(kPrefix);
  const llvm::StringRef kind = RegionOpKind(word);
  if (word == kCondition || kind == "If" || kind == "Case")
    return rest.ltrim(" \t").starts_with('%');
  if (kind.empty()) return false;
  rest = SkipList(SkipList(rest.ltrim(), '('), '[');
  if (kind == "For") return rest.starts_with("from");
  // A region gets to a block or a value before anything that ends a key.
  const llvm::StringRef stop = rest.substr(rest.find_first_of("^%\"=,}"));
  return rest.starts_with('{') &&
         (stop.starts_with('^') || stop.starts_with('%'));
}

}  // namespace

llvm::StringRef RegionOpKind(llvm::StringRef op) {
  if (!op.consume_back("Region")) return "";
  if (!op.consume_front("Stateless")) op.consume_front("Stateful");
  return op == "If" || op == "Case" || op == "While" || op == "For" ? op : "";
}

void MarkRegionOps(std::string& text, mlir::MLIRContext* context) {
  if (text.find("Region") == std::string::npos) return;
  const llvm::StringRef all = text;
  std::string marked;
  size_t copied = 0;
  for (size_t at = 0; at < all.size();) {
    const size_t start = at;
    if (all[at] == '"') {
      at = SkipStringLiteral(text, at);
    } else if (all.substr(at).starts_with("//")) {
      at = std::min(all.find('\n', at), all.size());
    } else {
      // With its sigil, the name of a value or a symbol is another word.
      if (llvm::StringRef("%@^#!").contains(all[at])) ++at;
      at += all.substr(at).take_while(IsIdentifierCharacter).size();
      if (at == start) {
        ++at;
      } else if (StartsRegionSyntax(all.slice(start, at), all.substr(at))) {
        marked += all.slice(std::exchange(copied, start), start);
        marked += (MarkOp::getOperationName() + " ").str();
      }
    }
  }
  if (marked.empty()) return;
  marked += all.substr(copied);
  text = std::move(marked);
  context->loadDialect<MarkDialect>();
}

}  // namespace graphlift
