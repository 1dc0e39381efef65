#include "converter/frontend/look.h"

#include <utility>

#include "absl/strings/match.h"
#include "graphlift/shapes.h"
#include "graphlift/signature.h"

namespace graphlift::frontend {
namespace {

absl::StatusOr<std::string> DrawAsItIs(const Model& model,
                                       const DrawRequest& request) {
  if (!request.draw.shapes) return DrawModel(model, request.draw);
  const absl::StatusOr<Model> shaped =
      InferShapes(model, {.ops = request.draw.ops});
  if (!shaped.ok()) return shaped.status();
  return DrawModel(*shaped, request.draw);
}

absl::StatusOr<std::string> DrawSignature(const Model& model,
                                          DrawRequest request) {
  const absl::StatusOr<Model> part = ExtractSignature(
      model, {.signature = request.signature, .ops = request.draw.ops});
  if (!part.ok()) return part.status();
  request.draw.layers = true;
  return DrawAsItIs(*part, request);
}

}  // namespace

absl::StatusOr<std::string> Describe(const Model& whole, InfoRequest request) {
  const proto::OpList& ops = request.describe.ops;
  absl::StatusOr<Model> model = whole;
  if (!request.signature.empty())
    model =
        ExtractSignature(whole, {.signature = request.signature, .ops = ops});
  if (model.ok() && request.infer_shapes) {
    auto layers = MeasureLayers(*model, {.ops = ops});
    if (!layers.ok()) return layers.status();
    request.describe.layers = *std::move(layers);
    model = InferShapes(*model, {.ops = ops});
  }
  if (!model.ok()) return model.status();
  return DescribeModel(*model, request.describe);
}

absl::StatusOr<std::string> Draw(const Model& model,
                                 const DrawRequest& request) {
  if (!request.signature.empty()) return DrawSignature(model, request);
  if (model.kind() != ModelKind::kSavedModel || request.main_graph ||
      !request.draw.function.empty()) {
    return DrawAsItIs(model, request);
  }
  absl::StatusOr<std::string> layers = DrawSignature(model, request);
  if (layers.ok()) return layers;
  // There may be no default signature, or the node may lie outside it.
  absl::StatusOr<std::string> whole = DrawAsItIs(model, request);
  if (whole.ok() && request.draw.warn && request.draw.around.empty() &&
      absl::StrContains(layers.status().message(), "the option `signature`")) {
    request.draw.warn(
        model.source().path +
        ": warning: this is the main graph, since no signature is the "
        "default; --signature draws the layers of one");
  }
  return whole;
}

}  // namespace graphlift::frontend
