/* Every limit that a game, a file, a flag or a peer can run into. docs/limits.md says what each
 * limits. A bound that only shapes one algorithm stays beside that algorithm. */
#ifndef FH_BASE_LIMITS_H
#define FH_BASE_LIMITS_H

/* Time */
enum { FH_MIN_TICK_RATE = 20, FH_MAX_TICK_RATE = 128, FH_DEFAULT_TICK_RATE = 60 };

/* Levels */
enum {
    FH_MAX_TRIANGLES = 4000000,
    FH_MAX_SOLIDS = 65535,
    FH_MAX_MOVING_SOLIDS = 1024,
    FH_MAX_GUIDES = 4095,
    FH_MAX_GUIDE_SHAPES = 256,
    FH_MAX_SPLINE_POINTS = 1024,
    FH_MAX_OVERLAP_WARNINGS = 100,
    FH_MAX_LABEL_BYTES = 127,
    FH_MAX_LABEL_TAGS = 32,
    FH_MAX_PROPERTIES_BYTES = 65535,
    FH_MAX_STAIR_STEPS = 4096,
    FH_MAX_WATER = 4095,
    FH_MAX_VOLUMES = 4095,
    FH_MAX_SPAWNS = 65535,
    FH_MAX_FOUND_SPAWNS = 64,
    FH_MAX_MARKERS = 65535,
    FH_MAX_LEVEL_FILES = 1024,
    FH_MAX_INCLUDE_DEPTH = 16,
    FH_MAX_PATH_BYTES = 4095,
    FH_MAX_COOKED_BYTES = 256 << 20, /* before compression */
    FH_MAX_SPIN = 3600,
    FH_MAX_LEVEL_DEGREES = 1000000,
    FH_MAX_PAUSE = 86400,
};

/* Importing levels */
enum {
    FH_MAX_IMPORT_BYTES = 1 << 30,
    FH_MAX_FACE_CORNERS = 4096,
    FH_MAX_BRUSH_FACES = 256,
    FH_MAX_PATCH_SIDE = 99,
    FH_MAX_NODE_PROPERTIES = 256,
    FH_MAX_NODE_DEPTH = 256,
    FH_MAX_IMPORT_WARNINGS = 100,
};

/* Files that people type */
enum { FH_MAX_JSON_DEPTH = 64, FH_MAX_JSON_VALUES = 32000000, FH_MAX_JSON_NUMBER_BYTES = 63 };

/* Registered types, with the built-in ones. shared/schema/room.c has a game's share of each. */
enum {
    FH_MAX_NAME_BYTES = 31,
    FH_MAX_GAME_LIST = 64, /* admin commands, metrics, or bindings */
    FH_MAX_GAME_REPLY_BYTES = 400,
    FH_MAX_PARTS = 287,
    FH_MAX_PARTS_OF_A_KIND = 56,
    FH_MAX_MODES = 39,
    FH_MAX_TAGS = 39,
    FH_MAX_STATE_WORDS = 336,
    FH_MAX_STATE_BYTES = 616, /* on the wire at worst: about half a datagram */
    FH_MAX_INPUT_WORDS = 50,
    FH_MAX_SETTINGS = 144,
    FH_MAX_PRESET_VALUES = 256, /* over all presets */
    FH_MAX_BLOCK_BYTES = 2176,  /* of the structs of one kind of block, added up */
    FH_MAX_DATA_WORDS = 12,
    FH_MAX_DATA_BYTES = 128,
    FH_MAX_EVENT_WORDS = 8,
};

