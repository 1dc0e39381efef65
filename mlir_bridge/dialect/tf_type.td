#ifndef GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_TD_
#define GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_TD_

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/DialectBase.td"

def TfTypeDialect : Dialect {
  let name = "tf_type";
  let cppNamespace = "::graphlift::tf_type";
  let summary = "TensorFlow's types and attribute values";
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser& parser) const override;
    void printType(::mlir::Type type,
                   ::mlir::DialectAsmPrinter& printer) const override;
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser& parser,
                                     ::mlir::Type type) const override;
    void printAttribute(::mlir::Attribute attr,
                        ::mlir::DialectAsmPrinter& printer) const override;
  }];
}

class TfType<string name, string keyword> : TypeDef<TfTypeDialect, name> {
  let typeName = "tf_type." # keyword;
}

class TfAttr<string name, string keyword, list<Trait> traits = []>
    : AttrDef<TfTypeDialect, name, traits> {
  let attrName = "tf_type." # keyword;
}

def ControlType : TfType<"Control", "control"> {
  let summary = "the token that a control edge carries";
}

def OpaqueTensorType : TfType<"OpaqueTensor", "tensor"> {
  let summary = "a value of which nothing is known";
}

def DType : TfType<"D", "dtype"> {
  let summary = "a DataType that has no builtin MLIR type";
  let description = [{
    Spelled as a keyword (`string`, `qint8`, `f32ref`), or as `dtype<N>` for a
    number that has none. A `resource` or a `variant` may name the tensor types
    that it holds: `resource<tensor<2xf32>>`.
  }];
  let parameters = (ins "int32_t":$number,
                        ArrayRefParameter<"::mlir::Type">:$subtypes);
}

def ShapeAttr : TfAttr<"Shape", "shape"> {
  let summary = "a shape, in which -1 is an unknown size";
  let description = [{
    With `dynamic`, an unknown size is spelled `?`. TensorFlow's exporters read
    both spellings, but its passes take `-1` for a size.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$sizes, "bool":$unranked,
                        "bool":$dynamic);
  let builders = [
    AttrBuilder<(ins "::llvm::ArrayRef<int64_t>":$sizes, "bool":$unranked), [{
      return $_get($_ctxt, sizes, unranked, /*dynamic=*/false);
    }]>
  ];
}

def FuncAttr : TfAttr<"Func", "func"> {
  let summary = "a function's name, with the attributes that instantiate it";
  let parameters = (ins "::mlir::FlatSymbolRefAttr":$function,
                        "::mlir::DictionaryAttr":$attrs);
}

def PlaceholderAttr : TfAttr<"Placeholder", "placeholder"> {
  let summary = "the value of an attribute of the enclosing function";
  let parameters = (ins StringRefParameter<>:$value);
}

def VersionAttr : TfAttr<"Version", "version"> {
  let summary = "the versions of a graph";
  let parameters = (ins "int32_t":$producer, "int32_t":$minConsumer,
                        ArrayRefParameter<"int32_t">:$badConsumers);
}

def GpuDeviceMetadataAttr : TfAttr<"GpuDeviceMetadata", "gpu_device_metadata"> {
  let summary = "the compute capability of a GPU, in a module's `tf.devices`";
  let parameters = (ins "int32_t":$cc_major, "int32_t":$cc_minor);
}

def FullTypeAttr : TfAttr<"FullType", "full_type"> {
  let summary = "a FullTypeDef, whose literal is null, a string or an integer";
  let parameters = (ins "int32_t":$id, ArrayRefParameter<"FullTypeAttr">:$args,
                        "::mlir::Attribute":$literal);
}

def TensorProtoAttr : TfAttr<"TensorProto", "tensor_proto",
                             [TypedAttrInterface]> {
  let summary = "a tensor that has no dense form: `tftensor$` and a text proto";
  let parameters = (ins AttributeSelfTypeParameter<"", "::mlir::ShapedType">:$type,
                        StringRefParameter<>:$value);
}

#endif  // GRAPHLIFT_MLIR_BRIDGE_DIALECT_TF_TYPE_TD_
