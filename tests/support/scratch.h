/* Files for a test, in a folder of its own that goes when the test ends. Whatever these functions
 * return lasts until then. */
#ifndef FH_TESTS_SCRATCH_H
#define FH_TESTS_SCRATCH_H

#include "shared/base/report.h"

/* Frees `memory`, which came from malloc, when the test ends. */
void *fh_test_keep(void *memory);
FH_PRINTF(1, 2) const char *fh_test_format(const char *format, ...);

const char *fh_test_path(const char *name);
/* Both return the file's path. */
const char *fh_test_write(const char *name, const char *text);
const char *fh_test_write_bytes(const char *name, const void *bytes, size_t size);
/* With a NUL after the last byte. `size` may be NULL. */
char *fh_test_read(const char *path, size_t *size);

/* FH_TEST_CHECKOUT is the root of the checkout. */
#define FH_TEST_SAMPLE(name) FH_TEST_CHECKOUT "/tests/samples/" name

#define fh_assert_contains(text, part)                                                             \
    cr_assert_not_null(strstr(text, part), "\"%s\" is not in: %s", part, text)

#endif
