// Variables, checkpoints, tables, queues, readers and iterators.

#include <memory>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/body.h"
#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

Shape Held(const Site& site, size_t part = 0) {
  const Contents* contents = site.input(0).contents.get();
  return contents ? contents->ShapeOf(part) : Shape();
}

// The ops from before resources give a pair of strings.
void GiveHandle(Site& site, std::vector<Contents::Part> parts) {
  site.Set(site.dtype() == proto::DT_RESOURCE ? Shape::Scalar() : Shape{2});
  if (parts.empty()) return;
  site.output().contents =
      std::make_shared<const Contents>(Contents{.parts = std::move(parts)});
}

void RefVariable(Site& site) {
  const Shape shape = site.ShapeAttr("shape");
  const auto reshapes = [](mlir::OpOperand& use) {
    const auto validates =
        use.getOwner()->getAttrOfType<mlir::BoolAttr>("validate_shape");
    return use.getOperandNumber() == 0 && validates && !validates.getValue();
  };
  // The first form could not tell a scalar from an unknown shape.
  if ((shape.is_scalar() && site.name() == "Variable") ||
      llvm::any_of(site.node()->getUses(), reshapes)) {
    return;
  }
  site.Set(shape);
}

void Assign(Site& site) {
  site.Set(site.Flag("validate_shape") ? site.Same(site.shape(0), site.shape(1))
                                       : site.shape(1));
}

void Table(Site& site) {
  GiveHandle(site,
             {{site.Type("key_dtype"),
               site.num_inputs() > 0 ? site.shape(0) : Shape::Scalar()},
              {site.Type("value_dtype"), site.Declares("value_shape")
                                             ? site.ShapeAttr("value_shape")
                                             : Shape::Scalar()}});
}

void Find(Site& site) {
  const Shape &keys = site.shape(1), key = Held(site);
  if (key.has_rank() && keys.has_rank() && keys.rank() >= key.rank())
    site.Set(keys.Before(keys.rank() - key.rank()) + Held(site, 1));
}

void Queue(Site& site) {
  const std::vector<proto::DataType> types = site.Types("component_types");
  const std::vector<Shape> shapes = site.ShapeAttrs("shapes");
  std::vector<Contents::Part> parts;
  for (const auto [dtype, shape] : llvm::zip(types, shapes))
    parts.push_back({dtype, shape});
  GiveHandle(site, std::move(parts));
}

void Dequeue(Site& site) {
  const Shape batch = site.num_inputs() == 1 ? Shape::Scalar()
                      : site.name().contains("Many")
                          ? Shape{site.Sized(site.Value(1))}
                          : Shape{Size()};
  for (int i = 0; i < site.num_outputs(); ++i)
    site.output(i).shape = batch + Held(site, i);
}

// A slice is "whole sizes, and then start,length or - for each axis".
void Restore(Site& site) {
  mlir::Operation* source = SourceOf(site.node()->getOperand(2)).node;
  const auto slices =
      source != nullptr && IsOp(source, {"Const"})
          ? source->getAttrOfType<mlir::DenseStringElementsAttr>("value")
          : nullptr;
  if (!slices || slices.size() != site.num_outputs()) return;
  for (const auto [i, text] :
       llvm::enumerate(slices.getValues<llvm::StringRef>())) {
    if (text.empty() || text.size() > 1000) continue;
    llvm::SmallVector<llvm::StringRef> wholes, ranges;
    text.split(wholes, ' ');
    wholes.pop_back_val().split(ranges, ':');
    Sizes sizes;
    for (const auto [whole, range] : llvm::zip(wholes, ranges)) {
      int64_t size = 0;
      const bool is_bad = (range == "-" ? whole : range.split(',').second)
                              .getAsInteger(10, size);
      sizes.push_back(is_bad ? Size() : Size(size).OrUnknownIfNegative());
    }
    if (wholes.size() == ranges.size()) site.output(i).shape = Shape(sizes);
  }
}

