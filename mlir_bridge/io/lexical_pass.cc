#include "mlir_bridge/io/lexical_pass.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/io/hex.h"
#include "mlir_bridge/io/read_limits.h"
#include "mlir_bridge/io/strings.h"
#include "proto/base/status.h"
#include "proto/base/threads.h"

namespace graphlift {
namespace {

constexpr std::string_view kDenseOpening = "dense<";
constexpr std::string_view kHexOpening = "\"0x";

constexpr std::array<bool, 256> kIsSignificant = [] {
  std::array<bool, 256> table = {};
  for (const char c : std::string_view("\"/([{<)]}>#!")) table[c] = true;
  return table;
}();

size_t NextSignificant(std::string_view text, size_t at) {
  while (at < text.size() && !kIsSignificant[static_cast<uint8_t>(text[at])])
    ++at;
  return at;
}

// The size of a tensor whose type starts `text`, as in "> : tensor<2x3xf32>".
// Zero unless its hex digits are its `tensor_content`.
uint64_t PlainTensorBytes(llvm::StringRef text) {
  if (!text.consume_front("> : tensor<")) return 0;
  uint64_t count = 1;
  for (uint64_t size = 0; !text.consumeInteger(10, size);) {
    if (!text.consume_front("x")) return 0;
    count = llvm::SaturatingMultiply(count, size);
  }
  const uint64_t element =
      llvm::StringSwitch<uint64_t>(text.take_front(16).split('>').first)
          .Cases("i8", "ui8", 1)
          .Cases("f16", "bf16", "i16", "ui16", 2)
          .Cases("f32", "i32", "ui32", 4)
          .Cases("f64", "i64", "ui64", "complex<f32", 8)
          .Case("complex<f64", 16)
          .Default(0);
  return llvm::SaturatingMultiply(count, element);
}

// Gives nothing for bad digits, which the parser then reports.
std::optional<absl::Cord> DecodeTensorData(std::string_view digits) {
  const size_t size = digits.size() / 2;
  std::unique_ptr<char, decltype(&std::free)> bytes(
      static_cast<char*>(std::malloc(size)), std::free);
  if (bytes == nullptr) return std::nullopt;
  // A shorter run is done before a worker has got going.
  constexpr size_t kRun = 16 << 20;
  std::atomic<bool> is_hex = true;
  MakeInOrder(
      llvm::divideCeil(size, kRun),
      [&](size_t run) {
        if (!DecodeHex(digits.substr(2 * run * kRun, 2 * kRun),
                       bytes.get() + run * kRun))
          is_hex = false;
      },
      [](size_t) { return absl::OkStatus(); })
      .IgnoreError();
  if (!is_hex) return std::nullopt;
  const std::string_view view(bytes.get(), size);
  return absl::MakeCordFromExternal(view, [owner = std::move(bytes)] {});
}

std::string BlobReference(BlobHandle handle) {
  std::string text = absl::StrCat("#tf_type.", tf_type::kBlobKeyword, "<");
  AppendStringLiteral(handle.getKey(), text);
  return text + ">";
}

class LexicalPass {
 public:
  LexicalPass(const InputFile& input, mlir::MLIRContext* context)
      : input_(input), text_(input.view()), context_(context) {}

  absl::StatusOr<PreparedText> Run() && {
    for (size_t at = NextSignificant(text_, 0); at < text_.size();) {
      const size_t next = Step(at);
      if (!refusal_.empty()) return Refuse(at);
      const size_t following = NextSignificant(text_, next);
      if (defining_ != nullptr) Define(at, following);
      at = following;
    }
    return Rewrite();
  }

 private:
  // Replaces a range of the text by a reference to a blob.
  struct Edit {
    size_t begin;
    size_t end;
    std::optional<BlobHandle> lifted;
    std::string key;  // If it is not lifted, but a `dense_resource`.
  };

  // What an alias stands for, with the aliases in it written out.
  struct Expansion {
    int depth = 0;
    uint64_t size = 0;
    bool is_type = false;
    uint64_t cost_of_byte = 1;
  };

  bool Precedes(size_t end, std::string_view word) const {
    return text_.substr(0, end).ends_with(word);
  }

  size_t EndOfComment(size_t at) const {
    return std::min(text_.find_first_of("\n\r", at), text_.size());
  }

