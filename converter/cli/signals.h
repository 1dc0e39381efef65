// Makes sure that the program ends with an exit status, not with a signal.

#ifndef GRAPHLIFT_CONVERTER_CLI_SIGNALS_H_
#define GRAPHLIFT_CONVERTER_CLI_SIGNALS_H_

namespace graphlift::cli {

// A closed pipe and a file size limit become errors of the write that meets
// them. A fault, such as a mapped file that shrinks or bytecode that MLIR's
// reader trusts too far, becomes a message and status 2.
void HandleSignals();

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_SIGNALS_H_
