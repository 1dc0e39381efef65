#include "mlir_bridge/io/line_parser.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "mlir_bridge/dialect/tfg.h"
#include "mlir_bridge/io/line_scanner.h"
#include "mlir_bridge/io/stock_parser.h"
#include "mlir_bridge/io/strings.h"
#include "mlir_bridge/values/locations.h"
#include "mlir_bridge/values/stand_in.h"

namespace graphlift {
namespace {

using Pieces = std::vector<mlir::Attribute>;

// Builds the ops of bodies, and completes their headers. Each method that
// returns false gives up.
class BodyBuilder {
 public:
  BodyBuilder(const ScannedText& scanned, const Pieces& pieces,
              mlir::StringAttr file)
      : scanned_(scanned),
        pieces_(pieces),
        file_(file),
        builder_(file.getContext()),
        control_type_(tf_type::ControlType::get(context())),
        opaque_type_(tf_type::OpaqueTensorType::get(context())),
        name_attr_(builder_.getStringAttr(tfg::kNameAttr)),
        device_attr_(builder_.getStringAttr(tfg::kDeviceAttr)),
        stand_in_(context()) {}

  bool Build(const ScannedBody& body, mlir::Operation* owner) {
    mlir::Block& block = owner->getRegion(0).front();
    if (!block.empty() ||
        block.getNumArguments() != 2 * body.arguments.size() ||
        !RestoreHeader(body, owner)) {
      return false;
    }
    definitions_.clear();
    definitions_.reserve(2 * (body.arguments.size() + body.ops.size));
    forward_uses_.clear();
    std::deque<std::string> token_names;
    for (const auto [index, name] : llvm::enumerate(body.arguments)) {
      definitions_[name] = {block.getArgument(2 * index), 1};
      definitions_[token_names.emplace_back(absl::StrCat(name, ".ctl"))] = {
          block.getArgument(2 * index + 1), 1};
    }
    for (const ScannedOp& op : body.ops.Of(scanned_.ops)) {
      for (const ScannedValue& result : op.results.Of(scanned_.values))
        definitions_.prefetch(result.name);
      if (!BuildOp(op, block)) return false;
    }
    return llvm::all_of(forward_uses_, [&](const ForwardUse& use) {
      const mlir::Value value = Find(*use.value);
      if (!value || value.getType() != use.type) return false;
      use.user->setOperand(use.index, value);
      return true;
    });
  }

 private:
  // The values that one name stands for.
  struct Definition {
    mlir::Value first;
    uint32_t count;
  };

  struct ForwardUse {
    const ScannedValue* value;
    mlir::Type type;
    size_t index;
    mlir::Operation* user = nullptr;
  };

  mlir::MLIRContext* context() const { return file_.getContext(); }

  // Null if it is not defined, or not yet.
  mlir::Value Find(const ScannedValue& use) const {
    const auto found = definitions_.find(use.name);
    if (found == definitions_.end() || use.number >= found->second.count)
      return {};
    if (use.number == 0) return found->second.first;
    const auto first = llvm::cast<mlir::OpResult>(found->second.first);
    return first.getOwner()->getResult(first.getResultNumber() + use.number);
  }

  bool AddOperand(const ScannedValue& use, mlir::Type type) {
    const mlir::Value value = Find(use);
    if (!value) forward_uses_.push_back({&use, type, operands_.size()});
    operands_.push_back(value ? value : stand_in_.value());
    return !value || value.getType() == type;
  }

  bool AddOperands(const ScannedOp& op, mlir::TypeRange data_types) {
    if (data_types.size() != op.data_operands.size) return false;
    for (const auto [use, type] :
         llvm::zip(op.data_operands.Of(scanned_.values), data_types)) {
      if (!AddOperand(use, type)) return false;
    }
    return llvm::all_of(op.control_operands.Of(scanned_.values),
                        [&](const ScannedValue& use) {
                          return AddOperand(use, control_type_);
                        });
  }

  bool AddStringAttr(mlir::StringAttr name, std::string_view literal) {
    if (literal.empty()) return true;
    const std::optional<std::string> value = ParseStringLiteral(literal);
    if (value) attrs_.emplace_back(name, builder_.getStringAttr(*value));
    return value.has_value();
  }

  bool AddWrittenAttrs(Slice entries) {
    for (const PieceId piece : entries.Of(scanned_.piece_ids)) {
      const auto entry = llvm::dyn_cast<mlir::DictionaryAttr>(pieces_[piece]);
      if (!entry || entry.size() != 1) return false;
      attrs_.push_back(*entry.begin());
    }
    return true;
  }

