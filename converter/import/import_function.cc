#include "converter/import/import_function.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "converter/import/body_importer.h"
#include "llvm/ADT/StringSet.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

using ArgDef = proto::OpDef::ArgDef;
using AttrDef = proto::OpDef::AttrDef;
using Form = BodyImporter::Form;
using StringMap = google::protobuf::Map<std::string, std::string>;

bool HasAttrDependentType(const ArgDef& arg) {
  return !arg.type_attr().empty() || !arg.number_attr().empty() ||
         !arg.type_list_attr().empty();
}

std::optional<std::string_view> Find(const StringMap& map,
                                     const std::string& key) {
  const auto found = map.find(key);
  if (found == map.end()) return std::nullopt;
  return found->second;
}

BodyImporter::Returns ReturnsOf(const proto::FunctionDef& function) {
  BodyImporter::Returns returns;
  for (const ArgDef& output : function.signature().output_arg()) {
    returns.values.push_back(Find(function.ret(), output.name()));
  }
  for (const std::string& output : function.signature().control_output()) {
    returns.controls.push_back(Find(function.control_ret(), output));
  }
  return returns;
}

// Lifts all of a function but its body. What it has lifted it takes out of the
// message, so that whatever is left over is kept as well.
class SignatureLifter {
 public:
  SignatureLifter(proto::FunctionDef& function, Form form, ValueLifter& values)
      : function_(function),
        is_generic_(form == Form::kGeneric),
        values_(values),
        builder_(values.context()),
        attrs_(values.context()),
        hints_(values.context()) {}

  Lifted<mlir::DictionaryAttr> Lift() {
    LiftArgumentsAndResults();
    LiftAttrDefs();
    LiftResourceIds();
    const proto::OpDef& signature = function_.signature();
    const Lifted<mlir::DictionaryAttr> own =
        values_.Lift(function_.attr(), tfg::kTfAttrPrefix);
    for (const mlir::NamedAttribute attr : own.attr)
      attrs_.Set(attr.getName(), attr.getValue());
    attrs_.Set("sym_name", builder_.getStringAttr(signature.name()))
        .SetText("description", signature.description())
        .SetFlag("is_stateful", signature.is_stateful())
        .SetFlag("generic", is_generic_);
    hints_.Set(hint::kAttrs, own.hint)
        .SetFlag(hint::kNoSignature, !function_.has_signature());
    return {attrs_.Build(), hints_.BuildUnlessEmpty()};
  }

  // The dictionaries of the control tokens in `tfg.return`.
  mlir::ArrayAttr ControlReturnAttrs() {
    llvm::SmallVector<mlir::Attribute> attrs;
    for (const std::string& name : function_.signature().control_output()) {
      attrs.push_back(is_generic_ ? builder_.getDictionaryAttr({})
                                  : Named(name).Build());
    }
    return builder_.getArrayAttr(attrs);
  }

  // Comes last, since the body refers to the strings that this takes out.
  mlir::DictionaryAttr LiftRest() {
    proto::OpDef& signature = *function_.mutable_signature();
    for (const ArgDef& output : signature.output_arg())
      function_.mutable_ret()->erase(output.name());
    for (const std::string& output : signature.control_output())
      function_.mutable_control_ret()->erase(output);
    signature.clear_name();
    signature.clear_input_arg();
    signature.clear_output_arg();
    signature.clear_control_output();
    signature.clear_description();
    signature.clear_is_stateful();
    if (signature.ByteSizeLong() == 0) function_.clear_signature();
    function_.clear_attr();
    function_.clear_resource_arg_unique_id();
    return LiftUnlessEmpty(function_, context());
  }

 private:
  mlir::MLIRContext* context() { return builder_.getContext(); }

  SparseDictionary Named(std::string_view name) {
    return SparseDictionary(context()).Set(tfg::kArgNameAttr,
                                           builder_.getStringAttr(name));
  }

  mlir::Type TypeOf(const ArgDef& arg) {
    if (is_generic_) return tf_type::OpaqueTensorType::get(context());
    return mlir::UnrankedTensorType::get(LiftDataType(arg.type(), context()));
  }

  void LiftHandles(const ArgDef& arg, SparseDictionary& attrs,
                   SparseDictionary& hints) {
    const mlir::ArrayAttr types = LiftHandleData(arg, context());
    attrs.Set(tfg::kArgHandleDataAttr, types);
    ArgDef source;
    *source.mutable_handle_data() = arg.handle_data();
    ArgDef restored;
    if (!LowerHandleData(types, restored).ok() ||
        SerializeDeterministically(restored) !=
            SerializeDeterministically(source)) {
      hints.Set(hint::kHandleData, LiftMessage(source, context()));
    }
  }

