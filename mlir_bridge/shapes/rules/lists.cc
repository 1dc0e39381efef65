// Tensor lists, and the TensorArrays and stacks of TensorFlow 1.

#include <memory>
#include <utility>

#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

// Without parts if nothing is known of the input.
Contents ListIn(const Site& site, int input = 0) {
  const Contents* known = site.input(input).contents.get();
  return known && known->parts.size() == 1 ? *known : Contents();
}

Contents NewList(Site& site, int element_shape, Size length) {
  return {.parts = {{site.Type("element_dtype"), site.AsShape(element_shape)}},
          .length = length.OrUnknownIfNegative()};
}

Contents WithItem(Contents list, const Shape& item) {
  list.items = list.items ? Join(*list.items, item) : item;
  return list;
}

Contents WithLength(Contents list, Size length) {
  list.length = length.OrUnknownIfNegative();
  return list;
}

void Give(Site& site, Contents list, int output = 0) {
  site.output(output).shape = Shape::Scalar();
  if (!list.parts.empty())
    site.output(output).contents =
        std::make_shared<const Contents>(std::move(list));
}

// The input `element_shape` says more of an item that was never set.
Shape ItemOf(Site& site, int element_shape) {
  return Refine(site.AsShape(element_shape), ListIn(site).ShapeOf(0));
}

void FromTensor(Site& site) {
  const Shape& tensor = site.AtLeast(0, 1);
  site.Same(tensor.From(1), site.AsShape(1));
  Give(site, WithItem(NewList(site, 1, tensor[0]), tensor.From(1)));
}

void SetItem(Site& site) {
  Contents list = WithItem(ListIn(site), site.shape(2));
  if (site.Flag("resize_if_index_out_of_bounds")) list.length = Size();
  Give(site, std::move(list));
}

void PushBack(Site& site) {
  const Contents list = WithItem(ListIn(site), site.shape(1));
  Give(site, WithLength(list, list.length + 1));
}

void PopBack(Site& site) {
  const Contents list = ListIn(site);
  Give(site, WithLength(list, list.length - 1));
  site.output(1).shape = ItemOf(site, 1);
}

void Stack(Site& site) {
  const Size stated = Size(site.Int("num_elements")).OrUnknownIfNegative();
  site.Set(Shape{site.Same(stated, ListIn(site).length)} + ItemOf(site, 1));
}

void Concat(Site& site) {
  const Contents list = ListIn(site);
  const Shape item = list.ShapeOf(0);
  site.Set(item.With(0, list.length * item[0]));
  site.output(1).shape = {list.length};
}

// An array's handle is the same before and after a write, so what has been
// written travels with its flow, which is the last input.
Contents ArrayIn(const Site& site) {
  const Contents handle = ListIn(site);
  Contents flow = ListIn(site, -1);
  if (handle.array != nullptr && handle.array == flow.array) return flow;
  return WithItem(handle, Shape());
}

void NewArray(Site& site) {
  const Contents array = {
      .parts = {{site.Type("dtype"), site.ShapeAttr("element_shape")}},
      .length = site.Flag("dynamic_size") ? Size()
                                          : site.Value(0).OrUnknownIfNegative(),
      .array = site.node()};
  Give(site, WithItem(array, Shape()));
  site.Set({2});
  Give(site, array, 1);
}

void GatherArray(Site& site) {
  site.Set(Shape{site.Ranked(1, 1)[0]} +
           Refine(site.ShapeAttr("element_shape"), ArrayIn(site).ShapeOf(0)));
}

constexpr Rule kRules[] = {
    {"TensorListReserve",
     [](Site& site) { Give(site, NewList(site, 0, site.Value(1))); }},
    {"EmptyTensorList", [](Site& site) { Give(site, NewList(site, 0, 0)); }},
    {"TensorListFromTensor", FromTensor},
    {"TensorListScatter TensorListScatterV2",
     [](Site& site) {
       Give(site, WithItem(NewList(site, 2, Size()), site.shape(0).From(1)));
     }},
    {"TensorListSplit",
     [](Site& site) {
       Give(site, WithItem(NewList(site, 1, site.shape(2)[0]),
                           site.shape(0).With(0, Size())));
     }},
    {"TensorListSetItem", SetItem},
    {"TensorListPushBack", PushBack},
    {"TensorListScatterIntoExistingList",
     [](Site& site) {
       Give(site,
            WithLength(WithItem(ListIn(site), site.shape(1).From(1)), Size()));
     }},
    {"TensorListResize",
     [](Site& site) { Give(site, WithLength(ListIn(site), site.Value(1))); }},
    {"TensorListPopBack", PopBack},
    {"TensorListGetItem", [](Site& site) { site.Set(ItemOf(site, 2)); }},
    {"TensorListGather",
     [](Site& site) {
       site.Set(Shape{site.Ranked(1, 1)[0]} + ItemOf(site, 2));
     }},
    {"TensorListStack", Stack},
    {"TensorListConcat TensorListConcatV2", Concat},
    {"TensorListLength",
     [](Site& site) { site.SetScalar(ListIn(site).length); }},
    {"TensorListConcatLists TensorListPushBackBatch", "[A] -> [A]"},

    {"TensorArrayV3", NewArray},
    {"TensorArrayWriteV3",
     [](Site& site) { Give(site, WithItem(ArrayIn(site), site.shape(2))); }},
    {"TensorArrayScatterV3",
     [](Site& site) {
       Give(site, WithItem(ArrayIn(site), site.shape(2).From(1)));
     }},
    {"TensorArrayReadV3",
     [](Site& site) { site.Set(ArrayIn(site).ShapeOf(0)); }},
    {"TensorArrayGatherV2 TensorArrayGatherV3", GatherArray},
    {"TensorArraySizeV3",
     [](Site& site) { site.SetScalar(ListIn(site).length); }},
    {"TensorArrayConcatV3", "-> [?,@element_shape_except0] [?]"},
    {"TensorArrayGradV3 TensorArrayGradWithShape", "-> [2] []"},
    {"Stack StackV2 TensorArrayGradV2 TensorArrayV2", "-> [2]"},
    {"TensorArrayScatterV2 TensorArraySizeV2 TensorArraySplitV2 "
     "TensorArraySplitV3 TensorArrayWriteV2",
     "-> []"},
    {"StackPush StackPushV2", "[*] [A] -> [A]"},
    {"EmptyTensorMap OptionalFromValue OptionalHasValue OptionalNone "
     "TensorMapErase TensorMapHasKey TensorMapInsert TensorMapSize",
     "-> []"},
};

}  // namespace

Rules ListRules() { return kRules; }

}  // namespace graphlift::shapes
