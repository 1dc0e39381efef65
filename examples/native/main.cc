// Calls the compiled model, and prints what it predicts. It needs no library.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// How MLIR passes a tensor<?x?xf32>.
struct Matrix {
  float* allocated;
  float* data;
  int64_t offset;
  int64_t sizes[2];
  int64_t strides[2];
};

extern "C" void _mlir_ciface_predict(Matrix* odd, Matrix* bits);

int main() {
  float bits[4][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  Matrix input = {bits[0], bits[0], 0, {4, 2}, {2, 1}};
  Matrix output;
  _mlir_ciface_predict(&output, &input);
  for (int row = 0; row < output.sizes[0]; ++row) {
    std::printf("%g xor %g: %.2f\n", bits[row][0], bits[row][1],
                output.data[output.offset + row * output.strides[0]]);
  }
  std::free(output.allocated);
}
