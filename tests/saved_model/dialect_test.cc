// The rules of the `tf_saved_model` dialect, on models that are written here.

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/executor/helpers.h"

namespace graphlift::executor_test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

struct Saved : Outcome {
  proto::MetaGraphDef meta;
  bool has_checkpoint = false;
};

// In `body`, "sm." stands for the dialect's prefix. It starts on line 5.
Saved Save(std::string_view body) {
  const std::string text = absl::StrCat(
      "!f = tensor<f32>\n!s = tensor<!tf_type.string>\n"
      "!v = tensor<!tf_type.resource<tensor<f32>>>\n"
      "module attributes {tf_saved_model.semantics} {\n",
      absl::StrReplaceAll(body, {{"sm.", "tf_saved_model."}}), "\n}");
  Saved saved;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  const auto module = ParseIr(text, &context, "in.mlir");
  const absl::StatusOr<Model> model =
      module.ok() ? Export(**module, {.warn = saved.Collector()})
                  : module.status();
  saved.error = model.status().message();
  if (!model.ok()) return saved;
  saved.meta = model->ToSavedModel().value().meta_graphs(0);
  saved.graph = saved.meta.graph_def();
  saved.has_checkpoint = model->source().checkpoint != nullptr;
  return saved;
}

TEST(SavedModelExport, AMutableGlobalIsAVariableAndAnImmutableOneAConstant) {
  const Saved saved = Save(R"(
      "sm.global_tensor"() {is_mutable, sym_name = "__w", type = !f, value = dense<1.0> : !f} : () -> ()
      "sm.global_tensor"() {sym_name = "k", type = !f, value = dense<2.0> : !f} : () -> ()
      func.func @f(%w: !v {sm.bound_input = @__w}, %k: !v {sm.bound_input = @k})
          -> (!f {sm.index_path = []}) attributes {sm.exported_names = ["a", "b"]} {
        %0 = "tf.ReadVariableOp"(%k) : (!v) -> !f loc("step")
        "tf.AssignAddVariableOp"(%w, %0) : (!v, !f) -> () loc("add")
        return %0 : !f
      })");
  ASSERT_EQ(saved.error + saved.warnings, "");
  EXPECT_THAT(
      Outline(saved.graph.node()),
      IsSupersetOf({"w = VarHandleOp()", "k = Const()", "step = Identity(k)",
                    "add = AssignAddVariableOp(w, step)", "NoOp = NoOp(^add)",
                    "output_0 = Identity(step, ^NoOp)",
                    "w/Assign = AssignVariableOp(w, save/RestoreV2)",
                    "save/restore_all = NoOp(^w/Assign)"}));
  EXPECT_TRUE(saved.has_checkpoint);
  EXPECT_EQ(saved.meta.saver_def().restore_op_name(), "save/restore_all");
  EXPECT_EQ(
      saved.meta.collection_def().at("variables").bytes_list().value_size(), 1);
  EXPECT_THAT(saved.meta.meta_info_def().tags(), ElementsAre("serve"));
  for (const char* key : {"a", "b"}) {
    EXPECT_EQ(
        OneLine(saved.meta.signature_def().at(key).outputs().at("output_0")),
        R"(name: "output_0:0" dtype: DT_FLOAT tensor_shape { })");
  }
}

TEST(SavedModelExport, InitializersRunInOrderAndShareATable) {
  const std::string table =
      R"(%t = "tf.HashTableV2"() {key_dtype = f32, value_dtype = f32, shared_name = "t"} : () -> tensor<!tf_type.resource>)";
  const Saved saved = Save(absl::StrReplaceAll(R"(
      "sm.session_initializer"() {initializers = [@late, @early]} : () -> ()
      "sm.asset"() {filename = "assets/a/b.txt", sym_name = "file"} : () -> ()
      func.func @late(%a: !s {sm.bound_input = @file}) attributes {sm.initializer_type = "init_op"} {
        TABLE
        "tf.Fill2"(%t, %a) : (tensor<!tf_type.resource>, !s) -> ()
        return
      }
      func.func @early() attributes {sm.initializer_type = "restore_op"} {
        TABLE
        "tf.Fill1"(%t) : (tensor<!tf_type.resource>) -> ()
        return
      }
      func.func @f(%a: !s {sm.bound_input = @file}) -> (!s {sm.index_path = ["path"]})
          attributes {sm.exported_names = ["f"]} {
        return %a : !s
      })",
                                               {{"TABLE", table}}));
  ASSERT_EQ(saved.error, "");
  EXPECT_THAT(Outline(saved.graph.node()),
              ElementsAre("asset_path = Const()", "file = VarHandleOp()",
                          "file/Assign = AssignVariableOp(file, asset_path)",
                          "file/Read = ReadVariableOp(file)",
                          "path = Identity(file/Read)", "t = HashTableV2()",
                          "Fill1 = Fill1(t, ^file/Assign)",
                          "NoOp = NoOp(^Fill1, ^file/Assign)",
                          "Fill2 = Fill2(t, asset_path, ^NoOp)",
                          "init_op = NoOp(^Fill2, ^NoOp)"));
  EXPECT_EQ(OneLine(saved.meta.asset_file_def(0)),
            R"(tensor_info { name: "asset_path:0" } filename: "a/b.txt")");
  EXPECT_FALSE(saved.has_checkpoint || saved.meta.has_saver_def());
}

