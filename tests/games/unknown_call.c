/* It calls a function that this release lacks. */
#include <foothold/program.h>

bool fh_rules_add_dragon(fh_rules *rules, fh_error *error);

const fh_game foothold_game = {FH_GAME("dragons", "1"), .add_types = fh_rules_add_dragon};
