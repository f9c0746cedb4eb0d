/* The words that mark an object: at the end of its name, as in "Stairs-guide", or in its custom
 * property "foothold". Godot's and Unreal's names are understood as well. */
#include "shared/base/limits.h"
#include "shared/base/suggest.h"
#include "tools/level/import/objects.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS " ,[]\""
#define DIGITS "0123456789"

enum {
    HAS_KIND = 1,
    STANDS_ALONE = 2, /* an object with just this name is marked too */
    OF_GODOT = 4,     /* it may follow `_` or `$` too */
    EVERYDAY = 8,     /* still scenery is often called so */
    ZONE = 16         /* its mesh is a volume, unless it is marked as a solid */
};

typedef struct mark {
    const char *word;
    unsigned usage;
    fh_import_kind kind;
    unsigned traits;
    const char *skipped_as; /* the object is left out, but not its children */
    fh_action_kind action;
} mark;

static const mark known[] = {
    {"guide", HAS_KIND | STANDS_ALONE, FH_IMPORT_GUIDE},
    {"spawn", HAS_KIND | STANDS_ALONE, FH_IMPORT_SPAWN},
    {"water", HAS_KIND | STANDS_ALONE, FH_IMPORT_WATER},
    {"platform", HAS_KIND | EVERYDAY, FH_IMPORT_PLATFORM},
    {"door", HAS_KIND | EVERYDAY, FH_IMPORT_DOOR},
    {"button", HAS_KIND | EVERYDAY, FH_IMPORT_BUTTON},
    {"rigid", HAS_KIND | OF_GODOT, FH_IMPORT_BODY},
    {"hinge", HAS_KIND | EVERYDAY, FH_IMPORT_HINGE},
    {"balljoint", HAS_KIND, FH_IMPORT_BALL_JOINT},
    {"ladder", EVERYDAY, .action = FH_ACTION_LADDER},
    {"jumppad", .action = FH_ACTION_LAUNCH},
    {"teleport", .action = FH_ACTION_TELEPORT},
    {"trigger", ZONE, .action = FH_ACTION_OPEN},
    {"checkpoint", ZONE, .action = FH_ACTION_CHECKPOINT},
    {"deadly", .action = FH_ACTION_RESPAWN},
    {"volume", HAS_KIND, FH_IMPORT_VOLUME},
    {"marker", HAS_KIND | EVERYDAY, FH_IMPORT_MARKER},
    {"solid", HAS_KIND | EVERYDAY, FH_IMPORT_SOLID},
    {"ignore", HAS_KIND, FH_IMPORT_IGNORED},
    {"visual", .traits = FH_VISUAL_ONLY},
    {"collision", .traits = FH_COLLISION_ONLY},
    {"nomantle", .traits = FH_NO_MANTLE},
    {"hollow", EVERYDAY, .traits = FH_HOLLOW},
    {"noimp", HAS_KIND | OF_GODOT, FH_IMPORT_IGNORED},
    {"col", OF_GODOT},
    {"occ", OF_GODOT},
    {"colonly", OF_GODOT, .traits = FH_COLLISION_ONLY},
    {"convcol", OF_GODOT, .traits = FH_CONVEX},
    {"convcolonly", OF_GODOT, .traits = FH_CONVEX | FH_COLLISION_ONLY},
    {"navmesh", OF_GODOT, .skipped_as = "navigation meshes, skipped"},
    {"occonly", OF_GODOT, .skipped_as = "occluders, skipped"},
};

static const mark *mark_named(const char *word, size_t length) {
    for (int i = 0; i < FH_COUNT(known); i++) {
        if (strlen(known[i].word) == length && strncasecmp(known[i].word, word, length) == 0) {
            return &known[i];
        }
    }
    return NULL;
}

static void apply(const mark *added, mark *marks) {
    marks->kind = added->usage & HAS_KIND ? added->kind : marks->kind;
    marks->usage |= added->usage;
    marks->traits |= added->traits;
    marks->action = added->action != FH_ACTION_NONE ? added->action : marks->action;
    marks->skipped_as = added->skipped_as ? added->skipped_as : marks->skipped_as;
}

