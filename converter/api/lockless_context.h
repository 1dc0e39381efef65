// A context for a conversion that one thread does from start to end.

#ifndef GRAPHLIFT_CONVERTER_API_LOCKLESS_CONTEXT_H_
#define GRAPHLIFT_CONVERTER_API_LOCKLESS_CONTEXT_H_

#include "mlir/IR/MLIRContext.h"

namespace graphlift {

class LocklessContext : public mlir::MLIRContext {
 public:
  // The argument alone leaves the uniquers their locks and a second table each.
  LocklessContext() : mlir::MLIRContext(Threading::DISABLED) {
    disableMultithreading();
  }
};

}  // namespace graphlift

#endif  // GRAPHLIFT_CONVERTER_API_LOCKLESS_CONTEXT_H_
