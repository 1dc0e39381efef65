#include "mlir_bridge/passes/freeze/object_graph.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "proto/saved_model/signatures.h"

namespace graphlift::passes {
namespace {

using Reference = proto::TrackableObjectGraph::TrackableObject::ObjectReference;

// Keeps the names of a long chain of objects from taking quadratic space.
constexpr size_t kLongestListedPath = 1024;

bool Exists(const proto::SavedObjectGraph& objects, int id) {
  return id >= 0 && id < objects.nodes_size();
}

// Appends the path of each tensor, in the order in which Python flattens them.
void Flatten(const proto::StructuredValue& value, NestPath& path,
             std::vector<NestPath>& paths) {
  const auto enter = [&](NestPath::value_type step,
                         const proto::StructuredValue& item) {
    path.push_back(std::move(step));
    Flatten(item, path, paths);
    path.pop_back();
  };
  if (value.has_tensor_spec_value() || value.has_bounded_tensor_spec_value())
    paths.push_back(path);
  const auto& items = value.has_list_value() ? value.list_value().values()
                                             : value.tuple_value().values();
  for (int i = 0; i < items.size(); ++i) enter(int64_t{i}, items[i]);
  for (const std::string& key : SortedKeys(value.dict_value().fields()))
    enter(key, value.dict_value().fields().at(key));
  for (const proto::PairValue& field : value.named_tuple_value().values())
    enter(field.key(), field.value());
}

std::vector<NestPath> OrPositions(std::vector<NestPath> paths, size_t count) {
  if (paths.size() == count) return paths;
  paths.clear();
  while (paths.size() < count)
    paths.push_back({static_cast<int64_t>(paths.size())});
  return paths;
}

}  // namespace

const proto::SavedObject* FindObject(const proto::SavedObjectGraph& objects,
                                     std::string_view path) {
  int id = 0;
  while (Exists(objects, id) && !path.empty()) {
    // A name may have dots of its own.
    const Reference* longest = nullptr;
    for (const Reference& child : objects.nodes(id).children()) {
      std::string_view rest = path;
      if (absl::ConsumePrefix(&rest, child.local_name()) &&
          (rest.empty() || rest.starts_with('.')) &&
          (longest == nullptr ||
           child.local_name().size() > longest->local_name().size())) {
        longest = &child;
      }
    }
    if (longest == nullptr) return nullptr;
    path = absl::StripPrefix(path.substr(longest->local_name().size()), ".");
    id = longest->node_id();
  }
  return Exists(objects, id) ? &objects.nodes(id) : nullptr;
}

std::vector<std::string> TracesOf(const proto::SavedObject& object) {
  if (object.has_bare_concrete_function())
    return {object.bare_concrete_function().concrete_function_name()};
  const auto& traces = object.function().concrete_functions();
  return {traces.begin(), traces.end()};
}

std::vector<std::string> ListFunctions(const proto::SavedObjectGraph& objects) {
  if (objects.nodes().empty()) return {};
  std::vector<std::string> functions;
  std::vector<bool> is_seen(objects.nodes_size());
  is_seen[0] = true;
  std::vector<std::pair<int, std::string>> pending = {{0, ""}};
  for (size_t next = 0; next < pending.size(); ++next) {
    const auto [id, path] = std::move(pending[next]);
    const proto::SavedObject& object = objects.nodes(id);
    if (object.has_function() || object.has_bare_concrete_function()) {
      if (!TracesOf(object).empty()) functions.push_back(path);
      continue;
    }
    if (object.has_resource() || path.size() > kLongestListedPath) continue;
    for (const Reference& child : object.children()) {
      if (!Exists(objects, child.node_id()) || is_seen[child.node_id()] ||
          (id == 0 && child.local_name() == "signatures")) {
        continue;
      }
      is_seen[child.node_id()] = true;
      pending.emplace_back(
          child.node_id(),
          absl::StrCat(path, id == 0 ? "" : ".", child.local_name()));
    }
  }
  return functions;
}

std::vector<NestPath> ArgumentPaths(const proto::SavedConcreteFunction& trace,
                                    size_t count) {
  std::vector<NestPath> paths;
  NestPath path;
  // The positional arguments, and then those with keywords.
  for (const proto::StructuredValue& group :
       trace.canonicalized_input_signature().tuple_value().values()) {
    Flatten(group, path, paths);
  }
  return OrPositions(std::move(paths), count);
}

std::vector<NestPath> ResultPaths(const proto::SavedConcreteFunction& trace,
                                  size_t count) {
  std::vector<NestPath> paths;
  NestPath path;
  Flatten(trace.output_signature(), path, paths);
  return OrPositions(std::move(paths), count);
}

std::string KeyOf(const NestPath& path, std::string_view noun) {
  if (path.empty()) return absl::StrCat(noun, "_0");
  const std::string steps =
      absl::StrJoin(path, "_", [](std::string* out, const auto& step) {
        std::visit([&](const auto& part) { absl::StrAppend(out, part); }, step);
      });
  return std::holds_alternative<int64_t>(path[0])
             ? absl::StrCat(noun, "_", steps)
             : steps;
}

}  // namespace graphlift::passes
