#include "server/host/bans.h"

#include "platform/cli/files.h"
#include "platform/cli/report.h"
#include "shared/base/json.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const double latest_time = 253402300799; /* the end of the year 9999 */

static void read_note(fh_json value, char *out, size_t capacity) {
    (void)snprintf(out, capacity, "%s", fh_json_text(value, capacity - 1, ""));
    fh_make_printable(out);
}

static void read_ban(fh_bans *bans, fh_json item) {
    fh_json_keys(item, FH_JSON_NAMES("target", "until", "name", "reason"));
    fh_ban ban = {.until = (int64_t)fh_json_number(fh_json_get(item, "until"), 0, latest_time, 0)};
    read_note(fh_json_get(item, "name"), ban.name, sizeof ban.name);
    read_note(fh_json_get(item, "reason"), ban.reason, sizeof ban.reason);
    fh_json target = fh_json_need(item, "target");
    fh_error error;
    if (!fh_ban_set_target(&ban, fh_json_text(target, FH_MAX_PATH_BYTES, ""), &error) ||
        !fh_list_push(&bans->list, &ban, &error)) {
        fh_json_blame(target, &error);
    }
}

bool fh_bans_parse(fh_bans *bans, const char *name, const char *text, size_t size,
                   fh_error *error) {
    fh_json_file *file = fh_json_parse(name, text, size, error);
    if (!file) {
        return false;
    }
    fh_json root = fh_json_object(fh_json_root(file));
    fh_json version = fh_json_get(root, "version");
    if (fh_json_int(version, 1, INT32_MAX, 1) > FH_BANS_VERSION) {
        fh_json_fail(version, "this release reads up to version %d", FH_BANS_VERSION);
    }
    fh_json_keys(root, FH_JSON_NAMES("version", "bans"));
    fh_json_each (item, fh_json_list(fh_json_need(root, "bans"), 0, FH_MAX_BANS)) {
        read_ban(bans, item);
    }
    bool is_sound = fh_json_ok(file, error);
    fh_json_destroy(file);
    return is_sound;
}

bool fh_bans_load(fh_bans *bans, const char *path, fh_error *error) {
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        return true;
    }
    size_t size = 0;
    char *text = fh_read_file(path, FH_MAX_BAN_FILE_BYTES, &size, error);
    bool is_loaded = text && fh_bans_parse(bans, path, text, size, error);
    free(text);
    return is_loaded;
}

static bool save(const fh_bans *bans, const char *path, int64_t now, fh_error *error) {
    cJSON *root = cJSON_CreateObject();
    bool is_whole = cJSON_AddNumberToObject(root, "version", FH_BANS_VERSION) &&
                    cJSON_AddItemToObjectCS(root, "bans", fh_bans_describe(bans, now));
    bool is_saved = is_whole ? fh_report_write(root, path, error) : fh_fail_memory(error);
    cJSON_Delete(root);
    return is_saved;
}

static bool change(fh_bans *bans, const fh_ban *ban, bool lift, int64_t now, fh_error *error) {
    fh_ban *all = bans->list.items;
    int count = bans->list.count;
    bans->list.count = 0;
    for (int i = 0; i < count; i++) {
        if (strcmp(all[i].target, ban->target) != 0) {
            all[bans->list.count++] = all[i];
        }
    }
    if (lift) {
        return bans->list.count < count ||
               fh_fail(error, FH_ERROR_NOT_FOUND, "there is no ban on %s", ban->target);
    }
    if (fh_bans_count(bans, now) >= FH_MAX_BANS) {
        return fh_fail(error, FH_ERROR_LIMIT, "there are %d bans already", FH_MAX_BANS);
    }
    return fh_list_push(&bans->list, ban, error);
}

/* The lock is on the folder, since the file is replaced by another. */
bool fh_bans_edit(fh_bans *bans, const char *path, const fh_ban *ban, bool lift, int64_t now,
                  fh_error *error) {
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot open its folder: %s", path, strerror(errno));
    }
    (void)flock(folder, LOCK_EX);
    bool is_saved = fh_bans_load(bans, path, error) && change(bans, ban, lift, now, error) &&
                    save(bans, path, now, error);
    (void)fsync(folder);
    (void)flock(folder, LOCK_UN);
    (void)close(folder);
    return is_saved;
}
