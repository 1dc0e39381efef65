// Tunes the heap for a process that does one job and then exits.

#ifndef GRAPHLIFT_CONVERTER_CLI_HEAP_H_
#define GRAPHLIFT_CONVERTER_CLI_HEAP_H_

namespace graphlift::cli {

// The first touch of a page costs more than most of what is done with it, so
// this has the heap keep what is freed for reuse, unless memory is limited.
void KeepFreedMemory();

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_HEAP_H_
