#include "converter/export/input_speller.h"

#include <optional>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/graph/graph.h"
#include "mlir_bridge/graph/name_set.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/message_attr.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"

namespace graphlift {
namespace {

std::optional<std::string_view> PortOf(Hint hint) {
  const auto port = hint.As<mlir::StringAttr>();
  if (!port || !(port.empty() || port.getValue().starts_with(':')))
    return std::nullopt;
  return port.getValue();
}

void AppendNumberedPort(int number, Hint port_hint, std::string& spelling) {
  // The hinted port must read as one, and must leave the node's name whole.
  if (const auto port = PortOf(port_hint);
      port && PortNumber(*port) == number &&
      SplitGraphInput(absl::StrCat(spelling, *port)).port == *port) {
    spelling += *port;
  } else if (number != 0 || !SplitGraphInput(spelling).port.empty()) {
    absl::StrAppend(&spelling, ":", number);
  }
}

// Inputs name their sources, so a value that is in use must be what its name
// finds. `nodes` are the names of the body's nodes.
absl::Status CheckArgumentNames(tfg::FuncOp function, const NameSet& nodes) {
  llvm::DenseSet<mlir::Attribute> earlier;
  for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
    const auto name = function.getDataArgumentAttrs(i).getAs<mlir::StringAttr>(
        tfg::kArgNameAttr);
    if (!name) continue;
    const bool is_token_used = !function.getControlArgument(i).use_empty();
    if (!earlier.insert(name).second &&
        (is_token_used || !function.getDataArgument(i).use_empty())) {
      return Invalid("two arguments are named ", Quoted(name.getValue()),
                     "; rename one");
    }
    if (is_token_used && nodes.Contains(name)) {
      return Invalid("an argument and a node are named ",
                     Quoted(name.getValue()), "; rename one");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckExternalName(mlir::Operation* external,
                               const NameSet& taken) {
  const auto name = external->getAttrOfType<mlir::StringAttr>(tfg::kNameAttr);
  if (!name &&
      !llvm::all_of(external->getUsers(), llvm::IsaPred<tfg::ReturnOp>)) {
    return Invalid("a tfg.external that a node reads needs a name");
  }
  if (!name || external->use_empty() || !taken.Contains(name))
    return absl::OkStatus();
  return Invalid(Quoted(tfg::NodeName(external)),
                 " is in the graph, so use it instead of a tfg.external");
}

}  // namespace

InputSpeller::InputSpeller(mlir::Block& body, const OpTable& ops)
    : body_(body),
      ops_(ops),
      form_(Form::kGraph),
      name_attr_(mlir::StringAttr::get(body.getParentOp()->getContext(),
                                       tfg::kNameAttr)) {
  if (auto function = llvm::dyn_cast<tfg::FuncOp>(body.getParentOp())) {
    form_ = function.getGeneric() ? Form::kGeneric : Form::kConcrete;
  }
}

absl::Status InputSpeller::AssignNames() {
  NameSet taken(name_attr_.getContext());
  llvm::SmallVector<std::pair<const void*, std::string>> unnamed;
  llvm::SmallVector<mlir::Operation*> externals;
  for (mlir::Operation& op : body_) {
    if (tfg::IsExternal(&op)) externals.push_back(&op);
    if (!tfg::IsNode(&op) || tfg::IsExternal(&op)) continue;
    const auto name = llvm::cast_if_present<mlir::StringAttr>(
        op.getDiscardableAttr(name_attr_));
    if (!name) {
      unnamed.emplace_back(&op, op.getName().stripDialect());
    } else if (!taken.Insert(name)) {
      return AtPlace(Invalid("two nodes are named ", Quoted(tfg::NodeName(&op)),
                             ", so inputs are ambiguous; rename one"),
                     PlaceOf(&op));
    }
  }
  if (auto function = llvm::dyn_cast<tfg::FuncOp>(body_.getParentOp())) {
    RETURN_IF_ERROR(CheckArgumentNames(function, taken));
    for (unsigned i = 0; i < function.getNumDataArguments(); ++i) {
      if (const mlir::Attribute name =
              function.getDataArgumentAttrs(i).get(tfg::kArgNameAttr)) {
        if (const auto text = llvm::dyn_cast<mlir::StringAttr>(name))
          taken.Insert(text);
      } else {
        unnamed.emplace_back(function.getDataArgument(i).getAsOpaquePointer(),
                             "arg");
      }
    }
  }
  for (mlir::Operation* external : externals) {
    const absl::Status status = CheckExternalName(external, taken);
    if (!status.ok()) return AtPlace(status, PlaceOf(external));
  }
  for (mlir::Operation* external : externals) {
    if (const auto name = external->getAttrOfType<mlir::StringAttr>(name_attr_))
      taken.Insert(name);
  }
  for (const auto& [owner, stem] : unnamed)
    (*made_up_names_)[owner] = taken.Take(stem);
  return absl::OkStatus();
}

std::string_view InputSpeller::NameOf(mlir::Operation* node) const {
  auto name = llvm::dyn_cast_if_present<mlir::StringAttr>(
      node->getDiscardableAttr(name_attr_));
  if (!name) name = made_up_names_->lookup(node);
  return name ? name.getValue() : "";
}

std::string_view InputSpeller::NameOf(mlir::Value value) const {
  if (mlir::Operation* node = value.getDefiningOp()) return NameOf(node);
  auto function = llvm::cast<tfg::FuncOp>(body_.getParentOp());
  const unsigned index =
      llvm::cast<mlir::BlockArgument>(value).getArgNumber() / 2;
  auto name = function.getDataArgumentAttrs(index).getAs<mlir::StringAttr>(
      tfg::kArgNameAttr);
  if (!name)
    name = made_up_names_->lookup(
        function.getDataArgument(index).getAsOpaquePointer());
  return name ? name.getValue() : "";
}

absl::Status InputSpeller::AppendOutputName(mlir::OpResult result,
                                            Hint port_hint,
                                            std::string& spelling) {
  mlir::Operation* node = result.getOwner();
  const auto [known, is_new] = known_ops_.try_emplace(node->getName());
  if (is_new) known->second = FindOp(ops_, node);
  const OpInfo* op = known->second;
  if (op == nullptr) {
    return Invalid("the outputs of the unknown op ",
                   Quoted(tfg::TensorFlowOpName(node->getName())),
                   " have no names; give its definition with "
                   "the option `ops`, or make the function generic");
  }
  const int64_t number = result.getResultNumber();
  const auto [resolved, is_first_use] = layouts_.try_emplace(node);
  std::optional<ArgLayout>& layout = resolved->second;
  if (is_first_use)
    layout = ArgLayout::OfOutputs(*op, node->getRawDictionaryAttrs());
  if (const auto port = PortOf(port_hint);
      port && layout && layout->FindResult(*port) == number) {
    spelling += *port;
  } else if (layout && number < layout->size()) {
    const ArgLayout::Arg& output = layout->ArgAt(number);
    absl::StrAppend(&spelling, ":", output.definition->name(), ":",
                    number - output.first);
  } else if (!layout && op->definition().output_arg_size() == 1) {
    absl::StrAppend(&spelling, ":", op->definition().output_arg(0).name(), ":",
                    number);
  } else {
    return Invalid("by its op and attributes, node ", Quoted(NameOf(node)),
                   " has no result ", number);
  }
  return absl::OkStatus();
}

absl::Status InputSpeller::AppendPort(mlir::Value value, Hint port_hint,
                                      std::string& spelling) {
  if (auto named = value.getDefiningOp<tfg::GetResultOp>()) {
    const std::string_view output = named.getName();
    if (form_ == Form::kGraph) {
      if (!output.empty() || named.getWhole())
        return Invalid("only in a function can get_result name an output");
      AppendNumberedPort(static_cast<int>(named.getNumber()), port_hint,
                         spelling);
      return absl::OkStatus();
    }
    if (!output.empty() || named.getWhole())
      absl::StrAppend(&spelling, ":", output);
    if (!named.getWhole()) absl::StrAppend(&spelling, ":", named.getNumber());
    return absl::OkStatus();
  }
  const auto result = llvm::dyn_cast<mlir::OpResult>(value);
  const int number = result ? static_cast<int>(result.getResultNumber()) : 0;
  if (form_ == Form::kGraph) {
    AppendNumberedPort(number, port_hint, spelling);
  } else if (result && !tfg::IsExternal(result.getOwner()) &&
             (form_ == Form::kConcrete ||
              !llvm::isa<tf_type::OpaqueTensorType>(value.getType()) ||
              number != 0)) {
    return AppendOutputName(result, port_hint, spelling);
  } else if (const auto port = PortOf(port_hint);
             port && PortNumber(*port) == number) {
    spelling += *port;
  } else if (number != 0) {
    absl::StrAppend(&spelling, ":", number);
  }
  return absl::OkStatus();
}

absl::Status InputSpeller::SpellValue(mlir::Value value, Hint port_hint,
                                      std::string& spelling) {
  auto named = value.getDefiningOp<tfg::GetResultOp>();
  spelling = NameOf(named ? named.getValue() : value);
  return AppendPort(value, port_hint, spelling);
}

absl::StatusOr<absl::Span<const std::string>> InputSpeller::SpellInputs(
    mlir::Operation* node, Hint hints) {
  const size_t count = node->getNumOperands();
  if (inputs_.size() < count) inputs_.resize(count);
  const Hint ports = hints[hint::kPorts];
  size_t data_count = 0;
  for (const auto [index, value] : llvm::enumerate(node->getOperands())) {
    std::string& input = inputs_[index];
    if (tfg::IsControl(value)) {
      input.assign("^").append(NameOf(value));
      continue;
    }
    ++data_count;
    RETURN_IF_ERROR(SpellValue(value, ports.Item(index), input));
    if (input.starts_with('^')) {
      return Invalid("the input ", Quoted(input),
                     " would read as a control input; rename that node");
    }
  }
  if (const Hint positions = hints[hint::kControlPositions])
    RestoreControlPositions(positions, data_count, count);
  return absl::MakeConstSpan(inputs_).first(count);
}

void InputSpeller::RestoreControlPositions(Hint positions, size_t data_count,
                                           size_t count) {
  std::vector<std::string> merged;
  size_t next_data = 0;
  size_t next_control = data_count;
  while (merged.size() < count) {
    const mlir::Attribute hinted =
        positions.Item(next_control - data_count).attr();
    const bool is_control =
        next_data == data_count ||
        (next_control < count && hinted &&
         LowerInteger<uint64_t>(hinted).value_or(count) == merged.size());
    merged.push_back(
        std::move(inputs_[is_control ? next_control++ : next_data++]));
  }
  inputs_ = std::move(merged);
}

}  // namespace graphlift
