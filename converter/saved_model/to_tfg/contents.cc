#include "converter/saved_model/to_tfg/contents.h"

#include <algorithm>
#include <utility>

#include "converter/executor/to_tfg/describe_node.h"
#include "converter/executor/to_tfg/to_tfg.h"
#include "converter/executor/types.h"
#include "converter/saved_model/names.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/dialect/nodes.h"
#include "mlir_bridge/graph/calls.h"
#include "mlir_bridge/values/describe.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/tensor_access.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::saved_model {
namespace {

using mlir::func::FuncOp;

bool AreCompatible(mlir::Type left, mlir::Type right) {
  return PlainElement(left) == PlainElement(right) &&
         mlir::succeeded(mlir::verifyCompatibleShape(left, right));
}

bool IsPath(mlir::Attribute attr) {
  const auto steps = llvm::dyn_cast_if_present<mlir::ArrayAttr>(attr);
  return steps && llvm::all_of(steps, [](mlir::Attribute step) {
           const auto index = llvm::dyn_cast<mlir::IntegerAttr>(step);
           return index ? index.getType().isSignlessInteger(64)
                        : llvm::isa<mlir::StringAttr>(step);
         });
}

absl::StatusOr<Global> ReadGlobal(mlir::Operation* op,
                                  mlir::DictionaryAttr attrs) {
  const auto type = attrs.getAs<mlir::TypeAttr>("type");
  if (!type) return Invalid("it needs a 'type'");
  RETURN_IF_ERROR(executor::CheckTensorType(type.getValue()));
  Global global = {.op = op,
                   .type = llvm::cast<mlir::TensorType>(type.getValue()),
                   .value = attrs.getAs<mlir::TypedAttr>("value"),
                   .is_mutable = attrs.contains("is_mutable")};
  if (attrs.contains("value") &&
      (!global.value || !IsTensorAttr(global.value) ||
       !AreCompatible(global.value.getType(), global.type))) {
    return Invalid("its 'value' must be a tensor of ", Describe(global.type));
  }
  return global;
}

class Reader {
 public:
  absl::StatusOr<Contents> Read(mlir::ModuleOp module) && {
    for (FuncOp function : module.getOps<FuncOp>())
      functions_[function.getSymNameAttr()] = function;
    for (mlir::Operation& op : *module.getBody()) {
      absl::Status status = ReadOp(&op);
      if (!status.ok()) return AtPlace(status, PlaceOf(&op));
    }
    for (FuncOp function : module.getOps<FuncOp>())
      RETURN_IF_ERROR(executor::AtFunction(ReadFunction(function), function));
    for (FuncOp function : module.getOps<FuncOp>())
      RETURN_IF_ERROR(executor::AtFunction(CheckCallees(function), function));
    std::ranges::stable_partition(contents_.initializers, [](FuncOp function) {
      return function->getAttr(kInitializerTypeAttr) ==
             mlir::StringAttr::get(function.getContext(), kRestoreOp);
    });
    return std::move(contents_);
  }

 private:
  absl::Status ReadOp(mlir::Operation* op) {
    const llvm::StringRef kind = op->getName().getStringRef();
    if (kind != kGlobalOp && kind != kAssetOp && kind != kInitializerOp)
      return absl::OkStatus();
    contents_.ops.insert(op);
    const mlir::DictionaryAttr attrs = tfg::AttrsWithProperties(op);
    if (kind == kInitializerOp) return ReadInitializers(attrs);
    const auto name = attrs.getAs<mlir::StringAttr>("sym_name");
    if (!name || name.empty())
      return Invalid(Quoted(kind), " needs a 'sym_name'");
    if (kind == kGlobalOp) {
      const absl::StatusOr<Global> global = ReadGlobal(op, attrs);
      if (global.ok()) contents_.globals.insert({name, *global});
      return Within(global.status(), "global tensor", name.strref());
    }
    const auto file = attrs.getAs<mlir::StringAttr>("filename");
    if (!file || !(file.strref().starts_with(kAssetFolder) ||
                   file == kCheckpointAsset)) {
      return Invalid("asset ", Quoted(name.strref()),
                     ": its 'filename' must start with ", Quoted(kAssetFolder));
    }
    contents_.assets[name] = file.getValue();
    return absl::OkStatus();
  }

  absl::Status ReadInitializers(mlir::DictionaryAttr attrs) {
    const auto listed = attrs.getAs<mlir::ArrayAttr>("initializers");
    if (!listed) return Invalid("it needs the list 'initializers'");
    for (const mlir::Attribute item : listed) {
      const auto symbol = llvm::dyn_cast<mlir::FlatSymbolRefAttr>(item);
      FuncOp function = symbol ? functions_.lookup(symbol.getAttr()) : nullptr;
      if (!function)
        return Invalid("the initializer ", Describe(item), " is no function");
      if (contents_.ops.insert(function).second)
        contents_.initializers.push_back(function);
    }
    return absl::OkStatus();
  }

