/* Invariants of our own code. They are checked in test builds, which define FH_ASSERTIONS, and cost
 * nothing in any other. Bad input never reaches one: it gets an error. */
#ifndef FH_BASE_ASSERT_H
#define FH_BASE_ASSERT_H

#ifdef FH_ASSERTIONS
#include <assert.h>
#define FH_ASSERTING 1
#define FH_ASSERT(condition) assert(condition)
#else
#define FH_ASSERTING 0
#define FH_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
