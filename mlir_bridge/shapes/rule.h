// How an op's outputs follow from its inputs. `rules/` has a table for each
// family of ops.

#ifndef GRAPHLIFT_MLIR_BRIDGE_SHAPES_RULE_H_
#define GRAPHLIFT_MLIR_BRIDGE_SHAPES_RULE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/shapes/node_view.h"

namespace graphlift::shapes {

// Follows facts through functions.
class Caller {
 public:
  enum class Purpose {
    kReal,   // The function may run with such arguments.
    kTrial,  // A step towards those: the function's own facts stay as they are.
  };

  // Takes a func attribute. Gives fewer facts than there are results, or none,
  // if it does not know.
  virtual std::vector<Facts> Call(mlir::Attribute function,
                                  std::vector<Facts> arguments,
                                  Purpose purpose) = 0;

 protected:
  ~Caller() = default;
};

// A node while its rule runs. Outputs start as unknown, and are so again if the
// rule gives up or contradicts.
class Site : public NodeView {
 public:
  using Index = llvm::ArrayRef<int64_t>;

  Site(const NodeView& view, llvm::MutableArrayRef<Facts> outputs,
       Caller& caller)
      : NodeView(view), outputs_(outputs), caller_(caller) {}

  int num_outputs() const { return static_cast<int>(outputs_.size()); }
  Facts& output(int position = 0);
  Caller& caller() const { return caller_; }
  // Of the outputs. Gives up, and null, if the attributes do not tell it.
  const ArgLayout* layout();
  // The element type of an output, or DT_INVALID.
  proto::DataType dtype(int position = 0);

  void Set(Shape shape) { output().shape = std::move(shape); }
  void SetAll(const Shape& shape);
  // Gives values to an output that has its shape, if that is static and small.
  void Compute(llvm::function_ref<Size(Index)> element, int position = 0);
  // Gives the output the values of an input, in their order.
  void CopyValues(int input, int position = 0);
  // Makes an output a vector or a scalar of integers.
  void SetVector(llvm::ArrayRef<Size> values, int position = 0);
  void SetScalar(Size value, int position = 0);

 private:
  llvm::MutableArrayRef<Facts> outputs_;
  Caller& caller_;
  std::optional<ArgLayout> layout_;
  Facts spare_;  // Stands for an output that the node lacks.
};

// A row has a pattern, a function, or both, which then run in that order.
//
// A pattern such as "[A,m,k] [k,n] -> [A,m,n]" has a shape for each input of
// the op, and then for each output; a list counts as one. Inputs may be left
// out at the end, and the last output's shape is also that of all later ones.
//
//   a     one size, the same wherever it stands    ?    any size
//   A     any number of sizes                      [*]  any shape
//   $1    the value of input 1, as a size          3    that size
//   #1    the values of input 1, as sizes          @key an int or a shape
struct Rule {
  using Function = void (*)(Site&);

  constexpr Rule(std::string_view ops, std::string_view pattern,
                 Function function = nullptr)
      : ops(ops), pattern(pattern), function(function) {}
  constexpr Rule(std::string_view ops, Function function)
      : ops(ops), function(function) {}

  void Apply(Site& site) const;

  std::string_view ops;  // With spaces between them.
  std::string_view pattern;
  Function function = nullptr;
};

// Null if the op has none.
const Rule* FindRule(const OpInfo& op);

using Rules = std::span<const Rule>;
Rules ContractionRules();
Rules ControlRules();
Rules ElementwiseRules();
Rules GatherRules();
Rules ImageRules();
Rules LayoutRules();
Rules ListRules();
Rules RandomRules();
Rules ReductionRules();
Rules SliceRules();
Rules SourceRules();
Rules SparseRules();
Rules StateRules();
Rules StringRules();
Rules WindowRules();
std::vector<Rules> AllRules();

// Rules that several families have.
//
// Output 0 is input 0, with all that is known of it.
void Forward(Site& site);
// The outputs have the shapes that the attribute `output_shapes` lists.
void ListedShapes(Site& site);

}  // namespace graphlift::shapes

#endif  // GRAPHLIFT_MLIR_BRIDGE_SHAPES_RULE_H_
