// The whole command line, for `main` and for `python -m graphlift`.

#ifndef GRAPHLIFT_CONVERTER_CLI_PROGRAM_H_
#define GRAPHLIFT_CONVERTER_CLI_PROGRAM_H_

namespace graphlift::cli {

// Gives the exit status. It takes over the process's signals and heap, and
// frees nothing, so the process should end next.
int RunProgram(int argc, char** argv);

}  // namespace graphlift::cli

#endif  // GRAPHLIFT_CONVERTER_CLI_PROGRAM_H_
