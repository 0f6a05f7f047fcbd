# How nnloop is compiled, as the target nnloop_flags.
include(CheckCSourceCompiles)
add_library(nnloop_flags INTERFACE)

target_compile_definitions(nnloop_flags INTERFACE _GNU_SOURCE)
target_compile_options(nnloop_flags INTERFACE
  -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${NNLOOP_WERROR}>:-Werror>
  "$<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion;-Wno-pass-failed>"
  # Never -ffast-math: NaN checks must work. These only let loops with sqrt and ?: vectorise.
  -fno-math-errno -fno-trapping-math -ffp-contract=fast
  # Loops over lanes are marked. -O3 would also vectorise the short loops over a single run's
  # states, which slows them.
  $<$<CONFIG:Release>:-O2>)

if(NNLOOP_SANITIZE)
  set(sanitizers -fsanitize=${NNLOOP_SANITIZE} -fno-sanitize-recover=all
      # These check each access, which slows the build and the tests. A null pointer still crashes.
      -fno-sanitize=null,alignment,pointer-overflow,object-size)
  target_compile_options(nnloop_flags INTERFACE ${sanitizers} -g1 -O1)
  target_link_options(nnloop_flags INTERFACE ${sanitizers})
  return()
endif()

set(CMAKE_REQUIRED_INCLUDES ${PROJECT_SOURCE_DIR})
set(CMAKE_REQUIRED_FLAGS "-O2 -fopenmp-simd -Werror")
set(CMAKE_REQUIRED_LIBRARIES m)
check_c_source_compiles([[
  #define NNL_VECTORS
  #include "core/step/real.h"
  NNL_CLONED static void squash(double *x, int n) {
      NNL_SIMD
      for (int i = 0; i < n; i++) x[i] = tanh(x[i]);
  }
  int main(int argc, char **argv) { squash((double *)argv, argc); }
]] NNLOOP_HAVE_VECTORS)
if(NNLOOP_HAVE_VECTORS)
  target_compile_definitions(nnloop_flags INTERFACE NNL_VECTORS)
  target_compile_options(nnloop_flags INTERFACE
    -mprefer-vector-width=512
    # A row of lanes is four vectors: too few to be worth a loop.
    -fpeel-loops
    # Packing a single run's few values into vectors lengthens its chain of latencies.
    -fno-tree-slp-vectorize
    # GCC would fuse sin and cos into sincos, which it cannot vectorise.
    -fno-builtin-cos)
endif()
