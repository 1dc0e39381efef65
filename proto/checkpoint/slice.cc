#include "proto/checkpoint/slice.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "proto/base/status.h"
#include "proto/base/wire.h"
#include "proto/tensor/dtype.h"

namespace graphlift {
namespace {

constexpr int kRankLimit = 254;  // TensorFlow's.
constexpr int64_t kWholeLength = -1;

int64_t LengthOf(const proto::TensorSliceProto::Extent& extent) {
  return extent.has_length() ? extent.length() : kWholeLength;
}

// The fewest bytes that hold `number` in seven bits each, big-endian, with as
// many leading bits flipped, so that keys sort as their numbers do.
void AppendOrdered(int64_t number, std::string& key) {
  const __int128 wide = number;
  int size = 1;
  while ((wide < 0 ? ~wide : wide) >> (7 * size - 1) != 0) ++size;
  const __int128 flipped = wide ^ (((__int128{1} << size) - 1) << (7 * size));
  for (int i = size - 1; i >= 0; --i)
    key += static_cast<char>(flipped >> (8 * i));
}

int64_t Volume(const Box& box) {
  int64_t volume = 1;
  for (const Extent& extent : box) volume *= extent.length;
  return volume;
}

Extent Intersect(Extent one, Extent other) {
  const int64_t start = std::max(one.start, other.start);
  return {start,
          std::min(one.start + one.length, other.start + other.length) - start};
}

Box Intersect(Box one, const Box& other) {
  for (size_t i = 0; i < one.size(); ++i) one[i] = Intersect(one[i], other[i]);
  return one;
}

// Elements that follow one another both in a source and in a target.
struct Run {
  int64_t source = 0;
  int64_t target = 0;
  int64_t length = 1;
};

// The elements that two overlapping boxes have in common, as runs.
class Runs {
 public:
  Runs(const Box& source, const Box& target) {
    int64_t source_stride = 1;
    int64_t target_stride = 1;
    for (size_t i = source.size(); i-- > 0;) {
      const Extent common = Intersect(source[i], target[i]);
      first_.source += (common.start - source[i].start) * source_stride;
      first_.target += (common.start - target[i].start) * target_stride;
      if (source_stride == first_.length && target_stride == first_.length) {
        first_.length *= common.length;
      } else if (common.length > 1) {
        axes_.push_back({common.length, source_stride, target_stride});
      }
      source_stride *= source[i].length;
      target_stride *= target[i].length;
    }
  }

  const Run& first() const { return first_; }

  void ForEach(absl::FunctionRef<void(const Run&)> visit) const {
    Visit(first_, axes_.size(), visit);
  }

 private:
  struct Axis {
    int64_t steps;
    int64_t source_stride;
    int64_t target_stride;
  };

  // Each axis at least doubles the count, so this is under 64 calls deep.
  void Visit(Run run, size_t axes,
             absl::FunctionRef<void(const Run&)> visit) const {
    if (axes == 0) return visit(run);
    const Axis& axis = axes_[axes - 1];
    for (int64_t step = 0; step < axis.steps; ++step) {
      Visit(run, axes - 1, visit);
      run.source += axis.source_stride;
      run.target += axis.target_stride;
    }
  }

