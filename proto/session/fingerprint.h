/* What two ends must agree on to predict each other, and the words for how they do not. */
#ifndef FH_SESSION_FINGERPRINT_H
#define FH_SESSION_FINGERPRINT_H

#include "proto/message/control.h"

/* With no `game_version`, it takes the name and version of the rules' game, if any. */
bool fh_fingerprint_take(fh_fingerprint *fingerprint, const fh_rules *rules,
                         const char *game_version, fh_error *error);
/* FH_REASON_NONE if they agree. */
fh_reason fh_fingerprint_compare(const fh_fingerprint *a, const fh_fingerprint *b);

/* The server's game version and its list of registered types. */
void fh_manifest_write(fh_byte_writer *writer, const fh_fingerprint *fingerprint,
                       const fh_rules *rules);
/* Names the first thing in which the server's manifest differs from a client's own. False if it
 * finds none, or the manifest is malformed. */
bool fh_manifest_explain(const uint8_t *bytes, size_t size, const fh_fingerprint *fingerprint,
                         const fh_rules *rules, fh_error *difference);

#endif
