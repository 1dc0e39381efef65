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

  // Comes before `Build`. Each step fills one of MLIR's tables, and has a loop
  // of its own so that the table stays in the cache.
  bool MakeLocationsAndAttrs() {
    parts_.resize(scanned_.ops.size());
    const auto all = llvm::zip(scanned_.ops, parts_);
    for (const auto [op, parts] : all) parts.location = LocationOf(op);
    for (const auto [op, parts] : all) parts.name = StringOf(op.name);
    for (const auto [op, parts] : all) parts.attrs = AttrsOf(op, parts.name);
    return llvm::all_of(parts_, [](const OwnParts& parts) {
      return parts.location && parts.attrs;
    });
  }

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
    for (const auto [op, parts] :
         llvm::zip(body.ops.Of(scanned_.ops), body.ops.Of(parts_))) {
      for (const ScannedValue& result : op.results.Of(scanned_.values))
        definitions_.prefetch(result.name);
      if (!BuildOp(op, parts, block)) return false;
    }
    return llvm::all_of(forward_uses_, [&](const ForwardUse& use) {
      const mlir::Value value = Find(*use.value);
      if (!value || value.getType() != use.type) return false;
      use.user->setOperand(use.index, value);
      return true;
    });
  }

 private:
  // What an op shares with no other, as a rule.
  struct OwnParts {
    mlir::LocationAttr location;
    mlir::StringAttr name;
    mlir::DictionaryAttr attrs;
  };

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

  // Null if it is no string literal.
  mlir::StringAttr StringOf(std::string_view literal) {
    const std::optional<std::string> value =
        literal.empty() ? std::nullopt : ParseStringLiteral(literal);
    return value ? builder_.getStringAttr(*value) : nullptr;
  }

  bool AddAttr(mlir::StringAttr name, mlir::Attribute value) {
    if (value) attrs_.emplace_back(name, value);
    return static_cast<bool>(value);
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

  bool AddNodeAttrs(const ScannedOp& op, mlir::StringAttr name) {
    return AddWrittenAttrs(op.attrs) &&
           (op.device.empty() || AddAttr(device_attr_, StringOf(op.device))) &&
           (op.name.empty() || AddAttr(name_attr_, name));
  }

  bool AddReturnAttrs(const ScannedOp& op) {
    llvm::SmallVector<mlir::Attribute> control_attrs;
    for (const PieceId piece : op.control_attrs.Of(scanned_.piece_ids))
      control_attrs.push_back(pieces_[piece]);
    attrs_.push_back(builder_.getNamedAttr(
        "control_ret_attrs", builder_.getArrayAttr(control_attrs)));
    return op.name.empty() && op.device.empty() && op.attrs.size == 0 &&
           llvm::all_of(control_attrs, llvm::IsaPred<mlir::DictionaryAttr>);
  }

  bool AddGetResultAttrs(const ScannedOp& op, mlir::StringAttr name) {
    attrs_.push_back(builder_.getNamedAttr(
        "number",
        builder_.getI32IntegerAttr(static_cast<int32_t>(op.output_number))));
    return op.attrs.size == 0 && std::in_range<int32_t>(op.output_number) &&
           AddAttr(builder_.getStringAttr("name"), name);
  }

  // Null if one is amiss.
  mlir::DictionaryAttr AttrsOf(const ScannedOp& op, mlir::StringAttr name) {
    const bool has_all = op.op == "return"       ? AddReturnAttrs(op)
                         : op.op == "get_result" ? AddGetResultAttrs(op, name)
                                                 : AddNodeAttrs(op, name);
    const mlir::DictionaryAttr attrs = TakeAttrs();
    return has_all ? attrs : nullptr;
  }

  bool AddOperandsAndResults(const ScannedOp& op) {
    if (op.op == "get_result") {
      result_types_.push_back(opaque_type_);
      return !op.signature && AddOperands(op, opaque_type_);
    }
    const mlir::FunctionType signature = SignatureOf(op);
    if (!signature || !AddOperands(op, signature.getInputs())) return false;
    if (op.op == "return") return signature.getNumResults() == 0;
    llvm::append_range(result_types_, signature.getResults());
    result_types_.push_back(control_type_);
    return true;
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

  // Null if what is written is no location.
  mlir::LocationAttr LocationOf(const ScannedOp& op) {
    const auto place = mlir::FileLineColLoc::get(file_, op.line, op.column);
    if (!op.location) return place;
    const auto written =
        llvm::dyn_cast<mlir::LocationAttr>(pieces_[*op.location]);
    if (!written) return {};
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

  bool BuildOp(const ScannedOp& op, const OwnParts& parts, mlir::Block& block) {
    operands_.clear();
    result_types_.clear();
    const size_t first_forward_use = forward_uses_.size();
    const std::optional<mlir::OperationName> name = NameOf(op.op);
    if (!name || !AddOperandsAndResults(op)) return false;
    mlir::Operation* built = tfg::CreateOp(parts.location, *name, result_types_,
                                           operands_, parts.attrs);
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
  std::vector<OwnParts> parts_;  // For each op that was scanned.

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
  if (!builder.MakeLocationsAndAttrs()) return nullptr;
  for (const auto [body, owner] : llvm::zip(scanned->bodies, owners)) {
    const mlir::FileLineColRange place = SplitLocation(owner->getLoc()).place;
    if (!place || place.getStartLine() != body.line ||
        !builder.Build(body, owner))
      return nullptr;
  }
  return *std::move(module);
}

}  // namespace graphlift
