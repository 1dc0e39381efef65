#include "mlir_bridge/io/bytecode_counts.h"

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir_bridge/io/bytecode_cursor.h"
#include "mlir_bridge/io/read_limits.h"
#include "proto/base/status.h"

namespace graphlift {
namespace {

namespace bytecode = mlir::bytecode;
namespace has = mlir::bytecode::OpEncodingMask;

constexpr std::string_view kMismatch =
    "a count or a size does not match what the file holds";

// Steps over ops. A count that is too large runs into the section's end.
class OpWalker {
 public:
  OpWalker(std::string_view section, uint64_t version)
      : cursor_(section), version_(version), values_left_(section.size()) {}

  absl::Status Run() && {
    SkipBlock(/*depth=*/0);
    if (is_too_deep_) return Invalid(NestedDeeperThan(kNestingLimit));
    return cursor_.ok() ? absl::OkStatus() : CountMismatch();
  }

 private:
  void SkipBlock(int depth) {
    const uint64_t ops_and_flag = cursor_.Number();
    if ((ops_and_flag & 1) != 0) SkipArguments();
    for (uint64_t ops = ops_and_flag >> 1; ops > 0 && cursor_.ok(); --ops)
      SkipOp(depth);
  }

  void SkipArguments() {
    const uint64_t count = cursor_.Count();
    for (uint64_t i = 0; i < count; ++i) {
      const bool is_located = (cursor_.Number() & 1) != 0;
      if (is_located || version_ < bytecode::kElideUnknownBlockArgLocation)
        cursor_.Number();
    }
    if (version_ >= bytecode::kUseListOrdering && cursor_.Byte() != 0)
      SkipOrdersOfUses(count);
  }

  void SkipOrdersOfUses(uint64_t values) {
    for (uint64_t orders = values > 1 ? cursor_.Count() : 1; orders > 0;
         --orders) {
      if (values > 1) cursor_.Number();
      cursor_.SkipNumbers(cursor_.Number() >> 1);
    }
  }

  void SkipOp(int depth) {
    cursor_.Number();  // Its name.
    const uint8_t parts = cursor_.Byte();
    cursor_.Number();  // Its location.
    if ((parts & has::kHasAttrs) != 0) cursor_.Number();
    if ((parts & has::kHasProperties) != 0) cursor_.Number();
    const uint64_t results =
        (parts & has::kHasResults) != 0 ? cursor_.Count() : 0;
    cursor_.SkipNumbers(results);
    if ((parts & has::kHasOperands) != 0) cursor_.SkipNumbers(cursor_.Count());
    if ((parts & has::kHasSuccessors) != 0)
      cursor_.SkipNumbers(cursor_.Count());
    if ((parts & has::kHasUseListOrders) != 0 &&
        version_ >= bytecode::kUseListOrdering)
      SkipOrdersOfUses(results);
    if ((parts & has::kHasInlineRegions) != 0) SkipRegions(depth + 1);
  }

  void SkipRegions(int depth) {
    if (depth > kNestingLimit) {
      is_too_deep_ = true;
      return cursor_.Fail();
    }
    const uint64_t regions_and_flag = cursor_.Number();
    if ((regions_and_flag & 1) == 0 || version_ < bytecode::kLazyLoading)
      return SkipRegionList(regions_and_flag >> 1, depth);
    // Isolated regions have a section to themselves.
    const BytecodeCursor inner(cursor_.NextSection().data);
    const BytecodeCursor outer = std::exchange(cursor_, inner);
    SkipRegionList(regions_and_flag >> 1, depth);
    if (cursor_.ok()) cursor_ = outer;
  }

  void SkipRegionList(uint64_t regions, int depth) {
    for (; regions > 0 && cursor_.ok(); --regions) {
      const uint64_t blocks = cursor_.Count();
      const uint64_t values = blocks == 0 ? 0 : cursor_.Number();
      if (values > values_left_) return cursor_.Fail();
      values_left_ -= values;
      for (uint64_t i = 0; i < blocks && cursor_.ok(); ++i) SkipBlock(depth);
    }
  }

  BytecodeCursor cursor_;
  uint64_t version_;
  uint64_t values_left_;
  bool is_too_deep_ = false;
};

// How the builtin dialect's entries start.
enum AttributeCode : uint8_t {
  kArray = 0,
  kDictionary = 1,
  kSymbolRef = 5,
  kInteger = 8,
  kFloat = 9,
  kFusedLoc = 12,
  kFusedLocWithMetadata = 13,
  kDenseStrings = 19,
};
enum TypeCode : uint8_t {
  kIntegerType = 0,
  kFunction = 2,
  kMemRef = 10,
  kMemRefWithSpace = 11,
  kTensor = 13,
  kTensorWithEncoding = 14,
  kTuple = 15,
  kVector = 19,
  kScalableVector = 20,
};

// Reads the start of an entry, up to its counts. The reader reports whatever
// cannot be read at all.
class EntryStart {
 public:
  EntryStart(mlir::DialectBytecodeReader& reader, uint64_t file_size)
      : reader_(reader), file_size_(file_size) {}

