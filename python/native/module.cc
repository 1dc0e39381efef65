// The extension `graphlift._native`. Only the package calls it, and
// _native.pyi has its types.

#include "python/native/call.h"

// The rest follows Python's headers.
#include <unistd.h>

#include <filesystem>
#include <new>
#include <stdexcept>

#include "converter/cli/program.h"
#include "converter/frontend/option_names.h"
#include "graphlift/model_file.h"
#include "graphlift/version.h"
#include "llvm/Support/ErrorHandling.h"

namespace graphlift::python {
namespace {

// LLVM would abort. No other module shares this copy of it.
void RaiseInsteadOfAborting() {
  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { throw std::bad_alloc(); });
  llvm::install_fatal_error_handler(
      [](void*, const char* cause, bool) { throw std::runtime_error(cause); });
}

int RunCommandLine(const std::vector<std::filesystem::path>& arguments) {
  llvm::remove_bad_alloc_error_handler();
  llvm::remove_fatal_error_handler();
  SetFileAccess(FileAccess::kMap);
  std::vector<std::string> texts(arguments.begin(), arguments.end());
  std::vector<char*> argv;
  for (std::string& text : texts) argv.push_back(text.data());
  return cli::RunProgram(static_cast<int>(argv.size()), argv.data());
}

}  // namespace

Unlocked::~Unlocked() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    while (true) pause();  // Until the process ends.
  }
}

std::string Shown(std::string_view message) {
  return EscapeForDisplay(frontend::NameFlags(message));
}

absl::StatusOr<Model> Joined(const absl::StatusOr<Model>& model) {
  if (!model.ok()) return model;
  absl::Cord bytes = model->bytes();
  bytes.Flatten();
  return Model(model->kind(), std::move(bytes), model->source());
}

void Report(const std::vector<std::string>& warnings,
            const absl::Status& status) {
  if (warnings.empty() && status.ok()) return;
  const nb::module_ errors = nb::module_::import_("graphlift._errors");
  for (const std::string& warning : warnings)
    errors.attr("warn")(Shown(warning));
  if (!status.ok()) errors.attr("fail")(Shown(status.message()));
}

}  // namespace graphlift::python

NB_MODULE(_native, module) {
  namespace python = graphlift::python;
  // An interpreter that is ending need not free its objects.
  nanobind::set_leak_warnings(false);
  python::RaiseInsteadOfAborting();
  graphlift::SetFileAccess(graphlift::FileAccess::kCopy);
  module.attr("version") = std::string(graphlift::GetVersions().program);
  module.def("run_command_line", python::RunCommandLine);
  python::BindFiles(module);
  python::BindEdits(module);
  python::BindReports(module);
  python::BindWeights(module);
}
