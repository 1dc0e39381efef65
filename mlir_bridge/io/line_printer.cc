#include "mlir_bridge/io/line_printer.h"

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/SaveAndRestore.h"
#include "mlir/IR/AsmState.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/io/value_names.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/shared_context.h"

namespace graphlift {
namespace {

constexpr int kLineWidth = 100;

class LinePrinter {
 public:
  LinePrinter(mlir::MLIRContext* context, const mlir::OpPrintingFlags& flags,
              absl::FunctionRef<void(std::string_view)> write)
      : flags_(flags),
        is_generic_(flags.shouldPrintGenericOpForm()),
        write_(write),
        state_(context, flags),
        name_attr_(mlir::StringAttr::get(context, tfg::kNameAttr)),
        device_attr_(mlir::StringAttr::get(context, tfg::kDeviceAttr)) {}

  void Print(mlir::ModuleOp module, mlir::DictionaryAttr attrs) {
    PrintModule(module, attrs);
    write_(out_ + "\n");
  }

 private:
  // The text that `print` gave for `key` the first time.
  template <typename Print>
  std::string_view Cached(const void* key, Print print) {
    llvm::StringRef& known = texts_[key];
    if (known.empty()) {
      llvm::SmallString<128> text;
      llvm::raw_svector_ostream stream(text);
      print(stream);
      known = text.str().copy(allocator_);
    }
    return known;
  }

  std::string_view TextOf(mlir::Attribute attr) {
    return Cached(attr.getAsOpaquePointer(), [&](llvm::raw_ostream& stream) {
      attr.print(stream, state_);
    });
  }

  std::string_view TextOf(mlir::Type type) {
    return Cached(type.getAsOpaquePointer(), [&](llvm::raw_ostream& stream) {
      type.print(stream, state_);
    });
  }

  template <typename Range, typename Print>
  void PrintList(const Range& items, Print print) {
    llvm::interleave(items, print, [&] { out_ += ", "; });
  }

  void PrintValues(mlir::OperandRange values) {
    PrintList(values, [&](mlir::Value value) { names_->Append(value, out_); });
  }

  template <typename Values>
  void PrintTypesOf(Values values) {
    PrintList(values,
              [&](mlir::Value value) { out_ += TextOf(value.getType()); });
  }

  void NewLine() {
    out_ += '\n';
    out_.append(indent_, ' ');
  }

  // Prints nothing if no attribute is left.
  void PrintAttrs(std::string_view opening,
                  llvm::ArrayRef<mlir::NamedAttribute> attrs,
                  std::initializer_list<mlir::StringAttr> left_out = {}) {
    bool is_first = true;
    for (const mlir::NamedAttribute attr : attrs) {
      if (llvm::is_contained(left_out, attr.getName())) continue;
      out_ += std::exchange(is_first, false) ? opening : ", ";
      AppendName(attr.getName().getValue(), out_);
      if (!llvm::isa<mlir::UnitAttr>(attr.getValue()))
        out_.append(" = ").append(TextOf(attr.getValue()));
    }
    if (!is_first) out_ += '}';
  }

  // Takes the width of `attr` on one line from `room`, and stops below zero.
  void Measure(mlir::Attribute attr, int64_t& room) {
    if (const auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(attr)) {
      for (const mlir::NamedAttribute entry : entries) {
        if ((room -= static_cast<int64_t>(entry.getName().size()) + 5) < 0)
          return;
        Measure(entry.getValue(), room);
      }
    } else if (const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr)) {
      for (const mlir::Attribute item : items) {
        if ((room -= 2) < 0) return;
        Measure(item, room);
      }
    } else {
      room -= static_cast<int64_t>(TextOf(attr).size());
    }
  }

  template <typename Range, typename Print>
  void PrintBroken(std::string_view brackets, const Range& items, Print print) {
    out_ += brackets.front();
    indent_ += 2;
    llvm::interleave(
        items, [&](const auto& item) { NewLine(), print(item); },
        [&] { out_ += ','; });
    indent_ -= 2;
    NewLine();
    out_ += brackets.back();
  }