  bool SuitsAttribute() {
    mlir::Attribute attr;
    mlir::Type type;
    switch (Number()) {
      case kSymbolRef:
        return reader_.readAttribute(attr).succeeded() && IsBacked(Number());
      case kArray:
      case kDictionary:
      case kFusedLoc:
      case kFusedLocWithMetadata:
        return IsBacked(Number());
      case kInteger:
      case kFloat:  // One of over 64 bits counts its words.
        return reader_.readType(type).succeeded() &&
               (!type.isIntOrFloat() || type.getIntOrFloatBitWidth() <= 64 ||
                IsBacked(Number()));
      case kDenseStrings:
        return reader_.readType(type).succeeded() &&
               (/*is splat*/ Number() != 0 || IsBacked(ElementsOf(type)));
      default:
        return true;
    }
  }

  bool SuitsType() {
    mlir::Attribute attr;
    switch (Number()) {
      case kIntegerType:  // The low bits are its sign.
        return Require(Number() >> 2 <= kWidestInteger, IntegerTooWide);
      case kFunction: {
        const uint64_t inputs = Number();
        if (!IsBacked(inputs)) return false;
        for (uint64_t i = 0; i < inputs && is_readable_; ++i) Number();
        return IsBacked(Number());
      }
      case kMemRefWithSpace:
      case kTensorWithEncoding:
        return reader_.readAttribute(attr).succeeded() && IsBacked(Number());
      case kMemRef:
      case kTensor:
      case kTuple:
      case kVector:
      case kScalableVector:
        return IsBacked(Number());
      default:
        return true;
    }
  }

 private:
  static uint64_t ElementsOf(mlir::Type type) {
    const auto shaped = llvm::dyn_cast<mlir::ShapedType>(type);
    if (!shaped || !shaped.hasRank()) return UINT64_MAX;
    uint64_t count = 1;
    for (const uint64_t size : shaped.getShape())
      count = llvm::SaturatingMultiply(count, size);
    return count;
  }

  uint64_t Number() {
    uint64_t number = 0;
    is_readable_ = is_readable_ && reader_.readVarInt(number).succeeded();
    return number;
  }

  bool Require(bool holds, std::string (*cause)()) {
    if (!holds) reader_.emitError(cause());
    return holds;
  }

  bool IsBacked(uint64_t count) {
    return Require(count <= file_size_, [] { return std::string(kMismatch); });
  }

  mlir::DialectBytecodeReader& reader_;
  uint64_t file_size_;
  bool is_readable_ = true;
};

// Reads the builtin entries that it is given, in two steps that each start at
// the entry's beginning. It counts the levels, since entries name each other,
// and may even do so in a circle.
class BuiltinReader {
 public:
  enum class Step { kCheck, kRead };

  explicit BuiltinReader(uint64_t file_size) : file_size_(file_size) {}

  template <typename Value>
  mlir::LogicalResult Take(Step step, mlir::DialectBytecodeReader& reader,
                           Value& value) {
    if (depth_ > kValueNestingLimit)
      return reader.emitError(NestedDeeperThan(kValueNestingLimit));
    const llvm::SaveAndRestore inside(depth_, depth_ + 1);
    constexpr bool kIsType = std::is_same_v<Value, mlir::Type>;
    if (step == Step::kCheck) {
      EntryStart start(reader, file_size_);
      return mlir::success(kIsType ? start.SuitsType()
                                   : start.SuitsAttribute());
    }
    if (builtin_ == nullptr) {
      builtin_ = reader.getContext()
                     ->getLoadedDialect<mlir::BuiltinDialect>()
                     ->getRegisteredInterface<mlir::BytecodeDialectInterface>();
    }
    if constexpr (kIsType) {
      value = builtin_->readType(reader);
    } else {
      value = builtin_->readAttribute(reader);
    }
    return mlir::success(static_cast<bool>(value));
  }

 private:
  uint64_t file_size_;
  const mlir::BytecodeDialectInterface* builtin_ = nullptr;
  int depth_ = 0;
};

}  // namespace

absl::Status CountMismatch() { return Invalid(kMismatch); }

absl::Status CheckOpCounts(std::string_view section, uint64_t version) {
  return OpWalker(section, version).Run();
}

void CheckValueCounts(uint64_t file_size, mlir::BytecodeReaderConfig& config) {
  using Step = BuiltinReader::Step;
  const auto builtin = std::make_shared<BuiltinReader>(file_size);
  for (const Step step : {Step::kCheck, Step::kRead}) {
    const auto callback = [=](mlir::DialectBytecodeReader& reader,
                              llvm::StringRef dialect, auto& value) {
      return dialect == mlir::BuiltinDialect::getDialectNamespace()
                 ? builtin->Take(step, reader, value)
                 : mlir::success();
    };
    AttachToBoth(callback, config);
  }
}

}  // namespace graphlift
