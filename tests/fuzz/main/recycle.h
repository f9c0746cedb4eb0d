/* Keeps the large blocks that one execution frees, for the next. ASan maps each such block afresh,
 * and faulting in its shadow took longer than the match that it was for. A kept block is poisoned,
 * and is not handed out again in the same execution, so a use after free is still found. */
#ifndef FH_TESTS_FUZZ_RECYCLE_H
#define FH_TESTS_FUZZ_RECYCLE_H

/* Around each execution. In between, the linker sends this thread's calloc() and free() here. */
void fh_recycle_begin(void);
void fh_recycle_end(void);

#endif
