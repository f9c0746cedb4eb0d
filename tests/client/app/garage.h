/* A level with things to use. A pawn spawns beside a car, whose front points along -X. There are
 * markers beside a drone and a door. */
#ifndef FH_TESTS_GARAGE_H
#define FH_TESTS_GARAGE_H

#define FH_GARAGE                                                                                  \
    "{\"version\": 2, \"spawns\": [{\"position\": [0, 0, 2]}], \"markers\": ["                     \
    "{\"name\": \"by drone\", \"position\": [20, 0, 2]},"                                          \
    "{\"name\": \"by door\", \"position\": [40, 0, 1]}], \"solids\": ["                            \
    "{\"shape\": \"box\", \"size\": [400, 1, 400], \"position\": [0, -0.5, 0]},"                   \
    "{\"shape\": \"box\", \"name\": \"gate\", \"size\": [2, 3, 0.2], \"position\": [40, 1.5, 0],"  \
    "\"door\": {\"to\": [40, 4.5, 0], \"opens\": \"use\"}}], \"bodies\": ["                        \
    "{\"shape\": \"box\", \"size\": [1.8, 0.6, 4], \"position\": [0, 0.6, 0],"                     \
    "\"rotation\": [0, 90, 0], \"mass\": 1000, \"drive\": \"car\"},"                               \
    "{\"shape\": \"box\", \"size\": [1, 0.3, 1], \"position\": [20, 0.15, 0.5],"                   \
    "\"rotation\": [0, 90, 0], \"mass\": 30, \"drive\": \"drone\"}]}"

#endif
