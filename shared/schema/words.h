/* Describing words: those of the built-in state, and those that a field table adds. */
#ifndef FH_SCHEMA_WORDS_H
#define FH_SCHEMA_WORDS_H

#include "shared/schema/table.h"

/* Whether a table can be used for parts of `kind`, and how many words it takes. */
bool fh_table_check(const fh_table *table, fh_kind kind, int *word_count, fh_error *error);
/* Writes fh_field_word_count words, named "owner.field". */
void fh_describe_field(const char *owner, const fh_field *field, fh_word *words);
void fh_describe_counter(const char *group, const char *name, fh_word *word);
/* Starts the state's and the orders' layouts. */
void fh_describe_core(fh_rules *rules);
/* An order's data words are as wide as the widest type that is registered needs. */
void fh_widen_order_data(fh_rules *rules, const fh_table *data);
/* Makes room for a tag's or a mode's bit. The high word of a mask costs nothing until it is used.
 */
void fh_widen_mask(fh_rules *rules, const fh_part *part);
bool fh_is_valid_name(const char *name);

#endif