/* One pawn */
enum {
    FH_MAX_SPEED = 1000,
    FH_MAX_INPUT_MOVE = 127,
    FH_MAX_TURN_RATE = 30000,
    FH_MAX_ORDER_TICKS = 524287, /* of a delay or a duration: over an hour at any tick rate */
    FH_MAX_ORDERS = 6,
    FH_MAX_ORDERS_A_TICK = 16, /* from outside the step */
    FH_MAX_SCHEDULED_ORDERS = 32,
    FH_MAX_EFFECTS_A_TICK = 32,
    FH_MAX_EVENTS_A_TICK = 48,
    FH_MAX_SUBSTEPS = 12,
    FH_MAX_PAWN_GUIDES = 8,
    FH_MAX_NEARBY_TRIANGLES = 32768,
    FH_MAX_CAPSULE_RADIUS = 16,
    FH_MAX_CAPSULE_HEIGHT = 64,
    FH_MAX_SLIDE_METRES = 10000,
    FH_MAX_ROOM_METRES = 32,
    FH_MAX_TRAJECTORY_SECONDS = 10,
    FH_LATE_INPUT_MS = 250,
};

/* One world */
enum { FH_MAX_PAWNS = 4095, FH_MAX_WORLD_CHANGES = 16384, FH_MAX_UNREAD_EVENTS = 1024 };

/* Sessions */
enum {
    FH_MAX_GAME_VERSION_BYTES = 63,
    FH_MAX_MANIFEST_LINES = 768,
    FH_MAX_LEVEL_DOWNLOAD_BYTES = 128 << 20,
    FH_LEVEL_CHUNK_BYTES = 1024,
    FH_MAX_BACKLOG_BYTES = 48 << 10, /* of level and world changes on their way to one client */
    FH_SPARE_CONNECTIONS = 32,       /* beyond the players, for those joining or being refused */
    FH_JOIN_STALL_SECONDS = 40,
    FH_SERVER_SILENCE_SECONDS = 10,
    FH_MAX_PROBES = 4,
    FH_MAX_LOGGED_DESYNCS = 16,
};

/* Admission and abuse */
enum {
    FH_MESSAGES_A_SECOND = 500, /* of each delivery, from one client */
    FH_MESSAGES_AT_ONCE = 512,
    FH_CONNECTIONS_A_SECOND = 10, /* from one address */
    FH_PLAYERS_A_PUBLIC_ADDRESS = 16,
    FH_SPARE_CONNECTIONS_AN_ADDRESS = 8,
    FH_GUESSES_A_MINUTE = 10, /* wrong passwords from one address */
    FH_MAX_REMEMBERED_ADDRESSES = 1024,
    FH_HANDSHAKES_A_SECOND = 600, /* from everybody */
    FH_HANDSHAKES_AT_ONCE = 16,
    FH_HANDSHAKE_SECONDS = 20,
    FH_HALF_OPEN_CONNECTIONS = 64, /* at the least */
    FH_MAX_STRANGER_MESSAGES = 4,  /* reliable ones that come out of order, before admission... */
    FH_MAX_EARLY_MESSAGES = 2048,  /* ...and after it */
    FH_MAX_TOKEN_SECONDS = 604800,
    FH_TOKEN_SKEW_SECONDS = 60,
    FH_MAX_USED_TOKENS = 16384,
    FH_MAX_KEY_FILE_BYTES = 4096,
    FH_MAX_KNOWN_SERVERS = 4096,
};

/* The timeline */
enum {
    FH_MIN_SNAPSHOT_RATE = 5,
    FH_HISTORY_SECONDS = 2,
    FH_MAX_CATCH_UP_MS = 250,
    FH_MAX_UPDATE_MS = 20,
    FH_MAX_SLOWDOWN = 64,
    FH_INPUT_BUFFER_TICKS = 128,
    FH_MAX_INPUTS_A_MESSAGE = 48,
    FH_MAX_EXTRAPOLATION_MS = 250,
    FH_MAX_INPUT_DELAY_TICKS = 16,
    FH_MAX_OPEN_EVENTS = 256, /* predicted, and not yet confirmed or cancelled */
};

/* One server */
enum { FH_MAX_THREADS = 64, FH_MAX_RELEVANT_PAIRS_A_SECOND = 4000000 };

