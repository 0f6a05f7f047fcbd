/* Compiler hints that check or speed up code, and that any compiler may ignore. */
#ifndef NNL_CORE_ATTRIBUTES_H
#define NNL_CORE_ATTRIBUTES_H

#ifdef __GNUC__
#define NNL_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define NNL_NEVER_NULL __attribute__((returns_nonnull))
#define NNL_INLINE static inline __attribute__((always_inline))
#else
#define NNL_PRINTF(format_index, first)
#define NNL_NEVER_NULL
#define NNL_INLINE static inline
#endif

#define NNL_COUNT(array) (sizeof(array) / sizeof *(array))

#endif
