#include "mlir_bridge/shapes/window.h"

#include "llvm/ADT/STLExtras.h"
#include "proto/base/status.h"

namespace graphlift::shapes {
namespace {

bool RequirePositive(NodeView& node, std::string_view key,
                     const Integers& values, int rank) {
  return node.Require(std::ssize(values) == rank, Quoted(key), " needs ", rank,
                      " values, and has ", values.size()) &&
         node.Require(llvm::all_of(values, [](int64_t n) { return n > 0; }),
                      "the values of ", Quoted(key), " must be positive");
}

}  // namespace

ImageFormat ImageFormat::Of(NodeView& node, int rank) {
  const llvm::StringRef format = node.Text("data_format");
  if (format.contains("VECT"))
    node.GiveUp("the data format ", Quoted(format), " is not supported");
  return {rank, format.starts_with("NC") || format == "CHANNELS_FIRST"};
}

std::optional<Window> Window::Of(NodeView& node, int rank,
                                 const std::optional<Integers>& strides) {
  Window window = {
      .format = ImageFormat::Of(node, rank),
      .strides = strides ? *strides : node.Ints("strides"),
      .dilations = node.Ints(node.Declares("rates") ? "rates" : "dilations"),
      .margins = Integers(2 * rank)};
  if (window.dilations.empty()) window.dilations.assign(rank, 1);
  RequirePositive(node, "strides", window.strides, rank);
  RequirePositive(node, "dilations", window.dilations, rank);
  const llvm::StringRef padding = node.Text("padding");
  node.Require(padding == "EXPLICIT" || node.Ints("explicit_paddings").empty(),
               "'explicit_paddings' needs the padding 'EXPLICIT'");
  if (padding == "SAME") {
    window.padding = Padding::kSame;
  } else if (padding == "EXPLICIT") {
    window.padding = Padding::kExplicit;
    window.margins = node.Ints("explicit_paddings");
    node.Require(std::ssize(window.margins) == 2 * rank &&
                     *llvm::min_element(window.margins) >= 0,
                 "'explicit_paddings' needs ", 2 * rank,
                 " values that are not negative");
  } else if (padding != "VALID") {
    node.GiveUp("there is no padding ", Quoted(padding));
  }
  return node.ok() ? std::optional(window) : std::nullopt;
}

Size Window::Span(int axis, Size kernel) const {
  return (kernel - 1) * dilations[axis] + 1;
}

Size Window::OutputSize(NodeView& node, int axis, Size input,
                        Size kernel) const {
  if (padding == Padding::kSame) return CeilDivide(input, strides[axis]);
  const Size spare =
      Size(margins[2 * axis]) + margins[2 * axis + 1] - Span(axis, kernel) + 1;
  const Size places = input + spare;
  // These ops give an empty image where the window falls short by a little.
  if (places.is_known() && *places <= 0 &&
      (node.Declares("rates") || node.Declares("ksizes")) &&
      *places - 1 + strides[axis] > -strides[axis]) {
    return 0;
  }
  node.Require(!places.is_known() || *places > 0, "a window of ",
               *Span(axis, kernel), " is larger than the size ", *input);
  return CeilDivide(places, strides[axis]);
}

std::optional<Integers> PoolKernel(NodeView& node, int rank) {
  std::optional<Integers> kernel =
      node.Declares("ksize") ? node.Ints("ksize") : node.Constants(-2);
  if (!kernel || !RequirePositive(node, "ksize", *kernel, rank))
    return std::nullopt;
  return kernel;
}

std::optional<Window> PoolWindow(NodeView& node, int rank) {
  if (node.Declares("strides")) return Window::Of(node, rank);
  const std::optional<Integers> strides = node.Constants(-1);
  return strides ? Window::Of(node, rank, strides) : std::nullopt;
}

}  // namespace graphlift::shapes
