/* Finding an island's contacts for one pass. */
#ifndef FH_PHYSICS_CONTACTS_H
#define FH_PHYSICS_CONTACTS_H

#include "shared/physics/island.h"

void fh_find_contacts(fh_body_island *island);

#endif
