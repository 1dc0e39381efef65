// How a call from Python reaches the library, and its outcome comes back.

#ifndef GRAPHLIFT_PYTHON_NATIVE_CALL_H_
#define GRAPHLIFT_PYTHON_NATIVE_CALL_H_

// clang-format off: Python's headers come first.
#include "nanobind/nanobind.h"
// clang-format on

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "graphlift/model.h"
#include "nanobind/stl/filesystem.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace graphlift::python {

namespace nb = nanobind;

// Each adds its classes and functions to the module.
void BindFiles(nb::module_& module);
void BindEdits(nb::module_& module);
void BindReports(nb::module_& module);
void BindWeights(nb::module_& module);

// As the command line would print it.
std::string Shown(std::string_view message);

// Passes each warning to `warnings`, and raises `graphlift.Error` for a
// failure.
void Report(const std::vector<std::string>& warnings,
            const absl::Status& status);

// Lets other threads run while it lives. Python ends a daemon thread that asks
// for the GIL too late, and nanobind's own guard would then abort.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

// Runs `work`, which takes a `WarningHandler`, without the GIL. So it must not
// touch an object of Python's.
template <typename Work>
auto Call(const Work& work) {
  std::vector<std::string> warnings;
  auto result = [&] {
    const Unlocked unlocked;
    return work(WarningHandler(
        [&](std::string_view warning) { warnings.emplace_back(warning); }));
  }();
  if constexpr (std::is_same_v<decltype(result), absl::Status>) {
    Report(warnings, result);
  } else {
    Report(warnings, result.status());
    return *std::move(result);
  }
}

// An export is in pieces, which every later call would have to join anew.
absl::StatusOr<Model> Joined(const absl::StatusOr<Model>& model);

inline std::string_view ViewOf(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}
inline nb::bytes ToBytes(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

}  // namespace graphlift::python

#endif  // GRAPHLIFT_PYTHON_NATIVE_CALL_H_
