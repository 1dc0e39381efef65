#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "converter/cli/command.h"
#include "converter/cli/entry_flags.h"
#include "converter/cli/flags.h"
#include "converter/frontend/look.h"
#include "graphlift/model_file.h"
#include "llvm/Support/Program.h"

namespace graphlift::cli {
namespace {

struct Flags {
  std::string model;
  std::string output = "-";
  InputFlags input;
  frontend::DrawRequest request = {.draw = {.warn = PrintMessage}};
};

absl::Status RunDot(const std::string& format, int input, int output) {
  const llvm::ErrorOr<std::string> program =
      llvm::sys::findProgramByName("dot");
  if (!program) {
    return absl::NotFoundError(
        "this picture needs Graphviz's `dot`, which is not on the PATH; "
        "install it, or write a .dot file");
  }
  const std::string from = absl::StrCat("/proc/self/fd/", input);
  const std::string to = absl::StrCat("/proc/self/fd/", output);
  std::string cause;
  const int status = llvm::sys::ExecuteAndWait(
      *program, {"dot", "-T" + format}, /*Env=*/std::nullopt,
      /*Redirects=*/{from, to, std::nullopt}, /*SecondsToWait=*/0,
      /*MemoryLimit=*/0, &cause);
  if (status == -1) return absl::InternalError("cannot run `dot`: " + cause);
  if (status != 0) {
    return absl::InternalError(
        "`dot` failed; a smaller --depth or --around gives it less to lay out");
  }
  return absl::OkStatus();
}

// Passes files in memory, where pipes would have to be served both at once.
absl::StatusOr<std::string> Render(std::string_view dot,
                                   const std::string& format) {
  const int input = memfd_create("dot", MFD_CLOEXEC);
  const int output = memfd_create("picture", MFD_CLOEXEC);
  const absl::Cleanup close_both = [=] {
    close(input);
    close(output);
  };
  if (output < 0 ||
      pwrite(input, dot.data(), dot.size(), 0) != std::ssize(dot)) {
    return absl::ErrnoToStatus(errno, "cannot pass the graph to `dot`");
  }
  if (absl::Status ran = RunDot(format, input, output); !ran.ok()) return ran;
  std::string picture(lseek(output, 0, SEEK_END), '\0');
  if (pread(output, picture.data(), picture.size(), 0) != std::ssize(picture)) {
    return absl::ErrnoToStatus(errno, "cannot read the picture from `dot`");
  }
  return picture;
}

absl::StatusOr<ExitStatus> Run(Flags flags) {
  const std::string extension = absl::AsciiStrToLower(
      std::filesystem::path(flags.output).extension().native());
  const bool is_rendered =
      extension == ".svg" || extension == ".png" || extension == ".pdf";
  if (!is_rendered && !extension.empty() && extension != ".dot" &&
      extension != ".gv" && extension != ".txt") {
    return absl::InvalidArgumentError(absl::StrCat(
        flags.output,
        ": error: a picture is written to .dot, .gv, .svg, .png or .pdf"));
  }
  absl::Status spared =
      flags.input.CheckSpared(flags.model, {.path = flags.output});
  if (!spared.ok()) return spared;
  absl::StatusOr<LoadOptions> options = flags.input.Options();
  if (!options.ok()) return options.status();
  options->allow_elided = true;
  flags.request.draw.ops = options->ops;
  const absl::StatusOr<Model> model = LoadToLookAt(flags.model, *options);
  if (!model.ok()) return model.status();
  absl::StatusOr<std::string> picture = Draw(*model, flags.request);
  if (!picture.ok()) return picture.status();
  if (is_rendered) picture = Render(*picture, extension.substr(1));
  if (!picture.ok()) {
    return absl::Status(
        picture.status().code(),
        absl::StrCat(flags.output, ": error: ", picture.status().message()));
  }
  return DoneUnless(WriteFile(*picture, flags.output));
}

}  // namespace

Command AddDraw(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App* parser = app.add_subcommand("draw", "Draw a model with Graphviz");
  parser
      ->add_option("MODEL", flags->model,
                   "A model or MLIR, or - for standard input")
      ->required();
  parser
      ->add_option("-o,--output", flags->output,
                   "The .dot file, or .svg, .png or .pdf if `dot` is "
                   "installed; by default DOT on standard output")
      ->type_name("FILE");
  parser
      ->add_option("--depth", flags->request.draw.depth,
                   "Fold name scopes below this level, or none for 0; by "
                   "default as fits a page")
      ->type_name("N");
  CLI::Option* around = parser
                            ->add_option("--around", flags->request.draw.around,
                                         "Draw only this node's neighbourhood")
                            ->type_name("NODE");
  parser
      ->add_option("--radius", flags->request.draw.radius,
                   "How many edges the neighbourhood reaches; by default 2")
      ->type_name("N")
      ->needs(around);
  CLI::Option* signature = AddSignatureFlag(
      *parser, flags->request.signature,
      "Draw what this signature computes; of a SavedModel by default the only "
      "or default one");
  parser
      ->add_flag("--main-graph", flags->request.main_graph,
                 "Draw a SavedModel's main graph, with its saver and its calls")
      ->excludes(signature);
  parser
      ->add_option("--function", flags->request.draw.function,
                   "Draw this function instead of the main graph")
      ->type_name("NAME");
  parser->add_flag("--infer-shapes", flags->request.draw.shapes,
                   "Show the shapes that the inputs imply");
  flags->input.AddTo(*parser);
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace graphlift::cli
