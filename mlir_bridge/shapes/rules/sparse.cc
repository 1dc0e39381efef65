// Sparse and ragged tensors. A sparse one is its indices, values and shape.

#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

void SparseMatMul(Site& site) {
  const Shape sparse = site.AsShape(2), dense = site.Ranked(3, 2);
  site.Set({sparse[site.Flag("adjoint_a") ? 1 : 0],
            dense[site.Flag("adjoint_b") ? 0 : 1]});
}

void SetOperation(Site& site) {
  const Shape& first = site.shape(site.name().starts_with("Dense") ? 0 : 2);
  const Size rank = !site.name().starts_with("Dense") ? first[0]
                    : first.has_rank()                ? Size(first.rank())
                                                      : Size();
  site.Set({Size(), rank});
  site.output(1).shape = {Size()};
  site.output(2).shape = {rank};
}

void FillEmptyRows(Site& site) { site.output(2).shape = {site.AsShape(2)[0]}; }

// Its shape may leave any size, or the rank, to the values.
void RaggedToDense(Site& site) {
  const Shape inner = site.shape(1).From(1);
  Shape shape = site.AsShape(0);
  const auto kinds = llvm::dyn_cast_if_present<mlir::ArrayAttr>(
      site.Attr("row_partition_types"));
  if (kinds && !kinds.empty()) {
    const auto first = llvm::dyn_cast<mlir::StringAttr>(kinds[0]);
    const bool counts_rows = first && first.getValue() == "FIRST_DIM_SIZE";
    const Shape outer = Shape::OfRank(kinds.size() + (counts_rows ? 0 : 1));
    if (inner.has_rank())
      shape = site.Same(shape, Shape::OfRank(outer.rank() + inner.rank()));
  }
  site.Set(shape);
}

constexpr Rule kRules[] = {
    {"SparseToDense", "-> [#1]"},
    {"SparseFillEmptyRows", "[n,r] [n] [r] [] -> [?,r] [?] [?] [n]",
     FillEmptyRows},
    {"SparseFillEmptyRowsGrad", "[n] [?] -> [n] []"},
    {"SparseReshape", "[n,?] [?] [r] -> [n,r] [r]"},
    {"SparseReorder", "[n,r] [n] -> [n,r] [n]"},
    {"SparseAdd SparseSlice SparseConcat", "[?,r] [?] [r] -> [?,r] [?] [r]"},
    {"SparseSplit", "[*] [?,r] [?] [r] -> [?,r] [?] [r]"},
    {"SparseSparseMaximum SparseSparseMinimum", "[?,r] -> [?,r] [?]"},
    {"SparseAddGrad", "[?] [m,?] [n,?] -> [m] [n]"},
    {"SparseSliceGrad", "[?] [n,?] -> [n]"},
    {"SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul "
     "SparseSoftmax",
     "[n,?] -> [n]"},
    {"SparseTensorDenseAdd", "[*] [*] [*] [A] -> [A]"},
    {"SparseTensorDenseMatMul", SparseMatMul},
    {"SparseCross SparseCrossHashed SparseCrossV2", "-> [?,2] [?] [2]"},
    {"DeserializeManySparse DeserializeSparse RaggedTensorToSparse "
     "SparseReduceMaxSparse SparseReduceSumSparse "
     "TakeManySparseFromTensorsMap",
     "-> [?,?] [?]"},
    {"SerializeSparse", "-> [3]"},
    {"SerializeManySparse", "-> [?,3]"},
    {"AddSparseToTensorsMap", "-> []"},
    {"AddManySparseToTensorsMap", "-> [?]"},
    {"DenseToDenseSetOperation DenseToSparseSetOperation "
     "SparseToSparseSetOperation",
     SetOperation},
    {"SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum",
     "[?,A] [n] [n] -> [?,A]"},
    {"SparseSegmentMeanGrad SparseSegmentMeanWithNumSegments "
     "SparseSegmentSqrtNGrad SparseSegmentSqrtNWithNumSegments "
     "SparseSegmentSumGrad SparseSegmentSumWithNumSegments",
     "[?,A] [n] [n] -> [$3,A]"},
    {"SparseSegmentMeanGradV2 SparseSegmentSqrtNGradV2 SparseSegmentSumGradV2",
     "[?,A] -> [?,A] [?]"},

    {"RaggedRange RaggedCross", "-> [?]"},
    {"RaggedGather", "[?] [?,A] -> [?] [?,A]"},
    {"RaggedTensorFromVariant", "-> [?] [*]"},
    {"RaggedTensorToTensor", RaggedToDense},
    {"RaggedTensorToVariant",
     [](Site& site) {
       site.Set(site.Flag("batched_input") ? Shape{Size()} : Shape::Scalar());
     }},
    {"RaggedBincount", "-> [?,$2]"},
};

}  // namespace

Rules SparseRules() { return kRules; }

}  // namespace graphlift::shapes
