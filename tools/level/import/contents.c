/* What a .map's brushes are made of, judged by their textures and flags. */
#include "shared/base/hash.h"
#include "tools/level/import/map.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_TEXTURE = 255 };
/* Of Quake II's flags. A liquid's surface warps. */
enum {
    CONTENTS_SOLID = 0x1,
    CONTENTS_WINDOW = 0x2,
    CONTENTS_LADDER = 0x20000000,
    SURFACE_WARP = 0x8,
    SURFACE_NODRAW = 0x80
};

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
    /* Quake II keeps a texture's flags in the texture, and a face states them only to differ. */
    {"e[1-3]u[1-4]/*lava*", FH_CONTENTS_LAVA},
    {"e[1-3]u[1-4]/*slime*", FH_CONTENTS_SLIME},
    {"e[1-3]u[1-4]/sewer*", FH_CONTENTS_SLIME},
    {"e[1-3]u[1-4]/*water*", FH_CONTENTS_WATER},
    {"e[1-3]u[1-4]/*wter*", FH_CONTENTS_WATER},
    {"e[1-3]u[1-4]/clip_mon", FH_CONTENTS_TOOL},
    {"e[1-3]u[1-4]/skip", FH_CONTENTS_NOTHING},
    /* Quake III's shaders. Its nodraw, unlike that of other games, does not block. */
    {"common/nodraw*", FH_CONTENTS_NOTHING},
    {"common/skip", FH_CONTENTS_NOTHING},
    {"common/water*", FH_CONTENTS_WATER},
    {"common/slime*", FH_CONTENTS_SLIME},
    {"common/lava*", FH_CONTENTS_LAVA},
    {"common/caulk*", FH_CONTENTS_UNDRAWN},
    {"common/invisible", FH_CONTENTS_UNDRAWN},
    {"common/cushion*", FH_CONTENTS_CLIP},
    {"common/slick", FH_CONTENTS_CLIP},
    {"common/ladder", FH_CONTENTS_CLIP},
    {"common/hint*", FH_CONTENTS_TOOL},
    {"common/antiportal", FH_CONTENTS_TOOL},
    {"common/alpha_*", FH_CONTENTS_TOOL},
    {"botclip", FH_CONTENTS_TOOL},
    {"monsterclip", FH_CONTENTS_TOOL},
    {"common/*clip*", FH_CONTENTS_CLIP},
    {"sfx/*fog*", FH_CONTENTS_TOOL},
    {"sfx/*flame*", FH_CONTENTS_EFFECT},
    {"sfx/*beam*", FH_CONTENTS_EFFECT},
    {"*nonsolid*", FH_CONTENTS_EFFECT},
    {"clip", FH_CONTENTS_CLIP},
    {"playerclip", FH_CONTENTS_CLIP},
    {"weapclip", FH_CONTENTS_CLIP},
    {"full_clip", FH_CONTENTS_CLIP},
    {"trigger", FH_CONTENTS_TRIGGER},
    {"aaatrigger", FH_CONTENTS_TRIGGER},
    {"hint", FH_CONTENTS_TOOL},
    {"hintskip", FH_CONTENTS_TOOL},
    {"origin", FH_CONTENTS_ORIGIN},
    {"areaportal", FH_CONTENTS_TOOL},
    {"clusterportal", FH_CONTENTS_TOOL},
    {"donotenter", FH_CONTENTS_TOOL},
    {"nodrop", FH_CONTENTS_TOOL},
    {"lightgrid", FH_CONTENTS_TOOL},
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
    {0x8, FH_CONTENTS_LAVA},         {0x10, FH_CONTENTS_SLIME},
    {0x20, FH_CONTENTS_WATER},       {0x40, FH_CONTENTS_MIST},
    {0x10000, FH_CONTENTS_CLIP},     {0x8000 | 0x20000, FH_CONTENTS_TOOL},
    {0x1000000, FH_CONTENTS_ORIGIN},
};

static fh_contents contents_by_name(fh_map_text texture) {
    char path[LONGEST_TEXTURE + 1] = "";
    memcpy(path, texture.start, texture.length < sizeof path ? texture.length : LONGEST_TEXTURE);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *in_folder =
        path + (strncasecmp(path, "textures/", strlen("textures/")) == 0 ? strlen("textures/") : 0);
    for (int i = 0; i < FH_COUNT(textures); i++) {
        const char *pattern = textures[i].pattern;
        if (fnmatch(pattern, strchr(pattern, '/') ? in_folder : name, FNM_CASEFOLD) == 0) {
            return textures[i].contents;
        }
    }
    return FH_CONTENTS_SOLID;
}

static fh_contents contents_of(const fh_map_face *face) {
    for (int i = 0; i < FH_COUNT(flags); i++) {
        if (face->contents & flags[i].bits) {
            return flags[i].contents;
        }
    }
    fh_contents named = contents_by_name(face->texture);
    bool is_liquid = named >= FH_CONTENTS_WATER && named <= FH_CONTENTS_LAVA;
    if (face->contents & (CONTENTS_SOLID | CONTENTS_WINDOW)) {
        named = is_liquid ? FH_CONTENTS_SOLID : named;
    } else if (named == FH_CONTENTS_SOLID && face->surface & SURFACE_WARP) {
        named = FH_CONTENTS_WATER;
    }
    return named == FH_CONTENTS_SOLID && face->surface & SURFACE_NODRAW ? FH_CONTENTS_UNDRAWN
                                                                        : named;
}

fh_contents fh_brush_contents(const fh_map *map, const fh_map_brush *brush) {
    if (brush->rows > 0) {
        return contents_by_name(brush->patch_texture);
    }
    const fh_map_face *faces = map->faces.items;
    fh_contents contents = FH_CONTENTS_NOTHING;
    for (int i = brush->first_face; i < brush->first_face + brush->face_count; i++) {
        fh_contents of_face = contents_of(&faces[i]);
        contents = of_face > contents ? of_face : contents;
    }
    return contents;
}

bool fh_brush_is_ladder(const fh_map *map, const fh_map_brush *brush) {
    static const char name[] = "common/ladder";
    const fh_map_face *faces = map->faces.items;
    for (int i = brush->first_face; i < brush->first_face + brush->face_count; i++) {
        fh_map_text texture = faces[i].texture;
        if (faces[i].contents & CONTENTS_LADDER ||
            (texture.length >= strlen(name) &&
             strncasecmp(texture.start, name, strlen(name)) == 0)) {
            return true;
        }
    }
    return false;
}

uint32_t fh_brush_color(const fh_map *map, const fh_map_brush *brush) {
    static const uint32_t palette[] = {0xB9B2A3, 0x9AA3AF, 0xB59B7C, 0x8FA38A, 0xA88F86, 0x8794A8,
                                       0xC4B894, 0x9C9488, 0x86A0A0, 0xB0A0AC, 0xA7AD92, 0xC2C2BE};
    /* The face that looks up most is the one that players see most. */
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
    uint64_t hash = fh_hash_bytes(FH_HASH_START, texture.start, texture.length);
    return palette[hash % FH_COUNT(palette)];
}
