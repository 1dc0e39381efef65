#include "mlir_bridge/io/costly_tokens.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "mlir_bridge/io/read_limits.h"
#include "mlir_bridge/io/strings.h"

namespace graphlift {
namespace {

// The number that `text` starts with. Zero if it has none, or if it has too
// many digits for MLIR to take it either.
uint64_t LeadingNumber(llvm::StringRef text) {
  const unsigned radix = text.consume_front("0x") ? 16 : 10;
  uint64_t number = 0;
  return text.consumeInteger(radix, number) ? 0 : number;
}

bool IsTooWideInteger(llvm::StringRef word) {
  return (word.consume_front("i") || word.consume_front("si") ||
          word.consume_front("ui")) &&
         llvm::all_of(word, llvm::isDigit) &&
         LeadingNumber(word) > kWidestInteger;
}

class TokenScanner {
 public:
  explicit TokenScanner(std::string_view text)
      : text_(text), results_left_(ResultLimit(text.size())) {}

  std::optional<CostlyToken> Run() && {
    for (size_t at = 0; at < text_.size();) {
      // MLIR skips a NUL as it does a space.
      if (static_cast<uint8_t>(text_[at]) <= ' ') {
        ++at;
      } else if (text_[at] == '/' && text_.substr(at).starts_with("//")) {
        at = text_.find_first_of("\n\r", at);
      } else {
        const llvm::StringRef token = text_.slice(at, EndOfToken(at));
        Check(token);
        if (!cause_.empty()) return CostlyToken{at, std::move(cause_)};
        before_last_ = std::exchange(last_, token);
        at += token.size();
      }
    }
    return std::nullopt;
  }

 private:
  size_t EndOfToken(size_t at) const {
    const char first = text_[at];
    if (first == '"') return SkipStringLiteral(text_, at);
    const bool has_sigil = first == '%' || first == '#' || first == '!' ||
                           first == '@' || first == '^';
    if (!has_sigil && !IsIdentifierCharacter(first)) return at + 1;
    do {
      ++at;
    } while (at < text_.size() && (IsIdentifierCharacter(text_[at]) ||
                                   (has_sigil && text_[at] == '-')));
    return at;
  }

  void Check(llvm::StringRef token) {
    in_shape_ = token == "#tf_type.shape" || (in_shape_ && token != ">");
    const bool follows_value = last_.starts_with("%");
    if (follows_value && token.front() == '#')
      return UseResult(last_, LeadingNumber(token.drop_front()));
    // This may define the name anew.
    if (follows_value && !indexed_.empty()) indexed_.erase(last_);
    if (llvm::isDigit(token.front())) {
      CheckNumbers(token);
      if (last_ == ":" && before_last_.starts_with("%"))
        CountResults(indexed_[before_last_] = LeadingNumber(token));
      if (last_ == "of") CountResults(LeadingNumber(token));  // Of `_SwitchN`.
    } else if (token.front() == 'x' && FollowsDimension()) {
      CheckNumbers(token);
    } else if (IsTooWideInteger(token) && !MayBeKey()) {
      cause_ = IntegerTooWide();
    }
  }

  bool FollowsDimension() const {
    return last_ == "?" || last_ == "*" || last_ == "]" ||
           (!last_.empty() &&
            (llvm::isDigit(last_.front()) || last_.front() == 'x'));
  }

  // Of a dictionary. A type in a list has no value either, and costs nothing.
  bool MayBeKey() const { return last_ == "{" || last_ == ","; }

  // Takes a number, or a part of a tensor type such as `2x3xi32`.
  void CheckNumbers(llvm::StringRef token) {
    for (const llvm::StringRef part : llvm::split(token, 'x')) {
      if (part.size() > kLongestNumber) {
        cause_ = absl::StrCat("a number is longer than the limit of ",
                              kLongestNumber, " characters");
        return;
      }
      if (IsTooWideInteger(part)) cause_ = IntegerTooWide();
    }
    if (token.size() > kLongestDimensionList && !in_shape_) {
      cause_ = absl::StrCat("a list of dimensions is longer than the limit of ",
                            kLongestDimensionList, " characters");
    }
  }

  // MLIR makes room for all results up to `index`, before it knows their op.
  void UseResult(llvm::StringRef name, uint64_t index) {
    constexpr uint64_t kCheapIndex = 64;
    if (index < kCheapIndex) return;
    uint64_t& room = indexed_[name];
    if (index < room) return;
    CountResults(index - room);
    room = index;
  }

  void CountResults(uint64_t count) {
    if (count > results_left_) {
      cause_ =
          absl::StrCat("the counts and indices of results pass the limit of ",
                       ResultLimit(text_.size()), " for a text of this size");
    }
    results_left_ -= std::min(count, results_left_);
  }

  llvm::StringRef text_;
  llvm::StringRef last_;
  llvm::StringRef before_last_;
  // For each name of a value, how many of its results have been counted.
  llvm::DenseMap<llvm::StringRef, uint64_t> indexed_;
  uint64_t results_left_;
  bool in_shape_ = false;  // Our own parser reads that, in linear time.
  std::string cause_;
};

}  // namespace

std::optional<CostlyToken> FindCostlyToken(std::string_view text) {
  return TokenScanner(text).Run();
}

}  // namespace graphlift
