// Ops that read or write at indices which a tensor holds.

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

// The tensor, or else the variable, that is input 0.
Shape Source(Site& site) {
  if (!site.name().starts_with("Resource")) return site.shape(0);
  const Contents* variable = site.input(0).contents.get();
  return variable ? variable->ShapeOf(0) : Shape();
}

void Gather(Site& site) {
  const Shape source = Source(site);
  const Facts& indices = site.input(1);
  if (!source.has_rank() || !indices.shape.has_rank()) return;
  int64_t batches = site.Declares("batch_dims") ? site.Int("batch_dims") : 0;
  if (batches < 0) batches += indices.shape.rank();
  if (!site.Require(batches >= 0 && batches <= indices.shape.rank(),
                    "'batch_dims' does not fit the indices")) {
    return;
  }
  const Shape picked = indices.shape.From(batches);
  const Size stated = site.num_inputs() == 3 ? site.Value(2) : batches;
  if (!stated.is_known())
    return site.Set(Shape::OfRank(source.rank() - 1 + picked.rank()));
  const int axis = site.Axis(*stated, source.rank());
  site.Require(axis >= batches, "the axis is one of 'batch_dims'");
  site.Set(source.Before(axis) + picked + source.From(axis + 1));
  if (!site.input(0).elements || !indices.elements || batches != 0) return;
  site.Compute([&](Site::Index at) {
    const Size position = indices.At(at.slice(axis, picked.rank()));
    Integers index(at.take_front(axis));
    index.push_back(position.is_known() ? *position : -1);
    llvm::append_range(index, at.drop_front(axis + picked.rank()));
    return site.input(0).At(index);
  });
}

// The shape of what `indices` pick from `source`, each by a vector.
Shape PickedByVectors(Site& site, const Shape& source, const Shape& indices) {
  const Size depth = indices[-1];
  if (!source.has_rank() || !depth.is_known()) return Shape();
  site.Require(*depth <= source.rank(), "an index has ", *depth,
               " entries for rank ", source.rank());
  return indices.Before(-1) + source.From(*depth);
}

void GatherNd(Site& site) {
  site.Set(PickedByVectors(site, Source(site), site.AtLeast(1, 1)));
}

// The output has its shape, and the updates follow the indices.
template <int kIndices>
void CheckUpdates(Site& site) {
  // A vector of indices stands for a column.
  if (site.shape(kIndices).rank() > 1) {
    site.Same(site.shape(kIndices + 1),
              PickedByVectors(site, site.output().shape, site.shape(kIndices)));
  }
}

void OneHot(Site& site) {
  const Shape& indices = site.shape(0);
  if (!indices.has_rank()) return;
  const int axis = site.Axis(site.Int("axis"), indices.rank() + 1);
  site.Set(indices.Before(axis) + Shape{site.Sized(site.Value(1))} +
           indices.From(axis));
}

void Partition(Site& site) {
  const Shape& parts = site.shape(1);
  if (parts.has_rank())
    site.SetAll(Shape{Size()} +
                site.AtLeast(0, parts.rank()).From(parts.rank()));
}

void Stitch(Site& site) {
  const int count = site.num_inputs() / 2;
  Shape item;
  Size length = 0;
  Sizes values(kMostElements);
  for (int i = 0; i < count; ++i) {
    const Facts& data = site.input(count + i);
    if (site.shape(i).has_rank())
      item = site.Same(item, data.shape.From(site.shape(i).rank()));
    const std::optional<Integers> indices = site.Constants(i);
    if (!indices) length = Size();
    if (!length.is_known()) continue;
    for (const auto [from, to] : llvm::enumerate(*indices)) {
      length = std::max(*length, to + 1);
      if (to >= 0 && to < kMostElements) {
        values[to] = data.elements && from < data.elements->values.size()
                         ? data.elements->values[from]
                         : Size();
      }
    }
  }
  site.Set(Shape{length} + item);
  if (item.is_scalar())
    site.Compute([&](Site::Index at) { return values[at[0]]; });
}

void InvertPermutation(Site& site) {
  const std::optional<Integers> order = site.Constants(0);
  if (!order) return;
  site.Compute([&](Site::Index at) {
    const auto* found = llvm::find(*order, at[0]);
    return found == order->end() ? Size() : Size(found - order->begin());
  });
}

constexpr Rule kRules[] = {
    {"Gather GatherV2 ResourceGather", Gather},
    {"GatherNd ResourceGatherNd", GatherNd},
    {"ScatterNd", "-> [#2]", CheckUpdates<0>},
    {"ScatterNdAdd ScatterNdMax ScatterNdMin ScatterNdNonAliasingAdd "
     "ScatterNdSub ScatterNdUpdate TensorScatterAdd TensorScatterMax "
     "TensorScatterMin TensorScatterSub TensorScatterUpdate",
     "[A] -> [A]", CheckUpdates<1>},
    {"InplaceAdd InplaceSub InplaceUpdate ScatterAdd ScatterDiv ScatterMax "
     "ScatterMin ScatterMul ScatterSub ScatterUpdate",
     "[A] -> [A]"},
    {"OneHot", OneHot},
    {"DynamicPartition", Partition},
    {"DynamicStitch ParallelDynamicStitch", Stitch},
    {"InvertPermutation", "[n] -> [n]", InvertPermutation},
    {"Where",
     [](Site& site) {
       const Shape& input = site.shape(0);
       site.Set({Size(), input.has_rank() ? Size(input.rank()) : Size()});
     }},
    {"UnravelIndex", "[A] [n] -> [n,A]"},
};

}  // namespace

Rules GatherRules() { return kRules; }

}  // namespace graphlift::shapes
