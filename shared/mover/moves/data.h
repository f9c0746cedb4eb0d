/* Field tables that several built-in orders share. */
#ifndef FH_MOVES_DATA_H
#define FH_MOVES_DATA_H

#include <foothold/mover.h>

#define FH_SPEED_FIELD(owner, member, type)                                                        \
    FH_FIELD(owner, member, type), .min = -1000, .max = 1000, .step = 1.0F / 4096
#define FH_LENGTH_FIELD(owner, member)                                                             \
    FH_FIELD(owner, member, FH_FIELD_FLOAT), .max = 10000, .step = 1.0F / FH_GRID

extern const fh_field fh_jump_fields[1];

#endif
