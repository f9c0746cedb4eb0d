/* "Did you mean": the known name nearest to a mistyped one. */
#ifndef FH_BASE_SUGGEST_H
#define FH_BASE_SUGGEST_H

typedef struct fh_suggestion {
    const char *typed;
    int distance;
    char hint[160]; /* "" or `; did you mean "name"?`, to end a message with */
} fh_suggestion;

fh_suggestion fh_suggest_for(const char *typed);
void fh_suggest(fh_suggestion *suggestion, const char *known);

#endif
