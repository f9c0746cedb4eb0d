#include "client/source/player_list.h"

#include <stdlib.h>
#include <string.h>

static bool is_numbered(const char *name, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && name[length] &&
           name[length + strspn(name + length, "0123456789")] == '\0';
}

bool fh_is_human(const fh_pawn *pawn) {
    return *pawn->name && !is_numbered(pawn->name, "bot ") && !is_numbered(pawn->name, "walker ");
}

static int compare(const void *a, const void *b) {
    const fh_pawn *first = *(const fh_pawn *const *)a, *second = *(const fh_pawn *const *)b;
    int by_kind = fh_is_human(second) - fh_is_human(first);
    return by_kind ? by_kind : (first->id > second->id) - (first->id < second->id);
}

void fh_list_players(const fh_pawn *pawns, int count, const fh_pawn **listed) {
    for (int i = 0; i < count; i++) {
        listed[i] = &pawns[i];
    }
    qsort((void *)listed, (size_t)count, sizeof(const fh_pawn *), compare);
}
