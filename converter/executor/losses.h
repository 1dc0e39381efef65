// Collects what a conversion drops, to warn once of each kind.

#ifndef GRAPHLIFT_CONVERTER_EXECUTOR_LOSSES_H_
#define GRAPHLIFT_CONVERTER_EXECUTOR_LOSSES_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graphlift/model.h"
#include "mlir/IR/Attributes.h"

namespace graphlift::executor {

class Losses {
 public:
  // `what` is a plural such as "full types", and `example` names one of them.
  void Note(std::string_view what, std::string_view example);
  // The same for a loss that leaves what a signature computes as it is.
  void NoteRoutine(std::string_view what, std::string_view example);
  // Notes each of `attrs` by its name.
  void NoteEach(std::string_view what,
                llvm::ArrayRef<mlir::NamedAttribute> attrs);
  // A loss that is worded already.
  void NoteCause(std::string cause) { causes_.push_back(std::move(cause)); }
  // Whoever names a signature has asked for the rest to go, and can do nothing
  // about the annotations that TensorFlow puts on every model. So routine
  // losses get no warning.
  void ExpectSignature() { is_signature_ = true; }
  // Each other warning is "`holder` drops `what`: `example` and N more".
  void Report(std::string_view place, std::string_view holder,
              const WarningHandler& warn) const;

 private:
  struct Kind {
    std::string example;
    int64_t count = 0;
    bool is_routine = false;
  };

  Kind& Count(std::string_view what, std::string_view example);

  std::map<std::string, Kind, std::less<>> kinds_;
  std::vector<std::string> causes_;
  bool is_signature_ = false;
};

}  // namespace graphlift::executor

#endif  // GRAPHLIFT_CONVERTER_EXECUTOR_LOSSES_H_
