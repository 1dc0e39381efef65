#include "converter/executor/derived_attrs.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "converter/executor/types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir_bridge/dialect/tf_type.h"
#include "mlir_bridge/graph/arg_layout.h"
#include "mlir_bridge/graph/defaults.h"
#include "mlir_bridge/values/hints.h"
#include "mlir_bridge/values/message_attr.h"
#include "mlir_bridge/values/types.h"
#include "proto/base/status.h"

namespace graphlift::executor {
namespace {

// What an attribute is derived from.
enum Source {
  kArguments,      // The types or the count of what its OpDef ties to it.
  kResultShape,    // The shape of the first result.
  kResultShapes,   // Those of all results.
  kSubtype,        // The element type of what the first result holds.
  kSubtypeShape,   // The shape of that.
  kOperandGroups,  // No AttrValue: how many operands each input has.
  kResultGroups,   // The same for outputs.
  kRefusesRefs,    // No attribute: see `RefusesRefs`.
  kNoOpDef,        // No attribute: the op exists in the dialect alone.
};

struct Row {
  std::string_view op;
  std::string_view attribute;
  Source source;
};

// Sorted by op.
constexpr Row kRows[] = {
#include "converter/executor/derived_attributes.inc"
};

std::span<const Row> RowsOf(std::string_view op) {
  using Index = absl::flat_hash_map<std::string_view, std::span<const Row>>;
  static const absl::NoDestructor<Index> kByOp([] {
    Index index;
    for (const Row& row : kRows) {
      std::span<const Row>& rows = index[row.op];
      rows = {&row - rows.size(), rows.size() + 1};
    }
    return index;
  }());
  const auto found = kByOp->find(op);
  return found == kByOp->end() ? std::span<const Row>() : found->second;
}

using Args = google::protobuf::RepeatedPtrField<proto::OpDef::ArgDef>;
using Sizes = llvm::SmallVector<int32_t>;

std::optional<int32_t> CountIn(mlir::Attribute counter) {
  if (!counter) return std::nullopt;
  if (const auto types = llvm::dyn_cast<mlir::ArrayAttr>(counter))
    return types.size();
  const int32_t count = LowerInteger<int32_t>(counter).value_or(-1);
  return count < 0 ? std::nullopt : std::optional(count);
}

// Works out an op's attributes from its types.
class Deriver {
 public:
  Deriver(const TypedOp& op, const mlir::NamedAttrList& attrs)
      : op_(op),
        rows_(RowsOf(op.name)),
        attrs_(attrs),
        builder_(op.context),
        operand_groups_(Group(op.info.definition().input_arg(),
                              op.operands.size(), "operandSegmentSizes")),
        result_groups_(Group(op.info.definition().output_arg(),
                             op.results.size(), "resultSegmentSizes")) {}

  // Null if the types do not tell.
  mlir::Attribute Derive(std::string_view name, Source source) {
    if (source == kOperandGroups) return GroupsAttr(operand_groups_);
    if (source == kResultGroups) return GroupsAttr(result_groups_);
    if (source == kResultShapes) {
      return builder_.getArrayAttr(llvm::map_to_vector(op_.results, ShapeOf));
    }
    if (source == kArguments) {
      const mlir::Attribute value =
          FromGroups(name, op_.info.definition().input_arg(), operand_groups_,
                     op_.operands);
      return value ? value
                   : FromGroups(name, op_.info.definition().output_arg(),
                                result_groups_, op_.results);
    }
    if (op_.results.empty()) return {};
    if (source == kResultShape) return ShapeOf(op_.results.front());
    const llvm::ArrayRef<mlir::Type> held = Subtypes(op_.results.front());
    if (held.size() != 1) return {};
    return source == kSubtype ? ElementAttr(held[0]) : ShapeOf(held[0]);
  }

 private:
  // How much is taken on trust to split values into groups, least first.
  enum class Trust { kStored, kStated, kDefaults, kEvenSplit };

  static mlir::Attribute ElementAttr(mlir::Type type) {
    const mlir::Type element = PlainElement(type);
    return element ? mlir::TypeAttr::get(element) : nullptr;
  }

  mlir::Attribute GroupsAttr(const std::optional<Sizes>& sizes) {
    return sizes ? builder_.getDenseI32ArrayAttr(*sizes) : nullptr;
  }

