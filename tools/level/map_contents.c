#include "tools/level/map_contents.h"

#include "shared/base/hash.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXTURE = 255 };

/* The first match counts. A pattern without a slash is for the name without its folders. */
static const struct {
    const char *pattern;
    fh_contents contents;
} textures[] = {
    {"[*#]tele*", FH_CONTENTS_TELEPORTER},
    {"[*#!]*lava*", FH_CONTENTS_LAVA},
    {"[*#!]*slime*", FH_CONTENTS_SLIME},
    {"[*#!]*", FH_CONTENTS_WATER},
    {"liquids/*lava*", FH_CONTENTS_LAVA},
    {"liquids/*slime*", FH_CONTENTS_SLIME},
    {"liquids/*", FH_CONTENTS_WATER},
    {"clip", FH_CONTENTS_CLIP},
    {"playerclip", FH_CONTENTS_CLIP},
    {"weapclip", FH_CONTENTS_CLIP},
    {"full_clip", FH_CONTENTS_CLIP},
    {"trigger", FH_CONTENTS_TRIGGER},
    {"aaatrigger", FH_CONTENTS_TRIGGER},
    {"hint", FH_CONTENTS_TOOL},
    {"hintskip", FH_CONTENTS_TOOL},
    {"origin", FH_CONTENTS_TOOL},
    {"areaportal", FH_CONTENTS_TOOL},
    {"clusterportal", FH_CONTENTS_TOOL},
    {"donotenter", FH_CONTENTS_TOOL},
    {"botclip", FH_CONTENTS_TOOL},
    {"monsterclip", FH_CONTENTS_TOOL},
    {"nodrop", FH_CONTENTS_TOOL},
    {"lightgrid", FH_CONTENTS_TOOL},
    {"common/skip", FH_CONTENTS_TOOL},
    {"skip", FH_CONTENTS_UNDRAWN},
    {"caulk", FH_CONTENTS_UNDRAWN},
    {"nodraw", FH_CONTENTS_UNDRAWN},
    {"null", FH_CONTENTS_UNDRAWN},
    {"sky*", FH_CONTENTS_SKY},
    {"skies/*", FH_CONTENTS_SKY},
};

static const struct {
    uint32_t bits;
    fh_contents contents;
} flags[] = {
    {0x8, FH_CONTENTS_LAVA},     {0x10, FH_CONTENTS_SLIME},
    {0x20, FH_CONTENTS_WATER},   {0x40, FH_CONTENTS_MIST},
    {0x10000, FH_CONTENTS_CLIP}, {0x8000 | 0x20000 | 0x1000000, FH_CONTENTS_TOOL},
};

static fh_contents contents_of(fh_map_text texture, uint32_t bits) {
    for (int i = 0; i < FH_COUNT(flags); i++) {
        if (bits & flags[i].bits) {
            return flags[i].contents;
        }
    }
    char path[LONGEST_TEXTURE + 1] = "";
    memcpy(path, texture.start, texture.length < sizeof path ? texture.length : LONGEST_TEXTURE);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (int i = 0; i < FH_COUNT(textures); i++) {
        const char *pattern = textures[i].pattern;
        if (fnmatch(pattern, strchr(pattern, '/') ? path : name, FNM_CASEFOLD) == 0) {
            return textures[i].contents;
        }
    }
    return FH_CONTENTS_SOLID;
}

fh_contents fh_brush_contents(const fh_map *map, const fh_map_brush *brush) {
    if (brush->rows > 0) {
        return contents_of(brush->patch_texture, 0);
    }
    const fh_map_face *faces = map->faces.items;
    fh_contents contents = FH_CONTENTS_UNDRAWN;
    for (int i = brush->first_face; i < brush->first_face + brush->face_count; i++) {
        fh_contents of_face = contents_of(faces[i].texture, faces[i].contents);
        contents = of_face > contents ? of_face : contents;
    }
    return contents;
}

/* The face that looks up most is the one that players see most. */
static fh_map_text top_texture(const fh_map *map, const fh_map_brush *brush) {
    const fh_map_face *faces = map->faces.items;
    fh_map_text texture = brush->patch_texture;
    double most = -INFINITY;
    for (int i = brush->first_face; i < brush->first_face + brush->face_count; i++) {
        const fh_dvec *p = faces[i].points;
        double up = fh_dunit(fh_dcross(fh_dsub(p[0], p[1]), fh_dsub(p[2], p[1]))).z;
        if (up > most) {
            most = up;
            texture = faces[i].texture;
        }
    }
    return texture;
}

uint32_t fh_brush_color(const fh_map *map, const fh_map_brush *brush) {
    static const uint32_t palette[] = {0xB9B2A3, 0x9AA3AF, 0xB59B7C, 0x8FA38A, 0xA88F86, 0x8794A8,
                                       0xC4B894, 0x9C9488, 0x86A0A0, 0xB0A0AC, 0xA7AD92, 0xC2C2BE};
    fh_map_text texture = top_texture(map, brush);
    uint64_t hash = fh_hash_bytes(FH_HASH_START, texture.start, texture.length);
    return palette[hash % FH_COUNT(palette)];
}