  void PrintItemsOnLines(mlir::ArrayAttr items) {
    PrintBroken("[]", items,
                [&](mlir::Attribute item) { out_ += TextOf(item); });
  }

  // Breaks dictionaries and lists that do not fit the line, but not the items
  // of a list: a MetaGraph has hundreds of op definitions and objects.
  void PrintWrapped(mlir::Attribute attr) {
    int64_t room =
        kLineWidth - static_cast<int64_t>(out_.size() - out_.rfind('\n'));
    Measure(attr, room);
    const auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(attr);
    const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr);
    if (entries && entries.contains(kVariablesAttr)) room = -1;
    if (room < 0 && entries && !entries.empty()) {
      PrintBroken("{}", entries, [&](mlir::NamedAttribute entry) {
        AppendName(entry.getName().getValue(), out_);
        if (llvm::isa<mlir::UnitAttr>(entry.getValue())) return;
        out_ += " = ";
        const auto values = llvm::dyn_cast<mlir::ArrayAttr>(entry.getValue());
        if (values && entry.getName() == kVariablesAttr)
          return PrintItemsOnLines(values);
        PrintWrapped(entry.getValue());
      });
    } else if (room < 0 && items && !items.empty()) {
      PrintItemsOnLines(items);
    } else {
      out_ += TextOf(attr);
    }
  }

  void PrintLocation(mlir::Operation* op) {
    if (llvm::isa<mlir::UnknownLoc>(op->getLoc())) return;
    const mlir::LocationAttr written = WrittenLocation(op->getLoc());
    if (!llvm::isa<mlir::UnknownLoc>(written))
      out_.append(" ").append(TextOf(written));
  }

  void PrintRun(absl::Span<mlir::Operation* const> ops) {
    for (mlir::Operation* op : ops) {
      NewLine();
      names_ == nullptr ? PrintOwner(op) : PrintOp(op);
    }
  }

  // Gives each run a printer of its own.
  void PrintRuns(const std::vector<mlir::Operation*>& ops, size_t length) {
    if (ops.size() <= length) return PrintRun(ops);
    write_(std::exchange(out_, {}));
    mlir::MLIRContext* context = name_attr_.getContext();
    const auto print = [&](absl::Span<mlir::Operation* const> run) {
      std::string text;
      const auto append = [&](std::string_view part) { text += part; };
      LinePrinter printer(context, flags_, append);
      printer.names_ = names_;
      printer.indent_ = indent_;
      printer.PrintRun(run);
      return text.empty() ? std::move(printer.out_) : text + printer.out_;
    };
    MapRunsIn(context, ops, length, print, [&](const std::string& text) {
      write_(text);
      return absl::OkStatus();
    }).IgnoreError();
  }

  void PrintOps(mlir::Operation* owner) {
    indent_ += 2;
    std::vector<mlir::Operation*> ops;
    for (mlir::Operation& op : owner->getRegion(0).front()) {
      // The graph comes first, and has runs of its own.
      ops.empty() && llvm::isa<tfg::GraphOp>(op) ? PrintRun({&op})
                                                 : ops.push_back(&op);
    }
    PrintRuns(ops, names_ == nullptr ? kFunctionsInRun : kNodesInRun);
    indent_ -= 2;
    NewLine();
  }

  void PrintBody(mlir::Operation* owner) {
    out_ += " {";
    PrintOps(owner);
    out_ += '}';
    PrintLocation(owner);
  }

  void PrintGenericOwner(mlir::Operation* owner) {
    AppendStringLiteral(owner->getName().getStringRef(), out_);
    out_ += "() ({";
    NewLine();
    out_ += "^bb0(";
    PrintList(owner->getRegion(0).getArguments(), [&](mlir::Value argument) {
      names_->Append(argument, out_);
      out_.append(": ").append(TextOf(argument.getType()));
    });
    out_ += "):";
    PrintOps(owner);
    out_ += "})";
    PrintAttrs(" {", owner->getAttrDictionary().getValue());
    out_ += " : () -> ()";
    PrintLocation(owner);
  }