  std::optional<int32_t> Count(std::string_view counter, Trust trust) const {
    if (counter.empty()) return 1;
    if (trust == Trust::kStored &&
        std::ranges::find(rows_, counter, &Row::attribute) != rows_.end()) {
      return std::nullopt;
    }
    if (std::optional<int32_t> count = CountIn(attrs_.get(counter)))
      return count;
    if (trust != Trust::kDefaults) return std::nullopt;
    std::optional<int32_t> count =
        CountIn(DefaultOf(op_.info, counter, op_.context).attr);
    return count > kMostTensors ? std::nullopt : count;
  }

  // Groups of unknown size share what the others leave over.
  std::optional<Sizes> Split(const Args& args, int64_t total,
                             Trust trust) const {
    Sizes sizes;
    std::string_view open_counter;
    int64_t open_groups = 0;
    for (const proto::OpDef::ArgDef& arg : args) {
      sizes.push_back(Count(CounterOf(arg), trust).value_or(-1));
      if (sizes.back() >= 0) {
        total -= sizes.back();
        continue;
      }
      if (open_groups++ > 0 && open_counter != CounterOf(arg) &&
          (trust != Trust::kEvenSplit || rows_.empty())) {
        return std::nullopt;
      }
      open_counter = CounterOf(arg);
    }
    if (total < 0 || (open_groups == 0 ? total : total % open_groups) != 0)
      return std::nullopt;
    if (open_groups > 0) std::ranges::replace(sizes, -1, total / open_groups);
    return sizes;
  }

  std::optional<Sizes> Group(const Args& args, int64_t total,
                             llvm::StringRef sizes_name) const {
    if (const auto stated = llvm::dyn_cast_if_present<mlir::DenseI32ArrayAttr>(
            attrs_.get(sizes_name))) {
      Sizes sizes(stated.asArrayRef());
      const auto fits = [&](const proto::OpDef::ArgDef& arg, int32_t size) {
        return CounterOf(arg).empty() ? size == 1 : size >= 0;
      };
      if (!std::ranges::equal(args, sizes, fits) ||
          std::accumulate(sizes.begin(), sizes.end(), int64_t{0}) != total) {
        return std::nullopt;
      }
      return sizes;
    }
    for (const Trust trust : {Trust::kStored, Trust::kStated, Trust::kDefaults,
                              Trust::kEvenSplit}) {
      if (std::optional<Sizes> sizes = Split(args, total, trust)) return sizes;
    }
    return std::nullopt;
  }

  mlir::Attribute FromGroups(std::string_view name, const Args& args,
                             const std::optional<Sizes>& sizes,
                             mlir::TypeRange types) {
    if (!sizes) return {};
    for (const auto [arg, size] : llvm::zip_equal(args, *sizes)) {
      const mlir::TypeRange group = types.take_front(size);
      types = types.drop_front(size);
      if (arg.number_attr() == name) return builder_.getI64IntegerAttr(size);
      if (arg.type_attr() == name && size > 0) return ElementAttr(group[0]);
      if (arg.type_list_attr() != name) continue;
      const auto items = llvm::map_to_vector(group, ElementAttr);
      if (llvm::is_contained(items, mlir::Attribute())) return {};
      return builder_.getArrayAttr(items);
    }
    return {};
  }

