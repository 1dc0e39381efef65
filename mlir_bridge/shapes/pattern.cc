#include "mlir_bridge/shapes/pattern.h"

#include <algorithm>
#include <array>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir_bridge/graph/arg_layout.h"

namespace graphlift::shapes {
namespace {

using Items = llvm::SmallVector<llvm::StringRef, 6>;

Items Split(llvm::StringRef text, char separator) {
  Items items;
  text.split(items, separator, /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return items;
}

Items ItemsOf(llvm::StringRef shape) { return Split(shape.trim("[]"), ','); }

bool IsRun(llvm::StringRef item) {
  return item == "*" || llvm::isUpper(item.front());
}

int NumberIn(llvm::StringRef item) {
  int number = 0;
  item.ltrim("$#").getAsInteger(10, number);
  return number;
}

class Matcher {
 public:
  explicit Matcher(Site& site) : site_(site) {}

  void Match(llvm::StringRef pattern, int input) {
    const Items items = ItemsOf(pattern);
    const int count = static_cast<int>(items.size());
    const int run = llvm::find_if(items, IsRun) - items.begin();
    Shape shape = run == count ? site_.Ranked(input, count)
                               : site_.AtLeast(input, count - 1);
    for (int i = 0; i < count && site_.ok(); ++i) {
      const llvm::StringRef item = items[i];
      const Size size = shape[i < run ? i : i - count];
      if (llvm::isUpper(item.front())) {
        const Shape rest = shape.From(i);
        Shape& bound = runs_[item.front()];
        bound = site_.Same(bound,
                           i + 1 == count ? rest : rest.Before(i + 1 - count));
      } else if (llvm::isLower(item.front())) {
        Size& bound = sizes_[item.front() - 'a'];
        bound = site_.Same(bound, size);
      } else if (llvm::isDigit(item.front())) {
        site_.Same(NumberIn(item), size);
      }
    }
  }

  Shape Build(llvm::StringRef pattern) {
    Shape shape = Shape::Scalar();
    for (const llvm::StringRef item : ItemsOf(pattern))
      shape = shape + Resolve(item);
    return shape;
  }

 private:
  Shape Resolve(llvm::StringRef item) {
    const char first = item.front();
    if (IsRun(item)) return runs_.lookup(first);
    if (llvm::isLower(first)) return {sizes_[first - 'a']};
    if (llvm::isDigit(first)) return {NumberIn(item)};
    if (first == '$') return {site_.Sized(site_.Value(NumberIn(item)))};
    if (first == '#') return site_.AsShape(NumberIn(item));
    if (first != '@') return {Size()};
    const llvm::StringRef key = item.drop_front();
    if (!llvm::isa_and_present<mlir::IntegerAttr>(site_.Attr(key)))
      return site_.ShapeAttr(key);
    return {site_.Sized(site_.Int(key))};
  }

  Site& site_;
  std::array<Size, 26> sizes_;
  llvm::SmallDenseMap<int, Shape, 2> runs_;
};

}  // namespace

void ApplyPattern(std::string_view pattern, Site& site) {
  const auto [left, right] = llvm::StringRef(pattern).split("->");
  const std::optional<ArgLayout> inputs =
      ArgLayout::OfInputs(site.op(), site.node()->getRawDictionaryAttrs());
  const ArgLayout* outputs = site.layout();
  if (!inputs || outputs == nullptr) return;
  Matcher matcher(site);
  const Items input_shapes = Split(left, ' ');
  for (const auto [shape, arg] : llvm::zip(input_shapes, inputs->args())) {
    for (int64_t i = 0; i < arg.count; ++i) matcher.Match(shape, arg.first + i);
  }
  const Items output_shapes = Split(right, ' ');
  for (const auto [index, arg] : llvm::enumerate(outputs->args())) {
    Shape shape =
        matcher.Build(output_shapes[std::min(index, output_shapes.size() - 1)]);
    for (int64_t i = 0; i < arg.count; ++i)
      site.output(arg.first + i).shape = shape;
  }
}

}  // namespace graphlift::shapes
