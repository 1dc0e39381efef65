// Tunes the heap for a process that does one job and then exits.

#ifndef GRAPHLIFT_CONVERTER_CLI_HEAP_H_
#define GRAPHLIFT_CONVERTER_CLI_HEAP_H_

namespace graphlift::cli {

// Building IR touches memory all over, and so spends much of its time on page
// faults and address translation. Huge pages remove most of both.
void UseHugePagesForHeap();

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_HEAP_H_