  void PrintModule(mlir::ModuleOp module, mlir::DictionaryAttr attrs) {
    out_ += "module";
    if (!attrs.empty()) {
      out_ += " attributes ";
      PrintWrapped(attrs);
    }
    PrintBody(module);
  }

  // An op of a module.
  void PrintOwner(mlir::Operation* owner) {
    if (const auto nested = llvm::dyn_cast<mlir::ModuleOp>(owner))
      return PrintModule(nested, nested->getAttrDictionary());
    const ValueNames names(owner);
    const llvm::SaveAndRestore in_body(names_, &names);
    if (is_generic_) return PrintGenericOwner(owner);
    if (auto graph = llvm::dyn_cast<tfg::GraphOp>(owner)) {
      out_.append("tfg.graph ").append(TextOf(graph.getVersion()));
      PrintAttrs(" attributes {",
                 graph->getDiscardableAttrDictionary().getValue());
    } else {
      PrintFunctionHeader(llvm::cast<tfg::FuncOp>(owner));
    }
    PrintBody(owner);
  }

  void PrintFunctionHeader(tfg::FuncOp function) {
    out_ += function.getGeneric() ? "tfg.func generic @" : "tfg.func @";
    AppendName(function.getSymName(), out_);
    out_ += '(';
    PrintList(llvm::seq(function.getNumDataArguments()), [&](unsigned index) {
      names_->Append(function.getDataArgument(index), out_);
      out_.append(": ").append(
          TextOf(function.getDataArgument(index).getType()));
      PrintAttrs(" {", function.getDataArgumentAttrs(index).getValue());
    });
    out_ += ')';
    if (const mlir::FunctionType type = function.getFunctionType();
        type.getNumResults() != 0) {
      out_ += " -> (";
      PrintList(llvm::seq(type.getNumResults()), [&](unsigned index) {
        out_ += TextOf(type.getResult(index));
        PrintAttrs(" {", function.getResultAttrs(index).getValue());
      });
      out_ += ')';
    }
    PrintAttrs(
        " attributes {", function->getAttrDictionary().getValue(),
        {function.getSymNameAttrName(), function.getFunctionTypeAttrName(),
         function.getGenericAttrName(), function.getArgAttrsAttrName(),
         function.getResAttrsAttrName()});
  }

  void PrintOp(mlir::Operation* op) {
    if (auto returned = llvm::dyn_cast<tfg::ReturnOp>(op)) {
      PrintReturn(returned);
    } else if (auto named = llvm::dyn_cast<tfg::GetResultOp>(op)) {
      PrintGetResult(named);
    } else {
      PrintNode(op);
    }
    PrintLocation(op);
  }

  void PrintDataOperands(mlir::OperandRange data) {
    if (data.empty()) return;
    out_ += '(';
    PrintValues(data);
    out_ += ')';
  }

  void PrintReturn(tfg::ReturnOp op) {
    if (is_generic_) return PrintGeneric(op, op->getAttrDictionary());
    const mlir::OperandRange data = tfg::DataOperands(op);
    out_ += "return";
    PrintDataOperands(data);
    if (!op.getControlRetAttrs().empty()) {
      out_ += " [";
      PrintList(llvm::zip(tfg::ControlOperands(op), op.getControlRetAttrs()),
                [&](const auto& control) {
                  names_->Append(std::get<0>(control), out_);
                  PrintAttrs(" {", llvm::cast<mlir::DictionaryAttr>(
                                       std::get<1>(control))
                                       .getValue());
                });
      out_ += ']';
    }
    PrintAttrs(" {", op->getDiscardableAttrDictionary().getValue());
    if (!data.empty()) out_ += " : ";
    PrintTypesOf(data);
  }

