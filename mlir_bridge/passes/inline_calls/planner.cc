#include "mlir_bridge/passes/inline_calls/planner.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir_bridge/graph/specialize.h"
#include "mlir_bridge/graph/walk.h"
#include "proto/base/status.h"

namespace graphlift::passes {
namespace {

constexpr int kMostNodes = 4'000'000;
constexpr int kMostEdges = 16'000'000;
// A protobuf could not hold more.
constexpr double kMostRepeatedBytes = 2.0 * (1 << 30);
// Nodes and edges in the instances of a function beyond its first.
constexpr size_t kMostInFurtherInstances = 500'000;

}  // namespace

void Planner::Size::Add(const Size& other) {
  nodes += other.nodes;
  edges += other.edges;
  bytes += other.bytes;
}

absl::StatusOr<Outline> Planner::Plan(Body body) {
  const auto is_call = [&](mlir::Operation& op) { return IsCall(&op, graph_); };
  if (llvm::none_of(body.block(), is_call)) return Outline();

  Instance root;
  std::vector<Visit> visits = {Begin(body, root, nullptr)};
  while (!visits.empty()) {
    const Visit& visit = visits.back();
    if (visit.next < visit.instance->callee.outline.nodes.size()) {
      RETURN_IF_ERROR(Step(visits));
      continue;
    }
    if (visit.instance != &root) Finish(*visit.instance);
    being_visited_.erase(visit.function);
    visits.pop_back();
  }
  Outline& outline = root.callee.outline;
  for (const Call& call : outline.calls) {
    added_.Add(sizes_[call.callee]);
    RETURN_IF_ERROR(AtNode(CheckLimits(), call.node));
  }
  FindEffects(outline, graph_);
  if (tfg::FuncOp function = body.function())
    unedited_[function] = function.clone();
  return std::move(outline);
}

Planner::Visit Planner::Begin(Body body, Instance& instance,
                              mlir::Operation* function) {
  Visit visit = {.instance = &instance, .function = function};
  instance.callee.outline.nodes = EarliestFirst(body, [&](auto* node) {
    visit.on_cycle.insert(node);
    instance.obstacle.Update(
        Invalid("node ", Quoted(tfg::NodeName(node)), " is on a cycle"));
  });
  return visit;
}

absl::Status Planner::Step(std::vector<Visit>& visits) {
  Visit& visit = visits.back();
  Outline& outline = visit.instance->callee.outline;
  mlir::Operation* node = outline.nodes[visit.next];
  const auto pass_over = [&](const absl::Status& cause) {
    if (!cause.ok()) WarnOfStaying(node, cause);
    ++visit.next;
    return absl::OkStatus();
  };
  if (!IsCall(node, graph_)) return pass_over(absl::OkStatus());
  if (visit.on_cycle.contains(node))
    return pass_over(Invalid("it is on a cycle"));
  absl::StatusOr<CallTarget> target = TargetOf(node, graph_);
  if (!target.ok()) return pass_over(target.status());
  const llvm::StringRef name = target->function.getSymName();
  if (being_visited_.contains(target->function)) {
    return AtNode(Invalid("the function ", Quoted(name),
                          " is recursive, so it cannot be inlined"),
                  node);
  }
  std::unique_ptr<Instance>& instance =
      instances_[{target->function, target->bindings}];
  if (!instance) {
    instance = std::make_unique<Instance>();
    return AtNode(Instantiate(*target, *instance, visits), node);
  }
  if (!instance->obstacle.ok())
    return pass_over(Within(instance->obstacle, "function", name));
  const absl::Status fit = CheckFit(node, *instance->callee.function, graph_);
  if (!fit.ok()) return pass_over(fit);
  for (const std::string& lost : LostByInlining(node, target->function)) {
    graph_.report().Warn(
        absl::StrCat("inlining the function ", Quoted(name), " loses ", lost));
  }
  outline.calls.push_back({node, &instance->callee});
  return pass_over(absl::OkStatus());
}

absl::Status Planner::Instantiate(const CallTarget& target, Instance& instance,
                                  std::vector<Visit>& visits) {
  const auto unedited = unedited_.find(target.function);
  tfg::FuncOp function =
      unedited != unedited_.end() ? *unedited->second : target.function;
  auto copy = Specialize(graph_, function, target.bindings, &growth_);
  if (instantiated_.insert(target.function).second) {
    for (mlir::Operation* node : Body(function).Nodes())
      unrepeated_bytes_ += BytesOf(node->getRawDictionaryAttrs());
  } else {
    mlir::Block& block = (copy.ok() ? **copy : function).getBlock();
    further_instances_size_ += block.getNumArguments();
    for (mlir::Operation& op : block)
      further_instances_size_ += op.getNumResults() + op.getNumOperands() + 1;
    if (further_instances_size_ > kMostInFurtherInstances) {
      return Invalid("the instances of generic functions pass the limit of ",
                     kMostInFurtherInstances, " nodes and edges");
    }
  }
  if (!copy.ok()) {
    instance.obstacle = copy.status();
    return absl::OkStatus();
  }
  instance.callee.function = *std::move(copy);
  being_visited_.insert(target.function);
  visits.push_back(
      Begin(Body(*instance.callee.function), instance, target.function));
  return absl::OkStatus();
}

void Planner::Finish(Instance& instance) {
  Callee& callee = instance.callee;
  if (instance.obstacle.ok()) instance.obstacle = Analyze(callee, graph_);
  if (!instance.obstacle.ok()) return;
  Size size = {.edges = static_cast<double>(callee.outputs().size())};
  for (mlir::Operation* node : callee.outline.nodes) {
    size.Add({.nodes = 1,
              .edges = node->getNumOperands() + node->getNumResults() - 1.0,
              .bytes = BytesOf(node->getRawDictionaryAttrs())});
  }
  for (const Call& call : callee.outline.calls) size.Add(sizes_[call.callee]);
  sizes_[&callee] = size;
}

absl::Status Planner::CheckLimits() const {
  constexpr std::string_view kCause = "inlining would pass the limit of ";
  if (added_.nodes > kMostNodes) return Invalid(kCause, kMostNodes, " nodes");
  if (added_.edges > kMostEdges) return Invalid(kCause, kMostEdges, " edges");
  if (added_.bytes - unrepeated_bytes_ > kMostRepeatedBytes)
    return Invalid(kCause, "2 GiB of repeated weights and attributes");
  return absl::OkStatus();
}

void Planner::WarnOfStaying(mlir::Operation* call, const absl::Status& cause) {
  if (staying_ == StayingCalls::kSilent) return;
  const absl::Status warning =
      AtNode(Invalid("the call is not inlined: ", cause.message()), call);
  graph_.report().Warn(std::string(warning.message()));
}

// About what the attribute takes in a protobuf.
double Planner::BytesOf(mlir::Attribute attr) {
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attr))
    return static_cast<double>(text.size());
  if (const auto known = bytes_.find(attr); known != bytes_.end())
    return known->second;
  size_t own = 2;
  if (auto blob = llvm::dyn_cast<mlir::DenseResourceElementsAttr>(attr)) {
    own += blob.getData().size();
  } else if (const auto texts =
                 llvm::dyn_cast<mlir::DenseStringElementsAttr>(attr)) {
    for (const llvm::StringRef text : texts.getRawStringData())
      own += text.size() + 2;
  } else if (const auto dense = llvm::dyn_cast<mlir::DenseElementsAttr>(attr)) {
    own += dense.getRawData().size();
  } else if (const auto other =
                 llvm::dyn_cast<tf_type::TensorProtoAttr>(attr)) {
    own += other.getValue().size();
  } else if (const auto shape = llvm::dyn_cast<tf_type::ShapeAttr>(attr)) {
    own += 4 * shape.getSizes().size();
  }
  auto bytes = static_cast<double>(own);
  attr.walkImmediateSubElements(
      [&](mlir::Attribute part) { bytes += BytesOf(part); }, [](mlir::Type) {});
  return bytes_[attr] = bytes;
}

}  // namespace graphlift::passes
