include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir_bridge/dialect/tf_type.td"

def TfgDialect : Dialect {
  let name = "tfg";
  let cppNamespace = "::graphlift::tfg";
  let summary = "TensorFlow graphs";
  let description = [{
    A node is an unregistered op that is named after its TensorFlow op. Its
    data operands come before its control operands, and its last result is its
    control token. Only the ops that give structure are defined here.
  }];
  let dependentDialects = ["::graphlift::tf_type::TfTypeDialect"];
  let extraClassDeclaration = [{
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser& parser,
                                     ::mlir::Type type) const override;
    std::optional<ParseOpHook> getParseOperationHook(
        ::llvm::StringRef name) const override;
    ::llvm::unique_function<void(::mlir::Operation*, ::mlir::OpAsmPrinter&)>
    getOperationPrinter(::mlir::Operation* op) const override;
  }];
}

class TfgOp<string mnemonic, list<Trait> traits = []>
    : Op<TfgDialect, mnemonic, traits> {
  let hasCustomAssemblyFormat = 1;
}

// An op whose body holds nodes, in any order and with cycles.
class TfgBodyOp<string mnemonic, list<Trait> traits>
    : TfgOp<mnemonic, traits # [IsolatedFromAbove, OpAsmOpInterface,
                                RegionKindInterface, HasOnlyGraphRegion]> {
  let regions = (region SizedRegion<1>:$body);
  let hasVerifier = 1;
  code commonDeclarations = [{
    static ::llvm::StringRef getDefaultDialect() { return "tfg"; }
    ::mlir::Block& getBlock() { return getBody().front(); }
  }];
}

def GraphOp : TfgBodyOp<"graph", [NoTerminator]> {
  let summary = "the top-level nodes of a GraphDef";
  let arguments = (ins VersionAttr:$version);
  let extraClassDeclaration = commonDeclarations;
}

def FuncOp : TfgBodyOp<"func", [Symbol]> {
  let summary = "a FunctionDef";
  let description = [{
    Each argument is followed by its control token, `%x.ctl`, in the body, in
    `function_type` and in `arg_attrs`. The values of a generic function are
    opaque, it reaches outputs by name with `get_result`, and its control
    outputs are among its results.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs,
                       OptionalAttr<StrAttr>:$description,
                       UnitAttr:$is_stateful,
                       OptionalAttr<FlatSymbolRefAttr>:$gradient,
                       OptionalAttr<I32ElementsAttr>:$resource_arg_unique_ids_keys,
                       OptionalAttr<I32ElementsAttr>:$resource_arg_unique_ids_values,
                       UnitAttr:$generic);
  let extraClassDeclaration = commonDeclarations # [{
    // These count arguments as the FunctionDef does, without control tokens.
    unsigned getNumDataArguments() {
      return getFunctionType().getNumInputs() / 2;
    }
    ::mlir::BlockArgument getDataArgument(unsigned index) {
      return getBlock().getArgument(2 * index);
    }
    ::mlir::BlockArgument getControlArgument(unsigned index) {
      return getBlock().getArgument(2 * index + 1);
    }
    // Never null.
    ::mlir::DictionaryAttr getDataArgumentAttrs(unsigned index);
    ::mlir::DictionaryAttr getResultAttrs(unsigned index);

    void getAsmBlockArgumentNames(::mlir::Region& region,
                                  ::mlir::OpAsmSetValueNameFn set_name);
  }];
}

def ReturnOp : TfgOp<"return", [HasParent<"FuncOp">, Terminator]> {
  let summary = "the values and then the control tokens that a function returns";
  let arguments = (ins Variadic<AnyType>:$values,
                       DictArrayAttr:$control_ret_attrs);
  let hasVerifier = 1;
}

def GetResultOp : TfgOp<"get_result"> {
  let summary = "one output of a node whose results are not spelled out";
  let description = [{
    Stands for the input `node:name:number`, or `node:number` if the name is
    empty. With `whole` it stands for `node:name`, all tensors of that output.
  }];
  let arguments = (ins OpaqueTensorType:$value, StrAttr:$name, I32Attr:$number,
                       UnitAttr:$whole);
  let results = (outs OpaqueTensorType:$result);
  let hasVerifier = 1;
}
