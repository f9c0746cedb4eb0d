/* A command line that a shell will read back as the same arguments. */
#ifndef FH_SOAK_COMMAND_LINE_H
#define FH_SOAK_COMMAND_LINE_H

/* `ending` is added as it is. In memory from malloc, or NULL. */
char *fh_command_line(const char *program, int count, char *const *arguments, const char *ending);

#endif
