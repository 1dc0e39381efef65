// Ops that give the same elements another shape or order.

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallBitVector.h"
#include "mlir_bridge/shapes/rule.h"
#include "mlir_bridge/shapes/window.h"
#include "proto/tensor/dtype.h"

namespace graphlift::shapes {
namespace {

// The size that gives `others` as many elements as `input` has. `asked` is
// what the node gives in its place.
Size MissingSize(Site& site, const Shape& input, llvm::ArrayRef<Size> others,
                 Size asked) {
  Size have = 1, want = 1;
  llvm::SmallVector<int> symbols;
  for (const Size size : input.sizes()) {
    have = have * (size.is_unknown() ? Size() : *size);
    if (size.is_symbolic()) symbols.push_back(size.symbol());
  }
  for (const Size size : others) {
    want = want * (size.is_unknown() ? Size() : *size);
    if (size.is_known()) continue;
    // If a symbol is 0, only -1 still says what the missing size is.
    auto* shared = llvm::find(symbols, size.symbol());
    if (!asked.Is(-1) || shared == symbols.end()) return Size();
    symbols.erase(shared);
  }
  if (!input.has_rank() || !have.is_known() || !want.is_known() || *want == 0 ||
      symbols.size() > 1) {
    return Size();
  }
  if (*have % *want == 0)
    return Size::Multiple(*have / *want, symbols.empty() ? 0 : symbols[0]);
  site.Require(!input.is_static(), *have, " elements cannot be split by ",
               *want);
  return Size();
}

void Reshape(Site& site) {
  site.SetAll(Shape::Scalar());  // The range of a quantized one.
  Shape shape = site.AsShape(1);
  const Shape& input = site.shape(0);
  const Sizes asked = site.Values(1).value_or(Sizes());
  site.Require(llvm::count(asked, Size(-1)) <= 1, "it has two sizes of -1");
  const auto is_open = [&](Size size) {
    return input.is_static() ? !size.is_known() : size.is_unknown();
  };
  if (llvm::count_if(shape.sizes(), is_open) == 1) {
    const int axis =
        llvm::find_if(shape.sizes(), is_open) - shape.sizes().begin();
    const Shape others = shape.With(axis, 1);
    shape = shape.With(
        axis, *Meet(shape[axis],
                    MissingSize(site, input, others.sizes(), asked[axis])));
  }
  site.Require(Meet(input.Count(), shape.Count()).has_value(), *input.Count(),
               " elements do not fill the shape ", shape.ToString());
  site.Set(shape);
  site.CopyValues(0);
}

void ExpandDims(Site& site) {
  const Shape& input = site.shape(0);
  const Size axis = site.Value(1);
  if (!input.has_rank()) return;
  if (!axis.is_known()) return site.Set(Shape::OfRank(input.rank() + 1));
  const int position = site.Axis(*axis, input.rank() + 1);
  site.Set(input.Before(position) + Shape{1} + input.From(position));
  site.CopyValues(0);
}

void Squeeze(Site& site) {
  const Shape& input = site.shape(0);
  const Integers axes = site.Ints("squeeze_dims");
  if (!input.has_rank() || (axes.empty() && !input.is_static())) return;
  llvm::SmallBitVector goes(input.rank() + 1);
  for (const int64_t axis : axes) {
    goes.set(site.Axis(axis, input.rank()));
    site.Same(input[axis], 1);
  }
  Sizes sizes;
  for (const auto [axis, size] : llvm::enumerate(input.sizes())) {
    if (axes.empty() ? !size.Is(1) : !goes[axis]) sizes.push_back(size);
  }
  site.Set(Shape(sizes));
  site.CopyValues(0);
}

void Transpose(Site& site) {
  const std::optional<Sizes> order = site.Values(1);
  site.Ranked(1, 1);
  if (!order) {
    if (site.shape(0).has_rank()) site.Set(Shape::OfRank(site.shape(0).rank()));
    return;
  }
  const int rank = static_cast<int>(order->size());
  const Shape input = site.Ranked(0, rank);
  Sizes sizes;
  for (const Size axis : *order)
    sizes.push_back(axis.is_known() ? input[site.Axis(*axis, rank)] : Size());
  site.Set(Shape(sizes));
  const std::optional<Integers> axes = site.Constants(1);
  if (!site.input(0).elements || !axes) return;
  site.Compute([&](Site::Index at) {
    Integers index(rank, -1);
    for (const auto [axis, position] : llvm::zip(*axes, at))
      index[site.Axis(axis, rank)] = position;
    return site.input(0).At(index);
  });
}

// The input repeats along each axis.
void Repeat(Site& site) {
  const Facts& input = site.input(0);
  if (!input.elements || !site.output().shape.is_static()) return;
  site.Compute([&](Site::Index at) {
    Integers index(at.take_back(input.shape.rank()));
    for (auto [position, size] : llvm::zip(index, input.shape.sizes()))
      position %= std::max<int64_t>(*size, 1);
    return input.At(index);
  });
}

void Tile(Site& site) {
  site.Ranked(1, 1);
  const Shape times = site.AsShape(1);
  if (!times.has_rank() && !site.shape(0).has_rank()) return;
  Shape shape =
      site.Ranked(0, (times.has_rank() ? times : site.shape(0)).rank());
  for (const auto [axis, size] : llvm::enumerate(shape.sizes()))
    size = size * times[axis];
  site.Set(shape);
  Repeat(site);
}

void BroadcastTo(Site& site) {
  Shape shape = site.AsShape(1);
  if (!shape.has_rank()) return;
  const Shape& input = site.AtMost(0, shape.rank());
  for (int axis = -input.rank(); axis < 0; ++axis) {
    if (input[axis].is_known() && !input[axis].Is(1))
      shape = shape.With(axis, site.Same(shape[axis], input[axis]));
  }
  site.Set(shape);
  Repeat(site);
}

void Reverse(Site& site) {
  const Facts& input = site.input(0);
  site.Set(input.shape);
  const std::optional<Integers> axes = site.Constants(1);
  if (!axes || !input.shape.has_rank()) return;
  llvm::SmallBitVector is_reversed(input.shape.rank() + 1);
  for (const int64_t axis : *axes) {
    const int position = site.Axis(axis, input.shape.rank());
    site.Require(!is_reversed[position], "it names the axis ", position,
                 " twice");
    is_reversed.set(position);
  }
  if (!input.elements) return;
  site.Compute([&](Site::Index at) {
    Integers index(at);
    for (const unsigned axis : is_reversed.set_bits())
      index[axis] = *input.shape[axis] - 1 - index[axis];
    return input.At(index);
  });
}

void Pad(Site& site) {
  const Size rank = site.Ranked(1, 2)[0];
  site.Same(site.shape(1)[1], 2);
  Shape shape = site.Same(site.shape(0), Shape::OfRank(rank));
  const Sizes margins = site.Values(1).value_or(Sizes(2 * shape.rank()));
  if (!site.ok()) return;
  const int sign = site.name() == "MirrorPadGrad" ? -1 : 1;
  for (const auto [axis, size] : llvm::enumerate(shape.sizes())) {
    size = site.Sized(size + (site.Sized(margins[2 * axis]) +
                              site.Sized(margins[2 * axis + 1])) *
                                 sign);
  }
  site.Set(shape);
}

Size DivideEvenly(Site& site, Size whole, Size parts) {
  site.Require(!whole.is_known() || !parts.is_known() ||
                   (*parts > 0 && *whole % *parts == 0),
               "the size ", *whole, " is no multiple of ", *parts);
  return FloorDivide(whole, parts);
}

void MoveBlocks(Site& site) {
  const ImageFormat format = ImageFormat::Of(site, 4);
  if (!site.ok()) return;
  Shape shape = site.Ranked(0, 4);
  const Size block = site.Sized(site.Int("block_size"));
  for (int axis = 1; axis < 4; ++axis) {
    const bool is_channel = axis == format.channel_axis();
    const Size factor = is_channel ? block * block : block;
    shape = shape.With(axis, is_channel == (site.name() == "SpaceToDepth")
                                 ? shape[axis] * factor
                                 : DivideEvenly(site, shape[axis], factor));
  }
  site.Set(shape);
}

void MoveBatches(Site& site) {
  const Shape blocks =
      site.num_inputs() == 3
          ? site.AsShape(1)
          : Shape(Sizes(2, site.Sized(site.Int("block_size"))));
  if (!blocks.has_rank()) return;
  Shape shape = site.AtLeast(0, blocks.rank() + 1);
  site.Same(site.shape(-1), {blocks.rank(), 2});
  const Sizes margins = site.Values(-1).value_or(Sizes(2 * blocks.rank()));
  if (!site.ok()) return;
  const bool gathers = site.name().starts_with("SpaceToBatch");
  for (const auto [i, block] : llvm::enumerate(blocks.sizes())) {
    const Size margin =
        site.Sized(margins[2 * i]) + site.Sized(margins[2 * i + 1]);
    const Size size = shape[i + 1];
    shape = shape.With(i + 1, gathers ? DivideEvenly(site, size + margin, block)
                                      : site.Sized(size * block - margin));
  }
  site.Set(shape.With(0, gathers
                             ? shape[0] * blocks.Count()
                             : DivideEvenly(site, shape[0], blocks.Count())));
}

void Bitcast(Site& site) {
  const NumericType* from = FindNumericType(site.Type("T"));
  const NumericType* to = FindNumericType(site.Type("type"));
  if (from == nullptr || to == nullptr) return;
  const Shape& input = site.shape(0);
  if (from->bytes == to->bytes) return site.Set(input);
  if (from->bytes > to->bytes)
    return site.Set(input + Shape{from->bytes / to->bytes});
  site.Same(site.AtLeast(0, 1)[-1], to->bytes / from->bytes);
  site.Set(input.Before(-1));
}

constexpr Rule kRules[] = {
    {"Reshape QuantizedReshape", Reshape},
    {"ExpandDims", ExpandDims},
    {"Squeeze", Squeeze},
    {"ConjugateTranspose Transpose", Transpose},
    {"Tile", Tile},
    {"BroadcastTo", BroadcastTo},
    {"ReverseV2", Reverse},
    {"Reverse ReverseSequence Roll", "[A] -> [A]"},
    {"MirrorPad MirrorPadGrad Pad PadV2", Pad},
    {"DepthToSpace SpaceToDepth", MoveBlocks},
    {"BatchToSpace BatchToSpaceND SpaceToBatch SpaceToBatchND", MoveBatches},
    {"Bitcast", Bitcast},
};

}  // namespace

Rules LayoutRules() { return kRules; }

}  // namespace graphlift::shapes