  Lifted<mlir::DictionaryAttr> LiftArg(const ArgDef& arg,
                                       const AttrMap* own_attrs) {
    SparseDictionary attrs = Named(arg.name());
    SparseDictionary hints(context());
    attrs.SetText(tfg::kArgDescriptionAttr, arg.description())
        .SetText(tfg::kArgTypeAttrAttr, arg.type_attr())
        .SetText(tfg::kArgNumberAttrAttr, arg.number_attr())
        .SetText(tfg::kArgTypeListAttrAttr, arg.type_list_attr())
        .SetFlag(tfg::kArgIsRefAttr, arg.is_ref())
        .Set(kArgRestAttr, LiftUnknownFields(arg, context()));
    if (is_generic_ && arg.type() != proto::DT_INVALID) {
      attrs.Set(tfg::kArgTypeAttr,
                mlir::TypeAttr::get(LiftDataType(arg.type(), context())));
    }
    if (!arg.handle_data().empty()) LiftHandles(arg, attrs, hints);
    if (arg.has_experimental_full_type()) {
      attrs.Set(tfg::kArgFullTypeAttr,
                LiftFullType(arg.experimental_full_type(), context()));
      hints.Set(hint::kFullType,
                FullTypeHint(arg.experimental_full_type(), context()));
    }
    if (own_attrs != nullptr) {
      const Lifted<mlir::DictionaryAttr> own =
          values_.Lift(*own_attrs, is_generic_ ? llvm::StringLiteral("")
                                               : tfg::kTfAttrPrefix);
      if (is_generic_) {
        attrs.Set(tfg::kGenericArgAttrsAttr, own.attr);
      } else {
        for (const mlir::NamedAttribute attr : own.attr)
          attrs.Set(attr.getName(), attr.getValue());
      }
      hints.Set(hint::kAttrs, own.hint);
    }
    return {attrs.Build(), hints.BuildUnlessEmpty()};
  }

  // An entry without attributes stays in the rest.
  Lifted<mlir::DictionaryAttr> LiftInputArg(const ArgDef& arg, uint32_t index) {
    auto& entries = *function_.mutable_arg_attr();
    const auto found = entries.find(index);
    if (found == entries.end() || found->second.attr().empty())
      return LiftArg(arg, /*own_attrs=*/nullptr);
    const Lifted<mlir::DictionaryAttr> lifted =
        LiftArg(arg, &found->second.attr());
    found->second.clear_attr();
    if (found->second.unknown_fields().empty()) entries.erase(found);
    return lifted;
  }

  void LiftArgumentsAndResults() {
    const proto::OpDef& signature = function_.signature();
    const mlir::Type control = tf_type::ControlType::get(context());
    llvm::SmallVector<mlir::Type> argument_types, result_types;
    llvm::SmallVector<mlir::Attribute> argument_attrs, result_attrs;
    llvm::SmallVector<mlir::DictionaryAttr> argument_hints, result_hints;
    for (const auto [index, arg] : llvm::enumerate(signature.input_arg())) {
      const Lifted<mlir::DictionaryAttr> lifted = LiftInputArg(arg, index);
      argument_types.append({TypeOf(arg), control});
      argument_attrs.append({lifted.attr, builder_.getDictionaryAttr({})});
      argument_hints.push_back(lifted.hint);
    }
    for (const ArgDef& arg : signature.output_arg()) {
      const Lifted<mlir::DictionaryAttr> lifted =
          LiftArg(arg, /*own_attrs=*/nullptr);
      result_types.push_back(TypeOf(arg));
      result_attrs.push_back(lifted.attr);
      result_hints.push_back(lifted.hint);
    }
    if (is_generic_ && !signature.control_output().empty()) {
      const llvm::SmallVector<llvm::StringRef> names(
          signature.control_output().begin(), signature.control_output().end());
      attrs_.Set(tfg::kControlOutputAttr, builder_.getStrArrayAttr(names));
      for (const llvm::StringRef name : names) {
        result_types.push_back(control);
        result_attrs.push_back(Named(name).Build());
      }
    }
    attrs_.Set("function_type", mlir::TypeAttr::get(builder_.getFunctionType(
                                    argument_types, result_types)));
    if (!argument_attrs.empty())
      attrs_.Set("arg_attrs", builder_.getArrayAttr(argument_attrs));
    if (!result_attrs.empty())
      attrs_.Set("res_attrs", builder_.getArrayAttr(result_attrs));
    hints_.SetHints(hint::kArguments, argument_hints)
        .SetHints(hint::kResults, result_hints);
  }

