// Ops that cut tensors apart, or join them.

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/rule.h"
#include "mlir_bridge/shapes/strided_slice.h"

namespace graphlift::shapes {
namespace {

bool HasAnyElements(const Site& site, int first, int count) {
  return llvm::any_of(llvm::seq(first, first + count),
                      [&](int i) { return site.input(i).elements != nullptr; });
}

void Concat(Site& site) {
  site.SetAll(Shape::Scalar());  // The range of a quantized one.
  const bool is_axis_last = site.name().ends_with("V2");
  const int count = static_cast<int>(site.Int("N"));
  const int first = is_axis_last ? 0 : 1;
  const Size stated = site.Value(is_axis_last ? count : 0);
  Shape shape;
  for (int i = first; i < first + count; ++i) {
    if (shape.has_rank()) site.Ranked(i, shape.rank());
    if (site.shape(i).has_rank()) shape = Shape::OfRank(site.shape(i).rank());
  }
  // The first graphs joined scalars.
  site.Set(shape.rank() > 0 ? shape : Shape());
  if (shape.rank() == 0 || !stated.is_known()) return;
  const int axis = site.Axis(*stated, shape.rank());
  Size total = 0;
  for (int i = first; i < first + count; ++i) {
    const Shape part = site.Ranked(i, shape.rank());
    total = total + part[axis];
    for (int other = 0; other < shape.rank(); ++other) {
      if (other != axis)
        shape.sizes()[other] = site.Same(shape[other], part[other]);
    }
  }
  site.Set(shape.With(axis, total));
  if (count > kMostElements || !HasAnyElements(site, first, count)) return;
  site.Compute([&](Site::Index at) {
    Integers index(at);
    int part = first;
    while (index[axis] >= *site.shape(part)[axis])
      index[axis] -= *site.shape(part++)[axis];
    return site.input(part).At(index);
  });
}

void Pack(Site& site) {
  Shape shape;
  for (int i = 0; i < site.num_inputs(); ++i)
    shape = site.Same(shape, site.shape(i));
  if (!shape.has_rank()) return;
  const int axis = site.Axis(site.Int("axis"), shape.rank() + 1);
  site.Set(shape.Before(axis) + Shape{site.num_inputs()} + shape.From(axis));
  if (!HasAnyElements(site, 0, site.num_inputs())) return;
  site.Compute([&](Site::Index at) {
    Integers index(at);
    index.erase(index.begin() + axis);
    return site.input(at[axis]).At(index);
  });
}

void Unpack(Site& site) {
  const Facts& input = site.input(0);
  if (!input.shape.has_rank()) return;
  const int axis = site.Axis(site.Int("axis"), input.shape.rank());
  site.Same(input.shape[axis], site.num_outputs());
  site.SetAll(input.shape.Before(axis) + input.shape.From(axis + 1));
  for (int i = 0; input.elements && i < site.num_outputs(); ++i) {
    site.Compute(
        [&](Site::Index at) {
          Integers index(at);
          index.insert(index.begin() + axis, i);
          return input.At(index);
        },
        i);
  }
}

// `sizes_along` gives the sizes of the outputs, from that of the input.
void Cut(Site& site, const Facts& input, Size stated_axis,
         llvm::function_ref<Sizes(Size)> sizes_along) {
  if (!input.shape.has_rank()) return;
  if (!stated_axis.is_known())
    return site.SetAll(Shape::OfRank(input.shape.rank()));
  const int axis = site.Axis(*stated_axis, input.shape.rank());
  Size start = 0;
  for (const auto [i, size] : llvm::enumerate(sizes_along(input.shape[axis]))) {
    site.output(i).shape = input.shape.With(axis, size);
    if (input.elements && start.is_known()) {
      site.Compute(
          [&](Site::Index at) {
            Integers index(at);
            index[axis] += *start;
            return input.At(index);
          },
          i);
    }
    start = start + size;
  }
}

void Split(Site& site) {
  const int count = site.num_outputs();
  Cut(site, site.input(1), site.Value(0), [&](Size whole) {
    site.Require(!whole.is_known() || (count > 0 && *whole % count == 0),
                 "the size ", *whole, " is no multiple of ", count);
    return Sizes(count, FloorDivide(whole, count));
  });
}

void SplitV(Site& site) {
  site.Same(site.shape(1).Count(), site.num_outputs());
  Cut(site, site.input(0), site.Value(2), [&](Size whole) {
    Sizes sizes = site.Values(1).value_or(Sizes(site.num_outputs()));
    Size rest = whole;
    for (const Size size : sizes) rest = size.Is(-1) ? rest : rest - size;
    const auto open = llvm::count(sizes, Size(-1));
    site.Require(open == 1 || (open == 0 && Meet(rest, 0)),
                 "its sizes do not add up to that of the input");
    for (Size& size : sizes) size = site.Sized(size.Is(-1) ? rest : size);
    return sizes;
  });
}

void Slice(Site& site) {
  const Size rank = site.Same(site.Ranked(1, 1), site.Ranked(2, 1))[0];
  Shape shape = site.Same(site.shape(0), Shape::OfRank(rank));
  const Sizes begin = site.Values(1).value_or(Sizes(shape.rank()));
  const Sizes sizes = site.Values(2).value_or(Sizes(shape.rank()));
  for (auto [size, first, count] : llvm::zip(shape.sizes(), begin, sizes)) {
    const Size rest = site.Sized(size - site.Sized(first));
    site.Require(!rest.is_known() || !count.is_known() || *count <= *rest,
                 "it takes ", *count, " elements where ", *rest, " are left");
    size = count.Is(-1) ? rest : site.Sized(count);
  }
  site.Set(shape);
  const std::optional<Integers> offsets = site.Constants(1);
  if (!site.input(0).elements || !offsets) return;
  site.Compute([&](Site::Index at) {
    Integers index(at);
    for (auto [position, offset] : llvm::zip(index, *offsets))
      position += offset;
    return site.input(0).At(index);
  });
}

void StridedSlice(Site& site) {
  const Facts& input = site.input(0);
  const auto plan = PlanStridedSlice(site, input.shape);
  if (!plan) return;
  Sizes sizes;
  for (const SliceAxis& slice : *plan) {
    if (slice.kind != SliceAxis::Kind::kIndex) sizes.push_back(slice.count);
  }
  site.Set(Shape(sizes));
  if (!input.elements) return;
  site.Compute([&](Site::Index at) {
    Integers index;
    for (const SliceAxis& slice : *plan) {
      const Size steps =
          slice.kind == SliceAxis::Kind::kIndex ? 0 : at.consume_front();
      const Size position = slice.first + steps * slice.stride;
      if (slice.kind != SliceAxis::Kind::kNew)
        index.push_back(position.is_known() ? *position : -1);
    }
    return input.At(index);
  });
}

void ConcatOffset(Site& site) {
  const Size length = site.Ranked(1, 1)[0];
  site.SetAll({length});
  const Size stated = site.Value(0);
  if (!length.is_known() || *length > kMostElements || !stated.is_known())
    return;
  const int axis = site.Axis(*stated, static_cast<int>(*length));
  Sizes offsets(*length, 0);
  for (int i = 0; site.ok() && i < site.num_outputs(); ++i) {
    site.SetVector(offsets, i);
    offsets[axis] = offsets[axis] + site.input(i + 1).At({axis});
  }
}

constexpr Rule kRules[] = {
    {"Concat ConcatV2 QuantizedConcat QuantizedConcatV2", Concat},
    {"ConcatOffset", ConcatOffset},
    {"ParallelConcat", "-> [@shape]"},
    {"Pack", Pack},
    {"Unpack", Unpack},
    {"Split", Split},
    {"SplitV", SplitV},
    {"Slice", Slice},
    {"StridedSlice", StridedSlice},
    {"StridedSliceGrad", "-> [#0]"},
    {"StridedSliceAssign TensorStridedSliceUpdate", "[A] -> [A]"},
};

}  // namespace

Rules SliceRules() { return kRules; }

}  // namespace graphlift::shapes