  void PrintGetResult(tfg::GetResultOp op) {
    out_.append(names_->Of(op)).append(" = ");
    // TensorFlow's short form has no attributes.
    if (is_generic_ || op.getWhole() ||
        !op->getDiscardableAttrDictionary().empty())
      return PrintGeneric(op, op->getAttrDictionary());
    out_ += "get_result";
    PrintDataOperands(op->getOperands());
    absl::StrAppend(&out_, " ", TextOf(op.getNameAttr()), " : ",
                    op.getNumber());
  }

  void PrintGeneric(mlir::Operation* op, mlir::DictionaryAttr attrs) {
    AppendStringLiteral(op->getName().getStringRef(), out_);
    out_ += '(';
    PrintValues(op->getOperands());
    out_ += ')';
    PrintAttrs(" {", attrs.getValue());
    PrintSignature(op->getOperands(), op->getResults());
  }

  void PrintSignature(mlir::OperandRange operands, mlir::ResultRange results) {
    out_ += " : (";
    PrintTypesOf(operands);
    out_ += ") -> (";
    PrintTypesOf(results);
    out_ += ')';
  }

  void PrintField(std::string_view opening, mlir::Attribute value) {
    if (!value) return;
    out_ += opening;
    AppendStringLiteral(llvm::cast<mlir::StringAttr>(value).getValue(), out_);
    out_ += ')';
  }

  void PrintNode(mlir::Operation* node) {
    const mlir::ResultRange results = tfg::DataResults(node);
    const std::string_view name = names_->Of(node);
    if (results.size() > 1)
      absl::StrAppend(&out_, name, ":", results.size(), ", ");
    if (results.size() == 1) out_.append(name).append(", ");
    out_.append(name).append(".ctl = ");

    const mlir::DictionaryAttr attrs = tfg::AttrsWithProperties(node);
    const llvm::StringRef op = node->getName().stripDialect();
    const bool is_short = tfg::HasShortSpelling(op);
    if (is_generic_ ||
        (!is_short && !IsBareIdentifier(node->getName().getStringRef())))
      return PrintGeneric(node, attrs);
    out_ += is_short ? op : node->getName().getStringRef();
    const mlir::OperandRange data = tfg::DataOperands(node);
    PrintDataOperands(data);
    if (data.size() != node->getNumOperands()) {
      out_ += " [";
      PrintValues(node->getOperands().drop_front(data.size()));
      out_ += ']';
    }
    PrintField(" device(", attrs.get(device_attr_));
    PrintField(" name(", attrs.get(name_attr_));
    PrintAttrs(" {", attrs.getValue(), {name_attr_, device_attr_});
    if (!results.empty()) return PrintSignature(data, results);
    if (!data.empty()) out_ += " : ";
    PrintTypesOf(data);
  }

  const mlir::OpPrintingFlags& flags_;
  bool is_generic_;
  absl::FunctionRef<void(std::string_view)> write_;
  mlir::AsmState state_;
  mlir::StringAttr name_attr_;
  mlir::StringAttr device_attr_;
  llvm::BumpPtrAllocator allocator_;
  llvm::DenseMap<const void*, llvm::StringRef> texts_;
  const ValueNames* names_ = nullptr;  // Null outside a graph or a function.
  int indent_ = 0;
  std::string out_;
};

}  // namespace

bool IsTfgModule(mlir::ModuleOp module) {
  return llvm::all_of(*module.getBody(), [](mlir::Operation& op) {
    const auto nested = llvm::dyn_cast<mlir::ModuleOp>(op);
    return nested ? IsTfgModule(nested)
                  : llvm::isa<tfg::GraphOp, tfg::FuncOp>(op);
  });
}

void PrintLines(mlir::ModuleOp module, mlir::DictionaryAttr attrs,
                const mlir::OpPrintingFlags& flags,
                absl::FunctionRef<void(std::string_view)> write) {
  LinePrinter(module.getContext(), flags, write).Print(module, attrs);
}

}  // namespace graphlift