  // Takes the attributes that have been added. Null if two have one name.
  mlir::DictionaryAttr TakeAttrs() {
    std::ranges::sort(attrs_, std::less<>());
    const mlir::DictionaryAttr attrs =
        mlir::DictionaryAttr::findDuplicate(attrs_, /*isSorted=*/true)
            ? nullptr
            : mlir::DictionaryAttr::getWithSorted(context(), attrs_);
    attrs_.clear();
    return attrs;
  }

  // Sets the list `name`, which has `stride` dictionaries for each of `all`.
  bool RestoreAttrList(const std::vector<Slice>& all, size_t stride,
                       mlir::StringAttr name, tfg::FuncOp function) {
    if (llvm::all_of(all, [](Slice entries) { return entries.size == 0; }))
      return true;
    if (function->hasAttr(name)) return false;
    llvm::SmallVector<mlir::Attribute> list(stride * all.size(),
                                            builder_.getDictionaryAttr({}));
    for (const auto [index, entries] : llvm::enumerate(all)) {
      if (!AddWrittenAttrs(entries)) return false;
      list[stride * index] = TakeAttrs();
      if (!list[stride * index]) return false;
    }
    function->setAttr(name, builder_.getArrayAttr(list));
    return true;
  }

  bool RestoreHeader(const ScannedBody& body, mlir::Operation* owner) {
    llvm::append_range(attrs_, owner->getDiscardableAttrDictionary());
    const mlir::DictionaryAttr attrs =
        AddWrittenAttrs(body.attrs) ? TakeAttrs() : nullptr;
    if (!attrs) return false;
    owner->setDiscardableAttrs(attrs);
    auto function = llvm::dyn_cast<tfg::FuncOp>(owner);
    // Each argument is followed by its control token.
    return !function ||
           (RestoreAttrList(body.argument_attrs, /*stride=*/2,
                            function.getArgAttrsAttrName(), function) &&
            RestoreAttrList(body.result_attrs, /*stride=*/1,
                            function.getResAttrsAttrName(), function));
  }

  // Null if the piece is no function type.
  mlir::FunctionType SignatureOf(const ScannedOp& op) {
    if (!op.signature) return builder_.getFunctionType({}, {});
    const auto type = llvm::dyn_cast<mlir::TypeAttr>(pieces_[*op.signature]);
    return type ? llvm::dyn_cast<mlir::FunctionType>(type.getValue()) : nullptr;
  }

  bool DescribeNode(const ScannedOp& op) {
    const mlir::FunctionType signature = SignatureOf(op);
    if (!signature) return false;
    llvm::append_range(result_types_, signature.getResults());
    result_types_.push_back(control_type_);
    return AddOperands(op, signature.getInputs()) &&
           AddStringAttr(device_attr_, op.device) &&
           AddStringAttr(name_attr_, op.name);
  }

  bool DescribeReturn(const ScannedOp& op) {
    llvm::SmallVector<mlir::Attribute> control_attrs;
    for (const PieceId piece : op.control_attrs.Of(scanned_.piece_ids))
      control_attrs.push_back(pieces_[piece]);
    attrs_.push_back(builder_.getNamedAttr(
        "control_ret_attrs", builder_.getArrayAttr(control_attrs)));
    const mlir::FunctionType signature = SignatureOf(op);
    return signature && signature.getNumResults() == 0 && op.name.empty() &&
           op.device.empty() && op.attrs.size == 0 &&
           llvm::all_of(control_attrs, llvm::IsaPred<mlir::DictionaryAttr>) &&
           AddOperands(op, signature.getInputs());
  }

  bool DescribeGetResult(const ScannedOp& op) {
    result_types_.push_back(opaque_type_);
    attrs_.push_back(builder_.getNamedAttr(
        "number",
        builder_.getI32IntegerAttr(static_cast<int32_t>(op.output_number))));
    return !op.signature && op.attrs.size == 0 &&
           std::in_range<int32_t>(op.output_number) &&
           AddOperands(op, opaque_type_) &&
           AddStringAttr(builder_.getStringAttr("name"), op.name);
  }

  std::optional<mlir::OperationName> NameOf(std::string_view op) {
    const auto [known, is_new] = op_names_.try_emplace(op);
    if (!is_new) return known->second;
    if (tfg::HasShortSpelling(op) || op == "external" || op == "return" ||
        op == "get_result") {
      known->second.emplace(absl::StrCat("tfg.", op), context());
    } else if (op.starts_with("tfg.") &&
               !mlir::OperationName(op, context()).isRegistered()) {
      known->second.emplace(op, context());
    }
    return known->second;
  }

