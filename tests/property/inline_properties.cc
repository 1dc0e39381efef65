// Properties of `inline-calls`, judged by running the graphs symbolically.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "proto/base/status.h"
#include "tests/property/for_all.h"
#include "tests/property/random_model.h"

namespace graphlift::property {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<proto::NodeDef>;

constexpr int kArity = 2;  // Of every function, in and out.

// A node's name starts with its kind: a call "c", a constant "k", a sum "p", a
// read "r", a switch "s" or a write "w". Gives tensors for the outputs.
std::vector<std::string> AddNodes(std::vector<std::string> tensors, int callees,
                                  bool in_function, Random& random,
                                  Nodes& nodes) {
  for (int i = 0, count = random.Between(0, 7); i < count; ++i) {
    proto::NodeDef& node = *nodes.Add();
    std::vector<std::string> outputs;
    const auto become = [&](const char* kind, const char* op, int inputs,
                            std::initializer_list<const char*> names) {
      node.set_name(absl::StrCat(kind, i));
      node.set_op(op);
      for (int j = 0; j < inputs; ++j) node.add_input(random.Pick(tensors));
      for (const char* name : names) {
        outputs.push_back(in_function
                              ? absl::StrCat(node.name(), ":", name, ":0")
                              : absl::StrCat(node.name(), ":", outputs.size()));
      }
    };
    const int kind = random.Below(callees > 0 ? 8 : 5);
    if (kind == 0) {
      become("k", "Const", 0, {"output"});
    } else if (kind == 1) {
      become("r", "ReadVariableOp", 1, {"value"});
    } else if (kind == 2) {
      become("w", "CheckNumerics", 1, {"output"});
    } else if (kind == 3 && !in_function) {
      become("s", "Switch", 2, {"output_false", "output_true"});
    } else if (kind < 5) {
      become("p", "AddV2", 2, {"z"});
    } else {
      become("c", absl::StrCat("f", random.Below(callees)).c_str(), kArity,
             {"o0", "o1"});
    }
    if (kind < 5)
      (*node.mutable_attr())[kind < 2 ? "dtype" : "T"].set_type(
          proto::DT_FLOAT);
    if (random.OneIn(3)) {
      const std::string& other = random.Pick(tensors);
      node.add_input("^" + other.substr(0, other.find(':')));
    }
    tensors.insert(tensors.end(), outputs.begin(), outputs.end());
  }
  return {random.Pick(tensors), random.Pick(tensors)};
}

proto::GraphDef RandomCalls(Random& random) {
  proto::GraphDef graph;
  const int count = random.Between(1, 4);
  for (int i = 0; i < count; ++i) {
    proto::FunctionDef& function = *graph.mutable_library()->add_function();
    proto::OpDef& signature = *function.mutable_signature();
    signature.set_name(absl::StrCat("f", i));
    const std::vector<std::string> outputs =
        AddNodes({"a0", "a1"}, i, true, random, *function.mutable_node_def());
    for (int j = 0; j < kArity; ++j) {
      signature.add_input_arg()->set_name(absl::StrCat("a", j));
      signature.mutable_input_arg(j)->set_type(proto::DT_FLOAT);
      signature.add_output_arg()->set_name(absl::StrCat("o", j));
      signature.mutable_output_arg(j)->set_type(proto::DT_FLOAT);
      (*function.mutable_ret())[absl::StrCat("o", j)] = outputs[j];
    }
  }
  proto::NodeDef& input = *graph.add_node();
  input.set_name("x");
  input.set_op("Placeholder");
  AddNodes({"x"}, count, false, random, *graph.mutable_node());
  return graph;
}

struct Tensor {
  size_t value = 0;
  // The reads, writes and branches that are certain to come before it.
  std::set<std::string> past;
};
// By name. The entry of a node without a port is its control token.
using Tensors = std::map<std::string, Tensor>;

// "n:1" for "n:1" and "n:o1:0". The other spellings are of port 0.
Tensor Find(const Tensors& tensors, const std::string& input) {
  if (input.starts_with('^')) return tensors.at(input.substr(1));
  const std::vector<std::string> parts = absl::StrSplit(input, ':');
  const bool is_numbered = parts.size() == 2;
  return tensors.at(absl::StrCat(parts[0], ":",
                                 is_numbered                        ? parts[1]
                                 : absl::StrContains(input, ":o1:") ? "1"
                                                                    : "0"));
}

// A call starts after all its inputs, and ends after all its nodes. `ran` gets
// each node under the name that it has when it is inlined.
void Evaluate(const proto::GraphDef& graph, const Nodes& nodes,
              const std::string& scope, const Tensor& start, Tensors& tensors,
              Tensors& ran) {
  for (const proto::NodeDef& node : nodes) {
    const std::string name = scope + node.name();
    Tensor all = {std::hash<std::string>()(name), start.past};
    std::vector<Tensor> outputs;
    for (const std::string& input : node.input()) {
      const Tensor tensor = Find(tensors, input);
      all.past.insert(tensor.past.begin(), tensor.past.end());
      if (input.starts_with('^')) continue;
      all.value = all.value * 31 + tensor.value;
      outputs.push_back(tensor);
    }
    if (node.op().starts_with('f')) {
      const auto& function =
          graph.library().function(std::stoi(node.op().substr(1)));
      Tensors inner;
      for (int i = 0; i < kArity; ++i) {
        inner[absl::StrCat("a", i)] =
            inner[absl::StrCat("a", i, ":0")] = {outputs[i].value, all.past};
      }
      Evaluate(graph, function.node_def(), name + "/", all, inner, ran);
      for (const auto& [key, tensor] : inner)
        all.past.insert(tensor.past.begin(), tensor.past.end());
      for (int i = 0; i < kArity; ++i)
        outputs[i] = Find(inner, function.ret().at(absl::StrCat("o", i)));
    } else if (!node.op().starts_with("Identity")) {
      if (node.op() == "CheckNumerics" || node.op() == "ReadVariableOp")
        all.past.insert(name);
      ran[name] = all;
      outputs = {all, {all.value + 1}};
    }
    tensors[node.name()] = all;
    for (size_t i = 0; i < outputs.size(); ++i) {
      const std::string output = absl::StrCat(node.name(), ":", i);
      tensors[output] = {outputs[i].value, all.past};
      if (node.op() == "Switch") tensors[output].past.insert(output);
    }
  }
}

Tensors Evaluate(const proto::GraphDef& graph) {
  Tensors tensors;
  Tensors ran;
  Evaluate(graph, graph.node(), "", {}, tensors, ran);
  return ran;
}

char KindOf(const std::string& name) { return name[name.rfind('/') + 1]; }

// The part of the node's past that can be observed. A read that nothing needs
// is not in `inlined`.
std::set<std::string> PastOf(const std::string& name, const Tensors& ran,
                             const Tensors& inlined) {
  const bool is_fetchable = !absl::StrContains(name, '/');
  std::set<std::string> past = ran.at(name).past;
  std::erase_if(past, [&](const std::string& earlier) {
    if (KindOf(earlier) == 'r')
      return KindOf(name) != 'w' || !inlined.contains(earlier);
    return KindOf(earlier) == 'w' && !is_fetchable && KindOf(name) != 'w' &&
           KindOf(name) != 'r';
  });
  return past;
}

TEST(InlineProperty, ValuesBranchesAndTheOrderOfEffectsStay) {
  for (uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    Random random(seed);
    const proto::GraphDef graph = RandomCalls(random);
    const auto edited = Edit(ToModel(graph), "inline-calls,toposort");
    ASSERT_TRUE(edited.ok()) << edited.status();
    proto::GraphDef flat;
    ASSERT_TRUE(flat.ParseFromString(std::string(edited->bytes())));
    ASSERT_EQ(flat.library().function_size(), 0);

    const Tensors before = Evaluate(graph);
    const Tensors after = Evaluate(flat);
    for (const auto& [name, tensor] : before) {
      if (!after.contains(name)) {
        ASSERT_TRUE(KindOf(name) != 'w' && absl::StrContains(name, '/'))
            << name << " is gone";
        continue;
      }
      ASSERT_EQ(tensor.value, after.at(name).value) << name;
      ASSERT_EQ(PastOf(name, before, after), PastOf(name, after, after))
          << name;
    }
  }
}

TEST(InlineProperty, AnyModelIsInlinedForGoodOrRefusedAsRecursive) {
  ForAllModels([](const google::protobuf::Message& message,
                  Random&) -> absl::Status {
    const absl::StatusOr<Model> once = Edit(ToModel(message), "inline-calls");
    if (absl::StrContains(once.status().message(), "is recursive"))
      return absl::OkStatus();
    RETURN_IF_ERROR(once.status());
    ASSIGN_OR_RETURN(const Model twice, Edit(*once, "inline-calls"));
    return CheckEqual(*once, twice);
  });
}

}  // namespace
}  // namespace graphlift::property
