// Random numbers and samplers.

#include "mlir_bridge/shapes/rule.h"

namespace graphlift::shapes {
namespace {

constexpr Rule kRules[] = {
    {"NonDeterministicInts ParameterizedTruncatedNormal RandomStandardNormal "
     "RandomUniform RandomUniformInt StatelessParameterizedTruncatedNormal "
     "StatelessRandomBinomial StatelessRandomGammaV2 StatelessRandomGammaV3 "
     "StatelessRandomNormal StatelessRandomNormalV2 StatelessRandomPoisson "
     "StatelessRandomUniform StatelessRandomUniformFullInt "
     "StatelessRandomUniformFullIntV2 StatelessRandomUniformInt "
     "StatelessRandomUniformIntV2 StatelessRandomUniformV2 "
     "StatelessTruncatedNormal StatelessTruncatedNormalV2 TruncatedNormal",
     "-> [#0]"},
    {"StatefulStandardNormal", "-> [#1]"},
    {"StatefulRandomBinomial StatefulStandardNormalV2 StatefulTruncatedNormal "
     "StatefulUniform StatefulUniformFullInt StatefulUniformInt",
     "-> [#2]"},
    {"RandomGamma RandomPoisson RandomPoissonV2", "[*] [A] -> [#0,A]"},
    {"RandomShuffle StatelessShuffle", "[A] -> [A]"},
    {"Multinomial StatelessMultinomial", "[b,?] [] -> [b,$1]"},
    {"StatelessRandomGetAlg", "-> []"},
    {"StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg",
     "[2] -> [1] [2] []"},
    {"RngReadAndSkip", "-> [3]"},
    {"SobolSample", "-> [$1,$0]"},
    {"AllCandidateSampler FixedUnigramCandidateSampler "
     "LearnedUnigramCandidateSampler LogUniformCandidateSampler "
     "ThreadUnsafeUnigramCandidateSampler UniformCandidateSampler",
     "[b,?] -> [@num_sampled] [b,@num_true] [@num_sampled]"},
    {"ComputeAccidentalHits", "-> [?]"},
};

}  // namespace

Rules RandomRules() { return kRules; }

}  // namespace graphlift::shapes
