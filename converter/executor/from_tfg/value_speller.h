// Respells shapes and tensors as TensorFlow's passes need them. `tfg` has the
// spellings that are exact.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_VALUE_SPELLER_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_VALUE_SPELLER_H_

#include <cstdint>

#include "mlir/IR/BuiltinAttributes.h"
#include "proto/tensor/tensor_values.h"

namespace graphlift::executor {

class ValueSpeller {
 public:
  // The most that filling in the missing elements of tensors may add in all.
  static constexpr int64_t kMostFilledBytes = 64 << 20;

  // Gives an unknown size as `?`, and a tensor as `dense` if MLIR has its type.
  // Does not look into lists and funcs.
  mlir::Attribute Respell(mlir::Attribute value);

  // How many tensors have kept their spelling for that limit.
  int64_t unfilled() const { return unfilled_; }

 private:
  bool Fill(TensorValues& values);

  int64_t spare_bytes_ = kMostFilledBytes;
  int64_t unfilled_ = 0;
};

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_FROM_TFG_VALUE_SPELLER_H_
