// Reading and writing a model. It keeps the definitions of its custom ops in
// its source.

#include "python/native/call.h"

// The rest follows Python's headers.
#include <filesystem>
#include <optional>
#include <system_error>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "converter/frontend/entry_text.h"
#include "converter/frontend/save.h"
#include "graphlift/ir_file.h"
#include "graphlift/model_file.h"

namespace graphlift::python {
namespace {

using std::filesystem::path;

// Where the checkpoint is must not change with the working folder.
std::string Pinned(const std::string& name) {
  std::error_code error;
  const path absolute = std::filesystem::absolute(name, error);
  return error ? name : absolute.native();
}

absl::StatusOr<Model> WithOps(const absl::StatusOr<Model>& model,
                              const proto::OpList& ops) {
  if (!model.ok()) return model;
  ModelSource source = model->source();
  source.ops.MergeFrom(ops);
  return Joined(Model(model->kind(), model->bytes(), std::move(source)));
}

LoadOptions WithWarnings(LoadOptions options, const WarningHandler& warn) {
  options.read.warn = warn;
  options.warn_of_problems = true;
  return options;
}

void AddOpsFromFile(LoadOptions& options, const path& file) {
  options.ops.MergeFrom(Call([&](auto&&) { return ReadOpList(file); }));
}

void AddOpsFromBytes(LoadOptions& options, const nb::bytes& bytes) {
  if (!options.ops.MergeFromString(ViewOf(bytes)))
    Report({}, absl::InvalidArgumentError("error: the OpList is malformed"));
}

Model LoadFile(const path& file, const LoadOptions& options) {
  const Model model = Call([&](const WarningHandler& warn) {
    return WithOps(LoadModel(file, WithWarnings(options, warn)), options.ops);
  });
  ModelSource source = model.source();
  if (!source.folder.empty()) source.folder = Pinned(source.folder);
  if (model.kind() == ModelKind::kMetaGraph) source.path = Pinned(source.path);
  return {model.kind(), model.bytes(), std::move(source)};
}

Model LoadBytes(const nb::bytes& bytes, const std::string& name,
                const LoadOptions& options) {
  return Call([&, view = ViewOf(bytes)](const WarningHandler& warn) {
    return WithOps(LoadModelFromMemory(std::string(view),
                                       WithWarnings(options, warn), name),
                   options.ops);
  });
}

Model LoadMlir(const nb::bytes& bytes, const std::string& name,
               const LoadOptions& options) {
  Model model = LoadBytes(bytes, name, options);
  if (!model.source().is_mlir) {
    Report({}, absl::InvalidArgumentError(absl::StrCat(
                   name, ": error: this is a ", ModelKindName(model.kind()),
                   ", not MLIR; `load` reads it")));
  }
  return model;
}

Model Select(const Model& model, const LoadOptions& options) {
  return Call([&](const WarningHandler& warn) {
    return WithOps(ApplyReadOptions(model, WithWarnings(options, warn).read),
                   options.ops);
  });
}

nb::bytes Serialize(const Model& model) {
  const absl::Cord& bytes = model.bytes();
  const nb::bytes result(static_cast<const void*>(nullptr), bytes.size());
  char* next = const_cast<char*>(result.c_str());  // No one else has it yet.
  {
    const Unlocked unlocked;
    for (const std::string_view chunk : bytes.Chunks())
      next += chunk.copy(next, chunk.size());
  }
  return result;
}

// `origin` is the file or folder that the model came from, if any. It may be
// replaced only by all that it holds.
void Save(const Model& model, const path& output,
          const std::optional<path>& origin, bool is_part,
          const frontend::EntryText& entry, std::optional<Encoding> encoding,
          const path& copy_from, bool allow_loss) {
  Call([&](const WarningHandler& warn) -> absl::Status {
    const absl::StatusOr<EntryOptions> parsed = ParseEntry(entry);
    absl::Status status = parsed.status();
    status.Update(CheckEntryFits(entry, output));
    if (origin) {
      const bool is_whole =
          !is_part && !model.source().is_frozen && !entry.IsGiven();
      status.Update(
          CheckSparesInputs({.path = output,
                             .copy_from = !copy_from.empty() ? copy_from
                                          : is_whole         ? *origin
                                                             : "",
                             .edits = is_whole ? *origin : ""},
                            {*origin}));
    }
    if (!status.ok()) return status;
    return frontend::Save(model, output,
                          {.entry = *parsed,
                           .write = {.encoding = encoding,
                                     .copy_from = copy_from,
                                     .allow_loss = allow_loss,
                                     .warn = warn}});
  });
}

}  // namespace

void BindFiles(nb::module_& module) {
  nb::enum_<ModelKind>(module, "Kind")
      .value("graphdef", ModelKind::kGraphDef)
      .value("metagraph", ModelKind::kMetaGraph)
      .value("savedmodel", ModelKind::kSavedModel);
  nb::enum_<Encoding>(module, "Encoding")
      .value("binary", Encoding::kBinary)
      .value("text", Encoding::kText)
      .value("json", Encoding::kJson);
  nb::enum_<EntryNodes>(module, "EntryNodes")
      .value("placeholders", EntryNodes::kPlaceholders)
      .value("arg_retval", EntryNodes::kArgRetval);
  nb::class_<Model>(module, "Model")
      .def_prop_ro("kind", &Model::kind)
      .def_prop_ro("size",
                   [](const Model& self) { return self.bytes().size(); })
      .def_prop_ro("is_frozen",
                   [](const Model& self) { return self.source().is_frozen; })
      .def_prop_ro(
          "carries_variables",
          [](const Model& self) { return self.source().checkpoint != nullptr; })
      .def("serialize", Serialize);
  nb::class_<frontend::EntryText>(module, "Entry")
      .def(nb::init<std::string, std::string, std::string, std::string,
                    std::string, std::string, std::string>());
  nb::class_<LoadOptions>(module, "Reading")
      .def(
          "__init__",
          [](LoadOptions* self, std::optional<ModelKind> kind,
             std::vector<std::string> tags, bool graph_only, bool variables,
             const path& checkpoint, bool trusted, EntryNodes entry) {
            new (self) LoadOptions{.read = {.kind = kind,
                                            .tags = std::move(tags),
                                            .graph_only = graph_only,
                                            .variables = variables,
                                            .checkpoint = checkpoint},
                                   .trust_bytecode = trusted,
                                   .entry = entry};
          },
          nb::arg("kind").none(), nb::arg("tags"), nb::arg("graph_only"),
          nb::arg("variables"), nb::arg("checkpoint"), nb::arg("trusted"),
          nb::arg("entry"))
      .def("add_ops_from_file", AddOpsFromFile)
      .def("add_ops_from_bytes", AddOpsFromBytes);
  module.def("load_file", LoadFile);
  module.def("load_bytes", LoadBytes);
  module.def("load_mlir", LoadMlir);
  module.def("select", Select);
  module.def("save", Save, nb::arg("model"), nb::arg("output"),
             nb::arg("origin").none(), nb::arg("is_part"), nb::arg("entry"),
             nb::arg("encoding").none(), nb::arg("copy_from"),
             nb::arg("allow_loss"));
}

}  // namespace graphlift::python