constexpr Rule kRules[] = {
    {"Variable VariableV2", RefVariable},
    {"TemporaryVariable", "-> [@shape]"},
    {"Assign", Assign},
    {"AssignAdd AssignSub", "[A] [A] -> [A]"},
    {"ApplyAdaMax ApplyAdadelta ApplyAdagrad ApplyAdagradDA ApplyAdagradV2 "
     "ApplyAdam ApplyAddSign ApplyCenteredRMSProp ApplyFtrl ApplyFtrlV2 "
     "ApplyMomentum ApplyPowerSign ApplyProximalAdagrad ApplyRMSProp "
     "SparseApplyAdadelta SparseApplyAdagrad SparseApplyAdagradDA "
     "SparseApplyAdagradV2 SparseApplyCenteredRMSProp SparseApplyFtrl "
     "SparseApplyFtrlV2 SparseApplyMomentum SparseApplyProximalAdagrad "
     "SparseApplyRMSProp",
     "[A] [A] -> [A]"},
    {"ApplyGradientDescent", "[A] [] [A] -> [A]"},
    {"ApplyProximalGradientDescent DestroyTemporaryVariable "
     "SparseApplyProximalGradientDescent",
     "[A] -> [A]"},
    {"VarHandleOp",
     [](Site& site) {
       GiveHandle(site, {{site.Type("dtype"), site.ShapeAttr("shape")}});
     }},
    {"ReadVariableOp", [](Site& site) { site.Set(Held(site)); }},
    {"AssignAddVariableOp AssignSubVariableOp AssignVariableOp",
     [](Site& site) { site.Same(Held(site), site.shape(1)); }},
    {"CountUpTo IsVariableInitialized ResourceCountUpTo VarIsInitializedOp",
     "-> []"},
    {"RestoreV2", Restore},
    {"ShardedFilename ShardedFilespec", "-> []"},

    {"AnonymousHashTable AnonymousMutableDenseHashTable "
     "AnonymousMutableHashTable AnonymousMutableHashTableOfTensors HashTable "
     "HashTableV2 MutableDenseHashTable MutableDenseHashTableV2 "
     "MutableHashTable MutableHashTableOfTensors MutableHashTableOfTensorsV2 "
     "MutableHashTableV2",
     Table},
    {"LookupTableFind LookupTableFindV2", Find},
    {"LookupTableSize LookupTableSizeV2 MutexLock", "-> []"},

    {"FIFOQueue FIFOQueueV2 PaddingFIFOQueue PaddingFIFOQueueV2 "
     "RandomShuffleQueue RandomShuffleQueueV2",
     Queue},
    {"QueueDequeue QueueDequeueMany QueueDequeueManyV2 QueueDequeueUpTo "
     "QueueDequeueUpToV2 QueueDequeueV2",
     Dequeue},
    {"Barrier ConditionalAccumulator FixedLengthRecordReader IdentityReader "
     "LMDBReader PriorityQueue SparseConditionalAccumulator TFRecordReader "
     "TextLineReader WholeFileReader",
     "-> [2]"},
    {"AccumulatorNumAccumulated BarrierIncompleteSize BarrierReadySize MapSize "
     "QueueIsClosed QueueIsClosedV2 QueueSize QueueSizeV2 "
     "ReaderNumRecordsProduced ReaderNumRecordsProducedV2 "
     "ReaderNumWorkUnitsCompleted ReaderNumWorkUnitsCompletedV2 ReaderRead "
     "ReaderReadV2 ReaderSerializeState ReaderSerializeStateV2 StageSize",
     "-> []"},
    {"ReaderReadUpTo ReaderReadUpToV2 RecordInput SerializeIterator", "-> [?]"},

    {"DatasetToSingleElement GetElementAtIndex IteratorGetNext "
     "IteratorGetNextSync MultiDeviceIteratorGetNextFromShard OptionalGetValue "
     "ReduceDataset UncompressElement",
     ListedShapes},
    {"AnonymousIteratorV2 AnonymousMemoryCache AnonymousMultiDeviceIterator "
     "AnonymousRandomSeedGenerator AnonymousSeedGenerator CompressElement "
     "DatasetCardinality DatasetToGraph DatasetToGraphV2 "
     "IteratorGetNextAsOptional IteratorToStringHandle MultiDeviceIteratorInit "
     "MultiDeviceIteratorToStringHandle",
     "-> []"},
    {"AudioSummary AudioSummaryV2 HistogramSummary ImageSummary MergeSummary "
     "ScalarSummary TensorSummary TensorSummaryV2",
     "-> []"},
};

}  // namespace

Rules StateRules() { return kRules; }

}  // namespace graphlift::shapes
