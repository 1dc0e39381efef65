#include <cstdlib>

#include "converter/cli/program.h"

int main(int argc, char** argv) {
  // Outputs are complete by then, and destructors would only take time.
  std::_Exit(graphlift::cli::RunProgram(argc, argv));
}
