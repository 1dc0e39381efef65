#include "converter/export/export_function.h"

#include <string>
#include <utility>

#include "google/protobuf/arena.h"
#include "llvm/ADT/StringSet.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/lower_value.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"

namespace graphlift {
namespace {

using ArgDef = proto::OpDef::ArgDef;
using AttrDef = proto::OpDef::AttrDef;
using StringMap = google::protobuf::Map<std::string, std::string>;

// Leaves `text` as it is if there is no such attribute.
absl::Status LowerOptionalText(mlir::DictionaryAttr attrs, llvm::StringRef name,
                               std::string& text) {
  const mlir::Attribute attr = attrs.get(name);
  if (!attr) return absl::OkStatus();
  const absl::StatusOr<std::string_view> lowered = LowerText(attr);
  if (lowered.ok()) text = *lowered;
  return Within(lowered.status(), "attribute", name);
}

absl::Status LowerHandles(mlir::Attribute types, Hint hinted, int depth,
                          ArgDef& arg) {
  if (hinted) {
    ArgDef source;
    RETURN_IF_ERROR(LowerMessage(hinted.attr(), depth, source));
    if (LiftHandleData(source, types.getContext()) == types) {
      arg.mutable_handle_data()->Swap(source.mutable_handle_data());
      return absl::OkStatus();
    }
  }
  return Within(LowerHandleData(types, arg), "attribute",
                tfg::kArgHandleDataAttr);
}

absl::Status LowerArg(mlir::Type type, mlir::DictionaryAttr attrs, Hint hints,
                      int depth, ArgDef& arg) {
  RETURN_IF_ERROR(LowerMessage(attrs.get(kArgRestAttr), depth, arg));
  RETURN_IF_ERROR(
      LowerOptionalText(attrs, tfg::kArgNameAttr, *arg.mutable_name()));
  RETURN_IF_ERROR(LowerOptionalText(attrs, tfg::kArgDescriptionAttr,
                                    *arg.mutable_description()));
  RETURN_IF_ERROR(LowerOptionalText(attrs, tfg::kArgTypeAttrAttr,
                                    *arg.mutable_type_attr()));
  RETURN_IF_ERROR(LowerOptionalText(attrs, tfg::kArgNumberAttrAttr,
                                    *arg.mutable_number_attr()));
  RETURN_IF_ERROR(LowerOptionalText(attrs, tfg::kArgTypeListAttrAttr,
                                    *arg.mutable_type_list_attr()));
  const mlir::Attribute is_ref = attrs.get(tfg::kArgIsRefAttr);
  arg.set_is_ref(is_ref &&
                 is_ref != mlir::BoolAttr::get(attrs.getContext(), false));
  if (const mlir::Attribute stated = attrs.get(tfg::kArgTypeAttr)) {
    if (!llvm::isa<mlir::TypeAttr>(stated))
      return Within(Expected("a type", stated), "attribute", tfg::kArgTypeAttr);
    type = llvm::cast<mlir::TypeAttr>(stated).getValue();
  }
  if (!llvm::isa<tf_type::OpaqueTensorType>(type)) {
    ASSIGN_OR_RETURN(const proto::DataType dtype, LowerDataType(type));
    arg.set_type(dtype);
  }
  if (const mlir::Attribute types = attrs.get(tfg::kArgHandleDataAttr)) {
    RETURN_IF_ERROR(LowerHandles(types, hints[hint::kHandleData], depth, arg));
  }
  const mlir::Attribute full_type = attrs.get(tfg::kArgFullTypeAttr);
  if (!full_type) return absl::OkStatus();
  if (!llvm::isa<tf_type::FullTypeAttr>(full_type))
    return Within(Expected("a full type", full_type), "attribute",
                  tfg::kArgFullTypeAttr);
  return LowerFullType(llvm::cast<tf_type::FullTypeAttr>(full_type),
                       hints[hint::kFullType].attr(), depth + 1,
                       *arg.mutable_experimental_full_type());
}

bool IsArgDefField(llvm::StringRef name) {
  return llvm::is_contained(
      {tfg::kArgNameAttr, tfg::kArgDescriptionAttr, tfg::kArgIsRefAttr,
       tfg::kArgHandleDataAttr, tfg::kArgFullTypeAttr, tfg::kArgTypeAttr,
       tfg::kArgTypeAttrAttr, tfg::kArgNumberAttrAttr,
       tfg::kArgTypeListAttrAttr, kArgRestAttr},
      name);
}

absl::Status LowerAttrDef(mlir::Attribute attr, Hint hints, int depth,
                          AttrDef& declared) {
  const auto fields = llvm::dyn_cast<mlir::DictionaryAttr>(attr);
  if (!fields) return Expected("a dictionary", attr);
  RETURN_IF_ERROR(LowerMessage(fields.get(kArgRestAttr), depth, declared));
  for (const mlir::NamedAttribute field : fields) {
    const llvm::StringRef key = field.getName();
    if (key == tfg::kAttrDefTypeKey) {
      ASSIGN_OR_RETURN(*declared.mutable_type(), LowerText(field.getValue()));
    } else if (key == tfg::kAttrDefDescriptionKey) {
      ASSIGN_OR_RETURN(*declared.mutable_description(),
                       LowerText(field.getValue()));
    } else if (key == tfg::kAttrDefMinimumKey) {
      ASSIGN_OR_RETURN(const int64_t minimum,
                       LowerInteger<int64_t>(field.getValue()));
      declared.set_has_minimum(true);
      declared.set_minimum(minimum);
    } else if (key == tfg::kAttrDefDefaultKey) {
      RETURN_IF_ERROR(LowerValue(field.getValue(), hints[key], depth + 1,
                                 *declared.mutable_default_value()));
    } else if (key == tfg::kAttrDefAllowedKey) {
      RETURN_IF_ERROR(LowerValue(field.getValue(), hints[key], depth + 1,
                                 *declared.mutable_allowed_values()));
    } else if (key != kArgRestAttr) {
      return Invalid("a declared attribute has no field ", Quoted(key));
    }
  }
  return absl::OkStatus();
}

// A signature may list an output twice, but it has one entry in the map.
absl::Status SetReturn(const std::string& output, std::string_view value,
                       StringMap& returns) {
  RETURN_IF_ERROR(CheckText(value));
  const auto [entry, is_new] = returns.try_emplace(output, value);
  if (is_new || entry->second == value) return absl::OkStatus();
  return Invalid("two outputs are named ", Quoted(output), "; rename one");
}

// Whether the value stands for an output that has no entry in the map.
bool IsMissingReturn(mlir::Value value) {
  mlir::Operation* producer = value.getDefiningOp();
  return producer != nullptr && tfg::IsExternal(producer) &&
         !producer->hasAttr(tfg::kNameAttr);
}

// Lowers all of a function but its nodes.
class SignatureLowerer {
 public:
  SignatureLowerer(tfg::FuncOp function, int depth, InputSpeller& speller,
                   const ExportState& state, proto::FunctionDef& lowered)
      : function_(function),
        return_(llvm::cast<tfg::ReturnOp>(function.getBlock().back())),
        hints_(HintsOf(function)),
        depth_(depth),
        speller_(speller),
        state_(state),
        lowered_(lowered) {}

