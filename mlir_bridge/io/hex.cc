#include "mlir_bridge/io/hex.h"

#include <cstddef>
#include <cstdint>

#include "llvm/ADT/StringExtras.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace graphlift {
namespace {

#ifdef __x86_64__

constexpr size_t kBlock = sizeof(__m256i);

// These two do whole blocks of bytes, and return how many bytes they have done.

[[gnu::target("avx2")]] size_t EncodeBlocks(std::string_view bytes,
                                            char* digits) {
  const __m256i table = _mm256_broadcastsi128_si256(
      _mm_loadu_si128(reinterpret_cast<const __m128i*>("0123456789ABCDEF")));
  const __m256i nibble = _mm256_set1_epi8(0x0F);
  size_t done = 0;
  for (; done + kBlock <= bytes.size(); done += kBlock) {
    // Unpacking works within halves, so each half gets its quarters beforehand.
    const __m256i block = _mm256_permute4x64_epi64(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&bytes[done])),
        0b11'01'10'00);
    const __m256i high = _mm256_shuffle_epi8(
        table, _mm256_and_si256(_mm256_srli_epi16(block, 4), nibble));
    const __m256i low =
        _mm256_shuffle_epi8(table, _mm256_and_si256(block, nibble));
    auto* out = reinterpret_cast<__m256i*>(digits + 2 * done);
    _mm256_storeu_si256(out, _mm256_unpacklo_epi8(high, low));
    _mm256_storeu_si256(out + 1, _mm256_unpackhi_epi8(high, low));
  }
  return done;
}

// Gives a byte in each 16 bits, and clears lanes of `valid` that are no digit.
[[gnu::target("avx2")]] __m256i DecodePairs(const char* digits,
                                            __m256i& valid) {
  const __m256i text =
      _mm256_loadu_si256(reinterpret_cast<const __m256i*>(digits));
  const __m256i number = _mm256_sub_epi8(text, _mm256_set1_epi8('0'));
  const __m256i letter = _mm256_sub_epi8(
      _mm256_or_si256(text, _mm256_set1_epi8(0x20)), _mm256_set1_epi8('a'));
  const __m256i is_number =
      _mm256_cmpeq_epi8(number, _mm256_min_epu8(number, _mm256_set1_epi8(9)));
  const __m256i is_letter =
      _mm256_cmpeq_epi8(letter, _mm256_min_epu8(letter, _mm256_set1_epi8(5)));
  valid = _mm256_and_si256(valid, _mm256_or_si256(is_number, is_letter));
  const __m256i nibbles = _mm256_blendv_epi8(
      _mm256_add_epi8(letter, _mm256_set1_epi8(10)), number, is_number);
  return _mm256_maddubs_epi16(nibbles, _mm256_set1_epi16(0x0110));
}

[[gnu::target("avx2")]] size_t DecodeBlocks(std::string_view digits,
                                            char* bytes) {
  size_t done = 0;
  for (; 2 * (done + kBlock) <= digits.size(); done += kBlock) {
    __m256i valid = _mm256_set1_epi8(-1);
    const __m256i first = DecodePairs(&digits[2 * done], valid);
    const __m256i second = DecodePairs(&digits[2 * done + kBlock], valid);
    if (_mm256_movemask_epi8(valid) != -1) break;
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(bytes + done),
                        _mm256_permute4x64_epi64(
                            _mm256_packus_epi16(first, second), 0b11'01'10'00));
  }
  return done;
}

#endif

}  // namespace

void EncodeHex(std::string_view bytes, char* digits) {
  size_t done = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) done = EncodeBlocks(bytes, digits);
#endif
  for (; done < bytes.size(); ++done) {
    const auto byte = static_cast<uint8_t>(bytes[done]);
    digits[2 * done] = llvm::hexdigit(byte >> 4);
    digits[2 * done + 1] = llvm::hexdigit(byte & 0x0F);
  }
}

bool DecodeHex(std::string_view digits, char* bytes) {
  size_t done = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) done = DecodeBlocks(digits, bytes);
#endif
  for (; done < digits.size() / 2; ++done) {
    uint8_t byte = 0;
    if (!llvm::tryGetHexFromNibbles(digits[2 * done], digits[2 * done + 1],
                                    byte))
      return false;
    bytes[done] = static_cast<char>(byte);
  }
  return digits.size() % 2 == 0;
}

}  // namespace graphlift
