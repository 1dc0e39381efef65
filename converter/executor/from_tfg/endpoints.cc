#include "converter/executor/from_tfg/endpoints.h"

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>

#include "converter/executor/names.h"
#include "converter/executor/types.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"
#include "proto/ops/conventions.h"

namespace graphlift::executor {
namespace {

bool IsArgument(mlir::Operation* node) {
  return IsOp(node, {"_Arg", "_DeviceArg"});
}

bool IsResult(mlir::Operation* node) {
  return IsOp(node, {"_Retval", "_DeviceRetval"});
}

absl::StatusOr<std::vector<mlir::Operation*>> SortByIndex(
    const std::vector<mlir::Operation*>& nodes) {
  std::vector<mlir::Operation*> sorted(nodes.size());
  for (mlir::Operation* node : nodes) {
    const int64_t index =
        LowerInteger<int64_t>(FindAttr(node, "index")).value_or(-1);
    if (index < 0 || index >= std::ssize(nodes)) {
      return AtNode(Invalid("its 'index' must be from 0 to ", nodes.size() - 1),
                    node);
    }
    if (sorted[index] != nullptr) {
      return AtNode(Invalid("it has the same 'index' as ",
                            Quoted(tfg::NodeName(sorted[index]))),
                    node);
    }
    sorted[index] = node;
  }
  return sorted;
}

}  // namespace

absl::StatusOr<Endpoints> FindEndpoints(Body body) {
  Endpoints found;
  for (mlir::Operation* node : body.Nodes()) {
    if (IsArgument(node)) found.arguments.push_back(node);
    if (!IsResult(node)) continue;
    if (tfg::DataOperands(node).size() != 1 || !node->use_empty())
      return AtNode(Invalid("it must have one input and no consumer"), node);
    found.results.push_back(node);
  }
  ASSIGN_OR_RETURN(found.arguments, SortByIndex(found.arguments));
  ASSIGN_OR_RETURN(found.results, SortByIndex(found.results));
  return found;
}

mlir::NamedAttrList EndpointAttrs(mlir::Operation* node, Losses& losses) {
  mlir::NamedAttrList attrs;
  const bool is_endpoint = IsArgument(node) || IsResult(node);
  if (!is_endpoint &&
      !IsOp(node, {"Placeholder", "PlaceholderV2", "PlaceholderWithDefault"})) {
    return attrs;
  }
  for (const llvm::StringRef key : AttrKeysOf(node)) {
    if (!key.starts_with("_") ||
        llvm::is_contained<llvm::StringRef>(
            {kOutputShapesKey, kHandleTypesAttr, kHandleShapesAttr}, key)) {
      continue;
    }
    if (is_endpoint) {
      attrs.append((tfg::kTfAttrPrefix + key).str(), FindAttr(node, key));
    } else {
      losses.Note("the attributes of fed placeholders", key);
    }
  }
  if (const llvm::StringRef device = tfg::NodeDevice(node); !device.empty())
    attrs.append(kArgDeviceAttr,
                 mlir::StringAttr::get(node->getContext(), device));
  return attrs;
}

mlir::Type EndpointType(mlir::Operation* node, mlir::Type type) {
  mlir::Type element = KnownElementType(type);
  if (!element) return type;
  llvm::SmallVector<mlir::Type> subtypes;
  const Hint types(FindAttr(node, kHandleTypesAttr));
  const Hint shapes(FindAttr(node, kHandleShapesAttr));
  while (const auto held = types.Item(subtypes.size()).As<mlir::TypeAttr>()) {
    const mlir::Type plain = PlainElement(held.getValue());
    if (!plain) break;
    subtypes.push_back(WithShape(plain, shapes.Item(subtypes.size()).attr()));
  }
  if (IsResource(element) && !subtypes.empty())
    element =
        tf_type::DType::get(type.getContext(), proto::DT_RESOURCE, subtypes);
  const Hint stated = Hint(FindAttr(node, kOutputShapesKey)).Item(0);
  return WithShape(element,
                   stated && IsArgument(node) ? stated.attr() : ShapeOf(type));
}

}  // namespace graphlift::executor
