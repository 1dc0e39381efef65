#include "proto/ops/op_info.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace graphlift {
namespace {

template <typename Parts>
auto NameAt(const Parts& parts) {
  return [&parts](int i) -> std::string_view { return parts[i].name(); };
}

template <typename Parts>
std::vector<int> SortByName(const Parts& parts) {
  std::vector<int> positions(parts.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::sort(positions, {}, [name = NameAt(parts)](int i) {
    return std::pair(name(i), i);
  });
  return positions;
}

template <typename Parts>
std::optional<int> FindByName(const Parts& parts,
                              const std::vector<int>& sorted,
                              std::string_view name) {
  const auto found = std::ranges::lower_bound(sorted, name, {}, NameAt(parts));
  if (found == sorted.end() || parts[*found].name() != name)
    return std::nullopt;
  return *found;
}

template <typename Args>
bool HasRef(const Args& args) {
  return std::ranges::any_of(args, &proto::OpDef::ArgDef::is_ref);
}

}  // namespace

OpInfo::OpInfo(proto::OpDef definition, OpOrigin origin)
    : definition_(std::move(definition)),
      origin_(origin),
      takes_ref_(HasRef(definition_.input_arg())),
      gives_ref_(HasRef(definition_.output_arg())),
      attrs_(SortByName(definition_.attr())),
      outputs_(SortByName(definition_.output_arg())) {
  for (int i = 0; i < definition_.attr_size(); ++i) {
    if (definition_.attr(i).has_default_value()) defaulted_attrs_.push_back(i);
  }
  for (const auto* args :
       {&definition_.input_arg(), &definition_.output_arg()}) {
    for (const proto::OpDef::ArgDef& arg : *args) {
      for (const std::string* name :
           {&arg.type_attr(), &arg.number_attr(), &arg.type_list_attr()}) {
        if (!name->empty()) tied_attrs_.insert(*name);
      }
    }
  }
}

const proto::OpDef::AttrDef* OpInfo::FindAttr(std::string_view name) const {
  const std::optional<int> found = FindByName(definition_.attr(), attrs_, name);
  return found ? &definition_.attr(*found) : nullptr;
}

const proto::AttrValue* OpInfo::FindDefault(std::string_view name) const {
  const proto::OpDef::AttrDef* declared = FindAttr(name);
  return declared != nullptr && declared->has_default_value()
             ? &declared->default_value()
             : nullptr;
}

std::optional<int> OpInfo::FindOutput(std::string_view name) const {
  return FindByName(definition_.output_arg(), outputs_, name);
}

bool IsList(const proto::OpDef::ArgDef& arg) {
  return !arg.number_attr().empty() || !arg.type_list_attr().empty();
}

std::string_view CounterOf(const proto::OpDef::ArgDef& arg) {
  return arg.number_attr().empty() ? arg.type_list_attr() : arg.number_attr();
}

}  // namespace graphlift
