/* Vector attributes for GCC on x86-64 with glibc's libmvec. Reached through core/step/real.h.
 *
 * glibc declares its vector functions only under -ffast-math, which would break NaN checks. */
#ifndef NNL_CORE_VECTORS_H
#define NNL_CORE_VECTORS_H

#define NNL_PRAGMA(words) _Pragma(#words)

/* Compiles a function for each kind of CPU; the loader picks one. */
#define NNL_CLONED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))

/* Precedes a loop whose passes are independent, or only add to `total`. */
#define NNL_SIMD NNL_PRAGMA(omp simd)
#define NNL_SIMD_SUM(total) NNL_PRAGMA(omp simd reduction(+ : total))

/* The same as NNL_SIMD for a loop with local arrays, which `omp simd` would keep in memory. */
#define NNL_INDEPENDENT NNL_PRAGMA(GCC ivdep)
#define NNL_UNROLLED NNL_PRAGMA(GCC unroll 32)

#define NNL_HAS_VECTOR_FORM __attribute__((simd("notinbranch"), const))
NNL_HAS_VECTOR_FORM double sin(double);
NNL_HAS_VECTOR_FORM double cos(double);
NNL_HAS_VECTOR_FORM double tan(double);
NNL_HAS_VECTOR_FORM double atan(double);
NNL_HAS_VECTOR_FORM double atan2(double, double);
NNL_HAS_VECTOR_FORM double tanh(double);
NNL_HAS_VECTOR_FORM double exp(double);
NNL_HAS_VECTOR_FORM double log(double);
NNL_HAS_VECTOR_FORM double pow(double, double);

#endif
