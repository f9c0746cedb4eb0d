/* How importing and cooking grow with a level's size. It writes a terrain as OBJ and as GLB, a town
 * of brushes as a .map, and an OBJ of many objects, each at two sizes, and runs `foothold`, from
 * PATH, on them. */
#include "tests/bench/support/results.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct cost {
    double seconds, megabytes;
} cost;

typedef struct format {
    const char *name;
    void (*write)(FILE *file, int triangles);
    int most_triangles;
    const char *note;
    void (*write_materials)(FILE *file, int triangles); /* or NULL */
} format;

static int side_for(int triangles) {
    return (int)ceil(sqrt(triangles / 2.0));
}

static void corner_at(int index, int side, float xyz[3]) {
    int row = index / (side + 1);
    xyz[0] = 0.25F * (float)(index % (side + 1));
    xyz[2] = 0.25F * (float)row;
    xyz[1] = sinf(xyz[0]) * cosf(0.7F * xyz[2]);
}

static void square_at(int index, int side, uint32_t corners[6]) {
    uint32_t near = (uint32_t)(index + index / side);
    uint32_t far = near + (uint32_t)side + 1;
    memcpy(corners, (uint32_t[]){near, far, near + 1, near + 1, far, far + 1}, sizeof(uint32_t[6]));
}

static void write_obj(FILE *file, int triangles) {
    int side = side_for(triangles);
    for (int i = 0; i < (side + 1) * (side + 1); i++) {
        float p[3];
        corner_at(i, side, p);
        (void)fprintf(file, "v %.4f %.4f %.4f\n", p[0], p[1], p[2]);
    }
    for (int i = 0; i < side * side; i++) {
        uint32_t c[6];
        square_at(i, side, c);
        (void)fprintf(file, "f %u %u %u\nf %u %u %u\n", c[0] + 1, c[1] + 1, c[2] + 1, c[3] + 1,
                      c[4] + 1, c[5] + 1);
    }
}

static void write_objects(FILE *file, int triangles) {
    (void)fputs("mtllib level.mtl\n", file);
    for (int i = 0; i < triangles; i++) {
        int x = i % 256;
        int z = i / 256;
        (void)fprintf(file, "o o%d\nusemtl m%d\nv %d 0 %d\nv %d 0 %d\nv %d 0 %d\nf -3 -2 -1\n", i,
                      i, x, z, x, z + 1, x + 1, z);
    }
}

static void write_materials(FILE *file, int triangles) {
    for (int i = 0; i < triangles; i++) {
        (void)fprintf(file, "newmtl m%d\nKd %.3f %.3f 0\n", i, i % 256 / 256.0, i / 65536.0);
    }
}

static void write_glb(FILE *file, int triangles) {
    enum { JSON_BYTES = 1024 };
    int side = side_for(triangles);
    int corners = (side + 1) * (side + 1);
    int bytes = 12 * corners + 24 * side * side;
    char json[JSON_BYTES];
    (void)snprintf(json, sizeof json,
                   "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{"
                   "\"mesh\":0}],\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},"
                   "\"indices\":1}]}],\"accessors\":[{\"bufferView\":0,\"componentType\":5126,"
                   "\"count\":%d,\"type\":\"VEC3\"},{\"bufferView\":0,\"byteOffset\":%d,"
                   "\"componentType\":5125,\"count\":%d,\"type\":\"SCALAR\"}],\"bufferViews\":[{"
                   "\"buffer\":0,\"byteLength\":%d}],\"buffers\":[{\"byteLength\":%d}]}",
                   corners, 12 * corners, 6 * side * side, bytes, bytes);
    (void)fwrite((int32_t[]){0x46546C67, 2, 28 + JSON_BYTES + bytes, JSON_BYTES}, 4, 4, file);
    (void)fprintf(file, "JSON%-*s", JSON_BYTES, json);
    (void)fwrite((int32_t[]){bytes, 0x004E4942}, 4, 2, file);
    for (int i = 0; i < corners; i++) {
        float p[3];
        corner_at(i, side, p);
        (void)fwrite(p, sizeof p, 1, file);
    }
    for (int i = 0; i < side * side; i++) {
        uint32_t c[6];
        square_at(i, side, c);
        (void)fwrite(c, sizeof c, 1, file);
    }
}