TEST(SavedModelExport, ATableThatAFunctionAlsoNamesSharesByName) {
  const Saved saved = Save(R"(
      func.func @f() attributes {sm.exported_names = ["f"]} {
        %t = "tf.HashTableV2"() {key_dtype = f32, value_dtype = f32, shared_name = "t"} : () -> tensor<!tf_type.resource>
        return
      }
      func.func private @g() {
        %t = "tf.HashTableV2"() {key_dtype = f32, value_dtype = f32, shared_name = "t"} : () -> tensor<!tf_type.resource>
        return
      })");
  ASSERT_EQ(saved.error, "");
  EXPECT_EQ(Attr(saved.graph, "t", "use_node_name_sharing"), "b: true");
  EXPECT_EQ(saved.meta.signature_def().at("f").outputs().at("done").name(),
            "done");
}

TEST(SavedModelExport, AWaitForACallThatIsAlsoReadGoesThroughANoOp) {
  const Saved saved = Save(R"(
      "sm.global_tensor"() {is_mutable, sym_name = "w", type = !f} : () -> ()
      func.func private @g(%w: !v) -> !f {
        %0 = "tf.ReadVariableOp"(%w) : (!v) -> !f
        "tf.AssignAddVariableOp"(%w, %0) : (!v, !f) -> ()
        return %0 : !f
      }
      func.func @f(%w: !v {sm.bound_input = @w}) attributes {sm.exported_names = ["f"]} {
        %0 = "tf.StatefulPartitionedCall"(%w) {f = @g} : (!v) -> !f loc("first")
        "tf.AssignVariableOp"(%w, %0) : (!v, !f) -> () loc("set")
        %1 = func.call @g(%w) : (!v) -> !f loc("second")
        "tf.AssignVariableOp"(%w, %1) : (!v, !f) -> () loc("reset")
        return
      })");
  ASSERT_EQ(saved.error, "");
  EXPECT_THAT(Outline(saved.graph.node()),
              IsSupersetOf({"NoOp_1 = NoOp(^first)",
                            "set = AssignVariableOp(w, first, ^NoOp_1)",
                            "NoOp_2 = NoOp(^second)",
                            "reset = AssignVariableOp(w, second, ^NoOp_2)"}));
}

TEST(SavedModelExport, ALoneEntryIsAGraphUnlessItHasTags) {
  for (const bool has_tags : {false, true}) {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    const auto module = ParseIr(
        absl::StrCat("module attributes {tf_saved_model.semantics",
                     has_tags ? R"(, graphlift.tags = ["serve"])" : "", R"(} {
          func.func @main() attributes {tf_saved_model.exported_names = ["f"]} { return }
        })"),
        &context);
    EXPECT_EQ(Export(*module.value()).value().kind(),
              has_tags ? ModelKind::kSavedModel : ModelKind::kGraphDef);
  }
}

TEST(SavedModelExport, BrokenRulesAreLocatedErrors) {
  const struct {
    const char* body;
    const char* cause;
  } cases[] = {
      {R"("sm.global_tensor"() {sym_name = "w"} : () -> ())", "needs a 'type'"},
      {R"("sm.global_tensor"() {type = !f} : () -> ())", "needs a 'sym_name'"},
      {R"("sm.global_tensor"() {sym_name = "w", type = !f, value = dense<1> : tensor<i32>} : () -> ())",
       "must be a tensor of"},
      {R"("sm.asset"() {sym_name = "a", filename = "/a"} : () -> ())",
       "must start with"},
      {R"("sm.session_initializer"() {initializers = [@g]} : () -> ())",
       "is no function"},
      {R"("sm.other"() : () -> ())", "has no GraphDef form"},
      {R"(func.func @f(%x: !f) attributes {sm.exported_names = ["f"]} { return })",
       "argument 0 needs an 'index_path'"},
      {R"(func.func @f(%x: !v {sm.bound_input = @w}) attributes {sm.exported_names = ["f"]} { return })",
       "no global tensor and no asset"},
      {R"("sm.global_tensor"() {sym_name = "w", type = !f} : () -> () func.func @f(%x: !f {sm.bound_input = @w}) attributes {sm.exported_names = ["f"]} { return })",
       "does not fit 'w'"},
      {R"(func.func @f(%x: !f {sm.index_path = [0]}) -> !f attributes {sm.exported_names = ["f"]} { return %x : !f })",
       "result 0 needs"},
      {R"(func.func @f() attributes {sm.exported_names = ["f", "f"]} { return })",
       "is taken"},
      {R"(func.func @f() attributes {sm.exported_names = ["f"]} { call @f() : () -> () return })",
       "which is exported"},
      {R"(func.func private @f() attributes {sm.exported_names = ["f"]})",
       "has no body"},
      {R"(func.func @f() attributes {sm.exported_names = ["f"], graphlift.signature_def = {inputs = {s = {coo_sparse = {}}}}} { return })",
       "lacks its part 0"},
  };
  for (const auto& [body, cause] : cases)
    EXPECT_THAT(Save(body).error,
                AllOf(HasSubstr("in.mlir:5:"), HasSubstr(cause)));
}

