#include "converter/compare/place.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "proto/base/status.h"

namespace graphlift::compare {

void Place::Locate(Difference& difference) const {
  if (parent == nullptr) return;
  parent->Locate(difference);
  std::string& path = difference.path;
  const std::string_view dot = path.empty() ? "" : ".";
  switch (step) {
    case Step::kField:
      return absl::StrAppend(&path, dot, name);
    case Step::kIndex:
      return absl::StrAppend(&path, "[", number, "]");
    case Step::kStringKey:
      return absl::StrAppend(&path, "[", Quoted(name), "]");
    case Step::kNumberKey:
      return absl::StrAppend(&path, "[", name, "]");
    case Step::kUnknownField:
      return absl::StrAppend(&path, dot, "<unknown field ", number, ">");
    case Step::kMetaGraph:
      difference.meta_graph = name;
      break;
    case Step::kFunction:
      difference.function = name;
      break;
    case Step::kNode:
      difference.node = name;
      break;
  }
  path.clear();
}

}  // namespace graphlift::compare
