// Turns TFG's region ops into nodes and functions.

#include "mlir_bridge/io/tfg_regions.h"

#include <string>
#include <utility>

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/regions.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"

namespace graphlift {
namespace {

using Values = llvm::SmallVector<mlir::Value>;

// The names that functions have, and for each the last number appended to it.
using Symbols = llvm::StringMap<int>;

std::string TakeName(Symbols& symbols, const std::string& stem) {
  std::string name = stem;
  while (!symbols.try_emplace(name).second)
    name = absl::StrCat(stem, "_", ++symbols[stem]);
  return name;
}

// What a region was made from, as far as the op remembers.
struct Origin {
  llvm::StringRef role;
  Hint call_attrs;
  Hint function;  // Its attributes, those of its arguments and of its results.
};

class Outliner {
 public:
  Outliner(mlir::Operation* op, Symbols& symbols)
      : op_(op),
        kind_(RegionOpKind(op->getName().stripDialect())),
        is_loop_(kind_ == "While" || kind_ == "For"),
        is_stateless_(op->getName().stripDialect().starts_with("Stateless")),
        attrs_(op->getRawDictionaryAttrs()),
        symbols_(symbols),
        builder_(op),
        control_(builder_.getType<tf_type::ControlType>()) {}

  absl::Status Run() {
    const size_t regions = kind_ == "Case"  ? op_->getNumRegions()
                           : kind_ == "For" ? 1
                                            : 2;
    RETURN_IF_ERROR(CheckRegions(op_, regions));
    const size_t leading = kind_ == "While" ? 0 : kind_ == "For" ? 3 : 1;
    Values inputs = tfg::DataOperands(op_);
    if (is_loop_ ? inputs.size() < leading : inputs.size() != leading)
      return Invalid("it has ", inputs.size(), " operands, not ", leading);
    carried_ = inputs.size() - leading;
    if (op_->getNumResults() == 0 || !tfg::IsControl(tfg::ControlResult(op_)))
      return Invalid("its last result must be a control token");
    if (is_loop_ && tfg::DataResults(op_).size() != carried_)
      return Invalid("it needs a result for each value that it carries");

    // A function cannot wait for a node outside it, so its caller does.
    Values controls = tfg::ControlOperands(op_);
    for (const mlir::Value value : CapturesOf(op_->getRegions()))
      (tfg::IsControl(value) ? controls : captures_).push_back(value);
    inputs.append(captures_);
    llvm::SmallVector<mlir::Type> results(tfg::DataResults(op_).getTypes());
    if (is_loop_)
      llvm::append_range(results, mlir::ValueRange(captures_).getTypes());
    RETURN_IF_ERROR(StateTypes(inputs, leading, results));
    RETURN_IF_ERROR(AddFunctions());

    inputs.append(controls);
    results.push_back(control_);
    const bool has_prefix = is_stateless_ && kind_ != "For";
    mlir::Operation* node = builder_.create(
        op_->getLoc(),
        builder_.getStringAttr((has_prefix ? "tfg.Stateless" : "tfg.") + kind_),
        inputs, results, attrs_);
    for (auto [before, after] :
         llvm::zip(tfg::DataResults(op_), node->getResults()))
      before.replaceAllUsesWith(after);
    tfg::ControlResult(op_).replaceAllUsesWith(tfg::ControlResult(node));
    op_->erase();
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<mlir::ArrayAttr> ElementsOf(mlir::TypeRange types) {
    llvm::SmallVector<mlir::Type> elements;
    for (const mlir::Type type : types) {
      if (!llvm::isa<mlir::TensorType>(type) || !PlainElement(type))
        return Invalid("each value that it reads or gives needs a tensor type");
      elements.push_back(PlainElement(type));
    }
    return builder_.getTypeArrayAttr(elements);
  }

  absl::Status StateTypes(mlir::ValueRange inputs, size_t leading,
                          mlir::TypeRange results) {
    ASSIGN_OR_RETURN(const mlir::ArrayAttr taken, ElementsOf(inputs));
    ASSIGN_OR_RETURN(const mlir::ArrayAttr given, ElementsOf(results));
    if (kind_ == "If") attrs_.set("Tcond", taken[0]);
    attrs_.set(is_loop_ ? "T" : "Tin",
               builder_.getArrayAttr(taken.getValue().drop_front(leading)));
    if (!is_loop_) attrs_.set("Tout", given);
    for (const llvm::StringRef stale :
         {"operandSegmentSizes", "operand_segment_sizes", "output_shapes",
          kOutputShapesKey, "_num_original_outputs",
          "_read_only_resource_inputs"}) {
      attrs_.erase(stale);
    }
    if (kind_ == "For" ||
        llvm::none_of(results, llvm::IsaPred<mlir::RankedTensorType>))
      return absl::OkStatus();
    llvm::SmallVector<mlir::Attribute> shapes;
    for (const mlir::Type type : results) {
      shapes.push_back(LiftShape(LowerShape(llvm::cast<mlir::ShapedType>(type)),
                                 op_->getContext()));
    }
    attrs_.set("output_shapes", builder_.getArrayAttr(shapes));
    return absl::OkStatus();
  }

  Hint Take(const llvm::Twine& name) { return Hint(attrs_.erase(name.str())); }

  absl::Status AddFunctions() {
    const Hint unnamed = Take("region_attrs");
    if (kind_ == "Case") {
      const Hint call_attrs = Take("branch_attrs");
      llvm::SmallVector<mlir::Attribute> branches;
      for (auto [i, region] : llvm::enumerate(op_->getRegions())) {
        ASSIGN_OR_RETURN(branches.emplace_back(),
                         AddFunction(region, {"branch", call_attrs.Item(i),
                                              unnamed.Item(i)}));
      }
      attrs_.set("branches", builder_.getArrayAttr(branches));
      return absl::OkStatus();
    }
    for (auto [i, region] : llvm::enumerate(op_->getRegions())) {
      const llvm::StringRef role = !is_loop_ ? (i == 0 ? "then" : "else")
                                   : i + 1 < op_->getNumRegions() ? "cond"
                                                                  : "body";
      const Hint named = Take(role + "_region_attrs");
      ASSIGN_OR_RETURN(const mlir::Attribute func,
                       AddFunction(region, {role, Take(role + "_attrs"),
                                            named ? named : unnamed}));
      attrs_.set((role + (is_loop_ ? "" : "_branch")).str(), func);
    }
    return absl::OkStatus();
  }

  // The values that the function of `block` returns, without the captures.
  absl::StatusOr<Values> ResultsOf(mlir::Block& block, const Origin& origin) {
    const bool is_condition = origin.role == "cond";
    const size_t count = carried_ + (kind_ == "For" ? 1 : 0);
    if (block.getNumArguments() != 2 * count ||
        llvm::any_of(block.getArguments(), [&](mlir::BlockArgument argument) {
          return tfg::IsControl(argument) != (argument.getArgNumber() >= count);
        })) {
      return Invalid("a region needs ", count,
                     " arguments, and then a control token for each");
    }
    for (mlir::Operation& node : block) {
      if (node.getNumRegions() == 0) continue;
      return AtPlace(Invalid(Quoted(node.getName().getStringRef()),
                             " has regions, and no GraphDef form"),
                     PlaceOf(&node));
    }
    mlir::Operation* end = &block.back();
    const llvm::StringRef wanted = is_condition ? "tfg.condition" : "tfg.yield";
    if (end->getName().getStringRef() != wanted || !end->use_empty())
      return Invalid("a region must end with ", Quoted(wanted));
    Values values = tfg::DataOperands(end);
    if (!is_condition) {
      if (values.size() == tfg::DataResults(op_).size()) return values;
      return Invalid("a region must yield a value for each result");
    }
    if (values.empty() || !llvm::equal(llvm::drop_begin(values),
                                       block.getArguments().take_front(count)))
      return Invalid("its condition must pass the loop's values on unchanged");
    return Values{values.front()};
  }

  absl::StatusOr<mlir::Attribute> AddFunction(mlir::Region& region,
                                              const Origin& origin) {
    mlir::Block& block = region.front();
    ASSIGN_OR_RETURN(Values results, ResultsOf(block, origin));
    if (origin.role == "body") results.append(captures_);
    const auto tokens = llvm::to_vector(tfg::ControlOperands(&block.back()));
    block.back().erase();

    tfg::FuncOp function = NewFunction(origin);
    mlir::Block& body = function.getBlock();
    mlir::IRMapping values;
    const unsigned count = block.getNumArguments() / 2;
    Values arguments(block.getArguments().take_front(count));
    arguments.append(captures_);
    llvm::SmallVector<mlir::Attribute> argument_attrs;
    for (const auto [i, argument] : llvm::enumerate(arguments)) {
      values.map(argument, body.addArgument(argument.getType(), op_->getLoc()));
      const mlir::Value token = body.addArgument(control_, op_->getLoc());
      if (i < count) values.map(block.getArgument(count + i), token);
      argument_attrs.append(
          {Dictionary(i < count ? origin.function.Item(1).Item(i) : Hint()),
           Dictionary({})});
    }
    body.getOperations().splice(body.end(), block.getOperations());
    for (mlir::Operation& node : body) {
      Values operands;
      for (mlir::Value value : node.getOperands()) {
        value = values.lookupOrDefault(value);
        if (value.getParentBlock() == &body) operands.push_back(value);
      }
      node.setOperands(operands);
    }

    llvm::SmallVector<mlir::Attribute> result_attrs;
    for (auto [i, result] : llvm::enumerate(results)) {
      result = values.lookupOrDefault(result);
      result_attrs.push_back(Dictionary(origin.function.Item(2).Item(i)));
    }
    function.setFunctionType(builder_.getFunctionType(
        body.getArgumentTypes(), mlir::ValueRange(results).getTypes()));
    function.setArgAttrsAttr(builder_.getArrayAttr(argument_attrs));
    function.setResAttrsAttr(builder_.getArrayAttr(result_attrs));
    AddReturn(body, std::move(results), tokens);
    return tf_type::FuncAttr::get(
        op_->getContext(),
        mlir::FlatSymbolRefAttr::get(function.getSymNameAttr()),
        Dictionary(origin.call_attrs));
  }

  // Only the function's own nodes can be its control results.
  void AddReturn(mlir::Block& body, Values results,
                 llvm::ArrayRef<mlir::Value> tokens) {
    llvm::SetVector<mlir::Value> targets;
    for (mlir::Value token : tokens) {
      if (token.getDefiningOp() && token.getParentBlock() == &body)
        targets.insert(token);
    }
    results.append(targets.begin(), targets.end());
    auto end = mlir::OpBuilder::atBlockEnd(&body);
    const llvm::SmallVector<mlir::Attribute> unnamed(targets.size(),
                                                     Dictionary({}));
    tfg::ReturnOp::create(end, op_->getLoc(), results,
                          end.getArrayAttr(unnamed));
  }

  tfg::FuncOp NewFunction(const Origin& origin) {
    mlir::OperationState state(
        JoinLocation({.place = SplitLocation(op_->getLoc()).place},
                     op_->getContext()),
        tfg::FuncOp::getOperationName());
    state.addRegion()->emplaceBlock();
    auto function = llvm::cast<tfg::FuncOp>(
        mlir::OpBuilder::atBlockEnd(
            op_->getParentOfType<mlir::ModuleOp>().getBody())
            .create(state));
    mlir::NamedAttrList attrs;
    for (const mlir::NamedAttribute attr :
         Dictionary(origin.function.Item(0))) {
      // The shapes are one for each argument, and captures add to those.
      if (attr.getName().strref().starts_with(tfg::kTfAttrPrefix) &&
          attr.getName() != "tf._input_shapes")
        attrs.append(attr);
    }
    function->setDiscardableAttrs(attrs.getAttrs());
    const auto name =
        origin.function.Item(0)["sym_name"].As<mlir::StringAttr>();
    function.setSymName(
        TakeName(symbols_, name ? name.str()
                                : (kind_.lower() + "_" + origin.role).str()));
    function.setIsStateful(!is_stateless_);
    return function;
  }

  mlir::DictionaryAttr Dictionary(Hint hint) {
    const auto attrs = hint.As<mlir::DictionaryAttr>();
    return attrs ? attrs : builder_.getDictionaryAttr({});
  }

  mlir::Operation* op_;
  llvm::StringRef kind_;
  bool is_loop_;
  bool is_stateless_;
  mlir::NamedAttrList attrs_;
  Symbols& symbols_;
  mlir::OpBuilder builder_;
  mlir::Type control_;
  size_t carried_ = 0;
  Values captures_;
};

}  // namespace

absl::Status OutlineTfgRegions(mlir::ModuleOp module) {
  llvm::SmallVector<mlir::Operation*> inner_first;
  Symbols symbols;
  module.walk([&](mlir::Operation* op) {
    if (op->getNumRegions() == 0) return;
    if (const auto name = op->getAttrOfType<mlir::StringAttr>("sym_name"))
      symbols.try_emplace(name.getValue());
    if (tfg::IsNode(op) && !RegionOpKind(op->getName().stripDialect()).empty())
      inner_first.push_back(op);
  });
  for (mlir::Operation* op : inner_first) {
    const llvm::StringRef name = op->getName().getStringRef();
    const absl::Status status = Outliner(op, symbols).Run();
    if (!status.ok())
      return AtPlace(Within(status, "region op", name), PlaceOf(op));
  }
  return absl::OkStatus();
}

}  // namespace graphlift
