#include "shared/base/suggest.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 64 };

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static int same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static int edits_between(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

fh_suggestion fh_suggest_for(const char *typed) {
    return (fh_suggestion){.typed = typed, .distance = INT_MAX};
}

void fh_suggest(fh_suggestion *suggestion, const char *known) {
    size_t typed_length = strlen(suggestion->typed);
    size_t known_length = strlen(known);
    if (typed_length > LONGEST || known_length > LONGEST) {
        return;
    }
    int distance = edits_between(suggestion->typed, (int)typed_length, known, (int)known_length);
    int allowed = 1 + (int)typed_length / 3;
    if (typed_length >= 3 &&
        (strstr(known, suggestion->typed) || strstr(suggestion->typed, known))) {
        allowed = LONGEST;
    }
    if (distance <= allowed && distance < suggestion->distance) {
        suggestion->distance = distance;
        (void)snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean \"%s\"?", known);
    }
}