  Lifted<mlir::DictionaryAttr> LiftAttrDef(const AttrDef& declared) {
    SparseDictionary fields(context());
    SparseDictionary hints(context());
    const auto add_value = [&](llvm::StringRef key,
                               const proto::AttrValue& value) {
      const Lifted<> lifted = values_.Lift(value);
      fields.Set(key, lifted.attr);
      hints.Set(key, lifted.hint);
    };
    if (declared.has_default_value())
      add_value(tfg::kAttrDefDefaultKey, declared.default_value());
    if (declared.has_allowed_values())
      add_value(tfg::kAttrDefAllowedKey, declared.allowed_values());
    AttrDef rest;
    rest.mutable_unknown_fields()->MergeFrom(declared.unknown_fields());
    if (const int64_t minimum = declared.minimum(); declared.has_minimum()) {
      fields.Set(tfg::kAttrDefMinimumKey,
                 builder_.getIntegerAttr(
                     builder_.getIntegerType(
                         std::in_range<int32_t>(minimum) ? 32 : 64),
                     minimum));
    } else {
      rest.set_minimum(minimum);
    }
    fields.SetText(tfg::kAttrDefTypeKey, declared.type())
        .SetText(tfg::kAttrDefDescriptionKey, declared.description())
        .Set(kArgRestAttr, LiftUnlessEmpty(rest, context()));
    return {fields.Build(), hints.BuildUnlessEmpty()};
  }

  void LiftAttrDefs() {
    SparseDictionary declared(context());
    SparseDictionary declared_hints(context());
    llvm::SmallVector<llvm::StringRef> order;
    llvm::StringSet<> seen;
    google::protobuf::RepeatedPtrField<AttrDef> all;
    if (function_.has_signature())
      all.Swap(function_.mutable_signature()->mutable_attr());
    for (const AttrDef& attr : all) {
      order.push_back(attr.name());
      if (!seen.insert(attr.name()).second) {
        *function_.mutable_signature()->add_attr() = attr;
        continue;
      }
      const Lifted<mlir::DictionaryAttr> lifted = LiftAttrDef(attr);
      declared.Set(tfg::MlirAttrName(attr.name()), lifted.attr);
      declared_hints.Set(tfg::MlirAttrName(attr.name()), lifted.hint);
    }
    const mlir::DictionaryAttr sorted = declared.BuildUnlessEmpty();
    attrs_.Set(tfg::kAttrDefsAttr, sorted);
    hints_.Set(hint::kAttrDefs, declared_hints.BuildUnlessEmpty());
    const auto key = [](mlir::NamedAttribute attr) {
      return tfg::AttrKey(attr.getName());
    };
    if (sorted && !std::ranges::equal(sorted.getValue(), order, {}, key)) {
      hints_.Set(hint::kAttrDefOrder, builder_.getStrArrayAttr(order));
    }
  }

  void LiftResourceIds() {
    const auto& ids = function_.resource_arg_unique_id();
    if (ids.empty()) return;
    llvm::SmallVector<int32_t> keys, values;
    for (const auto& [key, value] :
         std::map<uint32_t, uint32_t>(ids.begin(), ids.end())) {
      keys.push_back(static_cast<int32_t>(key));
      values.push_back(static_cast<int32_t>(value));
    }
    attrs_.Set("resource_arg_unique_ids_keys", builder_.getI32TensorAttr(keys))
        .Set("resource_arg_unique_ids_values",
             builder_.getI32TensorAttr(values));
  }

  proto::FunctionDef& function_;
  bool is_generic_;
  ValueLifter& values_;
  mlir::Builder builder_;
  SparseDictionary attrs_;
  SparseDictionary hints_;
};

}  // namespace

absl::StatusOr<tfg::FuncOp> ImportFunction(SplitFunction& function, int depth,
                                           ImportState& state, OpLookup& ops,
                                           mlir::Block& module_body) {
  const proto::OpDef& signature = function.definition->signature();
  const bool has_generic_signature =
      llvm::any_of(signature.input_arg(), HasAttrDependentType) ||
      llvm::any_of(signature.output_arg(), HasAttrDependentType);
  BodyImporter body(has_generic_signature ? Form::kGeneric : Form::kConcrete,
                    state, ops);
  for (const ArgDef& arg : signature.input_arg()) body.AddArgument(arg.name());
  RETURN_IF_ERROR(body.ReadNodes(function.nodes, depth + 1));
  body.ResolveEdges(ReturnsOf(*function.definition));

  SignatureLifter lifter(*function.definition, body.form(),
                         state.nodes.values());
  const Lifted<mlir::DictionaryAttr> lifted = lifter.Lift();
  mlir::OperationState op_state(state.Locate(lifted.hint),
                                tfg::FuncOp::getOperationName());
  op_state.addAttributes(lifted.attr.getValue());
  mlir::Block& block = op_state.addRegion()->emplaceBlock();
  auto op = llvm::cast<tfg::FuncOp>(
      mlir::OpBuilder::atBlockEnd(&module_body).create(op_state));
  for (const mlir::Type type : op.getFunctionType().getInputs()) {
    block.addArgument(type, mlir::UnknownLoc::get(state.context()));
  }
  body.Build(block);
  body.BuildReturn(lifter.ControlReturnAttrs(), block);
  if (const mlir::Attribute rest = lifter.LiftRest())
    op->setDiscardableAttr(kRestAttr, rest);
  return op;
}

}  // namespace graphlift
