// The text of `tf_executor` ops, which is TensorFlow's.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/dialect/tf_executor.h"
#include "mlir_bridge/dialect/tf_type.h"

namespace graphlift::tf_executor {
namespace {

using Delimiter = mlir::OpAsmParser::Delimiter;
using Operands = llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand>;
using Types = llvm::SmallVector<mlir::Type>;

constexpr int64_t kDefaultIterations = 10;
// The short form states a count, and must not cost more than its text.
constexpr int64_t kMostSwitchOutputs = 1 << 16;

// The types that a short form with the one type `data` stands for.
struct ShortForm {
  Types operands;  // Without control tokens.
  Types results;
};

ShortForm ExpandShortForm(mlir::OperationName name, mlir::Type data,
                          size_t switch_outputs) {
  mlir::Builder builder(data.getContext());
  const auto scalar = [&](unsigned width) -> mlir::Type {
    return mlir::RankedTensorType::get({}, builder.getIntegerType(width));
  };
  const llvm::StringRef op = name.getStringRef();
  const mlir::Type token = builder.getType<TokenType>();
  if (op == SinkOp::getOperationName()) return {{token, data}, {}};
  ShortForm form = {{data}, {data}};
  if (op == SwitchOp::getOperationName()) {
    form = {{data, scalar(1)}, {data, data}};
  } else if (op == SwitchNOp::getOperationName()) {
    form = {{data, scalar(32)}, Types(switch_outputs, data)};
  } else if (op == MergeOp::getOperationName()) {
    form = {{data, data}, {data, scalar(32)}};
  } else if (op == SourceOp::getOperationName()) {
    form = {{}, {data, token}};
  }
  form.results.push_back(builder.getType<ControlType>());
  return form;
}

// Operands beyond `types` are control tokens.
mlir::ParseResult Resolve(mlir::OpAsmParser& parser, const Operands& operands,
                          Types types, mlir::OperationState& state) {
  if (types.size() < operands.size()) {
    types.resize(operands.size(), ControlType::get(parser.getContext()));
  }
  return parser.resolveOperands(operands, types, parser.getNameLoc(),
                                state.operands);
}

// The type that `operand` really has, if it is `stated` but for its shape, its
// subtypes or `_REF`. Otherwise `stated`.
mlir::Type RealType(mlir::OpAsmParser& parser,
                    const mlir::OpAsmParser::UnresolvedOperand& operand,
                    mlir::Type stated) {
  // MLIR tells a value's type only in its complaint about another.
  mlir::Type real = stated;
  const mlir::ScopedDiagnosticHandler listener(
      parser.getContext(), [&](mlir::Diagnostic& complaint) {
        for (const mlir::DiagnosticArgument& part : complaint.getArguments()) {
          using Kind = mlir::DiagnosticArgument::DiagnosticArgumentKind;
          if (part.getKind() == Kind::Type) real = part.getAsType();
        }
      });
  llvm::SmallVector<mlir::Value, 1> ignored;
  if (mlir::succeeded(parser.resolveOperand(operand, stated, ignored)))
    return stated;
  const mlir::Type element = mlir::getElementTypeOrSelf(real);
  return element == mlir::getElementTypeOrSelf(stated) ||
                 llvm::isa<tf_type::DType>(element)
             ? real
             : stated;
}

// TensorFlow has only the short form for these two, and prints it even when the
// operands have other types than it implies.
bool LacksFullForm(mlir::OperationName name) {
  return name.getStringRef() == ExitOp::getOperationName() ||
         name.getStringRef() == SwitchNOp::getOperationName();
}

// `: type {attributes}`, where the type is a short form or a function type.
mlir::ParseResult ParseSignature(mlir::OpAsmParser& parser,
                                 const Operands& operands,
                                 mlir::OperationState& state,
                                 size_t switch_outputs = 0) {
  mlir::Type type;
  if (parser.parseColonType(type)) return mlir::failure();
  const auto full = llvm::dyn_cast<mlir::FunctionType>(type);
  ShortForm form =
      full ? ShortForm{Types(full.getInputs()), Types(full.getResults())}
           : ExpandShortForm(state.name, type, switch_outputs);
  if (!full && LacksFullForm(state.name)) {
    for (auto [operand, stated] : llvm::zip(operands, form.operands))
      stated = RealType(parser, operand, stated);
  }
  state.addTypes(form.results);
  return mlir::failure(Resolve(parser, operands, form.operands, state) ||
                       parser.parseOptionalAttrDict(state.attributes));
}

// A body may leave out a terminator that has no operands.
template <typename Terminator>
mlir::ParseResult ParseBody(mlir::OpAsmParser& parser,
                            mlir::OperationState& state) {
  mlir::Region& body = *state.addRegion();
  if (parser.parseRegion(body)) return mlir::failure();
  if (body.empty()) body.emplaceBlock();
  mlir::Block& block = body.back();
  if (block.empty() || !llvm::isa<Terminator>(block.back())) {
    mlir::OpBuilder builder(parser.getContext());
    builder.setInsertionPointToEnd(&block);
    Terminator::create(builder, state.location, mlir::ValueRange());
  }
  llvm::append_range(state.types, DataOperands(&block.back()).getTypes());
  return parser.parseOptionalAttrDict(state.attributes);
}

mlir::ParseResult ParseWrapped(mlir::OpAsmParser& parser,
                               mlir::OperationState& state) {
  mlir::Block& body = state.addRegion()->emplaceBlock();
  mlir::Operation* wrapped = parser.parseGenericOperation(&body, body.begin());
  if (wrapped == nullptr) return mlir::failure();
  // The one location at the end of the line is that of all three ops.
  state.location = wrapped->getLoc();
  mlir::OpBuilder builder(parser.getContext());
  builder.setInsertionPointToEnd(&body);
  YieldOp::create(builder, state.location, wrapped->getResults());
  llvm::append_range(state.types, wrapped->getResultTypes());
  return mlir::success();
}

mlir::ParseResult ParseIsland(mlir::OpAsmParser& parser,
                              mlir::OperationState& state) {
  Operands controls;
  if (parser.parseOperandList(controls, Delimiter::OptionalParen) ||
      Resolve(parser, controls, {}, state) ||
      (mlir::succeeded(parser.parseOptionalKeyword("wraps"))
           ? ParseWrapped(parser, state)
           : ParseBody<YieldOp>(parser, state))) {
    return mlir::failure();
  }
  state.addTypes(ControlType::get(parser.getContext()));
  return mlir::success();
}

mlir::ParseResult ParseTerminator(mlir::OpAsmParser& parser,
                                  mlir::OperationState& state) {
  Operands operands;
  Types types;
  return mlir::failure(
      parser.parseOperandList(operands) ||
      (!operands.empty() && parser.parseColonTypeList(types)) ||
      Resolve(parser, operands, types, state) ||
      parser.parseOptionalAttrDict(state.attributes));
}

mlir::ParseResult ParsePlain(mlir::OpAsmParser& parser,
                             mlir::OperationState& state) {
  Operands operands;
  return mlir::failure(parser.parseOperandList(operands) ||
                       ParseSignature(parser, operands, state));
}

mlir::ParseResult ParseSwitchN(mlir::OpAsmParser& parser,
                               mlir::OperationState& state) {
  Operands operands;
  int64_t outputs = 0;
  if (parser.parseOperandList(operands, /*requiredOperandCount=*/2) ||
      parser.parseKeyword("of") || parser.parseInteger(outputs) ||
      parser.parseOperandList(operands, Delimiter::OptionalParen)) {
    return mlir::failure();
  }
  if (outputs < 0 || outputs > kMostSwitchOutputs) {
    return parser.emitError(parser.getNameLoc())
           << "expected from 0 to " << kMostSwitchOutputs << " outputs";
  }
  state.addAttribute("num_outs",
                     parser.getBuilder().getI64IntegerAttr(outputs));
  return ParseSignature(parser, operands, state, outputs);
}

mlir::ParseResult ParseEnter(mlir::OpAsmParser& parser,
                             mlir::OperationState& state) {
  Operands operands;
  std::string frame;
  int64_t iterations = kDefaultIterations;
  if (parser.parseOperandList(operands) || parser.parseKeyword("frame") ||
      parser.parseString(&frame) ||
      (mlir::succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
       parser.parseInteger(iterations))) {
    return mlir::failure();
  }
  mlir::Builder& builder = parser.getBuilder();
  state.addAttribute("frame_name", builder.getStringAttr(frame));
  state.addAttribute("parallel_iterations",
                     builder.getI64IntegerAttr(iterations));
  state.addAttribute("is_constant",
                     builder.getBoolAttr(mlir::succeeded(
                         parser.parseOptionalKeyword("constant"))));
  return ParseSignature(parser, operands, state);
}

mlir::ParseResult ParseSink(mlir::OpAsmParser& parser,
                            mlir::OperationState& state) {
  Operands operands;
  return mlir::failure(parser.parseOperandList(operands, Delimiter::Square) ||
                       parser.parseOperandList(operands) ||
                       ParseSignature(parser, operands, state));
}

mlir::ParseResult ParseControlTrigger(mlir::OpAsmParser& parser,
                                      mlir::OperationState& state) {
  Operands controls;
  state.addTypes(ControlType::get(parser.getContext()));
  return mlir::failure(parser.parseOperandList(controls) ||
                       Resolve(parser, controls, {}, state) ||
                       parser.parseOptionalAttrDict(state.attributes));
}

// The type that spells all types of a control-flow op, if there is one.
mlir::Type ShortType(mlir::Operation* op) {
  const mlir::Type data = op->getNumResults() == 0 ? op->getOperand(1).getType()
                                                   : op->getResult(0).getType();
  const ShortForm form = ExpandShortForm(op->getName(), data,
                                         std::max(op->getNumResults(), 1U) - 1);
  return llvm::equal(form.operands, DataOperands(op).getTypes()) &&
                 llvm::equal(form.results, op->getResultTypes())
             ? data
             : nullptr;
}

void PrintOperands(mlir::ValueRange operands, mlir::OpAsmPrinter& printer) {
  if (!operands.empty()) printer << ' ' << operands;
}

void PrintAttrs(mlir::Operation* op, mlir::OpAsmPrinter& printer) {
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
}

void PrintBody(mlir::Operation* op, mlir::OpAsmPrinter& printer) {
  if (op->getNumOperands() != 0) printer << '(' << op->getOperands() << ')';
  const auto island = llvm::dyn_cast<IslandOp>(op);
  mlir::Operation* wrapped = island ? WrappedOp(island) : nullptr;
  if (wrapped != nullptr && op->getAttrs().empty() &&
      wrapped->getLoc() == op->getLoc()) {
    printer << " wraps ";
    printer.printGenericOp(wrapped);
    return;
  }
  printer << ' ';
  printer.printRegion(op->getRegion(0));
  PrintAttrs(op, printer);
}

void PrintList(mlir::Operation* op, mlir::OpAsmPrinter& printer) {
  PrintOperands(op->getOperands(), printer);
  if (op->getNumOperands() != 0 && !llvm::isa<ControlTriggerOp>(op)) {
    printer << " : " << op->getOperandTypes();
  }
  PrintAttrs(op, printer);
}

void PrintControlFlow(mlir::Operation* op, mlir::OpAsmPrinter& printer) {
  if (llvm::isa<SinkOp>(op)) {
    printer << " [" << op->getOperand(0) << ']';
    PrintOperands(op->getOperands().drop_front(), printer);
  } else if (auto select = llvm::dyn_cast<SwitchNOp>(op)) {
    printer << ' ' << DataOperands(op) << " of " << select.getNumOuts();
    if (!ControlOperands(op).empty())
      printer << " (" << ControlOperands(op) << ')';
  } else {
    PrintOperands(op->getOperands(), printer);
  }
  if (auto enter = llvm::dyn_cast<EnterOp>(op)) {
    printer << " frame ";
    printer.printString(enter.getFrameName());
    const auto iterations = static_cast<int64_t>(enter.getParallelIterations());
    if (iterations != kDefaultIterations)
      printer << " parallel_iterations " << iterations;
    if (enter.getIsConstant()) printer << " constant";
  }
  printer << " : ";
  if (const mlir::Type type = ShortType(op)) {
    printer << type;
  } else {
    printer.printFunctionalType(op);
  }
  PrintAttrs(op, printer);
}

}  // namespace

std::optional<mlir::Dialect::ParseOpHook>
TfExecutorDialect::getParseOperationHook(llvm::StringRef name) const {
  using Parser = mlir::ParseResult(mlir::OpAsmParser&, mlir::OperationState&);
  Parser* parse =
      llvm::StringSwitch<Parser*>(name)
          .Case(GraphOp::getOperationName(), ParseBody<FetchOp>)
          .Case(IslandOp::getOperationName(), ParseIsland)
          .Case(FetchOp::getOperationName(), ParseTerminator)
          .Case(YieldOp::getOperationName(), ParseTerminator)
          .Case(SwitchOp::getOperationName(), ParsePlain)
          .Case(MergeOp::getOperationName(), ParsePlain)
          .Case(ExitOp::getOperationName(), ParsePlain)
          .Case(LoopCondOp::getOperationName(), ParsePlain)
          .Case(SourceOp::getOperationName(), ParsePlain)
          .Case(SinkOp::getOperationName(), ParseSink)
          .Case(SwitchNOp::getOperationName(), ParseSwitchN)
          .Case(EnterOp::getOperationName(), ParseEnter)
          .Case(ControlTriggerOp::getOperationName(), ParseControlTrigger)
          .Default(nullptr);
  if (parse == nullptr) return std::nullopt;
  // The hook refers to the function itself, and not to this variable.
  return ParseOpHook(*parse);
}

llvm::unique_function<void(mlir::Operation*, mlir::OpAsmPrinter&)>
TfExecutorDialect::getOperationPrinter(mlir::Operation* op) const {
  if (llvm::isa<GraphOp, IslandOp>(op)) return PrintBody;
  if (llvm::isa<FetchOp, YieldOp, ControlTriggerOp>(op)) return PrintList;
  if (LacksFullForm(op->getName()) && !ShortType(op)) return nullptr;
  return PrintControlFlow;
}

}  // namespace graphlift::tf_executor
