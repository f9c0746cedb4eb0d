#include "shared/level/read.h"

/* The build turns showcase.json into a list of its bytes. */
static const unsigned char text[] = {
#include "shared/level/showcase.json.inc"
};

fh_level *fh_level_showcase(fh_error *error) {
    fh_json_file *file = fh_json_parse("showcase.json", (const char *)text, sizeof text, error);
    if (!file) {
        return NULL;
    }
    fh_level *level = fh_level_from_json(fh_json_root(file), NULL);
    (void)fh_json_ok(file, error);
    fh_json_destroy(file);
    return level;
}
