#ifndef FH_BASE_HOT_H
#define FH_BASE_HOT_H

/* For a function of a hot path that takes or returns vectors by value, which gcc passes to and from
 * a call slowly. */
#define FH_HOT static inline __attribute__((always_inline))

#endif
