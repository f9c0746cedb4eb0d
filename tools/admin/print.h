/* A server's answers, laid out for a person. */
#ifndef FH_ADMIN_PRINT_H
#define FH_ADMIN_PRINT_H

#include <cJSON.h>

/* A list becomes a table, or `when_empty`; an object becomes its message, or a line for each
 * member. */
void fh_admin_print(const cJSON *result, const char *when_empty);

#endif
