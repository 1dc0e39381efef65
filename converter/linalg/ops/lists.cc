// Tensor lists. A list is one tensor, so its items must have one shape. An item
// that was never set is zero, as TensorFlow reads it.

#include "converter/linalg/lowering.h"

namespace graphlift::linalg {
namespace {

void Give(Node& node, Tensor list, int port = 0) {
  list.is_list = true;
  node.Set(list, port);
}

void NewList(Node& node, Scalar length) {
  const proto::DataType dtype = node.Type("element_dtype");
  if (!ElementType(dtype, node.node()->getContext()))
    return node.GiveUp("its items are no numbers");
  node.emitter.Assert(length >= 0, "its length is negative");
  Give(node, {.emitter = &node.emitter, .dtype = dtype, .sizes = {length}});
}

// Input 0, ready for items of this shape. Gives up unless it takes them.
std::optional<Tensor> ListFor(Node& node, const shapes::Shape& item) {
  const Tensor& list = node[0];
  const std::optional<Scalars> sizes =
      list.value ? Scalars(ScalarRange(list.sizes).drop_front())
                 : node.symbols().Find(item);
  if (list.is_list && sizes && list.dtype == node.Type("element_dtype") &&
      Meet(item, shapes::Shape::Of(
                     TypeOf(*sizes, node.emitter.builder.getF32Type())))) {
    return Materialize(list, *sizes);
  }
  node.GiveUp("the items of its list have no one known shape");
  return std::nullopt;
}

// The same for a list that gets the input `item`, less its `outer` first axes.
std::optional<Tensor> ListToPut(Node& node, int item, int outer = 0) {
  const shapes::Contents* after = node.facts().contents.get();
  if (!node[item].is_list && after && node.symbols().Find(after->ShapeOf(0)))
    return ListFor(node, node.shape(item).From(outer));
  node.GiveUp("the items of its list have no one known shape");
  return std::nullopt;
}

// Lengthens the list, if it has no such index.
Tensor Reach(const Tensor& list, Scalar index) {
  const Scalars none(list.rank(), list.emitter->Index(0));
  return list.Pad(
      none, Max(index + 1 - list.size(0), 0) + ScalarRange(none).drop_front(),
      none[0]);
}

void SetItem(Node& node) {
  std::optional<Tensor> list = ListToPut(node, 2);
  if (!list) return;
  Emitter& emitter = node.emitter;
  const Scalar index = node.Index(1);
  if (node.Flag("resize_if_index_out_of_bounds")) list = Reach(*list, index);
  Give(node, list->WithRow(emitter.Within(index, list->size(0)), node[2]));
}

void ScatterItems(Node& node) {
  const Tensor &items = node[1], &indices = node[2];
  if (!node.Require(items.rank() > 0 && indices.rank() == 1,
                    "it needs an index for each item"))
    return;
  const std::optional<Tensor> list = ListToPut(node, 1, 1);
  if (!list) return;
  Emitter& emitter = node.emitter;
  const Tensor last = Reduce(indices, 0, emitter.Index(-1),
                             [](Scalar x, Scalar y) { return Max(x, y); });
  Give(node,
       Repeat(emitter.Same(items.size(0), indices.size(0)),
              Reach(*list, last.At().ToIndex()),
              [&](Scalar row, const Tensors& done) {
                return Tensors{done[0].WithRow(
                    emitter.Within(indices.At(row).ToIndex(), done[0].size(0)),
                    items.Row(row))};
              })[0]);
}

void PushBack(Node& node) {
  if (const std::optional<Tensor> list = ListToPut(node, 1))
    Give(node,
         Concat({*list, node[1].Reshape(node.emitter.Index(1) + node[1].sizes)},
                0));
}

void PopBack(Node& node) {
  const std::optional<Tensor> list = ListFor(node, node.facts(1).shape);
  if (!list) return;
  const Scalar last = node.emitter.Within(list->size(0) - 1, list->size(0));
  Give(node, list->Slice(0, node.emitter.Index(0), last));
  node.Set(list->Row(last), 1);
}

void GetItem(Node& node) {
  if (const std::optional<Tensor> list = ListFor(node, node.facts().shape))
    node.Set(list->Row(node.emitter.Within(node.Index(1), list->size(0))));
}

void Stack(Node& node) {
  std::optional<Tensor> list = ListFor(node, node.facts().shape.From(1));
  if (!list) return;
  if (node.Int("num_elements") >= 0)
    node.emitter.Same(list->size(0),
                      node.emitter.Index(node.Int("num_elements")));
  list->is_list = false;
  node.Set(*list);
}

void ConcatItems(Node& node) {
  const shapes::Contents* contents = node.input(0).contents.get();
  std::optional<Tensor> list =
      ListFor(node, contents ? contents->ShapeOf(0) : shapes::Shape());
  if (!list || !node.Require(list->rank() > 1, "its items are scalars")) return;
  // These are the lengths of items that were never set.
  if (node.num_inputs() == 3 && !node[2].Count().Is(0))
    return node.GiveUp("the items of its list have no one known shape");
  list->is_list = false;
  node.Set(list->Reshape(list->size(0) * list->size(1) +
                         ScalarRange(list->sizes).drop_front(2)));
  node.Set(Tensor::Filled(list->size(0), list->size(1), node.dtype(1)), 1);
}

void GatherItems(Node& node) {
  const std::optional<Tensor> list = ListFor(node, node.facts().shape.From(1));
  if (!list) return;
  node.Set(Generate(
      node.emitter, node[1].sizes + ScalarRange(list->sizes).drop_front(),
      node.dtype(), [&](Scalars at) {
        at[0] = node.emitter.Within(node[1].At(at[0]).ToIndex(), list->size(0));
        return list->At(at);
      }));
}

void FromTensor(Node& node) {
  if (node[0].is_list) return node.GiveUp("its items are lists");
  Give(node, node[0]);
}

constexpr Lowering kLowerings[] = {
    {"TensorListReserve", [](Node& node) { NewList(node, node.Index(1)); },
     true},
    {"EmptyTensorList",
     [](Node& node) { NewList(node, node.emitter.Index(0)); }, true},
    {"TensorListFromTensor", FromTensor, true},
    {"TensorListSetItem", SetItem, true},
    {"TensorListScatterIntoExistingList", ScatterItems, true},
    {"TensorListConcat TensorListConcatV2", ConcatItems, true},
    {"TensorListPushBack", PushBack, true},
    {"TensorListPopBack", PopBack, true},
    {"TensorListGetItem", GetItem, true},
    {"TensorListGather", GatherItems, true},
    {"TensorListStack", Stack, true},
    {"TensorListLength",
     [](Node& node) {
       node.Set(Tensor::FromScalar(node[0].size(0), node.dtype()));
     },
     true},
};

}  // namespace

Family ListLowerings() { return {"Tensor lists", kLowerings}; }

}  // namespace graphlift::linalg
