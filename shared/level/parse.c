/* Level files, and the files that they include. */
#include "shared/base/limits.h"
#include "shared/level/draft.h"
#include "shared/level/path.h"
#include "shared/level/read.h"
#include "shared/schema/rules.h"
#include "shared/schema/vehicles.h"

#include <stdlib.h>
#include <string.h>

typedef struct visit {
    const char *path; /* tidied */
    bool is_open;
} visit;

/* Where something that names another thing was written. */
typedef struct referrer {
    fh_draft_item item;
    fh_json value;
} referrer;

typedef struct parser {
    const fh_level_source *source;
    fh_draft draft;
    fh_arena paths;
    fh_list visits;
    fh_list referrers;
    fh_list kept_files; /* those that hold a referrer, until the level is linked */
    int depth;
    fh_level *cooked; /* in place of the draft, if the file was cooked already */
} parser;

static void read_level(parser *p, fh_json object);

/* An item that has a fault is absent once it has been read, and has been blamed already. */
#define DEFINE_ADD(function, type, read, keep)                                                     \
    static bool function(fh_draft *draft, fh_json item, fh_error *error) {                         \
        type def = read(item);                                                                     \
        return !fh_json_has(item) || keep(draft, &def, error);                                     \
    }

DEFINE_ADD(add_solid, fh_solid_def, fh_read_solid, fh_draft_solid)
DEFINE_ADD(add_guide, fh_guide_def, fh_read_guide, fh_draft_guide)
DEFINE_ADD(add_water, fh_shape_def, fh_read_region, fh_draft_water)
DEFINE_ADD(add_volume, fh_volume_def, fh_read_volume, fh_draft_volume)
DEFINE_ADD(add_spawn, fh_place_def, fh_read_place, fh_draft_spawn)
DEFINE_ADD(add_marker, fh_place_def, fh_read_place, fh_draft_marker)
DEFINE_ADD(add_body, fh_body_def, fh_read_body, fh_draft_body)
DEFINE_ADD(add_joint, fh_joint_def, fh_read_joint, fh_draft_joint)

/* The part of an item that names something else, or an absent value. */
static fh_json reference_in(fh_json item) {
    fh_json action = fh_json_get(item, "action");
    fh_json target = fh_json_get(fh_json_get(item, "door"), "target");
    return fh_json_has(fh_json_get(item, "body")) ? item : fh_json_has(action) ? action : target;
}

static void read_lists(parser *p, fh_json object) {
    fh_draft *draft = &p->draft;
    const struct {
        const char *key;
        int limit;
        bool (*add)(fh_draft *draft, fh_json item, fh_error *error);
        const fh_list *added;
    } lists[] = {{"solids", FH_MAX_SOLIDS, add_solid, &draft->solids},
                 {"guides", FH_MAX_GUIDES, add_guide, &draft->guides},
                 {"water", FH_MAX_WATER, add_water, &draft->water},
                 {"volumes", FH_MAX_VOLUMES, add_volume, &draft->volumes},
                 {"spawns", FH_MAX_SPAWNS, add_spawn, &draft->spawns},
                 {"markers", FH_MAX_MARKERS, add_marker, &draft->markers},
                 {"bodies", FH_MAX_BODIES, add_body, &draft->bodies},
                 {"joints", FH_MAX_JOINTS, add_joint, &draft->joints}};
    for (int i = 0; i < FH_COUNT(lists); i++) {
        fh_json_each (item, fh_json_list(fh_json_get(object, lists[i].key), 0, lists[i].limit)) {
            fh_error error;
            referrer from = {.item = {lists[i].key, lists[i].added->count}};
            bool ok = lists[i].add(draft, item, &error);
            from.value = reference_in(item);
            if (!ok || (fh_json_has(from.value) && !fh_list_push(&p->referrers, &from, &error))) {
                fh_json_blame(item, &error);
            }
        }
    }
}

static void check_drives(const parser *p, fh_json bodies) {
    fh_rules *rules = NULL;
    fh_json_each (body, fh_json_list(bodies, 0, FH_MAX_BODIES)) {
        const char *drive = fh_json_text(fh_json_get(body, "drive"), FH_MAX_NAME_BYTES, "");
        fh_error error;
        if (*drive && !rules) {
            rules = fh_rules_copy(p->source ? p->source->rules : NULL, &error);
        }
        if (*drive && !(rules && fh_check_vehicle(rules, drive, &error))) {
            fh_json_blame(body, &error);
        }
    }
    fh_rules_destroy(rules);
}

static bool read_cooked(parser *p, const char *path, const char *bytes, size_t size,
                        fh_error *error) {
    if (p->depth > 0) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: a cooked level cannot be included", path);
    }
    p->cooked = fh_level_decode((const uint8_t *)bytes, size, error);
    if (!p->cooked) {
        fh_error_prefix(error, "%s", path);
    }
    return p->cooked != NULL;
}

