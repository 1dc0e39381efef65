#include "mlir_bridge/values/lifted_checkpoint.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/cord.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/lift_tensor.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/lower_tensor.h"
#include "mlir_bridge/values/module_layout.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/checkpoint/slice.h"
#include "proto/saved_model/model_checkpoint.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

constexpr llvm::StringLiteral kKey = "key";
// Only a label: the graph says which key restores which variable.
constexpr llvm::StringLiteral kName = "name";
constexpr llvm::StringLiteral kValue = "value";
// The value's strings are serialized variants.
constexpr llvm::StringLiteral kVariants = "variants";

void SetFormat(mlir::ModuleOp module, int64_t version) {
  module->setAttr(kFormatAttr,
                  mlir::Builder(module).getI64IntegerAttr(version));
}

absl::Status LowerValue(mlir::Attribute attr, CheckpointTensor& stored) {
  if (!attr) return Invalid("it has no value");
  if (llvm::isa<tf_type::TensorProtoAttr>(attr)) {
    proto::TensorProto tensor;
    ASSIGN_OR_RETURN(absl::Cord content,
                     LowerTensor(attr, Hint(), /*depth=*/0, tensor));
    stored.shape = tensor.tensor_shape();
    // Such as a bool that is 2, which `ReadTensor` takes for no plain number.
    const NumericType* type = FindNumericType(tensor.dtype());
    const std::optional<int64_t> count = CountElements(stored.shape);
    if (type != nullptr && count &&
        std::cmp_equal(content.size() / type->bytes, *count) && *count > 0) {
      content.Flatten();
      stored.values = {tensor.dtype(), *count, std::move(content)};
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(stored.values, ReadTensor(attr));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(stored.values, ReadTensor(attr));
  stored.shape = LowerShape(llvm::cast<mlir::ShapedType>(
      llvm::cast<mlir::TypedAttr>(attr).getType()));
  return absl::OkStatus();
}

absl::Status LowerFields(mlir::DictionaryAttr fields,
                         CheckpointTensor& stored) {
  for (const mlir::NamedAttribute field : fields) {
    if (!llvm::is_contained({kKey, kName, kValue, kVariants},
                            field.getName().getValue())) {
      return Invalid("expected key, name, value or variants, not ",
                     Quoted(field.getName().getValue()));
    }
  }
  RETURN_IF_ERROR(LowerValue(fields.get(kValue), stored));
  const mlir::Attribute variants = fields.get(kVariants);
  if (!variants) return absl::OkStatus();
  if (!llvm::isa<mlir::UnitAttr>(variants) ||
      stored.values.dtype != proto::DT_STRING) {
    return Invalid("`variants` takes no value, and goes only with strings");
  }
  stored.values.dtype = proto::DT_VARIANT;
  return absl::OkStatus();
}

absl::StatusOr<Checkpoint> LowerList(mlir::Attribute attr, std::string place) {
  const auto items = llvm::dyn_cast<mlir::ArrayAttr>(attr);
  if (!items) return Expected("a list", attr);
  std::vector<CheckpointTensor> tensors;
  for (const mlir::Attribute item : items) {
    const auto key = Hint(item)[kKey].As<mlir::StringAttr>();
    if (!key) return Expected("a dictionary with a string as its key", item);
    CheckpointTensor& stored = tensors.emplace_back();
    stored.key = key.str();
    RETURN_IF_ERROR(
        Within(LowerFields(llvm::cast<mlir::DictionaryAttr>(item), stored),
               "key", stored.key));
  }
  return Checkpoint::FromTensors(std::move(tensors), std::move(place));
}

}  // namespace

absl::StatusOr<mlir::Attribute> LiftStoredValue(CheckpointTensor stored,
                                                int& blob_count,
                                                mlir::MLIRContext* context) {
  TensorValues& values = stored.values;
  proto::TensorProto tensor;
  tensor.set_dtype(values.dtype == proto::DT_VARIANT ? proto::DT_STRING
                                                     : values.dtype);
  *tensor.mutable_tensor_shape() = ShapeOf(*WholeBox(stored.shape));
  const int64_t listed = values.CountStored();
  absl::Cord content;
  if (tensor.dtype() == proto::DT_STRING) {
    for (std::string& element : values.strings)
      tensor.add_string_val(std::move(element));
  } else if (listed == values.count) {
    content = values.bytes;
  } else {
    RETURN_IF_ERROR(
        EncodeTensor(std::move(values), {.listed = listed}, tensor).status());
  }
  return LiftTensor(tensor, content, {.blob_count = &blob_count}, context).attr;
}

absl::Status LiftCheckpoint(const Model& model, mlir::ModuleOp module) {
  if (model.source().is_frozen) MarkFrozen(module);
  if (model.source().checkpoint == nullptr) return absl::OkStatus();
  const Checkpoint& checkpoint = *model.source().checkpoint;
  mlir::MLIRContext* context = module.getContext();
  const auto names = NamesByKey(model);
  std::vector<mlir::Attribute> items;
  int blob_count = 0;
  for (const CheckpointEntry& entry : checkpoint.entries()) {
    const auto found = names.find(entry.key);
    const std::string_view name =
        found == names.end() ? std::string_view() : found->second;
    absl::StatusOr<CheckpointTensor> stored = checkpoint.Read(entry.key);
    if (!stored.ok()) {
      return name.empty() ? stored.status()
                          : Within(stored.status(), "variable", name);
    }
    ASSIGN_OR_RETURN(const mlir::Attribute value,
                     LiftStoredValue(*std::move(stored), blob_count, context));
    items.push_back(
        SparseDictionary(context)
            .SetText(kKey, entry.key)
            .SetText(kName, name == entry.key ? std::string_view() : name)
            .Set(kValue, value)
            .SetFlag(kVariants, entry.dtype == proto::DT_VARIANT)
            .Build());
  }
  module->setAttr(kVariablesAttr, mlir::ArrayAttr::get(context, items));
  SetFormat(module, kVariablesFormat);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Checkpoint>> LowerCheckpoint(
    mlir::ModuleOp module) {
  const mlir::Attribute attr = module->getAttr(kVariablesAttr);
  if (!attr) return nullptr;
  absl::StatusOr<Checkpoint> checkpoint = LowerList(attr, FileOf(module));
  RETURN_IF_ERROR(
      AtPlace(Within(checkpoint.status(), "attribute", kVariablesAttr),
              FileOf(module)));
  return std::make_shared<const Checkpoint>(*std::move(checkpoint));
}

void MarkFrozen(mlir::ModuleOp module) {
  if (module->removeAttr(kVariablesAttr)) SetFormat(module, kBaseFormat);
  mlir::NamedAttrList hints = HintsOf(module).As<mlir::DictionaryAttr>();
  hints.set(hint::kFrozen, mlir::UnitAttr::get(module.getContext()));
  SetHints(module, hints.getDictionary(module.getContext()));
}

bool IsMarkedFrozen(mlir::ModuleOp module) {
  return static_cast<bool>(HintsOf(module)[hint::kFrozen]);
}

llvm::StringRef LabelOfLiftedValue(mlir::Attribute item) {
  for (const llvm::StringRef field : {kName, kKey}) {
    if (const auto text = Hint(item)[field].As<mlir::StringAttr>()) return text;
  }
  return "";
}

}  // namespace graphlift
