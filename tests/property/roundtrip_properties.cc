// Properties of import, export and the MLIR files between them.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "graphlift/convert.h"
#include "graphlift/ir_file.h"
#include "gtest/gtest.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/io/line_parser.h"
#include "mlir_bridge/io/stock_parser.h"
#include "mlir_bridge/io/weights.h"
#include "proto/base/status.h"
#include "tests/property/for_all.h"
#include "tests/property/random_model.h"
#include "tests/property/random_values.h"
#include "tests/property/reflection.h"
#include "tests/support/parse_text.h"

namespace graphlift::property {
namespace {

using Module = mlir::OwningOpRef<mlir::ModuleOp>;

// A reader gets a context of its own, so that nothing reaches it but the file.
class Context : public mlir::MLIRContext {
 public:
  Context() : mlir::MLIRContext(Threading::DISABLED) {
    mlir::DialectRegistry dialects;
    RegisterDialects(dialects);
    appendDialectRegistry(dialects);
    loadAllAvailableDialects();
  }
};

absl::Status CheckSameText(std::string_view expected, std::string_view actual) {
  if (expected == actual) return absl::OkStatus();
  constexpr size_t kMargin = 120;
  const size_t at =
      std::ranges::mismatch(expected, actual).in1 - expected.begin();
  const size_t start = at - std::min(at, kMargin);
  return absl::DataLossError(
      absl::StrCat("the text\n", expected.substr(start, 2 * kMargin),
                   "\nbecame\n", actual.substr(start, 2 * kMargin)));
}

absl::Status CheckExports(mlir::ModuleOp module, const Model& expected) {
  ASSIGN_OR_RETURN(const Model exported, Export(module));
  return CheckEqual(expected, exported);
}

// Through every form the model comes back exactly, and prints as it first did.
TEST(RoundTripProperty, IsExactAndPrintingIsAFixedPoint) {
  ForAllModels([](const Message& message, Random&) -> absl::Status {
    const Model model = ToModel(message);
    Context context;
    ASSIGN_OR_RETURN(const Module imported, Import(model, &context));
    RETURN_IF_ERROR(Within(CheckExports(*imported, model), "form", "memory"));
    ASSIGN_OR_RETURN(const std::string text, SerializeIr(*imported));
    const auto check = [&](IrFormat format) -> absl::Status {
      ASSIGN_OR_RETURN(std::string file, SerializeIr(*imported, format));
      Context fresh;
      ASSIGN_OR_RETURN(const Module read, ParseIr(std::move(file), &fresh));
      RETURN_IF_ERROR(CheckExports(*read, model));
      ASSIGN_OR_RETURN(const std::string again, SerializeIr(*read));
      return CheckSameText(text, again);
    };
    RETURN_IF_ERROR(Within(check(IrFormat::kText), "form", "text"));
    RETURN_IF_ERROR(Within(check(IrFormat::kGenericText), "form", "generic"));
    return Within(check(IrFormat::kBytecode), "form", "bytecode");
  });
}

TEST(RoundTripProperty, IsExactWithExternalWeights) {
  const std::string path = testing::TempDir() + "/external_weights.mlir";
  ForAllModels([&](const Message& message, Random& random) -> absl::Status {
    const Model model = ToModel(message);
    Context context;
    ASSIGN_OR_RETURN(const Module imported, Import(model, &context));
    // Files are slow, and those without any weights are all alike.
    if (FindWeights(*imported).empty() && !random.OneIn(50)) {
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(
        WriteIr(*imported, path, {.weights = WeightStorage::kExternal}));
    ASSIGN_OR_RETURN(const Model exported, LoadModel(path));
    return CheckEqual(model, exported);
  });
}

// Shows everything, the places of ops in their file too.
std::string PrintWithMlir(mlir::ModuleOp module, bool generic) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(
      stream,
      mlir::OpPrintingFlags().enableDebugInfo().printGenericOpForm(generic));
  return text;
}

TEST(RoundTripProperty, OurReaderAndPrinterAgreeWithMlirs) {
  ForAllModels([](const Message& message, Random&) -> absl::Status {
    const Model model = ToModel(message);
    Context context;
    ASSIGN_OR_RETURN(const Module imported, Import(model, &context));
    ASSIGN_OR_RETURN(const std::string text, SerializeIr(*imported));

    // What we print, MLIR's parser reads as our own reader does.
    ASSIGN_OR_RETURN(const Module theirs, ParseWithMlir(text, "ir", &context));
    RETURN_IF_ERROR(CheckExports(*theirs, model));
    if (const Module ours = ParseLines(text, "ir", &context)) {
      RETURN_IF_ERROR(CheckSameText(PrintWithMlir(*theirs, /*generic=*/true),
                                    PrintWithMlir(*ours, /*generic=*/true)));
    } else if (absl::StrContains(text, "tfg.graph") &&
               !absl::StrContains(text, "= \"tfg.") &&
               !absl::StrContains(text, "{-#")) {
      // It may leave only generic ops and resource sections to MLIR's parser.
      return absl::UnimplementedError("the quick reader gave up");
    }

    // What MLIR prints, with its aliases and resources, we read as the same.
    Context fresh;
    ASSIGN_OR_RETURN(
        const Module read,
        ParseIr(PrintWithMlir(*imported, /*generic=*/false), &fresh));
    ASSIGN_OR_RETURN(const std::string again, SerializeIr(*read));
    return CheckSameText(text, again);
  });
}

// Text cannot spell a NaN's payload, so a tensor that the IR shows as a text
// proto has the payloads of its lists in its location.
Model WithoutListedNanPayloads(const Message& source) {
  const std::unique_ptr<Message> message = ToMessage(ToModel(source));
  const auto clear = [](auto* list) {
    for (auto& number : *list) {
      if (std::isnan(number)) number = NAN;
    }
  };
  for (auto* tensor : AllOfType<proto::TensorProto>(*message)) {
    clear(tensor->mutable_float_val());
    clear(tensor->mutable_double_val());
    clear(tensor->mutable_scomplex_val());
    clear(tensor->mutable_dcomplex_val());
  }
  return ToModel(*message);
}

// Removes what is data and not spelling, and yet lives in locations.
Model WithoutDataOfLocations(const Model& model) {
  const std::unique_ptr<Message> message = ToMessage(model);
  for (auto* node : AllOfType<proto::NodeDef>(*message)) {
    node->clear_experimental_debug_info();
  }
  for (auto* shape : AllOfType<proto::TensorShapeProto>(*message)) {
    if (shape->unknown_rank()) shape->clear_dim();
    for (auto& dim : *shape->mutable_dim()) dim.clear_name();
  }
  // A handle's shape is a tensor type, which has one kind of unknown size.
  for (auto* arg : AllOfType<proto::OpDef::ArgDef>(*message)) {
    for (auto* dim : AllOfType<proto::TensorShapeProto::Dim>(*arg)) {
      if (dim->size() < -1) dim->set_size(-1);
    }
  }
  for (auto* tensor : AllOfType<proto::TensorProto>(*message)) {
    tensor->clear_version_number();
  }
  return ToModel(*message);
}

absl::Status CheckExportsSameMeaning(mlir::ModuleOp module,
                                     const Model& expected) {
  ASSIGN_OR_RETURN(const Model exported, Export(module));
  return CheckEqual(WithoutDataOfLocations(expected),
                    WithoutDataOfLocations(exported),
                    {.semantic = true, .ignore = {"unknown-fields"}});
}

absl::Status CheckWithoutHints(const Model& model) {
  Context context;
  ASSIGN_OR_RETURN(const Module module, Import(model, &context));
  module.get().walk([&](mlir::Operation* op) {
    op->setLoc(mlir::UnknownLoc::get(&context));
  });
  return CheckExportsSameMeaning(*module, model);
}

TEST(RoundTripProperty, HintsHoldNoMeaning) {
  ForAllModels([](const Message& message, Random&) {
    return CheckWithoutHints(WithoutListedNanPayloads(message));
  });
}

// Changes values and edges, but leaves each node and function in its place.
void Edit(Random& random, Message& model) {
  std::vector<Message*> all = AllMessages(model);
  // Children come first, as changing a message may destroy those inside it.
  std::ranges::reverse(all);
  for (Message* message : all) {
    using ::google::protobuf::DynamicCastMessage;
    if (auto* value = DynamicCastMessage<proto::AttrValue>(message)) {
      if (random.OneIn(3)) ChangeOneField(random, *value);
      if (value->has_tensor() && random.OneIn(3))
        *value = RandomAttr(random, "tensor");
    } else if (auto* node = DynamicCastMessage<proto::NodeDef>(message)) {
      if (random.OneIn(2)) random.Shuffle(*node->mutable_input());
      if (node->input_size() > 0 && random.OneIn(4))
        node->mutable_input()->RemoveLast();
      if (node->has_experimental_type() && random.OneIn(2)) {
        ChangeOneField(random, *node->mutable_experimental_type());
      }
    } else if (auto* arg = DynamicCastMessage<proto::OpDef::ArgDef>(message)) {
      for (auto& handle : *arg->mutable_handle_data())
        ChangeOneField(random, handle);
    }
  }
}

// The ops that can have hints, and that an edit neither adds nor removes.
std::vector<mlir::Operation*> HintedOps(mlir::ModuleOp module) {
  std::vector<mlir::Operation*> ops;
  module.walk([&](mlir::Operation* op) {
    if (!tfg::IsExternal(op) && !llvm::isa<tfg::GetResultOp>(op))
      ops.push_back(op);
  });
  return ops;
}

// Edited IR is the IR of the edited model, with the hints of the original.
absl::Status CheckEditWins(const Model& original, const Model& edited) {
  Context context;
  ASSIGN_OR_RETURN(const Module before, Import(original, &context));
  ASSIGN_OR_RETURN(const Module after, Import(edited, &context));
  for (const auto [stale, op] :
       llvm::zip_equal(HintedOps(*before), HintedOps(*after))) {
    op->setLoc(stale->getLoc());
  }
  return CheckExportsSameMeaning(*after, edited);
}

TEST(RoundTripProperty, AnEditBeatsAStaleHint) {
  ForAllModels([](const Message& message, Random& random) {
    const Model original = WithoutListedNanPayloads(message);
    const std::unique_ptr<Message> edited = ToMessage(original);
    Edit(random, *edited);
    return CheckEditWins(original, WithoutListedNanPayloads(*edited));
  });
}

Model ParseGraph(std::string_view text) { return ToModel(ParseText(text)); }

// Faults that long runs found, and that a short run would miss.
TEST(RegressionTest, AStalePortIsNotMistakenForAName) {
  EXPECT_EQ(CheckEditWins(ParseGraph("node { input: 'x:0' }"),
                          ParseGraph("node { input: '' }")),
            absl::OkStatus());
}

TEST(RegressionTest, OnlyTypesCountAsOutputs) {
  const Model model = ParseGraph(R"(library { function {
      node_def { name: 'n' op: 'IdentityN'
                 attr { key: 'T' value { list { f: 1 type: DT_BOOL } } } }
      node_def { input: 'n:1' } } })");
  EXPECT_EQ(CheckWithoutHints(model), absl::OkStatus());
}

}  // namespace
}  // namespace graphlift::property
