#include "converter/linalg/lower.h"

#include <algorithm>
#include <utility>

#include "converter/linalg/walk.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir_bridge/values/diagnostics.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"
#include "proto/tensor/dtype.h"

namespace graphlift::linalg {
namespace {

// Where upstream's own importers put the name of an argument or a result.
constexpr llvm::StringLiteral kNameAttr = "ml_program.identifier";

class MainBuilder {
 public:
  MainBuilder(const Graph& graph, mlir::func::FuncOp main)
      : main_(main),
        block_(*main.addEntryBlock()),
        emitter_(block_),
        walk_(graph, emitter_),
        nodes_(graph.main()->NodesByName()) {}

  absl::Status Build(const Entry& entry) {
    for (const Endpoint& input : entry.inputs)
      RETURN_IF_ERROR(AddArgument(input));
    llvm::SmallVector<mlir::Value> roots;
    for (const Endpoint& output : entry.outputs) {
      ASSIGN_OR_RETURN(roots.emplace_back(), Find(output.tensor));
    }
    walk_.LowerBody(roots, values_);
    llvm::SmallVector<mlir::Value> results;
    llvm::SmallVector<mlir::Attribute> names;
    for (const auto [root, output] : llvm::zip(roots, entry.outputs)) {
      if (tfg::IsControl(root)) continue;
      const Lowered& result = values_[root];
      Obstacles& obstacles = walk_.obstacles();
      obstacles.Need(result.obstacle);
      if (!result.is_blocked() &&
          (result.guard.is_dead || result.tensor.is_list)) {
        obstacles.Need(obstacles.Add(
            root.getDefiningOp(),
            result.guard.is_dead ? "it never runs" : "a list is no result"));
      }
      emitter_.Assert(walk_.Holds(result.guard),
                      "a result lies in a branch that is not taken");
      results.push_back(result.tensor.value);
      names.push_back(Named(output));
    }
    RETURN_IF_ERROR(walk_.obstacles().Report());
    emitter_.builder.create<mlir::func::ReturnOp>(main_.getLoc(), results);
    main_.setFunctionType(emitter_.builder.getFunctionType(
        block_.getArgumentTypes(), mlir::ValueRange(results).getTypes()));
    main_.setAllArgAttrs(argument_names_);
    main_.setAllResultAttrs(names);
    return absl::OkStatus();
  }

 private:
  mlir::Attribute Named(const Endpoint& endpoint) {
    mlir::Builder& builder = emitter_.builder;
    return builder.getDictionaryAttr(
        builder.getNamedAttr(kNameAttr, builder.getStringAttr(endpoint.name)));
  }

  // A node without outputs gives its control token.
  absl::StatusOr<mlir::Value> Find(const std::string& tensor) {
    const TensorName name =
        nodes_.contains(tensor) ? TensorName{tensor} : SplitGraphInput(tensor);
    mlir::Operation* node = nodes_.lookup(name.node);
    const size_t port = PortNumber(name.port).value_or(0);
    if (node == nullptr ||
        port >= std::max<size_t>(tfg::DataResults(node).size(), 1))
      return Invalid("there is no tensor ", Quoted(tensor));
    return name.is_control ? tfg::ControlResult(node) : node->getResult(port);
  }

  absl::Status AddArgument(const Endpoint& input) {
    ASSIGN_OR_RETURN(const mlir::Value tensor, Find(input.tensor));
    mlir::Operation* node = tensor.getDefiningOp();
    const proto::DataType dtype = DataTypeOf(tensor.getType());
    const mlir::Type element = ElementType(dtype, main_.getContext());
    const shapes::Facts facts = walk_.Declared(node);
    Lowered argument = {.facts = facts};
    if (!element || !facts.shape.has_rank()) {
      argument.obstacle = walk_.obstacles().Add(
          node,
          element ? "its rank is not known"
                  : absl::StrCat(DataTypeName(dtype), " is not lowered"),
          {}, element ? Obstacles::Remedy::kShapes : Obstacles::Remedy::kCut);
      walk_.obstacles().Need(argument.obstacle);
    } else {
      emitter_.location = mlir::NameLoc::get(
          emitter_.builder.getStringAttr(tfg::NodeName(node)));
      const mlir::Value value =
          block_.addArgument(facts.shape.ToType(element), emitter_.location);
      argument = walk_.Reconcile(Tensor::Of(emitter_, value, dtype), facts);
    }
    argument_names_.push_back(Named(input));
    values_[tfg::ControlResult(node)] = {};
    values_[tensor] = std::move(argument);
    return absl::OkStatus();
  }

  mlir::func::FuncOp main_;
  mlir::Block& block_;
  Emitter emitter_;
  Walk walk_;
  const llvm::DenseMap<llvm::StringRef, mlir::Operation*> nodes_;
  LoweredValues values_;
  llvm::SmallVector<mlir::Attribute> argument_names_;
};

}  // namespace

absl::StatusOr<mlir::OwningOpRef<mlir::ModuleOp>> Lower(const Graph& graph,
                                                        const Entry& entry) {
  mlir::MLIRContext* context = graph.context();
  mlir::DialectRegistry registry;
  registry.insert<mlir::func::FuncDialect>();
  RegisterUpstreamDialects(registry);
  context->appendDialectRegistry(registry);
  for (const llvm::StringRef name : registry.getDialectNames())
    context->getOrLoadDialect(name);

  mlir::OpBuilder builder(context);
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(builder.getUnknownLoc());
  (*module)->setAttr(kOneWayAttr, builder.getUnitAttr());
  builder.setInsertionPointToEnd(module->getBody());
  auto main = builder.create<mlir::func::FuncOp>(
      builder.getUnknownLoc(), "main", builder.getFunctionType({}, {}));
  RETURN_IF_ERROR(MainBuilder(graph, main).Build(entry));
  // Most sizes and shapes were needed only while the ops were built.
  main.getBody().walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>(
      [](mlir::Operation* op) {
        if (mlir::isOpTriviallyDead(op)) op->erase();
      });
  RETURN_IF_ERROR(Within(Verify(*module), "lowering to", "linalg"));
  return module;
}

}  // namespace graphlift::linalg
