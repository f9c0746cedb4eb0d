/* What a game's bot may ask and do during its call. The same bot plays in the soak, in the sync
 * test and under `foothold-client --bot`. */
#ifndef FOOTHOLD_BOT_H
#define FOOTHOLD_BOT_H

#include <foothold/client.h>

FH_BEGIN_C

typedef struct fh_test_player fh_test_player;

/* From 0, and below the number of bots. */
FH_API int fh_test_player_index(const fh_test_player *player);
/* NULL in the sync test. */
FH_API fh_client *fh_test_player_client(const fh_test_player *player);
/* From 0 up to but not including 1, from the test's seed. */
FH_API float fh_test_player_random(fh_test_player *player);
/* False near the end, when a press might no longer arrive. */
FH_API bool fh_test_player_may_press(const fh_test_player *player);
/* Hands in one of the game's own input blocks. It is held until the next. */
FH_API bool fh_test_player_input(fh_test_player *player, const fh_block *block, const void *data);
/* Has the server give the player's pawn an order: at once as a surprise, or else at the first tick
 * that the player can hear of in time. It fails if the server is in another process. */
FH_API fh_handle fh_test_player_order(fh_test_player *player, const fh_order *order, bool surprise,
                                      fh_error *error);

FH_END_C
#endif
