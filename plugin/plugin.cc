// The two functions that mlir-opt looks for in a plug-in.

#include "graphlift/convert.h"
#include "graphlift/passes.h"
#include "graphlift/version.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "plugin/lower_to_linalg.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "graphlift",
          graphlift::GetVersions().program.data(),
          [](mlir::DialectRegistry* registry) {
            graphlift::RegisterDialects(*registry);
            graphlift::plugin::has_dialects = true;
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "graphlift",
          graphlift::GetVersions().program.data(), [] {
            graphlift::RegisterPasses();
            graphlift::plugin::RegisterLowerToLinalg();
          }};
}