  absl::Status Lower() {
    const mlir::DictionaryAttr attrs =
        function_->getDiscardableAttrDictionary();
    RETURN_IF_ERROR(Within(LowerMessage(attrs.get(kRestAttr), depth_, lowered_),
                           "attribute", kRestAttr));
    ASSIGN_OR_RETURN(*signature().mutable_name(),
                     LowerText(function_.getSymNameAttr()));
    if (function_.getDescription()) {
      ASSIGN_OR_RETURN(*signature().mutable_description(),
                       LowerText(function_.getDescriptionAttr()));
    }
    signature().set_is_stateful(function_.getIsStateful());
    RETURN_IF_ERROR(LowerValues(attrs, tfg::kTfAttrPrefix, hints_[hint::kAttrs],
                                depth_ + 2, *lowered_.mutable_attr()));
    for (unsigned i = 0; i < function_.getNumDataArguments(); ++i) {
      RETURN_IF_ERROR(Within(LowerArgument(i), "argument",
                             speller_.NameOf(function_.getDataArgument(i))));
    }
    RETURN_IF_ERROR(LowerResults());
    RETURN_IF_ERROR(LowerControlResults());
    RETURN_IF_ERROR(LowerAttrDefs(attrs.get(tfg::kAttrDefsAttr)));
    RETURN_IF_ERROR(LowerResourceIds());
    WarnOfDroppedAttrs(attrs);
    if (hints_[hint::kNoSignature] && signature().ByteSizeLong() == 0)
      lowered_.clear_signature();
    return absl::OkStatus();
  }

