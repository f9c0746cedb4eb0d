#include "client/source/tuning.h"

#include "client/source/settings_file.h"
#include "platform/cli/game.h"
#include "shared/base/arena.h"

#include <foothold/solo.h>
#include <stdlib.h>
#include <string.h>

/* As a world starts with them, before a game's rules have changed any. Returns how many, or 0. */
static int read_settings(const fh_level *level, const fh_setting_list *on_top,
                         fh_setting_info *settings, fh_error *error) {
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    def.rules = fh_program_rules();
    def.settings = on_top ? on_top->items : NULL;
    def.setting_count = on_top ? on_top->count : 0;
    fh_solo *solo = fh_solo_create(&def, error);
    int count = 0;
    while (solo && fh_debug_setting(fh_solo_world(solo), count, settings + count)) {
        count++;
    }
    fh_solo_destroy(solo);
    return count;
}

fh_tuning *fh_source_tuning(fh_session_source *source, fh_error *error) {
    if (source->tuning) {
        return source->tuning;
    }
    fh_tuning *tuning = fh_allocate(sizeof *tuning, error);
    if (!tuning || !read_settings(source->level, NULL, tuning->of_level, error) ||
        !(tuning->count =
              read_settings(source->level, &source->options->settings, tuning->wanted, error))) {
        free(tuning);
        return NULL;
    }
    for (int i = 0; i < tuning->count; i++) {
        tuning->is_given[i] = fh_tuning_is_changed(tuning, i);
    }
    return source->tuning = tuning;
}

bool fh_tuning_is_changed(const fh_tuning *tuning, int index) {
    return strcmp(tuning->wanted[index].value, tuning->of_level[index].value) != 0;
}

bool fh_tuning_set(fh_session_source *source, int index, const char *value, fh_error *error) {
    fh_setting_info *wanted = &source->tuning->wanted[index];
    if (!source->kind->set(source, (fh_setting){wanted->name, value}, error)) {
        return false;
    }
    (void)snprintf(wanted->value, sizeof wanted->value, "%s", value);
    return true;
}

bool fh_tuning_carry_over(fh_session_source *source, const fh_level *level, fh_error *error) {
    fh_tuning *tuning = source->tuning;
    fh_setting_info fresh[FH_MAX_SETTINGS];
    bool is_sound = read_settings(level, NULL, fresh, error);
    for (int i = 0; is_sound && i < tuning->count; i++) {
        fh_setting_info *wanted = &tuning->wanted[i];
        if (strcmp(fresh[i].value, tuning->of_level[i].value) != 0) {
            *wanted = tuning->of_level[i] = fresh[i];
        }
        if (tuning->is_given[i] || fh_tuning_is_changed(tuning, i)) {
            is_sound = source->kind->set(source, (fh_setting){wanted->name, wanted->value}, error);
        }
    }
    return is_sound;
}

bool fh_tuning_save(const fh_tuning *tuning, const char *path, fh_error *error) {
    fh_setting_info changed[FH_MAX_SETTINGS];
    int count = 0;
    for (int i = 0; i < tuning->count; i++) {
        if (fh_tuning_is_changed(tuning, i)) {
            changed[count++] = tuning->wanted[i];
        }
    }
    return fh_settings_file_save(path, changed, count, error);
}