  std::optional<mlir::Location> LocationOf(const ScannedOp& op) {
    const auto place = mlir::FileLineColLoc::get(file_, op.line, op.column);
    if (!op.location) return place;
    const auto written =
        llvm::dyn_cast<mlir::LocationAttr>(pieces_[*op.location]);
    if (!written) return std::nullopt;
    LocationParts parts = SplitLocation(written);
    parts.place = place;
    return JoinLocation(parts, context());
  }

  bool DefineResults(const ScannedOp& op, mlir::Operation* built) {
    uint64_t next = 0;
    for (const ScannedValue& results : op.results.Of(scanned_.values)) {
      if (results.number == 0 ||
          next + results.number > built->getNumResults() ||
          !definitions_
               .emplace(results.name,
                        Definition{built->getResult(next), results.number})
               .second) {
        return false;
      }
      next += results.number;
    }
    return next == built->getNumResults();
  }

  bool BuildOp(const ScannedOp& op, mlir::Block& block) {
    operands_.clear();
    result_types_.clear();
    const size_t first_forward_use = forward_uses_.size();
    const std::optional<mlir::OperationName> name = NameOf(op.op);
    const std::optional<mlir::Location> location = LocationOf(op);
    const bool is_described =
        op.op == "return"       ? DescribeReturn(op)
        : op.op == "get_result" ? DescribeGetResult(op)
                                : AddWrittenAttrs(op.attrs) && DescribeNode(op);
    const mlir::DictionaryAttr attrs = TakeAttrs();
    if (!name || !location || !is_described || !attrs) return false;
    mlir::Operation* built = mlir::Operation::create(
        *location, *name, result_types_, operands_,
        name->isRegistered() ? attrs : builder_.getDictionaryAttr({}),
        /*properties=*/nullptr, /*successors=*/{}, /*numRegions=*/0);
    // `create` would search them for properties, which a node has not.
    if (!name->isRegistered()) built->setDiscardableAttrs(attrs);
    block.push_back(built);
    for (ForwardUse& use : llvm::drop_begin(forward_uses_, first_forward_use))
      use.user = built;
    return DefineResults(op, built);
  }

  const ScannedText& scanned_;
  const Pieces& pieces_;
  mlir::StringAttr file_;
  mlir::Builder builder_;
  mlir::Type control_type_;
  mlir::Type opaque_type_;
  mlir::StringAttr name_attr_;
  mlir::StringAttr device_attr_;
  StandIn stand_in_;
  absl::flat_hash_map<std::string_view, std::optional<mlir::OperationName>>
      op_names_;

  // Of the body that is being built.
  absl::flat_hash_map<std::string_view, Definition> definitions_;
  std::vector<ForwardUse> forward_uses_;

  // Of the op that is being built.
  llvm::SmallVector<mlir::Value> operands_;
  llvm::SmallVector<mlir::Type> result_types_;
  llvm::SmallVector<mlir::NamedAttribute> attrs_;
};

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> ParseLines(std::string_view text,
                                             const std::string& name,
                                             mlir::MLIRContext* context) {
  const std::optional<ScannedText> scanned = ScanLines(text);
  if (!scanned || scanned->bodies.empty()) return nullptr;
  // A section of resources serves only the parse that it is part of.
  if (scanned->skeleton.find("{-#") != std::string::npos) return nullptr;
  const absl::StatusOr<Pieces> pieces = ParsePieces(
      JoinPieces(scanned->pieces), scanned->pieces.size(), name, context);
  if (!pieces.ok()) return nullptr;
  auto module = ParseWithMlir(scanned->skeleton, name, context);
  if (!module.ok()) return nullptr;

  llvm::SmallVector<mlir::Operation*> owners;
  module->get().walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
    if (llvm::isa<tfg::GraphOp, tfg::FuncOp>(op)) owners.push_back(op);
  });
  if (owners.size() != scanned->bodies.size()) return nullptr;
  BodyBuilder builder(*scanned, *pieces, mlir::StringAttr::get(context, name));
  for (const auto [body, owner] : llvm::zip(scanned->bodies, owners)) {
    const mlir::FileLineColRange place = SplitLocation(owner->getLoc()).place;
    if (!place || place.getStartLine() != body.line ||
        !builder.Build(body, owner))
      return nullptr;
  }
  return *std::move(module);
}

}  // namespace graphlift