  // Handles the character at `at`, and returns where to go on.
  size_t Step(size_t at) {
    switch (text_[at]) {
      case '"': {
        const size_t end = SkipStringLiteral(text_, at);
        // A generic op starts.
        if (depth_ == 0 && text_.substr(end).starts_with('('))
          defining_ = nullptr;
        return end;
      }
      case '/':
        return text_.substr(at).starts_with("//")
                   ? last_comment_end_ = EndOfComment(at)
                   : at + 1;
      case '#':
      case '!':
        return depth_ == 0 || !aliases_.empty() ? StepOverAlias(at) : at + 1;
      case '<':
        return StepIntoAngle(at);
      case '{':
        has_resource_section_ |= text_.substr(at).starts_with("{-#");
        if (depth_ == 0 && defining_ != nullptr && !MayStartValue(at))
          defining_ = nullptr;
        [[fallthrough]];
      case '(':
      case '[':
        Reach(++depth_);
        return at + 1;
      case '>':
        if (Precedes(at, "-")) return at + 1;
        [[fallthrough]];
      default:
        depth_ = std::max(depth_ - 1, 0);
        if (depth_ < func_depth_) func_depth_ = 0;
        return at + 1;
    }
  }

  // Whether a brace may open the value of an alias, and not an op's region.
  bool MayStartValue(size_t at) const {
    const llvm::StringRef before = llvm::StringRef(text_.substr(0, at)).rtrim();
    return before.ends_with("=") || before.size() <= last_comment_end_;
  }

  // Adds a stretch of text to the alias that is being defined.
  void Define(size_t begin, size_t end) {
    // An op gets a result for every few characters of a function type.
    constexpr uint64_t kCostOfResults = 16;
    if (depth_ == 1 && text_[begin] == '(' && defining_->is_type)
      defining_->cost_of_byte = kCostOfResults;
    defining_->size +=
        defining_->cost_of_byte * (end - std::max(begin, last_comment_end_));
  }

  void Reach(int depth) {
    if (depth > kNestingLimit) [[unlikely]]
      refusal_ = NestedDeeperThan(kNestingLimit);
    if (defining_ != nullptr)
      defining_->depth = std::max(defining_->depth, depth);
  }

  size_t StepIntoAngle(size_t at) {
    const size_t inside = at + 1;
    if (Precedes(at, "tensor") || Precedes(at, "shape")) {  // As most are.
      Reach(++depth_);
      return inside;
    }
    if (Precedes(inside, kResourceOpening)) {
      if (std::optional<ResourceKey> key = ParseResourceKey(text_, inside)) {
        edits_.push_back({.begin = inside - kResourceOpening.size(),
                          .end = key->end,
                          .key = std::move(key->key)});
        return edits_.back().end;
      }
    } else if (Precedes(inside, kDenseOpening) &&
               text_.substr(inside).starts_with(kHexOpening) &&
               func_depth_ == 0) {
      const size_t end = SkipStringLiteral(text_, inside);
      if (LiftTensor(inside, end)) return edits_.back().end;
      Reach(++depth_);
      return end;
    } else if (const llvm::StringRef before =
                   llvm::StringRef(text_.substr(0, at)).rtrim();
               before.ends_with("affine_map") ||
               before.ends_with("affine_set")) {
      return StepOverAffine(at);
    }
    Reach(++depth_);
    // Tensors in a func value stay dense, as they do on import.
    if (func_depth_ == 0 && Precedes(at, "#tf_type.func")) func_depth_ = depth_;
    return inside;
  }

  // MLIR recurses on each operator of an affine expression, without brackets.
  // Its comparisons are no brackets either, and stand only in parentheses.
  size_t StepOverAffine(size_t start) {
    int open = 0;
    for (size_t at = start; at < text_.size(); ++at) {
      if (at - start > kLongestAffine) {
        refusal_ =
            absl::StrCat("an affine map or set is longer than the limit of ",
                         kLongestAffine, " characters");
        break;
      }
      if (text_[at] == '(') Reach(depth_ + ++open);
      if (text_[at] == ')') --open;
      if (text_[at] == '>' && open <= 0 && !Precedes(at, "-")) return at + 1;
      if (text_.substr(at).starts_with("//")) at = EndOfComment(at);
    }
    return text_.size();
  }

