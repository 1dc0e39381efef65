#include "proto/formats/python_spelling.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "proto/formats/sniff.h"

namespace graphlift {
namespace {

bool IsInWord(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '+' || c == '-';
}

bool IsEscapeLetter(char c) {
  return (c >= '0' && c <= '7') || absl::StrContains("\\\"'abfnrtvxuU", c);
}

std::string RespellNumber(std::string_view word) {
  const bool is_negative = absl::ConsumePrefix(&word, "-");
  if (!is_negative && word.size() > 1) absl::ConsumePrefix(&word, "+");
  std::string number(word);
  if (absl::EqualsIgnoreCase(word, "inff") ||
      absl::EqualsIgnoreCase(word, "infinityf") ||
      absl::EqualsIgnoreCase(word, "nanf")) {
    number.pop_back();
  } else if (!word.empty() && absl::ascii_isdigit(word[0])) {
    std::erase(number, '_');
    // Leading zeros make an integer octal, and mean nothing to a fraction.
    const size_t point = number.find('.');
    if (point != std::string::npos) {
      number.erase(0, std::min(number.find_first_not_of('0'), point - 1));
    }
  }
  return is_negative ? "-" + number : number;
}

class Respeller {
 public:
  explicit Respeller(std::string_view text)
      : text_(text), line_end_(absl::StrContains(text, '\n') ? '\n' : '\r') {}

  std::optional<std::string> Run() && {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '#') {
        at_ = std::min(text_.find(line_end_, at_), text_.size());
      } else if (c == '"' || c == '\'') {
        ReadString(c);
      } else if (IsInWord(c)) {
        ReadWord();
      } else if (c == '\r' && line_end_ == '\r') {
        Replace(1, "\n");
      } else if (text_.substr(at_).starts_with("\xC2\xA0")) {
        Replace(2, "  ");
      } else {
        ++at_;
      }
    }
    if (copied_ == 0) return std::nullopt;
    return std::move(out_.append(text_.substr(copied_)));
  }

 private:
  void Replace(size_t size, std::string_view replacement) {
    out_.append(text_.substr(copied_, at_ - copied_)).append(replacement);
    copied_ = at_ += size;
  }

  void ReadString(char quote) {
    for (++at_; at_ < text_.size();) {
      const char c = text_[at_];
      if (c == '\\' && at_ + 1 < text_.size()) {
        if (IsEscapeLetter(text_[at_ + 1])) {
          at_ += 2;
        } else {
          Replace(1, "\\\\");
        }
        continue;
      }
      ++at_;
      if (c == quote || c == '\n') return;
    }
  }

  void ReadWord() {
    const std::string_view rest = text_.substr(at_);
    if (const size_t marker = DebugMarkerLength(rest); marker > 0)
      return Replace(marker, std::string(marker, ' '));
    const std::string_view word(rest.begin(),
                                std::ranges::find_if_not(rest, IsInWord));
    const bool may_be_number = !absl::ascii_isalpha(word[0]) ||
                               absl::ascii_tolower(word.back()) == 'f';
    if (may_be_number) {
      if (const std::string number = RespellNumber(word); number != word) {
        return Replace(word.size(), number);
      }
    }
    at_ += word.size();
  }

  const std::string_view text_;
  const char line_end_;
  size_t at_ = 0;
  size_t copied_ = 0;  // `out_` stands for the text up to here.
  std::string out_;
};

}  // namespace

std::optional<std::string> RespellForCppParser(std::string_view text) {
  return Respeller(text).Run();
}

}  // namespace graphlift
