// The pass `lower-to-linalg`: what `import --dialect=linalg` does, in place.

#ifndef GRAPHLIFT_PLUGIN_LOWER_TO_LINALG_H_
#define GRAPHLIFT_PLUGIN_LOWER_TO_LINALG_H_

namespace graphlift::plugin {

// Whether the host parses with our dialects. They cannot be added afterwards.
inline bool has_dialects = false;

void RegisterLowerToLinalg();

}  // namespace graphlift::plugin

#endif  // GRAPHLIFT_PLUGIN_LOWER_TO_LINALG_H_