/* One snapshot */
enum {
    FH_MAX_REMOTE_UPDATES = 128,
    FH_MAX_GONE = 16,
    FH_MAX_PREDICTED_REMOTES = 16,
    FH_MAX_COMING_COMMANDS = 8,
    FH_MAX_EXTERNAL_TICKS = 256,
    FH_MAX_EXTERNAL_ORDERS = 96,
    FH_MAX_PAWN_EVENTS = 63,
    FH_MAX_SNAPSHOT_EVENTS = 384,
    FH_MAX_SNAPSHOT_CHANGES = 8,
    FH_MAX_SNAPSHOT_CHANGE_BYTES = 256,
};

/* A game's objects, messages and aims */
enum {
    FH_MAX_OBJECTS = 16384,
    FH_MAX_RECORD_WORDS = 32, /* of one object or message */
    FH_MAX_RECORD_BYTES = 256,
    FH_MAX_OBJECT_SAMPLES = 32,     /* that a client keeps of each, as baselines and to draw */
    FH_MAX_WAITING_MESSAGES = 4096, /* reliable, from one end to another */
    FH_MAX_WAITING_MESSAGE_BYTES = 256 << 10,
    FH_MAX_UNREAD_MESSAGES = 256, /* of those, sent and not yet acknowledged */
    FH_MAX_UNREAD_MESSAGE_BYTES = 24 << 10,
    FH_MAX_GAME_MESSAGES_A_TICK = 8,       /* from one client, of each delivery */
    FH_MAX_MESSAGE_BYTES_A_SECOND = 16000, /* from one client */
    FH_MAX_REWIND_MS = 1000,
    FH_MAX_AIMED_PAWNS = 4,
    FH_MAX_ADDED_SOLID_BYTES = 48 << 10,
};

/* Objects with a step */
enum {
    FH_MAX_STEPPED_WORDS = 256, /* over all such types */
    FH_MAX_SPAWNS_A_TICK = 8,   /* by one pawn */
    FH_MAX_PREDICTED_OBJECTS = 16,
    FH_MAX_PREDICTED_OBJECT_BYTES = 352, /* in a snapshot, beside the largest state */
    FH_MAX_OBJECT_EVENTS_A_TICK = 4,
    FH_MAX_OBJECT_EVENTS = 8, /* the newest of one object, which the server repeats */
};

/* Rigid bodies and doors */
enum {
    FH_MAX_BODIES = 2047,
    FH_MAX_JOINTS = 2047,
    FH_MIN_BODY_GRAMS = 100,
    FH_MAX_BODY_KILOGRAMS = 100000,
    FH_MIN_BODY_MILLIMETRES = 50,
    FH_MAX_BODY_METRES = 32,
    FH_MAX_BODY_SPEED = 127,
    FH_MAX_BODY_SPIN = 63, /* radians a second */
    FH_MAX_ISLAND_CONTACTS = 8192,
    FH_MAX_ISLAND_PAWNS = 256,
    FH_MAX_BODY_TRIANGLES = 2048,
    FH_MAX_SHOWN_CONTACTS = 4096,
    FH_MAX_NEAR_BODIES = 8,
    FH_MAX_PREDICTED_BODIES = 64,
    FH_MAX_AWAKE_PREDICTED_BODIES = 16,
    FH_MAX_BODY_UPDATES = 96, /* in one snapshot */
    FH_MAX_DOORS_A_TICK = 4,
};

/* Sockets and the link model */
enum {
    FH_MAX_DATAGRAM_BYTES = 1200,
    FH_SMALL_DATAGRAM_BYTES = 640, /* on a path that drops those */
    FH_MAX_DIALLED_ADDRESSES = 64,
    FH_SOCKET_BUFFER_BYTES = 4 << 20,
    FH_MAX_WAITING_BYTES_FROM_A_CLIENT = 256 << 10, /* reliable, and not yet delivered */
    FH_MAX_WAITING_BYTES_FROM_A_SERVER = 16 << 20,
    FH_MAX_LINK_OUTAGES = 8,
    FH_MAX_LINK_SPEC_BYTES = 511,
    FH_LINK_QUEUE_MS = 250, /* behind a capped rate */
    FH_MAX_TRANSIT_BYTES = 64 << 20,
    FH_MAX_RELAY_SENDERS = 1023,
    FH_MAX_HOST_NAME_BYTES = 253,
};

