// A problem in words.

#ifndef GRAPHLIFT_CONVERTER_CHECK_FORMAT_H_
#define GRAPHLIFT_CONVERTER_CHECK_FORMAT_H_

#include <string>
#include <string_view>

#include "graphlift/problem.h"

namespace graphlift::check {

// As `FormatProblem`, with `label` in the place of the severity.
std::string FormatAs(const Problem& problem, std::string_view label);

}  // namespace graphlift::check

#endif  // GRAPHLIFT_CONVERTER_CHECK_FORMAT_H_
