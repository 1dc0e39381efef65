#include "converter/frontend/option_names.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace graphlift::frontend {
namespace {

struct Spelling {
  std::string_view phrase;
  std::string_view flag;
};

// The first that fits counts.
constexpr Spelling kSpellings[] = {
    {"the option `dialect` set to ", "--dialect="},
    {"the option `lift_variables` set to false", "--no-lift-variables"},
    {"the option `weights` set to ", "--weights="},
    {"the option `allow_loss`", "--allow-loss"},
    {"the option `around`", "--around"},
    {"the option `checkpoint`", "--checkpoint"},
    {"the option `control_outputs`", "--control-outputs"},
    {"the option `convert_legacy_fed_inputs`", "--convert-legacy-fed-inputs"},
    {"the option `copy_from`", "--from"},
    {"the option `depth`", "--depth"},
    {"the option `dialect`", "--dialect"},
    {"the option `dtype`", "--input-types"},
    {"the option `encoding`", "--encoding"},
    {"the option `exported_names`", "--exported-names"},
    {"the option `function`", "--function"},
    {"the option `graph_as_function`", "--graph-as-function"},
    {"the option `graph_only`", "--graph-only"},
    {"the option `infer_shapes`", "--infer-shapes"},
    {"the option `inputs`", "--inputs"},
    {"the option `kind`", "--kind"},
    {"the option `object_graph`", "--object-graph"},
    {"the option `ops`", "--ops"},
    {"the option `outputs`", "--outputs"},
    {"the option `prune`", "--prune"},
    {"the option `radius`", "--radius"},
    {"the option `shape`", "--input-shapes"},
    {"the option `signature`", "--signature"},
    {"the option `splat_weights`", "--splat-weights"},
    {"the option `tags`", "--tags"},
    {"the option `trust_bytecode`", "trusted=True"},  // Python alone lacks it.
    {"the option `upgrade_legacy`", "--upgrade-legacy"},
    {"the option `variables`", "--variables"},
    {"the option `weights`", "--weights"},
};

// The length of "place: error: " or "place: warning: ", if there is one.
size_t PlaceLength(std::string_view message) {
  if (message.starts_with("error: ") || message.starts_with("warning: "))
    return 0;
  const size_t end =
      std::min(message.find(": error: "), message.find(": warning: "));
  return end == std::string_view::npos ? 0 : end;
}

// Where the quotation that starts at `start` ends, or the next position if none
// starts there. An apostrophe follows a letter.
size_t SkipQuotation(std::string_view message, size_t start) {
  const char quote = message[start];
  if ((quote != '\'' && quote != '"') ||
      (start > 0 && absl::ascii_isalnum(message[start - 1]))) {
    return start + 1;
  }
  for (size_t at = start + 1; at < message.size(); ++at) {
    if (message[at] == quote) return at + 1;
    if (message[at] == '\\') ++at;
  }
  return message.size();  // A long quotation may have been cut short.
}

}  // namespace

std::string NameFlags(std::string_view message) {
  size_t at = PlaceLength(message);
  std::string named(message.substr(0, at));
  while (at < message.size()) {
    const Spelling* spelling =
        std::ranges::find_if(kSpellings, [&](const Spelling& each) {
          return message.substr(at).starts_with(each.phrase);
        });
    if (spelling != std::ranges::end(kSpellings)) {
      named += spelling->flag;
      at += spelling->phrase.size();
    } else {
      const size_t next = SkipQuotation(message, at);
      named += message.substr(at, next - at);
      at = next;
    }
  }
  return named;
}

}  // namespace graphlift::frontend