/* Replays */
enum {
    FH_MAX_REPLAY_BLOCK_BYTES = 256 << 20,
    FH_MAX_REPLAY_TICK_ENTRIES = 1 << 18,
    FH_REPLAY_BLOCK_TARGET_BYTES = 256 << 10,
    FH_MAX_DUMP_TICKS = 4096,
    FH_MAX_DUMPS_A_CLIENT = 4,
};

/* Scenarios and soaks */
enum {
    FH_MAX_TEST_PLAYERS = 1024,
    FH_MAX_TEST_SECONDS = 100000000,
    FH_MAX_SCENARIO_BYTES = 64 << 20,
    FH_MAX_SCENARIO_TICKS = 10000000,
    FH_MAX_SCRIPT_ENTRIES = 1000000,
    FH_MAX_WORLD_ENTRIES = 4096,
    FH_MAX_STRIDE_SECONDS = 60,
    FH_MAX_STRIDE_METRES = 1000,
    FH_MAX_EXPLORE_BYTES = 512 << 20,
    FH_MAX_FINDINGS = 50,
};

/* Hosting */
enum {
    FH_MAX_CONFIG_BYTES = 1 << 20,
    FH_MAX_BANS = 10000,
    FH_MAX_BAN_FILE_BYTES = 16 << 20,
    FH_MAX_BAN_REASON_BYTES = 127,
    FH_MAX_BAN_SECONDS = 1000000000,
    FH_MAX_ADMIN_CONNECTIONS = 8,
    FH_MAX_ADMIN_REQUEST_BYTES = 32 << 10,
    FH_ADMIN_STALL_SECONDS = 10,
    FH_MAX_METRICS_CONNECTIONS = 64,
    FH_METRICS_STALL_SECONDS = 10,
    FH_LOG_BURST_LINES = 200, /* of one kind; then... */
    FH_LOG_LINES_A_SECOND = 10,
    FH_LOG_QUEUE_BYTES = 256 << 10,
};

/* Browsers */
enum {
    FH_MAX_WEB_FILES = 256,
    FH_MAX_WEB_BYTES = 256 << 20, /* of all of them */
    FH_MAX_WEB_PROXIES = 32,
    FH_MAX_HTTP_CONNECTIONS = 512, /* not counting WebSockets */
    FH_MAX_HTTP_CONNECTIONS_AN_ADDRESS = 64,
    FH_MAX_HTTP_REQUEST_BYTES = 32 << 10,
    FH_HTTP_STALL_SECONDS = 10,
    FH_DTLS_HANDSHAKES_A_SECOND = 100, /* from everybody */
    FH_DTLS_HANDSHAKES_AT_ONCE = 4,
    /* DTLS records from one browser; and checks and hellos from all who have no connection. */
    FH_WEBRTC_RECORDS_A_SECOND = 2000,
    FH_WEBRTC_RECORDS_AT_ONCE = 128,
    FH_BROWSER_DATAGRAMS_AT_ONCE = 64, /* then FH_MESSAGES_A_SECOND */
    FH_MAX_WEBSOCKET_BACKLOG_BYTES = 16 << 10,
};

/* Navigation */
enum {
    FH_MAX_NAV_CELLS = 48000000,
    FH_MAX_PATH_POLYGONS = 16384,
    FH_MAX_PATH_CORNERS = 2048,
    FH_MAX_NAV_UPDATE_MS = 250
};

/* Programs */
enum {
    FH_MAX_TEXT_FILE_BYTES = 256 << 20,
    FH_MAX_REPEATED_FLAGS = 128,
    FH_MAX_OFFLINE_BOTS = 63,
    FH_MAX_REPLAY_MARKS = 1 << 18,
    FH_MAX_REPORTED_FAILURES = 100
};

#endif