  // Takes the range of the string literal.
  bool LiftTensor(size_t begin, size_t end) {
    // These are a function's own attributes, which have to be dense.
    if (Precedes(begin, "resource_arg_unique_ids_keys = dense<") ||
        Precedes(begin, "resource_arg_unique_ids_values = dense<")) {
      return false;
    }
    const uint64_t size = PlainTensorBytes(text_.substr(end));
    if (size < kLargeTensorBytes ||
        end - begin - kHexOpening.size() - 1 != llvm::SaturatingAdd(size, size))
      return false;
    const std::string_view digits =
        text_.substr(begin + kHexOpening.size(), 2 * size);
    std::optional<absl::Cord> bytes = DecodeTensorData(digits);
    if (!bytes) return false;
    input_.ReleasePages(digits);
    const BlobHandle handle =
        DeclareBlob(absl::StrCat("weights", edits_.size()), context_);
    SetBlob(handle, *std::move(bytes));
    edits_.push_back({.begin = begin - kDenseOpening.size(),
                      .end = end + 1,
                      .lifted = handle});
    return true;
  }

  bool IsDefinition(size_t end_of_name) const {
    llvm::StringRef rest = llvm::StringRef(text_.substr(end_of_name)).ltrim();
    while (rest.starts_with("//"))
      rest = rest.substr(rest.find_first_of("\n\r")).ltrim();
    return rest.starts_with("=");
  }

  // Aliases nest without brackets, and can double in size with each line.
  size_t StepOverAlias(size_t at) {
    size_t end = at + 1;
    while (end < text_.size() &&
           (IsIdentifierCharacter(text_[end]) || text_[end] == '-'))
      ++end;
    const std::string_view name = text_.substr(at, end - at);
    if (depth_ == 0 && IsDefinition(end)) {
      defining_ = &(aliases_[name] = {.is_type = text_[at] == '!'});
    } else if (const auto used = aliases_.find(name); used != aliases_.end()) {
      // No alias holds itself, so an op has started.
      if (defining_ == &used->second) defining_ = nullptr;
      Reach(depth_ + used->second.depth);
      uint64_t& size = defining_ == nullptr ? size_of_uses_ : defining_->size;
      size += used->second.size;
      if (size > ExpansionLimit(text_.size())) refusal_ = ExpandsTooFar();
    }
    return end;
  }

  absl::Status Refuse(size_t at) const {
    const std::string_view before = text_.substr(0, at);
    return AtPlace(
        Invalid(refusal_),
        absl::StrCat(input_.path, ":", std::ranges::count(before, '\n') + 1,
                     ":", at - before.rfind('\n')));
  }

  PreparedText Rewrite() {
    PreparedText prepared = {.has_aliases = !aliases_.empty()};
    // Such a section finds its resources by the parser's own table of keys.
    if (has_resource_section_)
      std::erase_if(edits_, [](const Edit& edit) { return !edit.lifted; });
    if (edits_.empty()) return prepared;
    absl::flat_hash_map<std::string_view, BlobHandle> declared;
    std::string& out = prepared.rewritten.emplace();
    size_t copied = 0;
    for (const Edit& edit : edits_) {
      if (!edit.lifted && !declared.contains(edit.key)) {
        const BlobHandle handle = DeclareBlob(edit.key, context_);
        declared.emplace(edit.key, handle);
        prepared.written_keys[handle.getKey()] = edit.key;
      }
      out += text_.substr(copied, edit.begin - copied);
      out += BlobReference(edit.lifted ? *edit.lifted : declared.at(edit.key));
      copied = edit.end;
    }
    out += text_.substr(copied);
    return prepared;
  }

  const InputFile& input_;
  std::string_view text_;
  mlir::MLIRContext* context_;
  int depth_ = 0;
  int func_depth_ = 0;  // That of the outermost func value, if inside one.
  bool has_resource_section_ = false;
  std::vector<Edit> edits_;
  absl::flat_hash_map<std::string_view, Expansion> aliases_;
  // The latest entry of `aliases_`, until an op starts.
  Expansion* defining_ = nullptr;
  uint64_t size_of_uses_ = 0;  // Of aliases, outside their definitions.
  size_t last_comment_end_ = 0;
  std::string refusal_;
};

}  // namespace

absl::StatusOr<PreparedText> PrepareText(const InputFile& input,
                                         mlir::MLIRContext* context) {
  return LexicalPass(input, context).Run();
}

}  // namespace graphlift