  const TypedOp& op_;
  std::span<const Row> rows_;
  const mlir::NamedAttrList& attrs_;
  mlir::Builder builder_;
  std::optional<Sizes> operand_groups_;
  std::optional<Sizes> result_groups_;
};

bool IsGroups(const Row& row) {
  return row.source == kOperandGroups || row.source == kResultGroups;
}

absl::Status NotDerived(const TypedOp& op, std::string_view name,
                        Source source) {
  return Invalid(
      "the attribute ", Quoted(name), " of ", Quoted(op.name),
      " cannot be derived from ",
      source == kSubtype || source == kSubtypeShape
          ? "its result, which does not name the one tensor type that it holds"
          : absl::StrCat("its ", op.operands.size(), " operands and ",
                         op.results.size(), " results"),
      "; correct the types or state the attribute");
}

// The attribute in which an op without derived shapes states that of its
// result, if it has one.
mlir::Attribute StatedShape(std::string_view op, mlir::DictionaryAttr attrs) {
  if (op == "Const") {
    const auto value = attrs.getAs<mlir::TypedAttr>("value");
    return value ? ShapeOf(value.getType()) : nullptr;
  }
  const bool has_shape = op == "Placeholder" || op == "PlaceholderV2" ||
                         op == "VariableV2" || op == "InfeedDequeue";
  return has_shape ? attrs.get("shape") : nullptr;
}

}  // namespace

void RemoveDerivedAttrs(const TypedOp& op, mlir::NamedAttrList& attrs) {
  const std::span<const Row> rows = RowsOf(op.name);
  if (rows.empty()) return;
  mlir::NamedAttrList kept = attrs;
  for (const Row& row : rows) {
    if (!IsGroups(row)) {
      kept.erase(row.attribute);
    } else if (const auto sizes = Deriver(op, attrs).Derive({}, row.source)) {
      kept.set(row.attribute, sizes);
    }
  }
  Deriver deriver(op, kept);
  for (const Row& row : rows) {
    const mlir::Attribute stated = attrs.get(row.attribute);
    if (!stated || IsGroups(row)) continue;
    const mlir::Attribute derived = deriver.Derive(row.attribute, row.source);
    // Types hold all that a shape says, or more than an empty list of them.
    const bool is_shape = row.source != kArguments && row.source != kSubtype;
    if (derived != stated && !(derived && is_shape))
      kept.set(row.attribute, stated);
  }
  attrs = std::move(kept);
}

absl::Status RestoreDerivedAttrs(const TypedOp& op,
                                 mlir::NamedAttrList& attrs) {
  const std::span<const Row> rows = RowsOf(op.name);
  Deriver deriver(op, attrs);
  for (const proto::OpDef::AttrDef& declared : op.info.definition().attr()) {
    const std::string_view name = declared.name();
    const auto row = std::ranges::find(rows, name, &Row::attribute);
    const bool is_stated = attrs.get(name) != nullptr;
    if (row == rows.end() && (is_stated || !op.info.ShapesSignature(name))) {
      continue;
    }
    const Source source = row == rows.end() ? kArguments : row->source;
    if (const mlir::Attribute value = deriver.Derive(name, source)) {
      attrs.set(name, value);
    } else if (!is_stated && !declared.has_default_value()) {
      return NotDerived(op, name, source);
    }
  }
  for (const Row& row : rows) {
    if (IsGroups(row)) attrs.erase(row.attribute);
  }
  return absl::OkStatus();
}

void RefineResultTypes(std::string_view op, mlir::DictionaryAttr attrs,
                       llvm::MutableArrayRef<mlir::Type> results) {
  if (results.empty() ||
      !llvm::all_of(results, llvm::IsaPred<mlir::TensorType>))
    return;
  const auto reshape = [](mlir::Type& type, mlir::Attribute shape) {
    if (llvm::isa<mlir::UnrankedTensorType>(type))
      type = WithShape(mlir::getElementTypeOrSelf(type), shape);
  };
  mlir::Type held;
  mlir::Attribute held_shape;
  reshape(results[0], StatedShape(op, attrs));
  for (const Row& row : RowsOf(op)) {
    const Hint value(attrs.get(row.attribute));
    if (row.source == kResultShape) reshape(results[0], value.attr());
    if (row.source == kSubtypeShape) held_shape = value.attr();
    if (row.source == kSubtype && value.As<mlir::TypeAttr>())
      held = PlainElement(value.As<mlir::TypeAttr>().getValue());
    if (row.source != kResultShapes) continue;
    for (auto [index, type] : llvm::enumerate(results))
      reshape(type, value.Item(index).attr());
  }
  const auto handle =
      llvm::dyn_cast<tf_type::DType>(mlir::getElementTypeOrSelf(results[0]));
  if (!held || !handle || !handle.getSubtypes().empty()) return;
  const mlir::Type subtype = WithShape(held, held_shape);
  results[0] = mlir::RankedTensorType::get(
      {}, tf_type::DType::get(held.getContext(), handle.getNumber(), subtype));
}

bool RefusesRefs(std::string_view op) {
  return llvm::any_of(
      RowsOf(op), [](const Row& row) { return row.source == kRefusesRefs; });
}

bool IsDialectOnly(std::string_view op) {
  const std::span<const Row> rows = RowsOf(op);
  return !rows.empty() && rows.front().source == kNoOpDef;
}

}  // namespace graphlift::executor
