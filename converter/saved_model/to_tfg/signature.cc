#include "converter/saved_model/to_tfg/signature.h"

#include <cstdint>
#include <string_view>
#include <variant>

#include "absl/strings/str_split.h"
#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "converter/saved_model/names.h"
#include "converter/saved_model/to_tfg/contents.h"
#include "converter/saved_model/to_tfg/state.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/passes/freeze/object_graph.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/tensor_name.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::saved_model {
namespace {

passes::NestPath PathIn(mlir::DictionaryAttr attrs) {
  passes::NestPath path;
  for (const mlir::Attribute step :
       attrs.getAs<mlir::ArrayAttr>(kIndexPathAttr)) {
    if (const auto key = llvm::dyn_cast<mlir::StringAttr>(step)) {
      path.emplace_back(key.str());
    } else {
      path.emplace_back(llvm::cast<mlir::IntegerAttr>(step).getInt());
    }
  }
  return path;
}

NameSet KeysOf(
    const google::protobuf::Map<std::string, proto::TensorInfo>& infos,
    mlir::MLIRContext* context) {
  NameSet keys(context);
  for (const auto& [key, info] : infos) keys.Insert(key);
  return keys;
}

}  // namespace

SignatureBuilder::Side SignatureBuilder::OpenSide(
    const char* noun,
    google::protobuf::Map<std::string, proto::TensorInfo>& infos,
    size_t count) const {
  Side side = {noun, infos};
  if (const auto names = Hint(function_->getAttr(
          executor::kEntryAttr))[absl::StrCat(noun, "s")]
                             .As<mlir::StringAttr>()) {
    side.tensors = absl::StrSplit(names.str(), ',', absl::SkipEmpty());
  }
  // They only keep a name that a client may know, and a pass may outdate them.
  if (side.tensors.size() != count) side.tensors.assign(count, "");
  for (auto& [key, info] : infos) {
    if (!info.has_name()) side.parts[key] = NamesIn(info);
  }
  return side;
}

std::pair<std::string, std::string*> SignatureBuilder::Describe(
    mlir::DictionaryAttr attrs, mlir::Type type, Side& side, NameSet& keys) {
  for (const mlir::NamedAttribute attr : attrs) {
    if (attr.getName() != kIndexPathAttr && attr.getName() != kUserNameAttr)
      losses_.NoteEach("attributes of arguments and results", attr);
  }
  const passes::NestPath path = PathIn(attrs);
  std::string key = passes::KeyOf(path, side.noun);
  const auto* first =
      path.empty() ? nullptr : std::get_if<std::string>(&path[0]);
  const auto* part =
      path.size() == 2 ? std::get_if<int64_t>(&path[1]) : nullptr;
  if (first != nullptr && part != nullptr) {
    const auto whole = side.parts.find(*first);
    if (whole != side.parts.end() && *part >= 0 &&
        *part < std::ssize(whole->second) && whole->second[*part] != nullptr) {
      return {key, std::exchange(whole->second[*part], nullptr)};
    }
  }
  // A position says less than the name of the argument in Python.
  if (const auto name = attrs.getAs<mlir::StringAttr>(kUserNameAttr);
      first == nullptr && name && !name.empty()) {
    key = name.str();
  }
  key = keys.Take(key).str();
  proto::TensorInfo& info = side.infos[key];
  info.set_dtype(DataTypeOf(type));
  *info.mutable_tensor_shape() = LowerShape(llvm::cast<mlir::ShapedType>(type));
  return {key, info.mutable_name()};
}

absl::Status SignatureBuilder::CheckIsWhole(const Side& side) {
  for (const auto& [key, names] : side.parts) {
    for (const auto [i, name] : llvm::enumerate(names)) {
      if (name == nullptr) continue;
      return Invalid(Quoted(kSignatureAttr), " has the ", side.noun, " ",
                     Quoted(key), ", and the function lacks its part ", i);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Values> SignatureBuilder::AddInputs() {
  RETURN_IF_ERROR(Within(
      LowerMessage(function_->getAttr(kSignatureAttr), /*depth=*/0, signature_),
      "attribute", kSignatureAttr));
  if (signature_.method_name().empty())
    signature_.set_method_name(kDefaultMethod);
  llvm::SmallVector<unsigned> fed;
  for (unsigned i = 0; i < function_.getNumArguments(); ++i) {
    if (!BoundSymbol(function_, i)) fed.push_back(i);
  }
  Side side = OpenSide("input", *signature_.mutable_inputs(), fed.size());
  NameSet keys = KeysOf(side.infos, function_.getContext());
  Values arguments(function_.getNumArguments());
  for (const auto [index, tensor] : llvm::zip_equal(fed, side.tensors)) {
    const mlir::Type type = function_.getArgumentTypes()[index];
    const auto [key, mention] =
        Describe(function_.getArgAttrDict(index), type, side, keys);
    NodeSpec spec = {
        .op = "Placeholder", .results = {type}, .location = function_.getLoc()};
    spec.attrs.set("dtype", mlir::TypeAttr::get(PlainElement(type)));
    spec.attrs.set("shape", executor::ShapeOf(type));
    mlir::Operation* input = nodes_.Add(std::move(spec));
    nodes_.Name(
        input,
        NodeNameFor(tensor.empty() ? key : SplitGraphInput(tensor).node));
    arguments[index] = input->getResult(0);
    *mention = TensorNameOf(arguments[index]);
  }
  RETURN_IF_ERROR(CheckIsWhole(side));
  return arguments;
}

absl::StatusOr<proto::SignatureDef> SignatureBuilder::AddOutputs(
    const executor::BodyResults& results) {
  const mlir::Location place = function_.getLoc();
  // Whoever fetches an output must also run what has no name to be run by.
  Values waits = results.targets;
  if (results.last_effect) waits.push_back(results.last_effect);
  // Python would drop an edge straight from the output's own producer.
  if (!waits.empty())
    waits = {tfg::ControlResult(nodes_.AddNoOp(waits, place))};

  Side side =
      OpenSide("output", *signature_.mutable_outputs(), results.values.size());
  if (results.values.empty() && side.infos.empty())
    side.infos["done"].set_name("");
  for (const std::string& key : SortedKeys(side.infos)) {
    if (!side.infos[key].has_name()) continue;
    mlir::Operation* done = nodes_.AddNoOp(waits, place);
    nodes_.Name(done, NodeNameFor(key));
    side.infos[key].set_name(tfg::NodeName(done));
  }
  NameSet keys = KeysOf(side.infos, function_.getContext());
  for (const auto [index, result, tensor] :
       llvm::enumerate(results.values, side.tensors)) {
    const mlir::Type type = function_.getResultTypes()[index];
    const auto [key, mention] =
        Describe(function_.getResultAttrDict(index), type, side, keys);
    const std::string name =
        NodeNameFor(tensor.empty() ? key : SplitGraphInput(tensor).node);
    mlir::Value value = result;
    mlir::Operation* producer = value.getDefiningOp();
    if (!waits.empty() || executor::IsRef(type) || nodes_.IsShared(producer) ||
        !nodes_.Offer(producer, name)) {
      producer = nodes_.AddIdentity({value}, waits, place);
      nodes_.Name(producer, name);
      value = producer->getResult(0);
    }
    *mention = TensorNameOf(value);
  }
  RETURN_IF_ERROR(CheckIsWhole(side));
  return std::move(signature_);
}

}  // namespace graphlift::saved_model
