/* One description of a game, which every program takes. Built as a shared object, it is what
 * `--game FILE` loads:
 *
 *     const fh_game foothold_game = {
 *         FH_GAME("tag", "1.0"),
 *         .add_types = add_types,
 *         .level = "tag.json",
 *         .server_size = sizeof(referee),
 *         .server_tick = pass_the_tag,
 *     };
 *
 * Every member after FH_GAME may be left out. The stock programs play the game that has none. */
#ifndef FOOTHOLD_PROGRAM_H
#define FOOTHOLD_PROGRAM_H

#include <foothold/game.h>
#include <foothold/window.h>

FH_BEGIN_C

struct fh_client;
struct fh_player_notice;
struct fh_server;
struct fh_test_player;

/* What an operator can ask for with `foothold admin game NAME [WORD]...`. */
typedef struct fh_game_command {
    const char *name;
    const char *help; /* one line, which names the words that it takes */
    /* Runs between two ticks, and may do what `server_tick` may. It writes one line to `reply`,
     * which arrives empty: what it did, or, if it returns false, why it did not. */
    bool (*run)(void *state, struct fh_server *server, const char *const *words, int word_count,
                char *reply, size_t reply_size);
} fh_game_command;

/* A number for /metrics, as foothold_game_NAME, and for the server's status and report. */
typedef struct fh_game_metric {
    const char *name;
    const char *help;
    double (*read)(void *state, struct fh_server *server);
    bool is_counter; /* it only rises; in /metrics its name then ends with _total */
} fh_game_metric;

typedef struct fh_game {
    /* FH_GAME fills in these four. A client must have the server's name and version. */
    size_t size;
    int soversion;
    const char *name;    /* up to 31 letters, digits and underscores */
    const char *version; /* up to 31 bytes */

    /* Registers the game's parts, settings, objects and messages: see mover.h and game.h. */
    bool (*add_types)(fh_rules *rules, fh_error *error);
    /* The level file that the programs play unless they are given another. A relative path counts
     * from the folder of the shared object, or of the program that the game is linked into. */
    const char *level;

    /* ---- The server's rules. See game_server.h for what they can do. ----
     *
     * Each server keeps `server_size` bytes for the game, zeroed at first, and passes them as
     * `state`. Use that and no globals, since a process can hold several servers and clients. */
    size_t server_size;
    int max_objects;       /* the server has room for at least this many */
    int max_npcs;          /* pawns that the game spawns, on top of the program's own */
    bool reveal_state;     /* as in fh_server_def */
    bool share_view_pitch; /* likewise */
    /* Before the first tick of each level. */
    void (*server_level)(void *state, struct fh_server *server);
    void (*server_player)(void *state, const struct fh_player_notice *notice);
    void (*server_message)(void *state, struct fh_server *server, const fh_message *message);
    /* For each event of the last tick, and then once, before the pawns step from `tick`. */
    void (*server_event)(void *state, struct fh_server *server, const fh_event *event);
    void (*server_tick)(void *state, struct fh_server *server, fh_tick tick);
    /* Frees what `state` points to, as the server is destroyed. */
    void (*server_free)(void *state);

    const fh_game_command *commands; /* up to 64, like the metrics */
    int command_count;
    const fh_game_metric *metrics;
    int metric_count;

    /* ---- A player's end. See game_client.h. ----
     *
     * Each client likewise keeps `client_size` bytes. While a replay plays, `client` is NULL. */
    size_t client_size;
    void (*client_event)(void *state, struct fh_client *client, const fh_event *event);
    void (*client_object)(void *state, struct fh_client *client, const fh_object *object,
                          fh_object_news news);
    void (*client_message)(void *state, struct fh_client *client, const fh_message *message);
    void (*client_free)(void *state);

    /* ---- Bots. See bot.h. ----
     *
     * Plays for a client, whose `state` it gets, in a soak and under `foothold-client --bot`.
     * `input` arrives holding the built-in bot's choice. */
    void (*bot)(void *state, struct fh_test_player *player, const fh_pawn *pawn, fh_input *input);
    /* May fail a soak as it ends, like the `judge` of an fh_test_def. `state` is the server's. */
    bool (*judge)(void *state, struct fh_server *server, struct fh_client *const *clients,
                  int count, fh_error *error);

    /* ---- In the window of foothold-client. See window.h. ---- */
    const fh_binding *bindings; /* up to 64 */
    int binding_count;
    fh_camera_kind camera; /* to start with, unless `--camera` names another */
    /* Of the first-person camera, above the feet. The eye is never higher than 0.9 of the pawn's
     * present height, so it sinks in a crouch; 0 puts it there always. */
    float eye_height;
    /* Once a frame, while there is a pawn to follow. `state` is the client's. */
    void (*draw)(void *state, const fh_frame *frame);
} fh_game;

#define FH_GAME(game_name, game_version)                                                           \
    .size = sizeof(fh_game), .soversion = FH_SOVERSION, .name = (game_name),                       \
    .version = (game_version)

/* The name that `--game` looks for. The game defines it. */
FH_API const fh_game foothold_game;

/* The game's types, and the game with them: a server that is given these rules runs its server
 * functions, a client its client functions, and a test its bot. The def's own callbacks run too,
 * and first. What the game points to is not copied. */
FH_API fh_rules *fh_game_rules(const fh_game *game, fh_error *error);

/* ---- The programs, for a game that links them in. `game` may be NULL. ----
 *
 *     int main(int argc, char **argv) { return fh_server_main(&foothold_game, argc, argv); }
 *
 * Each is the whole of its program: it prints, handles signals and returns the exit status. */

/* foothold-server, from libfoothold-server. */
FH_API int fh_server_main(const fh_game *game, int argc, char **argv);
/* foothold-client, from libfoothold-client. */
FH_API int fh_client_main(const fh_game *game, int argc, char **argv);
/* foothold, from libfoothold-tools. */
FH_API int fh_tools_main(const fh_game *game, int argc, char **argv);

FH_END_C
#endif