static bool read_file(parser *p, const char *path, fh_error *error) {
    if (!p->source || !p->source->read) {
        return fh_fail(error, FH_ERROR_INVALID, "no way to read \"%s\" was given", path);
    }
    size_t size = 0;
    fh_error cause;
    fh_error_set(&cause, FH_ERROR_IO, "cannot read \"%s\"", path);
    char *text = p->source->read(p->source->user, path, &size, &cause);
    if (!text) {
        return fh_fail(error, cause.status, "%s", cause.message);
    }
    if (fh_level_is_encoded((const uint8_t *)text, size)) {
        bool is_read = read_cooked(p, path, text, size, error);
        free(text);
        return is_read;
    }
    fh_json_file *file = fh_json_parse(path, text, size, error);
    free(text);
    if (!file) {
        return false;
    }
    int referrers = p->referrers.count;
    read_level(p, fh_json_root(file));
    bool is_valid = fh_json_ok(file, error);
    if (is_valid && p->referrers.count > referrers) {
        is_valid =
            fh_list_add(&p->kept_files, (const void *)&file, 1, sizeof(fh_json_file *), error);
        if (is_valid) {
            return true;
        }
    }
    fh_json_destroy(file);
    return is_valid;
}

/* Drops ".", repeated separators and "folder/..", so that equal paths are equal text. */
static void tidy_path(char *path) {
    char *start = path + (*path == '/');
    char *out = start;
    int folders = 0; /* that a ".." could cancel */
    for (const char *in = start; *in;) {
        size_t length = strcspn(in, "/\\");
        size_t whole = length + (in[length] != '\0');
        bool is_parent = length == 2 && in[0] == '.' && in[1] == '.';
        if (is_parent && folders > 0) {
            folders--;
            for (out--; out > start && out[-1] != '/' && out[-1] != '\\';) {
                out--;
            }
        } else if (length > 1 || (length == 1 && *in != '.')) {
            memmove(out, in, whole);
            out += whole;
            folders += !is_parent;
        }
        in += whole;
    }
    *out = '\0';
}

/* A file that is reached by two routes counts once. */
static bool visit_file(parser *p, const char *path, fh_error *error) {
    char *tidied = fh_arena_text(&p->paths, path);
    if (!tidied) {
        return fh_fail_memory(error);
    }
    tidy_path(tidied);
    int index = 0;
    for (const visit *visits = p->visits.items; index < p->visits.count; index++) {
        if (strcmp(visits[index].path, tidied) == 0) {
            return !visits[index].is_open ||
                   fh_fail(error, FH_ERROR_INVALID, "a cycle: \"%s\" includes itself", path);
        }
    }
    if (index == FH_MAX_LEVEL_FILES || p->depth > FH_MAX_INCLUDE_DEPTH) {
        return fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d files, or of %d includes deep",
                       FH_MAX_LEVEL_FILES, FH_MAX_INCLUDE_DEPTH);
    }
    visit opened = {tidied, true};
    if (!fh_list_push(&p->visits, &opened, error) || !read_file(p, path, error)) {
        return false;
    }
    ((visit *)p->visits.items)[index].is_open = false;
    return true;
}

static void read_includes(parser *p, fh_json list) {
    p->depth++;
    fh_json_each (item, fh_json_list(list, 0, FH_MAX_LEVEL_FILES)) {
        const char *relative = fh_json_text(item, FH_MAX_PATH_BYTES, "");
        const char *path = fh_path_beside(&p->paths, fh_json_name(item.file), relative);
        fh_error error;
        if (!*relative) {
            fh_json_fail(item, "expected the path of a level file");
        } else if (!(path ? visit_file(p, path, &error) : fh_fail_memory(&error))) {
            /* A long chain of includes must not push the cause off the end of the message. */
            if (strlen(error.message) < sizeof error.message / 2) {
                fh_json_blame(item, &error);
            } else {
                fh_json_adopt(item.file, &error);
            }
        }
    }
    p->depth--;
}

/* These replace what the includes said. */
static void read_overrides(parser *p, fh_json object) {
    fh_json name = fh_json_get(object, "name");
    const char *text = fh_json_text(name, FH_MAX_LABEL_BYTES, NULL);
    double kill_y =
        fh_json_number(fh_json_get(object, "kill_y"), -FH_WORLD_EXTENT, FH_WORLD_EXTENT, NAN);
    int count = 0;
    const fh_setting *settings = fh_read_settings(fh_json_get(object, "settings"),
                                                  p->source ? p->source->rules : NULL, &count);
    fh_error error;
    bool ok = (!text || fh_draft_name(&p->draft, text, &error)) &&
              (isnan(kill_y) || fh_draft_kill_y(&p->draft, kill_y, &error));
    for (int i = 0; ok && i < count; i++) {
        ok = fh_draft_setting(&p->draft, settings[i], &error);
    }
    if (!ok) {
        fh_json_blame(object, &error);
    }
}

