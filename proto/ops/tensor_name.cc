#include "proto/ops/tensor_name.h"

#include <charconv>

#include "absl/strings/ascii.h"

namespace graphlift {
namespace {

constexpr size_t kNone = std::string_view::npos;

TensorName SplitAt(std::string_view input, size_t colon) {
  if (colon == kNone) return {.node = input};
  return {.node = input.substr(0, colon), .port = input.substr(colon)};
}

std::optional<int> ParseIndex(std::string_view digits) {
  if (digits.empty() || !absl::ascii_isdigit(digits.front()))
    return std::nullopt;
  int index = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, index);
  if (error != std::errc() || stop != end) return std::nullopt;
  return index;
}

}  // namespace

TensorName SplitGraphInput(std::string_view input) {
  if (input.starts_with('^'))
    return {.node = input.substr(1), .is_control = true};
  size_t end = input.size();
  while (end > 0 && absl::ascii_isdigit(input[end - 1])) --end;
  const bool has_port =
      end > 1 && input[end - 1] == ':' && ParseIndex(input.substr(end));
  return SplitAt(input, has_port ? end - 1 : kNone);
}

TensorName SplitFunctionInput(
    std::string_view input, absl::FunctionRef<bool(std::string_view)> exists) {
  if (input.starts_with('^'))
    return {.node = input.substr(1), .is_control = true};
  const size_t last = input.rfind(':');
  if (last == kNone) return {.node = input};
  const size_t second_last = last == 0 ? kNone : input.rfind(':', last - 1);
  if (second_last != kNone && exists(input.substr(0, second_last))) {
    return SplitAt(input, second_last);
  }
  if (exists(input)) return {.node = input};
  return SplitAt(input, exists(input.substr(0, last)) ? last : input.find(':'));
}

std::optional<int> PortNumber(std::string_view port) {
  if (port.empty()) return 0;
  return port.front() == ':' ? ParseIndex(port.substr(1)) : std::nullopt;
}

FunctionPort SplitFunctionPort(std::string_view port) {
  const size_t last = port.rfind(':');
  const std::string_view digits = port.substr(last + 1);
  const std::optional<int> index = ParseIndex(digits);
  // "::1" and ":01" would not be restored from an index.
  if (!index || last == 1 || (digits.size() > 1 && digits.front() == '0')) {
    return {.output = port.substr(1)};
  }
  return {.output = last == 0 ? "" : port.substr(1, last - 1), .index = index};
}

}  // namespace graphlift