/* Where a number such as Blender's ".001" starts, or else the end. */
static size_t length_without_number(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1])) {
        length--;
    }
    return length - (name[length] && length > 0 && strchr("._ ", name[length - 1]));
}

static size_t start_of_word(const char *name, size_t end, const char *separators) {
    while (end > 0 && !strchr(separators, name[end - 1])) {
        end--;
    }
    return end;
}

/* Takes the marks off the name, in place. Its number stays. */
static mark marks_from_name(char *name) {
    mark marks = {0};
    size_t number = length_without_number(name);
    size_t end = number;
    for (size_t start = 0; (start = start_of_word(name, end, "-_$")) > 0; end = start - 1) {
        const mark *found = mark_named(name + start, end - start);
        if (!found || !(name[start - 1] == '-' || found->usage & OF_GODOT)) {
            break;
        }
        apply(found, &marks);
    }
    const mark *whole = end == number ? mark_named(name, end) : NULL;
    if (whole && whole->usage & STANDS_ALONE) {
        apply(whole, &marks);
    }
    memmove(name + end, name + number, strlen(name + number) + 1);
    return marks;
}

static fh_suggestion nearest_word(const char *word) {
    fh_suggestion nearest = fh_suggest_for(word);
    for (int i = 0; i < FH_COUNT(known); i++) {
        fh_suggest(&nearest, known[i].word);
    }
    return nearest;
}

/* Adds to `marks`. An unknown word is an error. */
static bool marks_from_words(const char *words, mark *marks, fh_error *error) {
    for (words += strspn(words, SEPARATORS); *words; words += strspn(words, SEPARATORS)) {
        size_t length = strcspn(words, SEPARATORS);
        const mark *found = mark_named(words, length);
        if (!found) {
            char word[32];
            (void)snprintf(word, sizeof word, "%.*s", (int)length, words);
            fh_suggestion nearest = nearest_word(word);
            return fh_fail(error, FH_ERROR_INVALID, "unknown word \"%s\" in \"foothold\"%s", word,
                           nearest.hint);
        }
        apply(found, marks);
        words += length;
    }
    return true;
}

const char *fh_after_collision_prefix(const char *name) {
    static const char *const prefixes[] = {"UCX_", "UBX_", "USP_", "UCP_"};
    for (int i = 0; i < FH_COUNT(prefixes); i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return name + strlen(prefixes[i]);
        }
    }
    return NULL;
}

/* As in "Wall_LOD2" or "Wall_LOD2.001". */
static bool is_lesser_detail(const char *name) {
    const char *last = strrchr(name, '_');
    if (!last || strncasecmp(last, "_LOD", strlen("_LOD")) != 0) {
        return false;
    }
    const char *level = last + strlen("_LOD");
    size_t length = strspn(level, DIGITS);
    return strspn(level, "0") < length && (!level[length] || level[length] == '.');
}

/* ---- Near misses ---- */

static bool warn_of_typo(fh_import *import, const fh_level_entity *entity) {
    size_t end = length_without_number(entity->name);
    size_t start = start_of_word(entity->name, end, "-");
    char word[16];
    if (start == 0 || end - start < 4 || end - start >= sizeof word) {
        return false;
    }
    (void)snprintf(word, sizeof word, "%.*s", (int)(end - start), entity->name + start);
    fh_suggestion nearest = fh_suggest_for(word);
    for (int i = 0; i < FH_COUNT(known); i++) {
        if (strlen(known[i].word) > 4 && tolower((unsigned char)*word) == *known[i].word) {
            fh_suggest(&nearest, known[i].word);
        }
    }
    if (nearest.distance > (strlen(word) < 8 ? 1 : 2)) {
        return false;
    }
    fh_import_warn(import, entity->place, "\"-%s\" marks nothing%s", word, nearest.hint);
    return true;
}

