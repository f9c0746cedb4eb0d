/* Bugs that the soak has to find. The linker's --wrap puts these functions in front of the
 * library's, in test programs only, and FH_PLANTED_BUG names the one that is at work. */
#ifndef FH_TESTS_BUGS_H
#define FH_TESTS_BUGS_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define WRAP(function)                                                                             \
    __typeof__(function) real_##function __asm__("__real_" #function);                             \
    __typeof__(function) planted_##function __asm__("__wrap_" #function)

static inline bool is_planted(const char *bug) {
    const char *chosen = getenv("FH_PLANTED_BUG");
    return chosen && strcmp(chosen, bug) == 0;
}

#endif
