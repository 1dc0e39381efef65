// Ops that make a tensor from attributes, from sizes or from a shape.

#include <array>
#include <cmath>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/shapes/arithmetic.h"
#include "mlir_bridge/shapes/inference.h"
#include "mlir_bridge/shapes/rule.h"
#include "mlir_bridge/values/hints.h"
#include "proto/ops/conventions.h"

namespace graphlift::shapes {
namespace {

// No input could have made an input's annotation stale.
void Annotated(Site& site) {
  if (site.output().shape.has_rank()) return;
  site.Set(Shape::Of(Hint(site.Attr(kOutputShapesKey)).Item(0).attr()));
}

bool KnowsScalars(mlir::Operation* placeholder) {
  mlir::Operation* body = placeholder->getParentOp();
  if (auto graph = llvm::dyn_cast<tfg::GraphOp>(body))
    return graph.getVersion().getProducer() > kLastProducerWithoutScalars;
  // An entry that is cut out of a graph has no version, but it has types.
  return !llvm::isa<tfg::FuncOp>(body) || body->getParentOp() != nullptr ||
         Shape::Of(placeholder->getResult(0).getType()).is_scalar();
}

void Placeholder(Site& site) {
  const Shape shape = site.ShapeAttr("shape");
  if (!shape.is_scalar() || KnowsScalars(site.node())) site.Set(shape);
  Annotated(site);
}

void Measure(Site& site, const Shape& shape, int output = 0) {
  site.output(output).shape = {Size()};
  if (!shape.has_rank()) return;
  site.output(output).shape = {shape.rank()};
  site.Compute(
      [&](Site::Index at) {
        return Convert(shape[at[0]], proto::DT_INT64, site.dtype(output));
      },
      output);
}

void Shapes(Site& site) {
  for (int i = 0; i < site.num_outputs(); ++i) Measure(site, site.shape(i), i);
}

void VariableShape(Site& site) {
  const Contents* variable = site.input(0).contents.get();
  Measure(site, variable ? variable->ShapeOf(0) : Shape());
}

void Count(Site& site) {
  const Shape& shape = site.shape(0);
  const Size count = site.name() == "Size" ? shape.Count()
                     : shape.has_rank()    ? Size(shape.rank())
                                           : Size();
  site.Set(Shape::Scalar());
  site.Compute([&](Site::Index) {
    return Convert(count, proto::DT_INT64, site.dtype());
  });
}

void Fill(Site& site) {
  if (site.input(1).elements)
    site.Compute([&](Site::Index) { return site.input(1).At({}); });
}

// Versions of TensorFlow round in different ways, and all must agree.
template <typename Float>
Size CountSteps(Size first, Size limit, Size delta) {
  const auto [from, to, step] = std::array<Float, 3>{
      static_cast<Float>(ToDouble(first)), static_cast<Float>(ToDouble(limit)),
      static_cast<Float>(ToDouble(delta))};
  const Float count = std::ceil((to - from) / step);
  return count == std::ceil(to / step - from / step) && std::abs(count) < 0x1p62
             ? Size(static_cast<int64_t>(count))
             : Size();
}

void Range(Site& site) {
  const Size first = site.input(0).At({}), limit = site.input(1).At({}),
             delta = site.input(2).At({});
  if (IsFloat(site.dtype())) {
    if (!first.is_known() || !limit.is_known() || !delta.is_known()) return;
    return site.Set(
        {site.Sized(site.dtype() == proto::DT_FLOAT
                        ? CountSteps<float>(first, limit, delta)
                        : CountSteps<double>(first, limit, delta))});
  }
  site.Require(!delta.Is(0), "its step is 0");
  site.Set({site.Sized(CeilDivide(limit - first, delta))});
  site.Compute([&](Site::Index at) { return first + delta * at[0]; });
}

void BroadcastArgs(Site& site) {
  const Shape both = site.Broadcast(site.AsShape(0), site.AsShape(1));
  Measure(site, both);
}

// For each input, the axes along which it is repeated or has size 1.
void BroadcastGradientArgs(Site& site) {
  const Shape shapes[] = {site.AsShape(0), site.AsShape(1)};
  const std::optional<Shape> both = Broadcast(shapes[0], shapes[1]);
  if (!shapes[0].is_static() || !shapes[1].is_static() || !both) return;
  for (const int side : {0, 1}) {
    Sizes axes;
    for (int axis = 0; shapes[0] != shapes[1] && axis < both->rank(); ++axis) {
      const Size size = shapes[side][axis - both->rank()];
      if (size.is_unknown() || size.Is(1)) axes.push_back(axis);
    }
    site.SetVector(axes, side);
  }
}

constexpr Rule kRules[] = {
    {"Const HostConst",
     [](Site& site) { site.output() = Facts::Of(site.Attr("value")); }},
    {"Placeholder", Placeholder},
    {"_Arg _DeviceArg", Annotated},
    {"FakeParam ImmutableConst InfeedDequeue NcclBroadcast OutfeedDequeue "
     "OutfeedDequeueV2 PlaceholderV2",
     "-> [@shape]"},
    // Its value may be fed.
    {"PlaceholderWithDefault", "-> [@shape]",
     [](Site& site) { site.Same(site.shape(0), site.output().shape); }},
    {"InfeedDequeueTuple OutfeedDequeueTuple OutfeedDequeueTupleV2",
     ListedShapes},
    {"Shape ShapeN", Shapes},
    {"VariableShape", VariableShape},
    {"Rank Size", Count},
    {"Fill", "[?] [] -> [#0]", Fill},
    {"Empty", "-> [#0]"},
    {"Range", "[] [] [] -> [?]", Range},
    {"LinSpace", "[] [] [] -> [$2]"},
    {"BroadcastArgs", "[?] [?] -> [?]", BroadcastArgs},
    {"BroadcastGradientArgs", "[?] [?] -> [?]", BroadcastGradientArgs},
    {"DeviceIndex Timestamp TPUCompilationResult", "-> []"},
    {"TPUOrdinalSelector", "-> [?]"},
};

}  // namespace

Rules SourceRules() { return kRules; }

}  // namespace graphlift::shapes
