#include "mlir_bridge/passes/prune/liveness.h"

#include <utility>

#include "proto/ops/tensor_name.h"

namespace graphlift::passes {

Liveness::Liveness(const BodyEdit& nodes, Feeds* feeds)
    : nodes_(nodes),
      feeds_(feeds),
      live_([this](const Source& source) { return !IsFed(source); }) {}

Source Liveness::Find(llvm::StringRef text) const {
  if (mlir::Operation* node = nodes_.Find(text)) return {.node = node};
  return {.node = nodes_.Find(nodes_.body().NodeIn(text)),
          .port = PortNumber(SplitGraphInput(text).port).value_or(0)};
}

void Liveness::AddDependencies(std::vector<Dependency> dependencies) {
  for (Dependency& dependency : dependencies) {
    for (const std::string& trigger : dependency.triggers)
      triggered_[Find(trigger).node].push_back(needs_.size());
    needs_.push_back(std::move(dependency.needs));
  }
}

void Liveness::Keep(const Source& source) {
  Mark(source);
  while (followed_ < live_.nodes().size()) {
    mlir::Operation* node = live_.nodes()[followed_++];
    for (const size_t dependency : triggered_.lookup(node)) {
      for (const std::string& name : std::exchange(needs_[dependency], {}))
        Mark(Find(name));
    }
  }
}

std::vector<mlir::Operation*> Liveness::DeadNodes() const {
  std::vector<mlir::Operation*> nodes = nodes_.body().Nodes();
  std::erase_if(nodes, [&](mlir::Operation* node) { return IsLive(node); });
  return nodes;
}

void Liveness::Mark(const Source& source) {
  if (source.node != nullptr && !IsFed(source)) live_.Add(source.node);
}

bool Liveness::IsFed(const Source& source) {
  if (feeds_ == nullptr) return false;
  auto* fed = feeds_->find(source.node);
  if (fed == feeds_->end()) return false;
  if (source.port == kControlPort) return true;
  Feed& feed = fed->second;
  if (feed.is_whole) feed.ports.insert(source.port);
  return feed.ports.contains(source.port);
}

}  // namespace graphlift::passes
