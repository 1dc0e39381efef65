#include "mlir_bridge/graph/generalize.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/create_node.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/types.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {
namespace {

using Layouts = llvm::DenseMap<mlir::Operation*, ArgLayout>;

// Those of the nodes whose results are read. Empty if the function can stay as
// it is, or if it has a fault that export is to report.
Layouts LayoutsIfNeeded(const Graph& graph, Body body) {
  Layouts layouts;
  bool is_needed = false;
  for (mlir::Operation* node : body.Nodes()) {
    int64_t used = 0;
    for (const mlir::OpResult result : tfg::DataResults(node)) {
      if (!result.use_empty()) used = result.getResultNumber() + 1;
    }
    if (used == 0) continue;
    std::optional<ArgLayout> layout = graph.outputs(node);
    if (!layout || used > layout->size()) return Layouts();
    is_needed |= used > layout->stated_size();
    layouts.try_emplace(node, *std::move(layout));
  }
  return is_needed ? std::move(layouts) : Layouts();
}

// Makes the inputs of `user` name the outputs that they read, as they were
// spelled. Each then hangs on the first result of its node.
void SelectInputs(mlir::Operation* user, const Layouts& layouts) {
  mlir::OpBuilder builder(user);
  const Hint ports = HintsOf(user)[hint::kPorts];
  for (mlir::OpOperand& input : user->getOpOperands()) {
    const auto result = llvm::dyn_cast<mlir::OpResult>(input.get());
    if (!result || tfg::IsControl(result)) continue;
    const auto found = layouts.find(result.getOwner());
    if (found == layouts.end()) continue;
    const ArgLayout& layout = found->second;
    const int64_t number = result.getResultNumber();
    const ArgLayout::Arg& output = layout.ArgAt(number);
    FunctionPort port = {output.definition->name(),
                         static_cast<int>(number - output.first)};
    if (const auto hinted =
            ports.Item(input.getOperandNumber()).As<mlir::StringAttr>();
        hinted && layout.FindResult(hinted.getValue()) == number) {
      if (hinted.empty()) continue;
      port = SplitFunctionPort(hinted.getValue());
    }
    input.set(
        tfg::GetResultOp::create(builder, builder.getUnknownLoc(),
                                 builder.getType<tf_type::OpaqueTensorType>(),
                                 result.getOwner()->getResult(0), port.output,
                                 port.index.value_or(0), !port.index));
  }
}

// Moves the entries whose names have the prefix of AttrValues out of `entries`.
mlir::NamedAttrList TakePrefixed(mlir::NamedAttrList& entries) {
  mlir::NamedAttrList taken;
  mlir::NamedAttrList left;
  for (const mlir::NamedAttribute entry : entries) {
    if (llvm::StringRef key = entry.getName();
        key.consume_front(tfg::kTfAttrPrefix)) {
      taken.append(tfg::MlirAttrName(key), entry.getValue());
    } else {
      left.append(entry);
    }
  }
  entries = std::move(left);
  return taken;
}

mlir::Attribute GenericAttrs(mlir::DictionaryAttr concrete, mlir::Type type) {
  mlir::MLIRContext* context = type.getContext();
  mlir::NamedAttrList attrs = concrete;
  if (const absl::StatusOr<proto::DataType> dtype = LowerDataType(type);
      dtype.ok() && !attrs.get(tfg::kArgTypeAttr)) {
    attrs.set(tfg::kArgTypeAttr,
              mlir::TypeAttr::get(LiftDataType(*dtype, context)));
  }
  if (!attrs.get(tfg::kGenericArgAttrsAttr)) {
    if (const mlir::NamedAttrList own = TakePrefixed(attrs); !own.empty())
      attrs.set(tfg::kGenericArgAttrsAttr, own.getDictionary(context));
  }
  return attrs.getDictionary(context);
}

// The hints of an argument's values go by the names that those have in the IR.
void RenameArgumentHints(tfg::FuncOp function) {
  mlir::MLIRContext* context = function.getContext();
  const auto before = HintsOf(function)[hint::kArguments].As<mlir::ArrayAttr>();
  if (!before) return;
  llvm::SmallVector<mlir::Attribute> after;
  for (const mlir::Attribute item : before) {
    mlir::NamedAttrList hints = Hint(item).As<mlir::DictionaryAttr>();
    mlir::NamedAttrList of_values =
        Hint(item)[hint::kAttrs].As<mlir::DictionaryAttr>();
    if (!of_values.empty())
      hints.set(hint::kAttrs, TakePrefixed(of_values).getDictionary(context));
    after.push_back(hints.getDictionary(context));
  }
  mlir::NamedAttrList hints = HintsOf(function).As<mlir::DictionaryAttr>();
  hints.set(hint::kArguments, mlir::ArrayAttr::get(context, after));
  SetHints(function, hints.getDictionary(context));
}

void GeneralizeSignature(tfg::FuncOp function) {
  mlir::Builder builder(function.getContext());
  const mlir::Type opaque = builder.getType<tf_type::OpaqueTensorType>();
  const mlir::Attribute none = builder.getDictionaryAttr({});
  llvm::SmallVector<mlir::Attribute> argument_attrs;
  for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
    mlir::BlockArgument argument = function.getDataArgument(i);
    argument_attrs.append(
        {GenericAttrs(function.getDataArgumentAttrs(i), argument.getType()),
         none});
    argument.setType(opaque);
  }
  auto end = llvm::cast<tfg::ReturnOp>(function.getBlock().back());
  llvm::SmallVector<mlir::Attribute> result_attrs;
  for (const unsigned i : llvm::seq<unsigned>(tfg::DataOperands(end).size())) {
    result_attrs.push_back(GenericAttrs(
        function.getResultAttrs(i), function.getFunctionType().getResult(i)));
  }
  // A generic function declares its control outputs as results.
  llvm::SmallVector<mlir::Attribute> names;
  for (const auto [token, attrs] :
       llvm::zip_equal(tfg::ControlOperands(end), end.getControlRetAttrs())) {
    const mlir::Attribute name = Hint(attrs)[tfg::kArgNameAttr].attr();
    names.push_back(name ? name
                         : builder.getStringAttr(SourceOf(token).name()));
    result_attrs.push_back(builder.getDictionaryAttr(
        builder.getNamedAttr(tfg::kArgNameAttr, names.back())));
  }
  if (!names.empty())
    function->setAttr(tfg::kControlOutputAttr, builder.getArrayAttr(names));
  end.setControlRetAttrsAttr(
      builder.getArrayAttr(std::vector(names.size(), none)));
  if (!argument_attrs.empty())
    function.setArgAttrsAttr(builder.getArrayAttr(argument_attrs));
  if (!result_attrs.empty())
    function.setResAttrsAttr(builder.getArrayAttr(result_attrs));
  function.setFunctionType(builder.getFunctionType(
      function.getBlock().getArgumentTypes(), end->getOperandTypes()));
  function.setGeneric(true);
  RenameArgumentHints(function);
}

}  // namespace

void GeneralizeIfNeeded(const Graph& graph, Body body) {
  if (!body.function() || body.is_generic()) return;
  const Layouts layouts = LayoutsIfNeeded(graph, body);
  if (layouts.empty()) return;
  for (mlir::Operation& op : body.block()) {
    if (!llvm::isa<tfg::GetResultOp>(op)) SelectInputs(&op, layouts);
  }
  const mlir::Type opaque = tf_type::OpaqueTensorType::get(body.context());
  for (mlir::Operation* node : body.Nodes()) ChangeResults(node, opaque);
  GeneralizeSignature(body.function());
}

}  // namespace graphlift