static void write_map(FILE *file, int triangles) {
    (void)fputs("{\n\"classname\" \"worldspawn\"\n", file);
    for (int i = 0; i < triangles / 12; i++) {
        const int low[] = {i % 256 * 64, i / 256 * 64, 0};
        const int high[] = {low[0] + 48, low[1] + 48, 16 + i % 7 * 16};
        (void)fputs("{\n", file);
        for (int face = 0; face < 6; face++) {
            for (int k = 0; k < 3; k++) {
                int p[3] = {0};
                p[(face / 2 + (face % 2 ? 3 - k : k)) % 3] = 1;
                p[face / 2] = (face % 2 ? high : low)[face / 2];
                (void)fprintf(file, "( %d %d %d ) ", p[0], p[1], p[2]);
            }
            (void)fputs("stone 0 0 0 1 1\n", file);
        }
        (void)fputs("}\n", file);
    }
    (void)fputs("}\n", file);
}

/* Adds the time, and keeps the larger peak of memory. */
static bool run(char *const *arguments, cost *total) {
    posix_spawn_file_actions_t quiet;
    pid_t child = 0;
    int status = -1;
    struct rusage used = {0};
    (void)posix_spawn_file_actions_init(&quiet);
    (void)posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawnp(&child, "foothold", &quiet, NULL, arguments, environ) == 0) {
        (void)wait4(child, &status, 0, &used);
    }
    (void)posix_spawn_file_actions_destroy(&quiet);
    total->seconds += (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                      (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    total->megabytes = fmax(total->megabytes, (double)used.ru_maxrss / 1024);
    return status == 0;
}

static bool save(const char *path, void (*write)(FILE *file, int triangles), int triangles) {
    FILE *file = fopen(path, "wb");
    if (file) {
        write(file, triangles);
    }
    return file && fclose(file) == 0;
}

/* `check` reads the JSON, cooks it and builds the collision index, as a server does. */
static bool measure(const char *folder, const format *kind, int triangles, cost *total) {
    char input[64];
    char output[64];
    char materials[64];
    (void)snprintf(input, sizeof input, "%s/level.%s", folder, kind->name);
    (void)snprintf(output, sizeof output, "%s/level.json", folder);
    (void)snprintf(materials, sizeof materials, "%s/level.mtl", folder);
    bool ok = save(input, kind->write, triangles) &&
              (!kind->write_materials || save(materials, kind->write_materials, triangles)) &&
              run((char *[]){"foothold", "level", "import", input, "-o", output, NULL}, total) &&
              run((char *[]){"foothold", "level", "check", output, NULL}, total);
    (void)remove(input);
    (void)remove(output);
    (void)remove(materials);
    return ok;
}

int main(int argc, char **argv) {
    (void)argc;
    static const format formats[] = {
        {"obj", write_obj, 2000000, ""},
        {"glb", write_glb, 2000000, ""},
        {"map", write_map, 600000, ""},
        {"obj", write_objects, 60000, ", each an object with a material", write_materials}};
    char folder[] = "/tmp/foothold-XXXXXX";
    fh_results *results = fh_results_open(argv[0]);
    bool ok = mkdtemp(folder) != NULL;
    for (int i = 0; ok && i < FH_COUNT(formats); i++) {
        int most = formats[i].most_triangles;
        cost small = {0};
        cost large = {0};
        ok = measure(folder, &formats[i], most / 10, &small) &&
             measure(folder, &formats[i], most, &large);
        if (ok) {
            fh_results_heading(results, "Importing and cooking %d triangles of .%s%s", most,
                               formats[i].name, formats[i].note);
            fh_results_figure(results, "time", large.seconds, "s");
            fh_results_figure(results, "peak memory", large.megabytes, "MiB");
            fh_results_at_most(results, "time over that of a tenth", large.seconds / small.seconds,
                               "times", 15);
            fh_results_at_most(results, "memory over that of a tenth",
                               large.megabytes / small.megabytes, "times", 15);
        }
    }
    (void)rmdir(folder);
    int status = fh_results_close(results);
    if (!ok) {
        (void)fputs("A level could not be written or imported. Is foothold on PATH?\n", stderr);
    }
    return ok ? status : 1;
}