 private:
  proto::OpDef& signature() { return *lowered_.mutable_signature(); }

  void WarnOfDroppedAttrs(mlir::DictionaryAttr attrs) {
    state_.WarnOfDropped(function_, attrs, [&](llvm::StringRef name) {
      // It only repeats the results' names.
      if (name == tfg::kControlOutputAttr) {
        const auto& names = signature().control_output();
        return attrs.get(name) ==
               mlir::Builder(function_.getContext())
                   .getStrArrayAttr(llvm::SmallVector<llvm::StringRef>(
                       names.begin(), names.end()));
      }
      return name.starts_with(tfg::kTfAttrPrefix) ||
             name == mlir::SymbolTable::getVisibilityAttrName() ||
             name == kRestAttr || name == tfg::kAttrDefsAttr;
    });
    for (const auto token_attrs :
         return_.getControlRetAttrs().getAsRange<mlir::DictionaryAttr>()) {
      state_.WarnOfDropped(return_, token_attrs, [](llvm::StringRef name) {
        return name == tfg::kArgNameAttr;
      });
    }
  }

  absl::Status LowerArgument(unsigned index) {
    const mlir::BlockArgument value = function_.getDataArgument(index);
    const mlir::DictionaryAttr attrs = function_.getDataArgumentAttrs(index);
    state_.WarnOfDropped(function_, attrs, [](llvm::StringRef name) {
      return name.starts_with(tfg::kTfAttrPrefix) ||
             name == tfg::kGenericArgAttrsAttr || IsArgDefField(name);
    });
    const Hint hints = hints_[hint::kArguments].Item(index);
    ArgDef& arg = *signature().add_input_arg();
    arg.set_name(speller_.NameOf(value));
    RETURN_IF_ERROR(LowerArg(value.getType(), attrs, hints, depth_ + 2, arg));

    auto& own = *google::protobuf::Arena::Create<proto::FunctionDef::ArgAttrs>(
                     lowered_.GetArena())
                     ->mutable_attr();
    RETURN_IF_ERROR(LowerValues(attrs, tfg::kTfAttrPrefix, hints[hint::kAttrs],
                                depth_ + 4, own));
    if (const mlir::Attribute grouped = attrs.get(tfg::kGenericArgAttrsAttr)) {
      const auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(grouped);
      if (!entries) return Expected("a dictionary", grouped);
      RETURN_IF_ERROR(
          LowerValues(entries, "", hints[hint::kAttrs], depth_ + 4, own));
    }
    if (!own.empty())
      (*lowered_.mutable_arg_attr())[index].mutable_attr()->swap(own);
    return absl::OkStatus();
  }

  absl::Status LowerResult(unsigned index, ArgDef& arg) {
    const mlir::DictionaryAttr attrs = function_.getResultAttrs(index);
    state_.WarnOfDropped(function_, attrs, IsArgDefField);
    RETURN_IF_ERROR(LowerArg(function_.getFunctionType().getResult(index),
                             attrs, hints_[hint::kResults].Item(index),
                             depth_ + 2, arg));
    const mlir::Value value = return_.getOperand(index);
    if (IsMissingReturn(value)) return absl::OkStatus();
    std::string spelling;
    RETURN_IF_ERROR(speller_.SpellValue(
        value, HintsOf(return_)[hint::kPorts].Item(index), spelling));
    return SetReturn(arg.name(), spelling, *lowered_.mutable_ret());
  }

  absl::Status LowerResults() {
    for (const unsigned index :
         llvm::seq<unsigned>(tfg::DataOperands(return_).size())) {
      ArgDef& arg = *signature().add_output_arg();
      arg.set_name(absl::StrCat("result_", index));
      const absl::Status status = LowerResult(index, arg);
      RETURN_IF_ERROR(Within(status, "result", arg.name()));
    }
    return absl::OkStatus();
  }

