include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"

def TfDialect : Dialect {
  let name = "tf";
  let cppNamespace = "::graphlift::tf_executor";
  let summary = "TensorFlow's ops, none of which is registered";
  // Export goes through `tfg`, and must not load it while threads share the IR.
  let dependentDialects = ["::graphlift::tfg::TfgDialect"];
}

def TfSavedModelDialect : Dialect {
  let name = "tf_saved_model";
  let cppNamespace = "::graphlift::tf_executor";
  let summary = "the variables, assets and initializers around functions of `tf`";
  let description = [{
    Its three ops have only the generic form and are not registered. Export
    checks them.
  }];
  let dependentDialects = ["::graphlift::tf_executor::TfDialect"];
}

def TfExecutorDialect : Dialect {
  let name = "tf_executor";
  let cppNamespace = "::graphlift::tf_executor";
  let summary = "the dataflow of a TensorFlow graph, around ops of `tf`";
  let description = [{
    Control operands follow data operands, and the last result is a control
    token. The syntax comes from the dialect's hooks, so that an op whose types
    TensorFlow's short form cannot spell is printed in the generic form.
  }];
  let dependentDialects = ["::graphlift::tf_executor::TfDialect",
                           "::graphlift::tf_type::TfTypeDialect",
                           "::mlir::func::FuncDialect"];
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    std::optional<ParseOpHook> getParseOperationHook(
        ::llvm::StringRef name) const override;
    ::llvm::unique_function<void(::mlir::Operation*, ::mlir::OpAsmPrinter&)>
    getOperationPrinter(::mlir::Operation* op) const override;
  }];
}

def Control : TypeDef<TfExecutorDialect, "Control"> {
  let mnemonic = "control";
  let summary = "control token";
}

def Token : TypeDef<TfExecutorDialect, "Token"> {
  let mnemonic = "token";
  let summary = "link between the halves of a NextIteration";
}

class ExecutorOp<string mnemonic, list<Trait> traits = []>
    : Op<TfExecutorDialect, mnemonic, traits>;

class GraphMember<string mnemonic, list<Trait> traits = []>
    : ExecutorOp<mnemonic, traits # [HasParent<"GraphOp">]>;

def GraphOp : ExecutorOp<"graph", [NoRegionArguments]> {
  let summary = "nodes that run as soon as their inputs are ready";
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let hasVerifier = 1;
}

def FetchOp : GraphMember<"fetch", [Terminator]> {
  let summary = "the results of a graph, and then the nodes that must run";
  let arguments = (ins Variadic<AnyType>:$fetches);
}

def IslandOp : GraphMember<"island", [NoRegionArguments]> {
  let summary = "ops that run in order, as one node";
  let arguments = (ins Variadic<Control>:$control_inputs);
  let results = (outs Variadic<AnyType>:$outputs, Control:$control);
  let regions = (region SizedRegion<1>:$body);
  let hasVerifier = 1;
}

def YieldOp : ExecutorOp<"yield", [HasParent<"IslandOp">, Terminator]> {
  let summary = "the results of an island";
  let arguments = (ins Variadic<AnyType>:$values);
}

def SwitchOp : GraphMember<"Switch"> {
  let summary = "forwards a value to one of two outputs";
  let arguments = (ins AnyTensor:$data, AnyTensor:$predicate,
                       Variadic<Control>:$control_inputs);
  let results = (outs AnyTensor:$if_false, AnyTensor:$if_true, Control:$control);
}

def SwitchNOp : GraphMember<"_SwitchN"> {
  let summary = "forwards a value to one of several outputs";
  let arguments = (ins AnyTensor:$data, AnyTensor:$index,
                       Variadic<Control>:$control_inputs, I64Attr:$num_outs);
  let results = (outs Variadic<AnyTensor>:$outputs, Control:$control);
  let hasVerifier = 1;
}

def MergeOp : GraphMember<"Merge"> {
  let summary = "forwards the first of its values that arrives";
  let arguments = (ins Variadic<AnyTypeOf<[AnyTensor, Control]>>:$inputs);
  let results = (outs AnyTensor:$output, AnyTensor:$value_index,
                      Control:$control);
}

def EnterOp : GraphMember<"Enter"> {
  let summary = "forwards a value into the frame of a loop";
  let arguments = (ins AnyTensor:$data, Variadic<Control>:$control_inputs,
                       StrAttr:$frame_name,
                       DefaultValuedOptionalAttr<BoolAttr, "false">:$is_constant,
                       DefaultValuedOptionalAttr<I64Attr, "10">:$parallel_iterations);
  let results = (outs AnyTensor:$output, Control:$control);
}

class ForwardingOp<string mnemonic> : GraphMember<mnemonic> {
  let arguments = (ins AnyTensor:$data, Variadic<Control>:$control_inputs);
  let results = (outs AnyTensor:$output, Control:$control);
}

def ExitOp : ForwardingOp<"Exit"> {
  let summary = "forwards a value out of the frame of a loop";
}

def LoopCondOp : ForwardingOp<"LoopCond"> {
  let summary = "marks the condition of a loop";
}

def SourceOp : GraphMember<"NextIteration.Source"> {
  let summary = "the half of a NextIteration that gives the value";
  let results = (outs AnyTensor:$output, Token:$token, Control:$control);
  let hasVerifier = 1;
}

def SinkOp : GraphMember<"NextIteration.Sink"> {
  let summary = "the half of a NextIteration that takes the value";
  let arguments = (ins Token:$token, AnyTensor:$data,
                       Variadic<Control>:$control_inputs);
  let hasVerifier = 1;
}

def ControlTriggerOp : GraphMember<"ControlTrigger"> {
  let summary = "runs after its inputs, even dead ones";
  let arguments = (ins Variadic<Control>:$control_inputs);
  let results = (outs Control:$control);
}
