// Parses and prints the `tfg` dialect as TensorFlow spells it.

#include <deque>
#include <string>

#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "mlir_bridge/dialect/tfg.h"

namespace graphlift::tfg {
namespace {

using Delimiter = mlir::AsmParser::Delimiter;
using Operands = llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand>;

// Parses `keyword("text")`, if it is there, into the attribute `name`.
mlir::ParseResult ParseOptionalField(mlir::OpAsmParser& parser,
                                     llvm::StringRef keyword,
                                     llvm::StringRef name,
                                     mlir::OperationState& state) {
  if (parser.parseOptionalKeyword(keyword)) return mlir::success();
  std::string text;
  if (parser.parseLParen() || parser.parseString(&text) ||
      parser.parseRParen()) {
    return mlir::failure();
  }
  state.addAttribute(name, parser.getBuilder().getStringAttr(text));
  return mlir::success();
}

mlir::ParseResult ResolveOperands(mlir::OpAsmParser& parser,
                                  const Operands& data, mlir::TypeRange types,
                                  const Operands& controls,
                                  mlir::OperationState& state) {
  return mlir::failure(
      parser.resolveOperands(data, types, parser.getNameLoc(),
                             state.operands) ||
      parser.resolveOperands(controls,
                             tf_type::ControlType::get(parser.getContext()),
                             state.operands));
}

// Op(%data) [%control] device("d") name("n") {attrs} : (types) -> (types)
mlir::ParseResult ParseNode(mlir::OpAsmParser& parser,
                            mlir::OperationState& state) {
  Operands data;
  Operands controls;
  llvm::SmallVector<mlir::Type> types;
  if (parser.parseOperandList(data, Delimiter::OptionalParen) ||
      parser.parseOperandList(controls, Delimiter::OptionalSquare)) {
    return mlir::failure();
  }
  if (ParseOptionalField(parser, "device", kDeviceAttr, state) ||
      ParseOptionalField(parser, "assigned_device", "_mlir_assigned_device",
                         state) ||
      ParseOptionalField(parser, "name", kNameAttr, state) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseOptionalColonTypeList(types)) {
    return mlir::failure();
  }
  // A node with no data results may give just the types of its operands.
  if (const auto signature = types.size() == 1
                                 ? llvm::dyn_cast<mlir::FunctionType>(types[0])
                                 : nullptr) {
    types.assign(signature.getInputs().begin(), signature.getInputs().end());
    state.addTypes(signature.getResults());
  }
  state.addTypes(tf_type::ControlType::get(parser.getContext()));
  return ResolveOperands(parser, data, types, controls, state);
}

void PrintNode(mlir::Operation* node, mlir::OpAsmPrinter& printer) {
  const mlir::OperandRange data = DataOperands(node);
  if (!data.empty()) printer << "(" << data << ")";
  if (const mlir::OperandRange controls = ControlOperands(node);
      !controls.empty()) {
    printer << " [" << controls << "]";
  }
  if (const mlir::Attribute device = node->getAttr(kDeviceAttr)) {
    printer << " device(" << device << ")";
  }
  if (const mlir::Attribute name = node->getAttr(kNameAttr)) {
    printer << " name(" << name << ")";
  }
  printer.printOptionalAttrDict(node->getAttrs(), {kDeviceAttr, kNameAttr});
  if (!DataResults(node).empty()) {
    printer << " : (" << data.getTypes() << ") -> ("
            << DataResults(node).getTypes() << ")";
  } else if (!data.empty()) {
    printer << " : " << data.getTypes();
  }
}

// An op's own attribute of the wrong kind would otherwise be dropped silently.
mlir::ParseResult CheckOwnAttrs(mlir::OpAsmParser& parser,
                                mlir::OperationState& state) {
  return state.name.verifyInherentAttrs(
      state.attributes, [&] { return parser.emitError(parser.getNameLoc()); });
}

mlir::ParseResult ParseBody(
    mlir::OpAsmParser& parser,
    llvm::ArrayRef<mlir::OpAsmParser::Argument> arguments,
    mlir::OperationState& state) {
  mlir::Region& body = *state.addRegion();
  if (parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      CheckOwnAttrs(parser, state) || parser.parseRegion(body, arguments)) {
    return mlir::failure();
  }
  if (body.empty()) body.emplaceBlock();
  return mlir::success();
}

void PrintBody(mlir::Operation* op, llvm::ArrayRef<llvm::StringRef> elided,
               mlir::OpAsmPrinter& printer) {
  printer.printOptionalAttrDictWithKeyword(op->getAttrDictionary().getValue(),
                                           elided);
  printer << " ";
  printer.printRegion(op->getRegion(0), /*printEntryBlockArgs=*/false);
}

}  // namespace

// `#tfg.region_attrs<{function's} [arguments'] [results']>` is read as a list
// of the three. Only region ops have it, and they do not outlast reading.
mlir::Attribute TfgDialect::parseAttribute(mlir::DialectAsmParser& parser,
                                           mlir::Type /*type*/) const {
  mlir::DictionaryAttr function;
  mlir::ArrayAttr arguments;
  mlir::ArrayAttr results;
  if (parser.parseKeyword("region_attrs") || parser.parseLess() ||
      parser.parseAttribute(function) || parser.parseAttribute(arguments) ||
      parser.parseAttribute(results) || parser.parseGreater()) {
    return {};
  }
  return parser.getBuilder().getArrayAttr({function, arguments, results});
}

std::optional<mlir::Dialect::ParseOpHook> TfgDialect::getParseOperationHook(
    llvm::StringRef name) const {
  return ParseOpHook(ParseNode);
}

llvm::unique_function<void(mlir::Operation*, mlir::OpAsmPrinter&)>
TfgDialect::getOperationPrinter(mlir::Operation* op) const {
  if (op->getNumResults() == 0 || op->getPropertiesAsAttribute() ||
      !HasShortSpelling(op->getName().stripDialect())) {
    return nullptr;
  }
  return PrintNode;
}

mlir::ParseResult GraphOp::parse(mlir::OpAsmParser& parser,
                                 mlir::OperationState& state) {
  tf_type::VersionAttr version;
  if (parser.parseAttribute(version, getVersionAttrName(state.name),
                            state.attributes)) {
    return mlir::failure();
  }
  return ParseBody(parser, {}, state);
}

void GraphOp::print(mlir::OpAsmPrinter& printer) {
  printer << " " << getVersion();
  PrintBody(*this, {getVersionAttrName()}, printer);
}

mlir::ParseResult FuncOp::parse(mlir::OpAsmParser& parser,
                                mlir::OperationState& state) {
  mlir::Builder& builder = parser.getBuilder();
  (void)mlir::impl::parseOptionalVisibilityKeyword(parser, state.attributes);
  if (mlir::succeeded(parser.parseOptionalKeyword("generic"))) {
    state.addAttribute(getGenericAttrName(state.name), builder.getUnitAttr());
  }
  mlir::StringAttr name;
  llvm::SmallVector<mlir::OpAsmParser::Argument> written;
  llvm::SmallVector<mlir::Type> result_types;
  llvm::SmallVector<mlir::DictionaryAttr> result_attrs;
  bool is_variadic = false;
  if (parser.parseSymbolName(name, getSymNameAttrName(state.name),
                             state.attributes) ||
      mlir::function_interface_impl::parseFunctionSignatureWithArguments(
          parser, /*allowVariadic=*/false, written, is_variadic, result_types,
          result_attrs)) {
    return mlir::failure();
  }

  std::deque<std::string> token_names;  // The arguments point into these.
  llvm::SmallVector<mlir::OpAsmParser::Argument> arguments;
  llvm::SmallVector<mlir::Type> argument_types;
  for (const mlir::OpAsmParser::Argument& argument : written) {
    if (argument.ssaName.name.empty()) {
      return parser.emitError(parser.getNameLoc(),
                              "each argument needs a name");
    }
    mlir::OpAsmParser::Argument token = {
        .ssaName = argument.ssaName,
        .type = tf_type::ControlType::get(parser.getContext())};
    token.ssaName.name =
        token_names.emplace_back(argument.ssaName.name.str() + ".ctl");
    arguments.append({argument, token});
    argument_types.append({argument.type, token.type});
  }
  state.addAttribute(getFunctionTypeAttrName(state.name),
                     mlir::TypeAttr::get(builder.getFunctionType(
                         argument_types, result_types)));
  mlir::call_interface_impl::addArgAndResultAttrs(
      builder, state, arguments, result_attrs, getArgAttrsAttrName(state.name),
      getResAttrsAttrName(state.name));
  return ParseBody(parser, arguments, state);
}

void FuncOp::print(mlir::OpAsmPrinter& printer) {
  printer << (getGeneric() ? " generic " : " ");
  if (getSymName().empty()) {
    printer << "@\"\"";
  } else {
    printer.printSymbolName(getSymName());
  }
  // Not `printRegionArgument`: TensorFlow refuses a location on an argument.
  printer << "(";
  llvm::interleaveComma(
      llvm::seq(getNumDataArguments()), printer, [&](unsigned index) {
        printer << getDataArgument(index) << ": "
                << getDataArgument(index).getType();
        printer.printOptionalAttrDict(getDataArgumentAttrs(index).getValue());
      });
  printer << ")";
  if (const mlir::FunctionType type = getFunctionType();
      type.getNumResults() != 0) {
    printer << " -> (";
    llvm::interleaveComma(
        llvm::seq(type.getNumResults()), printer, [&](unsigned index) {
          printer << type.getResult(index);
          printer.printOptionalAttrDict(getResultAttrs(index).getValue());
        });
    printer << ")";
  }
  PrintBody(
      *this,
      {getSymNameAttrName(), getFunctionTypeAttrName(), getGenericAttrName(),
       getArgAttrsAttrName(), getResAttrsAttrName()},
      printer);
}

void FuncOp::getAsmBlockArgumentNames(mlir::Region& region,
                                      mlir::OpAsmSetValueNameFn set_name) {
  for (const mlir::BlockArgument argument : region.getArguments()) {
    const unsigned number = argument.getArgNumber();
    set_name(argument,
             "arg" + std::to_string(number / 2) + (number % 2 ? ".ctl" : ""));
  }
}

// return(%data) [%control {attrs}] {attrs} : types
mlir::ParseResult ReturnOp::parse(mlir::OpAsmParser& parser,
                                  mlir::OperationState& state) {
  Operands data;
  Operands controls;
  llvm::SmallVector<mlir::Attribute> control_attrs;
  llvm::SmallVector<mlir::Type> types;
  const auto parse_control = [&]() -> mlir::ParseResult {
    mlir::NamedAttrList attrs;
    if (parser.parseOperand(controls.emplace_back()) ||
        parser.parseOptionalAttrDict(attrs)) {
      return mlir::failure();
    }
    control_attrs.push_back(attrs.getDictionary(parser.getContext()));
    return mlir::success();
  };
  if (parser.parseOperandList(data, Delimiter::OptionalParen) ||
      parser.parseCommaSeparatedList(Delimiter::OptionalSquare,
                                     parse_control) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseOptionalColonTypeList(types)) {
    return mlir::failure();
  }
  state.addAttribute(getControlRetAttrsAttrName(state.name),
                     parser.getBuilder().getArrayAttr(control_attrs));
  return ResolveOperands(parser, data, types, controls, state);
}

void ReturnOp::print(mlir::OpAsmPrinter& printer) {
  const mlir::OperandRange data = DataOperands(*this);
  if (!data.empty()) printer << "(" << data << ")";
  if (!getControlRetAttrs().empty()) {
    printer << " [";
    llvm::interleaveComma(
        llvm::zip(ControlOperands(*this), getControlRetAttrs()), printer,
        [&](const auto& control) {
          printer << std::get<0>(control);
          printer.printOptionalAttrDict(
              llvm::cast<mlir::DictionaryAttr>(std::get<1>(control))
                  .getValue());
        });
    printer << "]";
  }
  printer.printOptionalAttrDict(
      getOperation()->getDiscardableAttrDictionary().getValue());
  if (!data.empty()) printer << " : " << data.getTypes();
}

// get_result(%node) "name" : 0 {attrs}
mlir::ParseResult GetResultOp::parse(mlir::OpAsmParser& parser,
                                     mlir::OperationState& state) {
  mlir::Builder& builder = parser.getBuilder();
  const mlir::Type opaque = tf_type::OpaqueTensorType::get(parser.getContext());
  mlir::OpAsmParser::UnresolvedOperand value;
  std::string name;
  int32_t number = 0;
  if (parser.parseLParen() || parser.parseOperand(value) ||
      parser.parseRParen() || parser.parseString(&name) ||
      parser.parseColon() || parser.parseInteger(number) ||
      parser.parseOptionalAttrDict(state.attributes)) {
    return mlir::failure();
  }
  state.addAttribute(getNameAttrName(state.name), builder.getStringAttr(name));
  state.addAttribute(getNumberAttrName(state.name),
                     builder.getI32IntegerAttr(number));
  state.addTypes(opaque);
  return mlir::failure(CheckOwnAttrs(parser, state) ||
                       parser.resolveOperand(value, opaque, state.operands));
}

void GetResultOp::print(mlir::OpAsmPrinter& printer) {
  printer << "(" << getValue() << ") " << getNameAttr() << " : " << getNumber();
  printer.printOptionalAttrDict(getOperation()->getAttrDictionary().getValue(),
                                {getNameAttrName(), getNumberAttrName()});
}

}  // namespace graphlift::tfg