static void refuse_later_keys(fh_json object, const char *const *keys) {
    for (; fh_json_type_of(object) == FH_JSON_OBJECT && *keys; keys++) {
        fh_json value = fh_json_get(object, *keys);
        if (fh_json_has(value)) {
            fh_json_fail(value, "this key needs \"version\": 2, and the file says version 1");
        }
    }
}

static void hold_to_version_1(fh_json object) {
    refuse_later_keys(object, FH_JSON_NAMES("bodies", "joints"));
    fh_json_each (solid, fh_json_list(fh_json_get(object, "solids"), 0, FH_MAX_SOLIDS)) {
        refuse_later_keys(solid, FH_JSON_NAMES("door"));
        refuse_later_keys(
            fh_json_get(solid, "motion"),
            FH_JSON_NAMES("path", "loop", "pauses", "pivot", "axis", "swing", "period"));
    }
    fh_json_each (volume, fh_json_list(fh_json_get(object, "volumes"), 0, FH_MAX_VOLUMES)) {
        refuse_later_keys(volume, FH_JSON_NAMES("action"));
    }
}

static void read_level(parser *p, fh_json object) {
    fh_json version = fh_json_get(object, "version");
    int number = fh_json_int(version, 1, INT32_MAX, FH_LEVEL_VERSION);
    if (number > FH_LEVEL_VERSION) {
        fh_json_fail(version, "the level is version %d, and this build reads up to version %d",
                     number, FH_LEVEL_VERSION);
    } else if (number == 1) {
        hold_to_version_1(object);
    }
    fh_json_keys(object, FH_JSON_NAMES("version", "name", "include", "kill_y", "settings", "spawns",
                                       "solids", "guides", "water", "volumes", "markers", "bodies",
                                       "joints"));
    fh_json includes = fh_json_get(object, "include");
    if (p->depth == 0 && fh_json_count(fh_json_list(includes, 0, FH_MAX_LEVEL_FILES)) == 0) {
        (void)fh_json_need(object, "solids");
    }
    read_includes(p, includes);
    read_overrides(p, object);
    read_lists(p, object);
    check_drives(p, fh_json_get(object, "bodies"));
}

static bool link_names(parser *p, fh_error *error) {
    fh_draft_item faulty;
    fh_error cause;
    if (fh_draft_link(&p->draft, &faulty, &cause)) {
        return true;
    }
    const referrer *referrers = p->referrers.items;
    for (int i = 0; i < p->referrers.count; i++) {
        fh_draft_item item = referrers[i].item;
        if (item.index == faulty.index && strcmp(item.list, faulty.list) == 0) {
            fh_json_blame(referrers[i].value, &cause);
            return fh_json_ok(referrers[i].value.file, error);
        }
    }
    return fh_fail(error, cause.status, "%s", cause.message);
}

static fh_level *finish(parser *p, bool is_valid, fh_error *error) {
    is_valid = is_valid && link_names(p, error);
    for (int i = 0; i < p->kept_files.count; i++) {
        fh_json_destroy(((fh_json_file **)p->kept_files.items)[i]);
    }
    free(p->kept_files.items);
    free(p->referrers.items);
    fh_arena_free(&p->paths);
    free(p->visits.items);
    if (is_valid && !p->cooked) {
        return fh_draft_finish(&p->draft, error);
    }
    fh_draft_discard(&p->draft);
    return p->cooked;
}

fh_level *fh_level_parse(const char *path, const fh_level_source *source, fh_error *error) {
    parser p = {.source = source};
    return finish(&p, visit_file(&p, path, error), error);
}

fh_level *fh_level_from_json(fh_json object, const fh_level_source *source) {
    parser p = {.source = source};
    read_level(&p, object);
    fh_error error = {.status = FH_ERROR_INVALID, .message = "expected a level"};
    fh_level *level = finish(&p, fh_json_has(object), &error);
    if (!level) {
        fh_json_blame(object, &error);
    }
    return level;
}

fh_level *fh_level_showcase(fh_error *error) {
    /* The build turns showcase.json into a list of its bytes. */
    static const unsigned char text[] = {
#include "shared/level/showcase.json.inc"
    };
    fh_json_file *file = fh_json_parse("showcase.json", (const char *)text, sizeof text, error);
    if (!file) {
        return NULL;
    }
    fh_level *level = fh_level_from_json(fh_json_root(file), NULL);
    (void)fh_json_ok(file, error);
    fh_json_destroy(file);
    return level;
}
