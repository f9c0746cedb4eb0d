#include "client/source/player_list.h"

#include <criterion/criterion.h>

Test(player_list, humans_come_first_and_then_the_order_of_joining) {
    const fh_pawn pawns[] = {{9, "ada"}, {1, "bot 12"}, {3, ""}, {7, "bot one"}, {2, "walker 1"}};
    const fh_pawn *listed[5];
    fh_list_players(pawns, 5, listed);
    const fh_pawn_id ids[] = {7, 9, 1, 2, 3};
    for (int i = 0; i < 5; i++) {
        cr_assert_eq(listed[i]->id, ids[i]);
    }
}
