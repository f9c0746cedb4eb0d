/* Who may not join, and the file that remembers it. */
#ifndef FH_HOST_BANS_H
#define FH_HOST_BANS_H

#include "shared/base/arena.h"
#include "shared/base/limits.h"

#include <cJSON.h>
#include <foothold/session.h>

#define FH_ACCOUNT_PREFIX "account:"

enum { FH_BANS_VERSION = 1 };

typedef struct fh_ban {
    /* "203.0.113.5", "203.0.113.0/24", or "account:" and the account of a join token. */
    char target[sizeof FH_ACCOUNT_PREFIX + FH_MAX_ACCOUNT_BYTES];
    bool is_account;
    uint32_t network, mask;
    int64_t until;                            /* Unix time; 0 is for ever */
    char name[FH_MAX_PLAYER_NAME_BYTES + 1];  /* only for the operator to read */
    char reason[FH_MAX_BAN_REASON_BYTES + 1]; /* the player is told it too */
} fh_ban;

/* Fills in the first four members. Equal targets come out as equal text. */
bool fh_ban_set_target(fh_ban *ban, const char *target, fh_error *error);

/* What a player is told: how much longer the ban lasts, and its reason. */
void fh_ban_explain(const fh_ban *ban, int64_t now, char detail[FH_MAX_REASON_DETAIL_BYTES + 1]);

/* Starts from zero. */
typedef struct fh_bans {
    fh_list list;
} fh_bans;

void fh_bans_free(fh_bans *bans);
/* The ban on that address or account that lasts longest past `now`, or NULL. The account may be "".
 */
const fh_ban *fh_bans_match(const fh_bans *bans, const char *host, const char *account,
                            int64_t now);
int fh_bans_count(const fh_bans *bans, int64_t now);
/* Those in force, as the list in a file. NULL if memory runs out. */
cJSON *fh_bans_describe(const fh_bans *bans, int64_t now);

/* These three add to empty `bans`, which are to be freed even on failure. */

/* `name` is for messages. It touches no file. */
bool fh_bans_parse(fh_bans *bans, const char *name, const char *text, size_t size, fh_error *error);
/* A file that does not exist holds no bans. */
bool fh_bans_load(fh_bans *bans, const char *path, fh_error *error);
/* Reads the file, puts the ban in or lifts the one on its target, and replaces the file all at
 * once. Servers that share the file take turns, so none undoes another's change. */
bool fh_bans_edit(fh_bans *bans, const char *path, const fh_ban *ban, bool lift, int64_t now,
                  fh_error *error);

#endif
