// Carries the client's datagrams to the server that served the page: over a WebRTC data channel,
// or over a WebSocket where UDP is blocked. One message is one datagram.

/**
 * @typedef {"webrtc" | "websocket"} Transport
 *
 * @typedef {object} Connection
 * @property {Transport} transport
 * @property {(datagram: Uint8Array) => void} send Copies it, or drops it if the path is backed up.
 * @property {() => Uint8Array | undefined} receive Never blocks.
 * @property {() => void} close
 * @property {boolean} closed What came before the end can still be received.
 *
 * @typedef {object} Terms What the server says of its end of WebRTC.
 * @property {string} ufrag
 * @property {string} password
 * @property {string} fingerprint
 * @property {string[]} hosts Where it may be reached, besides the page's own host.
 * @property {number} port
 * @property {boolean} exact Only `hosts` and `port` are to be tried.
 * @property {boolean} same_port Its page and its UDP have one number, which a NAT may have changed.
 */

const ANSWER_MS = 10000;
// How long WebRTC may go without a path before a WebSocket is tried, and how long it has in all.
const PATH_MS = 4000;
const HANDSHAKE_MS = 15000;
const MAX_QUEUED_DATAGRAMS = 512;
// A datagram that waits behind more than this would be stale when it left.
const MAX_BUFFERED_BYTES = 8192;
// Time for a goodbye to leave before the peer connection is torn down.
const LINGER_MS = 250;

/**
 * False on a static host.
 * @param {string | URL} base The page's folder.
 * @returns {Promise<boolean>}
 */
export async function hasServer(base) {
    return fetchTerms(base).then(() => true, () => false);
}

/**
 * @param {string | URL} base The page's folder.
 * @param {{transport?: Transport}} options With no transport, WebRTC and then a WebSocket.
 * @returns {Promise<Connection>}
 */
export async function connect(base, { transport } = {}) {
    if (!transport) {
        return openWebRtc(base, PATH_MS).catch(() => openWebSocket(base));
    }
    if (transport !== "webrtc" && transport !== "websocket") {
        throw new Error(`The transport is "webrtc" or "websocket", not "${transport}".`);
    }
    return transport === "webrtc" ? openWebRtc(base, HANDSHAKE_MS) : openWebSocket(base);
}

/**
 * @param {string | URL} base
 * @returns {Promise<Terms>}
 */
async function fetchTerms(base) {
    const limit = new AbortController();
    setTimeout(() => limit.abort(), ANSWER_MS);
    const terms = await fetch(new URL("join/webrtc", base), { signal: limit.signal })
        .then((response) => response.json())
        .catch(() => undefined);
    if (!terms || typeof terms.fingerprint !== "string") {
        throw new Error("The server does not answer.");
    }
    return terms;
}

/**
 * The server's half of the negotiation. It needs nothing from the offer but the section's name.
 * @param {Terms} terms
 * @param {URL} page
 * @param {string} offer
 */
function answerFor(terms, page, offer) {
    const hosts = new Set(terms.hosts);
    const ports = new Set([terms.port]);
    if (!terms.exact && !page.hostname.startsWith("[")) {
        hosts.add(page.hostname === "localhost" ? "127.0.0.1" : page.hostname);
    }
    if (!terms.exact && terms.same_port && page.protocol === "http:") {
        ports.add(Number(page.port || 80));
    }
    const candidates = [...hosts]
        .flatMap((host) => [...ports].map((port) => `${host} ${port}`))
        .map((end, i) => `a=candidate:${i + 1} 1 UDP ${2130706431 - 256 * i} ${end} typ host`);
    const mid = (/^a=mid:(\S+)/m.exec(offer) || ["", "0"])[1];
    return [
        "v=0",
        "o=- 1 1 IN IP4 0.0.0.0",
        "s=-",
        "t=0 0",
        "a=ice-lite",
        `a=group:BUNDLE ${mid}`,
        "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
        "c=IN IP4 0.0.0.0",
        `a=mid:${mid}`,
        `a=ice-ufrag:${terms.ufrag}`,
        `a=ice-pwd:${terms.password}`,
        `a=fingerprint:sha-256 ${terms.fingerprint}`,
        "a=setup:passive",
        "a=sctp-port:5000",
        ...candidates,
        "a=end-of-candidates",
        "",
    ].join("\r\n");
}

/**
 * @param {string | URL} base
 * @param {number} pathMs
 */
async function openWebRtc(base, pathMs) {
    const terms = await fetchTerms(base);
    const peer = new RTCPeerConnection();
    const channel = peer.createDataChannel("foothold", {
        negotiated: true,
        id: 0,
        ordered: false,
        maxRetransmits: 0,
    });
    const connection = wrap("webrtc", channel, () => setTimeout(() => peer.close(), LINGER_MS));
    const failed = new Promise((resolve) => {
        peer.addEventListener("connectionstatechange", () => {
            if (peer.connectionState === "failed") {
                connection.close();
                resolve(false);
            }
        });
        setTimeout(() => {
            if (peer.iceConnectionState === "new" || peer.iceConnectionState === "checking") {
                resolve(false);
            }
        }, pathMs);
    });
    const opened = opening(channel, HANDSHAKE_MS);
    try {
        const offer = await peer.createOffer();
        await peer.setLocalDescription(offer);
        const sdp = answerFor(terms, new URL(base), offer.sdp || "");
        await peer.setRemoteDescription({ type: "answer", sdp });
        if (!(await Promise.race([opened, failed]))) {
            throw new Error("WebRTC did not reach the server. UDP may be blocked.");
        }
    } catch (error) {
        connection.close();
        throw error;
    }
    return connection;
}

/** @param {string | URL} base */
async function openWebSocket(base) {
    const socket = new WebSocket(new URL("join/websocket", base).href.replace(/^http/, "ws"));
    const connection = wrap("websocket", socket, () => socket.close());
    if (!(await opening(socket, ANSWER_MS))) {
        connection.close();
        throw new Error("The server does not answer.");
    }
    return connection;
}

/**
 * @param {EventTarget} pipe
 * @param {number} milliseconds
 * @returns {Promise<boolean>} Whether it opened in time.
 */
function opening(pipe, milliseconds) {
    return new Promise((resolve) => {
        pipe.addEventListener("open", () => resolve(true));
        pipe.addEventListener("close", () => resolve(false));
        setTimeout(() => resolve(false), milliseconds);
    });
}

/**
 * @param {Transport} transport
 * @param {RTCDataChannel | WebSocket} pipe
 * @param {() => void} release
 * @returns {Connection}
 */
function wrap(transport, pipe, release) {
    /** @type {Uint8Array[]} */
    const queue = [];
    /** @type {Connection} */
    const connection = {
        transport,
        closed: false,
        send(datagram) {
            const isOpen = pipe.readyState === "open" || pipe.readyState === WebSocket.OPEN;
            if (isOpen && !connection.closed && pipe.bufferedAmount <= MAX_BUFFERED_BYTES) {
                pipe.send(datagram);
            }
        },
        receive: () => queue.shift(),
        close() {
            if (!connection.closed) {
                connection.closed = true;
                release();
            }
        },
    };
    pipe.binaryType = "arraybuffer";
    pipe.onmessage = (/** @type {MessageEvent} */ { data }) => {
        if (data instanceof ArrayBuffer && queue.push(new Uint8Array(data)) > MAX_QUEUED_DATAGRAMS) {
            queue.shift();
        }
    };
    pipe.onclose = () => connection.close();
    return connection;
}
