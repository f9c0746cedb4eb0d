/* The client's side of a lab, as the lab drives it. */
#ifndef FH_LAB_STATION_H
#define FH_LAB_STATION_H

#include "tools/lab/lab.h"

/* Makes the station's link, without its outages, and joins. Close it even if this fails. */
bool fh_station_open(fh_station *station, fh_lab *lab, int index, fh_error *error);
void fh_station_close(fh_station *station);
/* Gives the link its outages, counted from now. */
void fh_station_arm_outages(fh_station *station);
/* Runs a frame of a station that is not empty. */
void fh_station_update(fh_station *station);
/* Empties the station, with a failure in the report. */
void fh_station_give_up(fh_station *station);

#endif
