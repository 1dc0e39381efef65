// The flags that stand for the library's options.

#ifndef GRAPHLIFT_CONVERTER_FRONTEND_OPTION_NAMES_H_
#define GRAPHLIFT_CONVERTER_FRONTEND_OPTION_NAMES_H_

#include <string>
#include <string_view>

namespace graphlift::frontend {

// Respells each "the option `allow_loss`" in a message as "--allow-loss". The
// message's place and what it quotes are the user's own text, and stay.
std::string NameFlags(std::string_view message);

}  // namespace graphlift::frontend

#endif  // GRAPHLIFT_CONVERTER_FRONTEND_OPTION_NAMES_H_