  absl::Status LowerControlResults() {
    const size_t first = signature().output_arg_size();
    const size_t declared = function_.getFunctionType().getNumResults();
    for (const auto [index, token] :
         llvm::enumerate(tfg::ControlOperands(return_))) {
      std::string& name = *signature().add_control_output();
      name = speller_.NameOf(token);
      if (first + index < declared) {
        RETURN_IF_ERROR(LowerOptionalText(
            function_.getResultAttrs(first + index), tfg::kArgNameAttr, name));
      }
      RETURN_IF_ERROR(LowerOptionalText(
          llvm::cast<mlir::DictionaryAttr>(return_.getControlRetAttrs()[index]),
          tfg::kArgNameAttr, name));
      if (IsMissingReturn(token)) continue;
      RETURN_IF_ERROR(SetReturn(name, speller_.NameOf(token),
                                *lowered_.mutable_control_ret()));
    }
    return absl::OkStatus();
  }

  absl::Status LowerAttrDefs(mlir::Attribute attr) {
    if (!attr) return absl::OkStatus();
    const auto declared = llvm::dyn_cast<mlir::DictionaryAttr>(attr);
    if (!declared)
      return Invalid(std::string_view(tfg::kAttrDefsAttr),
                     " must be a dictionary");
    google::protobuf::RepeatedPtrField<AttrDef> all;
    llvm::StringSet<> keys;
    for (const mlir::NamedAttribute entry : declared) {
      AttrDef& lowered = *all.Add();
      lowered.set_name(tfg::AttrKey(entry.getName()));
      RETURN_IF_ERROR(CheckText(lowered.name()));
      if (!keys.insert(lowered.name()).second)
        return RepeatedKey(lowered.name());
      RETURN_IF_ERROR(
          Within(LowerAttrDef(entry.getValue(),
                              hints_[hint::kAttrDefs][entry.getName()],
                              depth_ + 2, lowered),
                 "declared attribute", entry.getName().getValue()));
    }
    all.MergeFrom(signature().attr());
    RestoreOrder(
        hints_[hint::kAttrDefOrder],
        [](const AttrDef& each) -> std::string_view { return each.name(); },
        all);
    signature().mutable_attr()->Swap(&all);
    return absl::OkStatus();
  }

  absl::Status LowerResourceIds() {
    const auto keys = function_.getResourceArgUniqueIdsKeysAttr();
    if (!keys || keys.empty()) return absl::OkStatus();
    for (const auto [key, id] :
         llvm::zip(keys, function_.getResourceArgUniqueIdsValuesAttr())) {
      if (!lowered_.mutable_resource_arg_unique_id()
               ->try_emplace(key.getZExtValue(), id.getZExtValue())
               .second) {
        return Invalid("argument ", key.getZExtValue(),
                       " has two resource ids");
      }
    }
    return absl::OkStatus();
  }

  tfg::FuncOp function_;
  tfg::ReturnOp return_;
  Hint hints_;
  int depth_;
  InputSpeller& speller_;
  const ExportState& state_;
  proto::FunctionDef& lowered_;
};

}  // namespace

absl::StatusOr<absl::Cord> ExportFunction(tfg::FuncOp function, int depth,
                                          const OpTable& ops,
                                          ExportState& state) {
  InputSpeller speller(function.getBlock(), ops);
  RETURN_IF_ERROR(speller.AssignNames());
  // A signature is many small messages, which are quicker freed all at once.
  google::protobuf::Arena arena;
  auto& lowered = *google::protobuf::Arena::Create<proto::FunctionDef>(&arena);
  RETURN_IF_ERROR(
      SignatureLowerer(function, depth, speller, state, lowered).Lower());
  if (lowered.ByteSizeLong() >= kMessageSizeLimit)
    return TooLarge("the function");
  // Fields go out in the order of their numbers, as protobuf writes them.
  absl::Cord out;
  if (lowered.has_signature()) {
    AppendField(proto::FunctionDef::kSignatureFieldNumber,
                MoveToCord(SerializeDeterministically(lowered.signature())),
                out);
    lowered.clear_signature();
  }
  RETURN_IF_ERROR(state.WriteNodes(OpsIn(function.getBlock()), speller,
                                   proto::FunctionDef::kNodeDefFieldNumber,
                                   depth + 1, out));
  out.Append(MoveToCord(SerializeDeterministically(lowered)));
  return out;
}

}  // namespace graphlift
