/* Exploring small levels, whose text has ' for ". */
#ifndef FH_TESTS_EXPLORED_H
#define FH_TESTS_EXPLORED_H

#include "tests/support/program.h"
#include "tests/support/report.h"

#include <criterion/criterion.h>

#define SIZED(size, position) "'shape':'box','size':[" size "],'position':[" position "]"
#define BOX(size, position) "{" SIZED(size, position) "}"
#define BOX_WITH(size, position, more) "{" SIZED(size, position) "," more "}"
#define MARKER(name, position) "{'name':'" name "','position':[" position "]}"
#define SPAWN "'spawns':[{'position':[0,0,0]}]"
/* 3 m square, with its top at 0. */
#define DECK BOX("3,1,3", "0,-0.5,0")
/* A corridor along X, 1.2 m wide, from -1 to 7, that is closed but for its floor. */
#define CORRIDOR                                                                                   \
    BOX("10,24,1", "3,0,1.1")                                                                      \
    "," BOX("10,24,1", "3,0,-1.1") "," BOX("1,24,2", "-1.5,0,0") "," BOX("1,24,2", "7.5,0,0")
#define FLAT_CORRIDOR CORRIDOR "," BOX("10,1,2", "3,-0.5,0")
/* Its floor ends at X = 4.5, in a pit 5 m deep. */
#define PIT_CORRIDOR CORRIDOR "," BOX("6,6,2", "1.5,-3,0") "," BOX("4,1,2", "6,-5.5,0")
/* Its floor is 5 m higher from X = 4.5 on. */
#define CLIFF_CORRIDOR FLAT_CORRIDOR "," BOX("3,5,2", "6,2.5,0")

const char *fh_write_level(const char *text);
/* The report, at a tenth of the usual effort. `flag` may be NULL. Nothing may be left unconfirmed,
 * and every scenario must end where its finding is under `foothold run`. */
const cJSON *fh_explored_with(const char *text, const char *flag, const char *value);
#define fh_explored(text) fh_explored_with(text, NULL, NULL)
/* As "trap,unreachable goal": each kind, and its name if it has one. */
const char *fh_findings_of(const cJSON *report);
double fh_finding_coordinate(const cJSON *report, int finding, int axis);

#define fh_assert_findings(report, expected)                                                       \
    do {                                                                                           \
        const char *found = fh_findings_of(report);                                                \
        cr_assert_str_eq(found, expected, "found \"%s\"", found);                                  \
    } while (0)

#endif
