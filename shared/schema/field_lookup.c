#include "shared/schema/field_lookup.h"

#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/schema/table.h"

#include <stdio.h>
#include <string.h>

fh_named_field fh_game_field(const fh_rules *rules, fh_kind kind, int index) {
    for (int i = rules->built_in[kind]; i < rules->kind_count[kind]; i++) {
        const fh_part *block = fh_part_at(rules, kind, i);
        if (index < block->table->field_count) {
            fh_named_field found = {block, &block->table->fields[index], block->first};
            for (int j = 0; j < index; j++) {
                found.word += fh_field_word_count(&block->table->fields[j]);
            }
            return found;
        }
        index -= block->table->field_count;
    }
    return (fh_named_field){0};
}

fh_named_field fh_find_game_field(const fh_rules *rules, fh_kind kind, const char *name,
                                  fh_error *error) {
    fh_suggestion suggestion = fh_suggest_for(name);
    fh_named_field found = {0};
    fh_named_field next;
    for (int i = 0; (next = fh_game_field(rules, kind, i)).field; i++) {
        char whole[2 * FH_MAX_NAME_BYTES + 2];
        (void)snprintf(whole, sizeof whole, "%s.%s", next.block->name, next.field->name);
        const char *known = strchr(name, '.') ? whole : next.field->name;
        if (strcmp(known, name) != 0) {
            fh_suggest(&suggestion, known);
        } else if (found.field) {
            fh_error_set(error, FH_ERROR_INVALID,
                         "two blocks have that field; write \"%s.%s\" or \"%s\"", found.block->name,
                         name, whole);
            return (fh_named_field){0};
        } else {
            found = next;
        }
    }
    if (!found.field) {
        fh_error_set(error, FH_ERROR_INVALID, "no %s of the game has that field%s",
                     fh_kind_name(kind), suggestion.hint);
    }
    return found;
}
