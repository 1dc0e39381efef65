// The functions of a TF2 model's object graph, by their paths in Python, and
// the structure of their arguments and results.

#ifndef GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_OBJECT_GRAPH_H_
#define GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_OBJECT_GRAPH_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "graphlift/proto/object_graph.pb.h"

namespace graphlift::passes {

// Takes a path of attributes such as "encoder.call". Null if there is none.
const proto::SavedObject* FindObject(const proto::SavedObjectGraph& objects,
                                     std::string_view path);

// The functions of the library that the object is, one for each way in which it
// was traced.
std::vector<std::string> TracesOf(const proto::SavedObject& object);

// The shortest path of each function, but for the signatures and those that
// serve a resource.
std::vector<std::string> ListFunctions(const proto::SavedObjectGraph& objects);

// Leads to a tensor through nested lists and dictionaries.
using NestPath = std::vector<std::variant<int64_t, std::string>>;

// These give `count` paths, which are just positions unless the structure
// consists of that many plain tensors.
std::vector<NestPath> ArgumentPaths(const proto::SavedConcreteFunction& trace,
                                    size_t count);
std::vector<NestPath> ResultPaths(const proto::SavedConcreteFunction& trace,
                                  size_t count);

// A signature's key: "y" for ["y"], and with the `noun` "output", "output_0"
// for [] or [0] and "output_1_y" for [1, "y"].
std::string KeyOf(const NestPath& path, std::string_view noun);

}  // namespace graphlift::passes

#endif  // GRAPHLIFT_MLIR_BRIDGE_PASSES_FREEZE_OBJECT_GRAPH_H_
