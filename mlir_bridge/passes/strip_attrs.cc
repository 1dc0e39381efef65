#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir_bridge/graph/attributes.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/graph/generalize.h"
#include "mlir_bridge/passes/graph_pass.h"
#include "mlir_bridge/passes/passes.h"
#include "proto/base/status.h"

namespace graphlift::passes {

#define GEN_PASS_DEF_STRIPATTRS
#include "mlir_bridge/passes/passes.h.inc"

namespace {

absl::Status CheckRemoval(mlir::Operation* node, const std::string& key,
                          GraphEdit& edit) {
  const OpInfo* op = edit.op(node);
  if (op == nullptr || !op->FindAttr(key) || IsAtDefault(node, *op, key))
    return absl::OkStatus();
  if (!op->FindDefault(key) || op->ShapesSignature(key)) {
    return AtNode(Invalid("op ", Quoted(op->name()),
                          " cannot do without attribute ", Quoted(key)),
                  node);
  }
  edit.report().Warn(absl::StrCat(
      "attribute ", Quoted(key), " of op ", Quoted(op->name()),
      " falls back to its default, which may change what the graph computes"));
  return absl::OkStatus();
}

// Whether a node, the function or one of its arguments has the attribute.
bool HasAttr(Body body, llvm::StringRef key) {
  for (mlir::Operation* node : body.Nodes()) {
    if (FindAttr(node, key)) return true;
  }
  if (!body.function()) return false;
  bool is_found = false;
  const auto look = [&](llvm::StringRef other, mlir::Attribute value) {
    is_found |= other == key;
    return value;
  };
  RewriteFunctionAttrs(body.function(), look);
  RewriteArgumentAttrs(body.function(), look);
  return is_found;
}

class StripAttrs : public impl::StripAttrsBase<StripAttrs> {
 public:
  using Base::Base;

 private:
  absl::Status Check(const Graphs& graphs) override {
    if (names.empty())
      return Invalid("name the attributes, as in strip-attrs{names=_class}");
    if (graphs.empty()) return absl::OkStatus();
    const std::vector<Body> bodies = AllBodies(graphs);
    for (const std::string& key : names) {
      if (llvm::none_of(bodies, [&](Body body) { return HasAttr(body, key); }))
        graphs.front()->report().Warn("nothing has the attribute " +
                                      Quoted(key));
    }
    return absl::OkStatus();
  }

  absl::Status Apply(GraphEdit& edit) override {
    int64_t removed = 0;
    const auto strip = [&](llvm::StringRef key,
                           mlir::Attribute value) -> mlir::Attribute {
      if (!llvm::is_contained(*names, key)) return value;
      ++removed;
      return nullptr;
    };
    for (const Body body : edit.bodies()) {
      const int64_t earlier = removed;
      for (mlir::Operation* node : body.Nodes()) {
        for (const std::string& key : names) {
          if (!FindAttr(node, key)) continue;
          RETURN_IF_ERROR(CheckRemoval(node, key, edit));
          RemoveAttr(node, key);
          ++removed;
        }
      }
      if (!body.function()) continue;
      if (removed != earlier) GeneralizeIfNeeded(edit, body);
      RewriteFunctionAttrs(body.function(), strip);
      RewriteArgumentAttrs(body.function(), strip);
    }
    edit.report().Count("removed # attribute(s)", removed);
    return absl::OkStatus();
  }
};

}  // namespace
}  // namespace graphlift::passes