/* The mark that an unmarked object's name or properties point to, or NULL. */
static const char *meant_mark(const fh_level_entity *entity, bool is_empty) {
    static const char *const spawns[] = {"*spawn*", "*player?start*", "*playerstart*"};
    static const char *const keys[][2] = {{"opens", "door"},     {"turn", "door"},
                                          {"rise", "platform"},  {"spin", "platform"},
                                          {"swing", "platform"}, {"drive", "rigid"}};
    const char *name = entity->name;
    for (int i = 0; is_empty && i < FH_COUNT(spawns); i++) {
        if (fnmatch(spawns[i], name, FNM_CASEFOLD) == 0) {
            return "spawn";
        }
    }
    for (int i = 0; i < FH_COUNT(keys); i++) {
        if (fh_property_peek(entity, keys[i][0])) {
            return keys[i][1];
        }
    }
    size_t end = length_without_number(name);
    size_t start = start_of_word(name, end, "-_. ");
    const mark *last = mark_named(name + start, end - start);
    if (last && start > 0 && !(last->usage & EVERYDAY)) {
        return last->word;
    }
    const mark *first = mark_named(name, strcspn(name, "-_. "));
    return first && first->usage & STANDS_ALONE ? first->word : NULL;
}

static void warn_of_near_miss(fh_import *import, const fh_level_entity *entity, bool is_empty) {
    const char *word = warn_of_typo(import, entity) ? NULL : meant_mark(entity, is_empty);
    if (word) {
        const char *plain = is_empty ? "marker" : "solid";
        fh_import_warn(import, entity->place,
                       "it is an ordinary %s. End its name with \"-%s\" if that was meant, or else "
                       "with \"-%s\"",
                       plain, word, plain);
    }
}

/* Too many of these are meant as scenery for a warning, but a designer may expect one to work. */
static bool is_named_as_a_mechanism(const char *name) {
    const mark *whole = mark_named(name, length_without_number(name));
    return whole && (whole->kind == FH_IMPORT_DOOR || whole->action == FH_ACTION_LADDER);
}

bool fh_mark_object(fh_import *import, fh_level_entity *entity, const char *name, bool is_empty,
                    bool *has_children, fh_error *error) {
    char *bare = fh_arena_text(&import->arena, name);
    if (!bare) {
        return fh_fail_memory(error);
    }
    mark marks = marks_from_name(bare);
    entity->name = fh_import_text(import, bare, strlen(bare), FH_MAX_LABEL_BYTES);
    if (!entity->name) {
        return fh_fail_memory(error);
    }
    const char *words = fh_property_text(entity, "foothold");
    if (words && !marks_from_words(words, &marks, error)) {
        return false;
    }
    marks.traits |= fh_after_collision_prefix(bare) ? FH_COLLISION_ONLY | FH_CONVEX : 0U;
    entity->traits = marks.traits | (entity->parent ? entity->parent->traits : 0U);
    entity->owner = entity->parent ? entity->parent->owner : NULL;
    const char *skipped_as =
        is_lesser_detail(bare) ? "lower levels of detail, skipped" : marks.skipped_as;
    *has_children = marks.kind != FH_IMPORT_IGNORED;
    if (skipped_as || !*has_children) {
        entity->kind = FH_IMPORT_IGNORED;
        return fh_import_tally(import, skipped_as ? skipped_as : "nodes marked as ignored, skipped",
                               1, error);
    }
    entity->does.action.kind = marks.action;
    if (marks.action != FH_ACTION_NONE && marks.kind == FH_IMPORT_SOLID) {
        bool is_zone = (marks.usage & (ZONE | HAS_KIND)) == ZONE;
        entity->kind = is_empty || is_zone ? FH_IMPORT_VOLUME : FH_IMPORT_SOLID;
        entity->owner = entity;
    } else if (marks.usage & HAS_KIND) {
        entity->kind = marks.kind;
        entity->owner = marks.kind == FH_IMPORT_SOLID ? NULL : entity;
    } else if (entity->owner || marks.traits) {
        (void)warn_of_typo(import, entity);
    } else {
        warn_of_near_miss(import, entity, is_empty);
        return fh_import_tally(
            import, "doors and ladders without \"-door\" or \"-ladder\", kept as scenery",
            !is_empty && is_named_as_a_mechanism(entity->name), error);
    }
    return true;
}
