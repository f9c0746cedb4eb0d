// The client dials at once and as often as it likes, as it does with UDP. Here that becomes
// connections, which take time to open and may fail.
import { connect } from "./connection.js";

/**
 * @typedef {import("./connection.js").Connection} Connection
 * @typedef {import("./connection.js").Transport | undefined} Transport
 */

/** For the client's goodbye to leave. */
const LINGER_MS = 500;
/**
 * A connection that has been tried for less than this serves the next dial too. The client dials
 * every 5 s, and would otherwise never use one that takes nearly as long to open.
 */
const TRIAL_MS = 4000;

export class Line {
    /**
     * @param {URL} base
     * @param {Transport} forced
     */
    constructor(base, forced) {
        this.base = base;
        this.forced = forced;
        /** @type {Transport} The one that last opened. */
        this.transport = undefined;
        /** @type {Connection | undefined} */
        this.connection = undefined;
        this.firstUsedAt = Infinity;
        /** @type {Uint8Array | undefined} The newest datagram that found no connection. */
        this.unsent = undefined;
        this.isOpening = false;
        this.isClosed = false;
    }

    /** Rejects in plain words. */
    async open() {
        this.isOpening = true;
        try {
            // Where WebRTC has failed once, another wait for it would only delay the player's return.
            const transport = this.transport === "websocket" ? this.transport : this.forced;
            this.connection = await connect(this.base, { transport });
        } finally {
            this.isOpening = false;
        }
        this.transport = this.connection.transport;
        this.firstUsedAt = Infinity;
        if (this.isClosed) {
            this.drop();
        } else if (this.unsent) {
            this.send(this.unsent);
        }
    }

    /** The client notices a failure by the silence, and dials again. */
    dial() {
        const isUsable = this.connection && !this.connection.closed;
        this.unsent = undefined;
        if (!this.isOpening && !(isUsable && performance.now() < this.firstUsedAt + TRIAL_MS)) {
            this.drop();
            this.open().catch((error) => console.log(`warning: ${error.message}`));
        }
    }

    drop() {
        const connection = this.connection;
        this.connection = undefined;
        if (connection) {
            setTimeout(() => connection.close(), LINGER_MS);
        }
    }

    close() {
        this.isClosed = true;
        this.drop();
    }

    /** @param {Uint8Array} datagram */
    send(datagram) {
        if (this.connection && !this.connection.closed) {
            this.firstUsedAt = Math.min(this.firstUsedAt, performance.now());
            this.connection.send(datagram);
            return;
        }
        // The server closes one that stays silent while a slow machine starts the game.
        if (this.connection && this.firstUsedAt === Infinity) {
            this.dial();
        }
        this.unsent = datagram;
    }

    receive() {
        return this.connection && this.connection.receive();
    }
}
