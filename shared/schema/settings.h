/* Settings by name, with values as people type them. */
#ifndef FH_SCHEMA_SETTINGS_H
#define FH_SCHEMA_SETTINGS_H

#include "shared/schema/table.h"

/* The slot of the setting that has a name, or -1 with an error. */
int fh_setting_slot_of(const fh_rules *rules, const char *name, fh_error *error);
/* Every end gets the same number from the same text. It fits a float. */
bool fh_number_parse(const char *text, double *number);
/* For a field that is no number: the name of each word that it can hold, and NULL past the last. */
const char *fh_setting_option(const fh_rules *rules, const fh_field *field, int word);
/* Every end gets the same word from the same text, in any locale. */
bool fh_setting_parse(const fh_rules *rules, fh_setting setting, fh_setting_value *value,
                      fh_error *error);

#endif
