/* Running `foothold` from another program, for work whose libraries that program does not hold. The
 * tool is the one beside this program, or else on PATH. Only Linux has it. */
#ifndef FH_CLI_TOOL_H
#define FH_CLI_TOOL_H

#include <foothold/base.h>

/* Both lists may end early, with NULL. */
typedef struct fh_tool_call {
    const char *command[2];
    const char *file;
    const char *flags[4];
    const char *verb;     /* what it does to the file, for messages: "import" */
    bool may_fail_checks; /* it has done its work even if it then ends with status 1 */
    fh_logger logger;     /* hears its other messages, as warnings */
} fh_tool_call;

/* The reason that the tool gives for failing is the error. On success its stdout is in `output`,
 * from malloc; with NULL for that it is dropped. */
bool fh_tool_run(const fh_tool_call *call, char **output, size_t *size, fh_error *error);

#endif
