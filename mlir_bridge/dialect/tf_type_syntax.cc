// Parses and prints the `tf_type` dialect as TensorFlow spells it.

#include <optional>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/dialect/tf_type_keywords.h"

namespace graphlift::tf_type {
namespace {

using Delimiter = mlir::AsmParser::Delimiter;

mlir::InFlightDiagnostic Error(mlir::AsmParser& parser) {
  return parser.emitError(parser.getNameLoc());
}

mlir::Type ParseDType(mlir::AsmParser& parser, llvm::StringRef keyword) {
  if (keyword == "dtype") {
    int32_t number = 0;
    if (parser.parseLess() || parser.parseInteger(number) ||
        parser.parseGreater()) {
      return {};
    }
    return DType::get(parser.getContext(), number, {});
  }
  const std::optional<int32_t> number = NumberOf(kDTypeKeywords, keyword);
  if (!number) {
    Error(parser) << "unknown type '!tf_type." << keyword << "'";
    return {};
  }
  llvm::SmallVector<mlir::Type> subtypes;
  if (parser.parseCommaSeparatedList(Delimiter::OptionalLessGreater, [&] {
        return parser.parseType(subtypes.emplace_back());
      })) {
    return {};
  }
  if (!subtypes.empty() &&
      ((*number != kResource && *number != kVariant) ||
       !llvm::all_of(subtypes, llvm::IsaPred<mlir::TensorType>))) {
    Error(parser) << "only a resource or a variant has subtypes, which must be "
                     "tensor types";
    return {};
  }
  return DType::get(parser.getContext(), *number, subtypes);
}

void Print(DType type, mlir::AsmPrinter& printer) {
  const llvm::StringRef keyword = TextOf(kDTypeKeywords, type.getNumber());
  if (keyword.empty()) {
    printer << "dtype<" << type.getNumber() << ">";
    return;
  }
  printer << keyword;
  if (!type.getSubtypes().empty()) printer << "<" << type.getSubtypes() << ">";
}

// Reads the characters, since MLIR's tokens see `0x3` as a hexadecimal number.
mlir::Attribute ParseShape(mlir::DialectAsmParser& parser) {
  llvm::StringRef text = parser.getFullSymbolSpec().trim();
  bool ok = text.consume_front("shape") && text.consume_front("<") &&
            text.consume_back(">");
  text = text.trim();
  if (ok && (text == "*" || text.empty())) {
    return ShapeAttr::get(parser.getContext(), {}, /*unranked=*/text == "*");
  }
  llvm::SmallVector<int64_t> sizes;
  for (const llvm::StringRef size : llvm::split(text, 'x')) {
    sizes.push_back(-1);
    ok &= size.trim() == "?" || !size.trim().getAsInteger(10, sizes.back());
  }
  if (!ok) {
    Error(parser) << "expected a shape such as <2x-1>, <> or <*>";
    return {};
  }
  return ShapeAttr::get(parser.getContext(), sizes, /*unranked=*/false,
                        /*dynamic=*/text.contains('?'));
}

void Print(ShapeAttr shape, mlir::AsmPrinter& printer) {
  printer << (shape.getUnranked() ? "shape<*" : "shape<");
  const auto print = [&](int64_t size) {
    size == -1 && shape.getDynamic() ? printer << "?" : printer << size;
  };
  llvm::interleave(shape.getSizes(), printer.getStream(), print, "x");
  printer << ">";
}

mlir::Attribute ParseFunc(mlir::AsmParser& parser) {
  mlir::StringAttr name;
  std::string quoted;
  if (parser.parseLess()) return {};
  if (mlir::succeeded(parser.parseOptionalString(&quoted))) {
    name = mlir::StringAttr::get(parser.getContext(), quoted);
  } else if (parser.parseSymbolName(name)) {
    return {};
  }
  mlir::DictionaryAttr attrs;
  if (parser.parseComma() || parser.parseAttribute(attrs) ||
      parser.parseGreater()) {
    return {};
  }
  return FuncAttr::get(parser.getContext(), mlir::FlatSymbolRefAttr::get(name),
                       attrs);
}

void Print(FuncAttr func, mlir::AsmPrinter& printer) {
  printer << "func<";
  if (func.getFunction().getValue().empty()) {
    printer << "\"\"";
  } else {
    printer.printSymbolName(func.getFunction().getValue());
  }
  printer << ", " << func.getAttrs() << ">";
}

mlir::ParseResult ParseAngledString(mlir::AsmParser& parser,
                                    std::string& text) {
  return mlir::failure(parser.parseLess() || parser.parseString(&text) ||
                       parser.parseGreater());
}

mlir::Attribute ParsePlaceholder(mlir::AsmParser& parser) {
  std::string name;
  if (ParseAngledString(parser, name)) return {};
  return PlaceholderAttr::get(parser.getContext(), name);
}

void Print(PlaceholderAttr placeholder, mlir::AsmPrinter& printer) {
  printer << "placeholder<";
  printer.printString(placeholder.getValue());
  printer << ">";
}

mlir::Attribute ParseVersion(mlir::AsmParser& parser) {
  int32_t producer = 0;
  int32_t min_consumer = 0;
  llvm::SmallVector<int32_t> bad_consumers;
  if (parser.parseLess() || parser.parseKeyword("producer") ||
      parser.parseEqual() || parser.parseInteger(producer) ||
      parser.parseComma() || parser.parseKeyword("min_consumer") ||
      parser.parseEqual() || parser.parseInteger(min_consumer)) {
    return {};
  }
  if (mlir::succeeded(parser.parseOptionalComma()) &&
      (parser.parseKeyword("bad_consumers") || parser.parseEqual() ||
       parser.parseCommaSeparatedList(Delimiter::Square, [&] {
         return parser.parseInteger(bad_consumers.emplace_back());
       }))) {
    return {};
  }
  if (parser.parseGreater()) return {};
  return VersionAttr::get(parser.getContext(), producer, min_consumer,
                          bad_consumers);
}

void Print(VersionAttr version, mlir::AsmPrinter& printer) {
  printer << "version<producer = " << version.getProducer()
          << ", min_consumer = " << version.getMinConsumer();
  if (!version.getBadConsumers().empty()) {
    printer << ", bad_consumers = [";
    llvm::interleaveComma(version.getBadConsumers(), printer.getStream());
    printer << "]";
  }
  printer << ">";
}

// TensorFlow takes the two fields in either order.
mlir::Attribute ParseGpuDeviceMetadata(mlir::AsmParser& parser) {
  std::optional<int32_t> major;
  std::optional<int32_t> minor;
  if (parser.parseCommaSeparatedList(Delimiter::LessGreater, [&] {
        const bool is_major =
            !major && !parser.parseOptionalKeyword("cc_major");
        return mlir::failure(
            (!is_major && parser.parseKeyword("cc_minor")) ||
            parser.parseEqual() ||
            parser.parseInteger((is_major ? major : minor).emplace()));
      })) {
    return {};
  }
  if (!major || !minor) {
    Error(parser) << "expected both cc_major and cc_minor";
    return {};
  }
  return GpuDeviceMetadataAttr::get(parser.getContext(), *major, *minor);
}

void Print(GpuDeviceMetadataAttr gpu, mlir::AsmPrinter& printer) {
  printer << "gpu_device_metadata<cc_major = " << gpu.getCcMajor()
          << ", cc_minor = " << gpu.getCcMinor() << ">";
}

mlir::ParseResult ParseFullTypeId(mlir::AsmParser& parser, int32_t& id) {
  llvm::StringRef keyword;
  if (parser.parseOptionalKeyword(&keyword)) return parser.parseInteger(id);
  const std::optional<int32_t> number = NumberOf(kFullTypeKeywords, keyword);
  if (!number) return Error(parser) << "unknown full type '" << keyword << "'";
  id = *number;
  return mlir::success();
}

mlir::ParseResult ParseFullTypeTerm(mlir::AsmParser& parser,
                                    FullTypeAttr& term) {
  int32_t id = 0;
  llvm::SmallVector<FullTypeAttr> args;
  if (ParseFullTypeId(parser, id) ||
      parser.parseCommaSeparatedList(Delimiter::OptionalLessGreater, [&] {
        return ParseFullTypeTerm(parser, args.emplace_back());
      })) {
    return mlir::failure();
  }
  mlir::Attribute literal;
  const mlir::OptionalParseResult parsed =
      parser.parseOptionalAttribute(literal);
  if (parsed.has_value() && mlir::failed(*parsed)) return mlir::failure();
  term = FullTypeAttr::get(parser.getContext(), id, args, literal);
  return mlir::success();
}

mlir::Attribute ParseFullType(mlir::AsmParser& parser) {
  FullTypeAttr type;
  if (parser.parseLess() || ParseFullTypeTerm(parser, type) ||
      parser.parseGreater()) {
    return {};
  }
  return type;
}

void PrintFullTypeTerm(FullTypeAttr term, mlir::AsmPrinter& printer) {
  const llvm::StringRef keyword = TextOf(kFullTypeKeywords, term.getId());
  printer << (keyword.empty() ? std::to_string(term.getId()) : keyword.str());
  if (!term.getArgs().empty()) {
    printer << "<";
    llvm::interleaveComma(term.getArgs(), printer, [&](FullTypeAttr arg) {
      PrintFullTypeTerm(arg, printer);
    });
    printer << ">";
  }
  if (term.getLiteral()) printer << " " << term.getLiteral();
}

void Print(FullTypeAttr type, mlir::AsmPrinter& printer) {
  printer << "full_type<";
  PrintFullTypeTerm(type, printer);
  printer << ">";
}

mlir::Attribute ParseTensorProto(mlir::AsmParser& parser, mlir::Type type) {
  std::string hex;
  if (parser.parseColon() || parser.parseString(&hex)) return {};
  const auto shaped = llvm::dyn_cast_if_present<mlir::ShapedType>(type);
  llvm::StringRef digits = hex;
  std::string value;
  if (!shaped || !digits.consume_front("0x") ||
      !llvm::tryGetFromHex(digits, value)) {
    Error(parser)
        << "expected #tf_type<tensor_proto : \"0x...\"> : tensor<...>";
    return {};
  }
  return TensorProtoAttr::get(parser.getContext(), shaped, value);
}

void Print(TensorProtoAttr tensor, mlir::AsmPrinter& printer) {
  printer << "tensor_proto : \"0x" << llvm::toHex(tensor.getValue()) << "\"";
}

mlir::Attribute ParseBlob(mlir::AsmParser& parser, mlir::Type type) {
  using Handle = mlir::DenseResourceElementsHandle;
  std::string key;
  if (ParseAngledString(parser, key)) return {};
  mlir::MLIRContext* context = parser.getContext();
  auto* entry =
      Handle::getManagerInterface(context).getBlobManager().lookup(key);
  const auto shaped = llvm::dyn_cast_if_present<mlir::ShapedType>(type);
  if (entry == nullptr || !shaped) {
    Error(parser) << "expected the data of a tensor, followed by its type";
    return {};
  }
  return mlir::DenseResourceElementsAttr::get(
      shaped, Handle(entry, context->getLoadedDialect<mlir::BuiltinDialect>()));
}

}  // namespace

mlir::Type TfTypeDialect::parseType(mlir::DialectAsmParser& parser) const {
  llvm::StringRef keyword;
  if (parser.parseKeyword(&keyword)) return {};
  if (keyword == "control") return ControlType::get(getContext());
  if (keyword == "tensor") return OpaqueTensorType::get(getContext());
  return ParseDType(parser, keyword);
}

void TfTypeDialect::printType(mlir::Type type,
                              mlir::DialectAsmPrinter& printer) const {
  if (const auto dtype = llvm::dyn_cast<DType>(type)) {
    Print(dtype, printer);
  } else {
    printer << (llvm::isa<ControlType>(type) ? "control" : "tensor");
  }
}

mlir::Attribute TfTypeDialect::parseAttribute(mlir::DialectAsmParser& parser,
                                              mlir::Type type) const {
  llvm::StringRef keyword;
  if (parser.parseKeyword(&keyword)) return {};
  if (keyword == "shape") return ParseShape(parser);
  if (keyword == "func") return ParseFunc(parser);
  if (keyword == "placeholder") return ParsePlaceholder(parser);
  if (keyword == "version") return ParseVersion(parser);
  if (keyword == "gpu_device_metadata") return ParseGpuDeviceMetadata(parser);
  if (keyword == "full_type") return ParseFullType(parser);
  if (keyword == "tensor_proto") return ParseTensorProto(parser, type);
  if (keyword == llvm::StringRef(kBlobKeyword)) return ParseBlob(parser, type);
  Error(parser) << "unknown attribute '#tf_type." << keyword << "'";
  return {};
}

void TfTypeDialect::printAttribute(mlir::Attribute attr,
                                   mlir::DialectAsmPrinter& printer) const {
  llvm::TypeSwitch<mlir::Attribute>(attr)
      .Case<FullTypeAttr, FuncAttr, GpuDeviceMetadataAttr, PlaceholderAttr,
            ShapeAttr, TensorProtoAttr, VersionAttr>(
          [&](auto typed) { Print(typed, printer); });
}

}  // namespace graphlift::tf_type