  Run first_;
  std::vector<Axis> axes_;  // Innermost first.
};

absl::Status CheckCover(const Box& wanted, absl::Span<const Piece> pieces) {
  // Counting first bounds the memory below by what the pieces really hold.
  int64_t missing = Volume(wanted);
  for (const Piece& piece : pieces)
    missing -= Volume(Intersect(wanted, *piece.box));
  if (missing > 0) return Invalid("the stored slices leave a hole");
  bool overlaps = missing < 0;
  if (!overlaps && pieces.size() > 1) {
    std::string covered(Volume(wanted), 0);
    for (const Piece& piece : pieces) {
      Runs(*piece.box, wanted).ForEach([&](const Run& run) {
        overlaps |= std::memchr(&covered[run.target], 1, run.length) != nullptr;
        std::memset(&covered[run.target], 1, run.length);
      });
    }
  }
  return overlaps ? Invalid("the stored slices overlap") : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Box> WholeBox(const proto::TensorShapeProto& shape) {
  if (shape.dim_size() > kRankLimit) {
    return Invalid("the shape has more than ", kRankLimit, " dimensions");
  }
  if (!CountElements(shape)) {
    return Invalid("the shape ", ShapeText(shape), " is unknown or too large");
  }
  Box box;
  for (const auto& dim : shape.dim()) box.push_back({0, dim.size()});
  return box;
}

absl::StatusOr<Box> BoxOfSlice(const proto::TensorSliceProto& slice,
                               const proto::TensorShapeProto& shape) {
  ASSIGN_OR_RETURN(Box box, WholeBox(shape));
  const auto misfit = [&] {
    return Invalid("a slice does not lie within the shape ", ShapeText(shape));
  };
  if (slice.extent_size() != shape.dim_size()) return misfit();
  for (int i = 0; i < slice.extent_size(); ++i) {
    const int64_t size = box[i].length;
    const int64_t start = slice.extent(i).start();
    const int64_t length = LengthOf(slice.extent(i));
    if (start == 0 && length == kWholeLength) continue;
    if (start < 0 || length < 0 || length > size - start) return misfit();
    box[i] = {start, length};
  }
  return box;
}

absl::StatusOr<Box> ParseSlice(std::string_view text,
                               const proto::TensorShapeProto& shape) {
  if (text.empty()) return WholeBox(shape);
  const auto malformed = [&] {
    return Invalid("the slice ", Quoted(text), " is malformed");
  };
  const std::vector<std::string_view> words =
      absl::StrSplit(text, ' ', absl::SkipEmpty());
  if (words.size() < 2) return malformed();
  proto::TensorShapeProto whole;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    int64_t size = 0;
    if (!absl::SimpleAtoi(words[i], &size)) return malformed();
    whole.add_dim()->set_size(size);
  }
  if (ShapeText(whole) != ShapeText(shape)) {
    return Invalid("the slice ", Quoted(text), " is not of the stored shape ",
                   ShapeText(shape));
  }
  proto::TensorSliceProto slice;
  for (const std::string_view item :
       absl::StrSplit(words.back(), ':', absl::SkipEmpty())) {
    proto::TensorSliceProto::Extent& extent = *slice.add_extent();
    if (item == "-") continue;
    const std::pair<std::string_view, std::string_view> numbers =
        absl::StrSplit(item, absl::MaxSplits(',', 1));
    int64_t start = 0;
    int64_t length = 0;
    if (!absl::SimpleAtoi(numbers.first, &start) ||
        !absl::SimpleAtoi(numbers.second, &length) || length < 0) {
      return malformed();
    }
    extent.set_start(start);
    extent.set_length(length);
  }
  return BoxOfSlice(slice, shape);
}

proto::TensorShapeProto ShapeOf(const Box& box) {
  proto::TensorShapeProto shape;
  for (const Extent& extent : box) shape.add_dim()->set_size(extent.length);
  return shape;
}

bool Overlap(const Box& one, const Box& other) {
  for (size_t i = 0; i < one.size(); ++i) {
    if (Intersect(one[i], other[i]).length <= 0) return false;
  }
  return true;
}

std::string SliceKey(std::string_view key,
                     const proto::TensorSliceProto& slice) {
  std::string encoded(1, '\0');
  for (const char byte : key) {
    encoded += byte;
    if (byte == '\0' || byte == '\xff') encoded += static_cast<char>(~byte);
  }
  encoded += {'\0', '\1'};
  // The rank follows the number of bytes that it takes.
  if (!slice.extent().empty()) encoded += '\1';
  encoded += static_cast<char>(slice.extent_size());
  for (const proto::TensorSliceProto::Extent& extent : slice.extent()) {
    AppendOrdered(extent.start(), encoded);
    AppendOrdered(LengthOf(extent), encoded);
  }
  return encoded;
}

absl::StatusOr<TensorValues> Assemble(proto::DataType dtype, const Box& wanted,
                                      absl::Span<const Piece> pieces) {
  RETURN_IF_ERROR(CheckCover(wanted, pieces));
  TensorValues values = {.dtype = dtype, .count = Volume(wanted)};
  const NumericType* type = FindNumericType(dtype);
  if (type == nullptr) {
    values.strings.resize(values.count);
    for (const Piece& piece : pieces) {
      Runs(*piece.box, wanted).ForEach([&](const Run& run) {
        std::copy_n(&piece.values->strings[run.source], run.length,
                    &values.strings[run.target]);
      });
    }
    return values;
  }
  const int64_t width = type->bytes;
  if (pieces.size() == 1) {
    const Run run = Runs(*pieces[0].box, wanted).first();
    if (run.length == values.count) {
      values.bytes = pieces[0].values->bytes.Subcord(run.source * width,
                                                     run.length * width);
      return values;
    }
  }
  std::string bytes(values.count * width, 0);
  for (const Piece& piece : pieces) {
    const char* source = piece.values->view().data();
    Runs(*piece.box, wanted).ForEach([&](const Run& run) {
      std::memcpy(&bytes[run.target * width], source + run.source * width,
                  run.length * width);
    });
  }
  values.bytes = MoveToCord(std::move(bytes));
  return values;
}

}  // namespace graphlift