// A MetaGraph with these nodes, a reference variable "w" and a signature that
// fetches "y:0".
Outcome Lift(std::string_view nodes, ImportOptions options = {}) {
  const auto meta = ParseText<proto::MetaGraphDef>(absl::StrCat(
      R"(signature_def { key: "s" value { outputs { key: "y" value { name: "y:0" } } } }
         graph_def { versions { producer: 99 }
         node { name: "w" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
                attr { key: "shape" value { shape {} } } })",
      absl::StrReplaceAll(
          nodes,
          {{"FLOAT_T", R"(attr { key: "T" value { type: DT_FLOAT } })"}}),
      "}"));
  Outcome outcome;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  options.dialect = Dialect::kSavedModel;
  options.warn = outcome.Collector();
  const auto module = Import(*Model::FromMessage(meta), &context, options);
  outcome.error = module.status().message();
  if (!module.ok()) return outcome;
  outcome.text = SerializeIr(**module).value();
  outcome.graph = Export(**module)
                      .value()
                      .ToSavedModel()
                      .value()
                      .meta_graphs(0)
                      .graph_def();
  return outcome;
}

TEST(SavedModelImport, AReferenceIsReadWhenItsConsumerRuns) {
  const Outcome outcome = Lift(R"(
      node { name: "read" op: "Identity" input: "w" FLOAT_T }
      node { name: "step" op: "ApplyGradientDescent" input: ["w", "w", "w"] FLOAT_T }
      node { name: "y" op: "Neg" input: ["read", "^step"] FLOAT_T })");
  ASSERT_EQ(outcome.error, "");
  EXPECT_THAT(Outline(outcome.graph.node()),
              IsSupersetOf({"w = VarHandleOp()", "read = Identity(w)",
                            ("step = ResourceApplyGradientDescent(w, "
                             "step/ReadVariableOp, step/ReadVariableOp_1)"),
                            "y/ReadVariableOp = ReadVariableOp(read, ^step)",
                            "y = Neg(y/ReadVariableOp, ^step)"}));
  EXPECT_THAT(outcome.warnings, HasSubstr("no checkpoint has a value for 'w'"));
}

TEST(SavedModelImport, AnAssignmentGivesTheNewValue) {
  const Outcome outcome =
      Lift(R"(node { name: "y" op: "AssignAdd" input: ["w", "w"] FLOAT_T })");
  ASSERT_EQ(outcome.error, "");
  EXPECT_THAT(Outline(outcome.graph.node()),
              IsSupersetOf({"y_1 = AssignAddVariableOp(w, y/ReadVariableOp)",
                            "y/written = Identity(w, ^y_1)",
                            "ReadVariableOp = ReadVariableOp(y/written)",
                            "y = Identity(ReadVariableOp)"}));
}

TEST(SavedModelImport, AReferenceThatNoResourceCanReplaceNeedsTheLiteForm) {
  const std::string merge =
      R"(node { name: "y" op: "RefMerge" input: "w" FLOAT_T
                                      attr { key: "N" value { i: 1 } } })";
  EXPECT_THAT(Lift(merge).error,
              HasSubstr("signature 's': node 'y': the op 'RefMerge'"));
  const Outcome lite = Lift(merge, {.lift_variables = false});
  EXPECT_THAT(lite.text, Not(HasSubstr("global_tensor")));
  EXPECT_THAT(Outline(lite.graph.node()), Contains("w = VariableV2()"));
  EXPECT_EQ(Attr(lite.graph, "w", "shared_name"), R"(s: "w")");
}

TEST(SavedModelImport, AVariableThatAFunctionNamesIsRefused) {
  EXPECT_THAT(
      Lift(R"(
      node { name: "y" op: "F" }
      library { function {
        signature { name: "F" output_arg { name: "r" type: DT_FLOAT } }
        node_def { name: "w" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
                   attr { key: "shape" value { shape {} } } }
        ret { key: "r" value: "w:ref:0" } } })")
          .error,
      HasSubstr("function 'F': it reaches the variable 'w' by its name"));
}

TEST(SavedModelImport, InferredShapesAreStated) {
  const std::string neg = R"(node { name: "y" op: "Neg" input: "w" FLOAT_T })";
  EXPECT_THAT(Lift(neg).text, HasSubstr("-> (tensor<*xf32> {"));
  EXPECT_THAT(Lift(neg, {.infer_shapes = true}).text,
              HasSubstr("-> (tensor<f32> {"));
}

TEST(SavedModelImport, AMissingNodeIsNamed) {
  EXPECT_THAT(Lift("").error,
              HasSubstr("signature 's': output 'y': there is no node 'y'"));
}

}  // namespace
}  // namespace graphlift::executor_test
