// Where a comparison stands in the two models.

#ifndef GRAPHLIFT_CONVERTER_COMPARE_PLACE_H_
#define GRAPHLIFT_CONVERTER_COMPARE_PLACE_H_

#include <string_view>

#include "graphlift/compare.h"

namespace graphlift::compare {

// One step from its parent, which must outlive it. No text is made until there
// is a difference to report.
struct Place {
  enum class Step {
    kField,
    kIndex,
    kStringKey,
    kNumberKey,
    kUnknownField,
    kMetaGraph,
    kFunction,
    kNode,
  };

  Place Named(Step next, std::string_view next_name) const {
    return {.parent = this, .step = next, .name = next_name};
  }
  Place Numbered(Step next, int next_number) const {
    return {.parent = this, .step = next, .number = next_number};
  }
  Place Field(std::string_view field) const {
    return Named(Step::kField, field);
  }
  Place Index(int index) const { return Numbered(Step::kIndex, index); }

  // Fills in the members of `difference` that say where it is.
  void Locate(Difference& difference) const;

  const Place* parent = nullptr;  // Null at the model itself.
  Step step = Step::kField;
  std::string_view name;
  int number = 0;
};

}  // namespace graphlift::compare

#endif  // GRAPHLIFT_CONVERTER_COMPARE_PLACE_H_