  absl::Status ReadFunction(FuncOp function) {
    const bool is_initializer = contents_.ops.contains(function);
    const mlir::Attribute stated = function->getAttr(kExportedNamesAttr);
    const auto names = llvm::dyn_cast_if_present<mlir::ArrayAttr>(stated);
    if (stated &&
        !(names && llvm::all_of(names, llvm::IsaPred<mlir::StringAttr>)))
      return Invalid(Quoted(kExportedNamesAttr), " must be a list of strings");
    if (!is_initializer && (!names || names.empty())) {
      function->removeAttr(kExportedNamesAttr);
      for (unsigned i = 0; i < function.getNumArguments(); ++i) {
        if (function.getArgAttr(i, kBoundInputAttr))
          return Invalid("only an exported function can have a bound input");
      }
      return absl::OkStatus();
    }
    if (function.isExternal())
      return Invalid("it is exported, and has no body");
    RETURN_IF_ERROR(executor::CheckSignature(function));
    for (unsigned i = 0; i < function.getNumArguments(); ++i) {
      if (function.getArgAttr(i, kBoundInputAttr) || is_initializer) {
        RETURN_IF_ERROR(CheckBinding(function, i));
      } else if (!IsPath(function.getArgAttr(i, kIndexPathAttr))) {
        return Invalid("argument ", i,
                       " needs an 'index_path' of strings and "
                       "integers, or a 'bound_input'");
      }
    }
    if (is_initializer) {
      if (function.getNumResults() == 0) return absl::OkStatus();
      return Invalid("an initializer has no results");
    }
    for (unsigned i = 0; i < function.getNumResults(); ++i) {
      if (!IsPath(function.getResultAttr(i, kIndexPathAttr)))
        return Invalid("result ", i,
                       " needs an 'index_path' of strings and integers");
    }
    contents_.ops.insert(function);
    Signature& signature = contents_.signatures.emplace_back(function);
    for (const auto name : names.getAsRange<mlir::StringAttr>()) {
      if (!keys_.insert(name).second || name.str() == kInitSignature)
        return Invalid("the exported name ", Quoted(name.strref()),
                       " is taken");
      signature.keys.push_back(name.str());
    }
    return absl::OkStatus();
  }

  absl::Status CheckBinding(FuncOp function, unsigned index) {
    const mlir::StringAttr symbol = BoundSymbol(function, index);
    if (!symbol)
      return Invalid("argument ", index, " must be bound to a symbol");
    const mlir::Type type = function.getArgumentTypes()[index];
    bool fits = DataTypeOf(type) == proto::DT_STRING;
    if (const auto* global = contents_.globals.find(symbol);
        global != contents_.globals.end()) {
      fits = executor::IsResource(type) &&
             llvm::all_of(executor::Subtypes(type), [&](mlir::Type held) {
               return AreCompatible(held, global->second.type);
             });
    } else if (!contents_.assets.contains(symbol)) {
      return Invalid("argument ", index, " is bound to ",
                     Quoted(symbol.strref()),
                     ", which is no global tensor and no asset");
    }
    if (fits) return absl::OkStatus();
    return Invalid("argument ", index, " has the type ", Describe(type),
                   ", which does not fit ", Quoted(symbol.strref()));
  }

  // An exported function becomes a part of the graph, which nothing can call.
  absl::Status CheckCallees(FuncOp function) {
    absl::Status status;
    function.getBody().walk([&](mlir::Operation* op) {
      for (const mlir::StringAttr name : Callees(op)) {
        if (const FuncOp callee = functions_.lookup(name);
            callee && contents_.ops.contains(callee)) {
          status.Update(AtPlace(Invalid("it calls ", Quoted(name.strref()),
                                        ", which is exported"),
                                PlaceOf(op)));
        }
      }
    });
    return status;
  }

  Contents contents_;
  llvm::DenseMap<mlir::StringAttr, FuncOp> functions_;
  llvm::DenseSet<mlir::StringAttr> keys_;
};

}  // namespace

absl::StatusOr<Contents> ReadContents(mlir::ModuleOp module) {
  return Reader().Read(module);
}

mlir::StringAttr BoundSymbol(FuncOp function, unsigned index) {
  const auto symbol = function.getArgAttrOfType<mlir::FlatSymbolRefAttr>(
      index, kBoundInputAttr);
  return symbol ? symbol.getAttr() : nullptr;
}

}  // namespace graphlift::saved_model
