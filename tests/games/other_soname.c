/* As another release's headers would have built it. */
#include <foothold/program.h>

const fh_game foothold_game = {sizeof(fh_game), FH_SOVERSION + 1, "later", "1"};
