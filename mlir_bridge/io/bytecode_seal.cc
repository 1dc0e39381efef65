#include "mlir_bridge/io/bytecode_seal.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/xxhash.h"
#include "mlir/Bytecode/BytecodeReader.h"

namespace graphlift {
namespace {

// The producer string follows the magic number and the version. It is `kMark`
// and three numbers: the checksum, the size of the head and that of the
// weights.
constexpr size_t kProducerAt = 5;
constexpr std::string_view kMark = "graphlift seal ";
constexpr size_t kDigits = 16;
constexpr size_t kChecksumAt = kProducerAt + kMark.size();
constexpr size_t kSizesAt = kChecksumAt + kDigits;

std::string Digits(uint64_t number) {
  return absl::StrCat(absl::Hex(number, absl::kZeroPad16));
}

std::string ChecksumOf(std::string_view head, std::string_view tail) {
  std::string parts;
  for (const llvm::StringRef part :
       {head.substr(0, kChecksumAt), head.substr(kSizesAt), tail}) {
    parts += Digits(llvm::xxh3_64bits(part));
  }
  return Digits(llvm::xxh3_64bits(parts));
}

bool HasSeal(llvm::StringRef bytecode) {
  return bytecode.substr(kProducerAt).starts_with(kMark);
}

}  // namespace

std::string UnsealedProducer() {
  return absl::StrCat(kMark, std::string(3 * kDigits, '0'));
}

void SealBytecode(std::string& head, uint64_t weight_bytes,
                  std::string_view tail) {
  head.replace(kSizesAt, 2 * kDigits,
               Digits(head.size()) + Digits(weight_bytes));
  head.replace(kChecksumAt, kDigits, ChecksumOf(head, tail));
}

bool IsUnsealedBytecode(std::string_view bytes) {
  return mlir::isBytecode(llvm::MemoryBufferRef(bytes, "")) && !HasSeal(bytes);
}

bool HasBrokenSeal(std::string_view bytecode) {
  const llvm::StringRef file = bytecode;
  if (!HasSeal(file)) return false;
  uint64_t head = 0;
  uint64_t weights = 0;
  if (file.substr(kSizesAt, kDigits).getAsInteger(16, head) ||
      file.substr(kSizesAt + kDigits, kDigits).getAsInteger(16, weights) ||
      head < kSizesAt || head > file.size() || weights > file.size() - head) {
    return true;
  }
  return file.substr(kChecksumAt, kDigits) !=
         ChecksumOf(file.substr(0, head), file.substr(head + weights));
}

}  // namespace graphlift
