// Matrix products, linear algebra and recurrent cells.

#include <algorithm>

#include "mlir_bridge/shapes/contraction.h"
#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

// Any further outputs are the range of a quantized one.
void Contract(Site& site) {
  site.SetAll(Shape::Scalar());
  const std::optional<Contraction> contraction = Contraction::Of(site);
  site.Set(contraction ? contraction->OutputShape() : Shape());
}

Size Smaller(Size left, Size right) {
  if (left.Is(right)) return left;
  return left.is_known() && right.is_known() ? std::min(*left, *right) : Size();
}

void DiagonalOf(Site& site) {
  const Shape& input = site.AtLeast(0, 2);
  // The later forms take the diagonals from `k`.
  if (site.num_inputs() == 1 || site.Value(1).Is(0))
    site.Set(input.Before(-2) + Shape{Smaller(input[-2], input[-1])});
}

void FromDiagonal(Site& site) {
  const Shape& input = site.AtLeast(0, 1);
  if (site.Value(1).Is(0) && site.Value(2).Is(-1) && site.Value(3).Is(-1))
    site.Set(input + Shape{input[-1]});
}

void Solve(Site& site) {
  const Shape &matrix = site.AtLeast(0, 2), &right = site.AtLeast(1, 2);
  site.Same(matrix[-2], right[-2]);
  site.Set(site.Broadcast(matrix.Before(-2), right.Before(-2)) +
           Shape{matrix[-1], right[-1]});
}

void Qr(Site& site) {
  const Shape& input = site.AtLeast(0, 2);
  const Size inner =
      site.Flag("full_matrices") ? input[-2] : Smaller(input[-2], input[-1]);
  site.Set(input.With(-1, inner));
  site.output(1).shape = input.With(-2, inner);
}

void Svd(Site& site) {
  const Shape& input = site.AtLeast(0, 2);
  const Shape batch = input.Before(-2);
  const Size inner = Smaller(input[-2], input[-1]);
  site.Set(batch + Shape{inner});
  if (!site.Flag("compute_uv")) return;
  for (const int side : {1, 2}) {
    const Size size = input[side - 3];
    site.output(side).shape =
        batch + Shape{size, site.Flag("full_matrices") ? size : inner};
  }
}

void Eigenvectors(Site& site) {
  if (!site.Flag("compute_v")) site.output(1) = {};
}

constexpr Rule kRules[] = {
    {"BatchMatMul BatchMatMulV2 BatchMatMulV3 Einsum MatMul QuantizedMatMul "
     "SparseMatMul",
     Contract},
    {"Cholesky MatrixExponential MatrixInverse MatrixLogarithm "
     "MatrixSquareRoot",
     "[A,n,n] -> [A,n,n]"},
    {"MatrixDeterminant LogMatrixDeterminant", "[A,n,n] -> [A]"},
    {"Lu", "[A,n,n] -> [A,n,n] [A,n]"},
    {"Eig SelfAdjointEigV2", "[A,n,n] -> [A,n] [A,n,n]", Eigenvectors},
    {"Qr", Qr},
    {"Svd", Svd},
    {"MatrixSolve MatrixSolveLs MatrixTriangularSolve", Solve},
    {"MatrixBandPart MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3",
     "[A] -> [A]"},
    {"MatrixDiag", "[A,n] -> [A,n,n]"},
    {"MatrixDiagV2 MatrixDiagV3", FromDiagonal},
    {"MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3", DiagonalOf},
    {"Diag", "[A] -> [A,A]"},
    {"DiagPart",
     [](Site& site) {
       const int half = site.shape(0).rank() / 2;
       if (half > 0)
         site.Set(
             site.Same(site.shape(0).Before(half), site.shape(0).From(half)));
     }},
    {"Cross", "[A,3] [A,3] -> [A,3]"},
    {"LSTMBlockCell", "[b,?] [b,h] -> [b,h]"},
    {"GRUBlockCell", "[b,?] [b,h] -> [b,h]"},
    {"BlockLSTM BlockLSTMV2", "[*] [t,b,?] [b,h] -> [t,b,h]"},
};

}  // namespace

Rules ContractionRules() { return kRules; }

}  // namespace graphlift::shapes
