#include "tests/property/sound_graph.h"

#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace graphlift::property {
namespace {

// Nodes that make the float `@` from the floats `$a` and `$b`, where `$f` is a
// function from a float to a float. Names in braces are left out in a graph.
struct Recipe {
  std::vector<std::string_view> nodes;
  std::string_view result;
};

const std::vector<Recipe>& Recipes() {
  static const auto* const recipes = new std::vector<Recipe>{
      {{"name: '@' op: 'Neg' input: '$a' $T"}, "@{:y}:0"},
      {{"name: '@' op: 'MatMul' input: ['$a', '$b'] $T"}, "@{:product}:0"},
      {{"name: '@' op: 'AddN' input: ['$a', '$b', '$a'] $T "
        "attr { key: 'N' value { i: 3 } }"},
       "@{:sum}:0"},
      {{"name: '@' op: 'Unpack' input: '$a' $T "
        "attr { key: 'num' value { i: 2 } }"},
       "@{:output}:1"},
      {{"name: '@' op: 'IdentityN' input: ['$a', '$b'] "
        "attr { key: 'T' value { list { type: [DT_FLOAT, DT_FLOAT] } } }"},
       "@{:output}:1"},
      {{"name: '@' op: 'Const' $dtype attr { key: 'value' value { tensor { "
        "dtype: DT_FLOAT tensor_shape { dim { size: 2 } } float_val: [1, 2] } "
        "} }"},
       "@{:output}:0"},
      {{"name: '@/v' op: 'VarHandleOp' $dtype "
        "attr { key: 'shape' value { shape {} } }",
        "name: '@/set' op: 'AssignVariableOp' input: ['@/v{:resource}:0', "
        "'$a'] $dtype",
        "name: '@' op: 'ReadVariableOp' input: ['@/v{:resource}:0', '^@/set'] "
        "$dtype"},
       "@{:value}:0"},
      {{"name: '@/p' op: 'Less' input: ['$a', '$b'] $T",
        "name: '@/s' op: 'Switch' input: ['$a', '@/p{:z}:0'] $T",
        "name: '@' op: 'Merge' input: ['@/s{:output_false}:0', '$b'] $T "
        "attr { key: 'N' value { i: 2 } }"},
       "@{:output}:0"},
      {{"name: '@' op: '$f' input: '$a'"}, "@{:y}:0"},
      {{"name: '@' op: 'Twice' input: '$a' $T"}, "@{:y}:0"},
      {{"name: '@' op: 'PartitionedCall' input: '$a' $lists "
        "attr { key: 'f' value { func { name: '$f' } } }"},
       "@{:output}:0"},
      {{"name: '@' op: 'StatelessIf' input: ['$b', '$a'] $lists "
        "attr { key: 'Tcond' value { type: DT_FLOAT } } "
        "attr { key: 'then_branch' value { func { name: '$f' } } } "
        "attr { key: 'else_branch' value { func { name: 'f0' } } }"},
       "@{:output}:0"},
      {{"name: '@' op: 'While' input: '$a' "
        "attr { key: 'T' value { list { type: DT_FLOAT } } } "
        "attr { key: 'cond' value { func { name: 'f0' } } } "
        "attr { key: 'body' value { func { name: '$f' } } }"},
       "@{:output}:0"},
  };
  return *recipes;
}

enum class Scope { kGraph, kFunction };

// Adds nodes that start from the float `x` and may call the first `functions`.
// Gives the last tensor.
std::string AddNodes(Scope scope, int functions, Random& random,
                     std::string& text) {
  std::vector<std::string> tensors = {"x"};
  std::vector<std::string> names;
  for (int count = random.Between(1, 5); count > 0; --count) {
    const Recipe& recipe = random.Pick(Recipes());
    const std::string name = absl::StrCat("n", names.size());
    const std::string a = random.Pick(tensors);
    const std::string b = random.Pick(tensors);
    const std::string callee = absl::StrCat("f", random.Below(functions));
    const auto spell = [&](std::string_view pattern) {
      std::string spelled(pattern);
      for (size_t at = 0; (at = spelled.find("{:", at)) != std::string::npos;) {
        const size_t size = spelled.find('}', at) + 1 - at;
        spelled.replace(
            at, size,
            scope == Scope::kGraph ? "" : spelled.substr(at + 1, size - 2));
      }
      return absl::StrReplaceAll(
          spelled,
          {{"@", name},
           {"$a", a},
           {"$b", b},
           {"$f", callee},
           {"$T", "attr { key: 'T' value { type: DT_FLOAT } }"},
           {"$dtype", "attr { key: 'dtype' value { type: DT_FLOAT } }"},
           {"$lists",
            "attr { key: 'Tin' value { list { type: DT_FLOAT } } } "
            "attr { key: 'Tout' value { list { type: DT_FLOAT } } }"}});
    };
    for (const std::string_view node : recipe.nodes) {
      absl::StrAppend(&text, scope == Scope::kGraph ? "node { " : "node_def { ",
                      spell(node));
      if (!names.empty() && random.OneIn(4))
        absl::StrAppend(&text, " input: '^", random.Pick(names), "'");
      text += random.OneIn(5) ? " device: '/device:CPU:0' }\n" : " }\n";
    }
    tensors.push_back(spell(recipe.result));
    names.push_back(name);
  }
  return tensors.back();
}

}  // namespace

std::string RandomSoundGraph(Random& random) {
  std::string text = R"(library {
    function {
      signature { name: 'Twice' attr { name: 'T' type: 'type' }
                  input_arg { name: 'x' type_attr: 'T' }
                  output_arg { name: 'y' type_attr: 'T' } }
      node_def { name: 'n' op: 'AddV2' input: ['x', 'x']
                 attr { key: 'T' value { placeholder: 'T' } } }
      ret { key: 'y' value: 'n:z:0' } }
  )";
  const int functions = random.Between(1, 3);
  for (int i = 0; i < functions; ++i) {
    absl::StrAppend(&text, "function { signature { name: 'f", i,
                    "' input_arg { name: 'x' type: DT_FLOAT } "
                    "output_arg { name: 'y' type: DT_FLOAT } }\n");
    const std::string result =
        i == 0 ? "x" : AddNodes(Scope::kFunction, i, random, text);
    absl::StrAppend(&text, "ret { key: 'y' value: '", result, "' } }\n");
  }
  text +=
      "}\nnode { name: 'x' op: 'Placeholder' "
      "attr { key: 'dtype' value { type: DT_FLOAT } } }\n";
  AddNodes(Scope::kGraph, functions, random, text);
  return text;
}

}  // namespace graphlift::property
