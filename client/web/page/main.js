// The page from loading to leaving: the form, and in plain words whatever goes wrong.
import { download, play } from "./client.js";
import { hasServer } from "./connection.js";
import { Line } from "./line.js";
import { hasWebGL } from "./screen.js";

/** Of the link's parameters, those that are flags of foothold-client. */
const FLAGS = ["link", "duration", "show", "camera", "fps", "seed", "input-delay", "reconnect"];
const OFFLINE_FLAGS = ["at", "bots"];
const SWITCHES = ["bot", "verbose"];
const MOST_NAME_BYTES = 31;

const base = new URL(".", location.href);
const query = new URLSearchParams(location.search);

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (element(id));
/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} text */
function sentence(text) {
    return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

/** @param {{status?: string, problem?: string, isBusy?: boolean, asks?: boolean}} state */
function showPanel({ status = "", problem = "", isBusy = false, asks = false }) {
    element("panel").hidden = false;
    element("status").textContent = status;
    element("problem").textContent = problem;
    element("problem").hidden = !problem;
    element("progress").hidden = !isBusy;
    element("progress").removeAttribute("value");
    element("form").hidden = !asks;
}

/**
 * A browser may refuse its storage.
 * @param {string} [name] to remember; without one, it returns the last
 */
function rememberedName(name) {
    try {
        if (name !== undefined) {
            localStorage.setItem("foothold-name", name);
        }
        return localStorage.getItem("foothold-name") || "";
    } catch (error) {
        return "";
    }
}

/** Whole characters only, as far as they fit. */
function chosenName() {
    const characters = [...field("name").value.trim()].slice(0, MOST_NAME_BYTES);
    while (new TextEncoder().encode(characters.join("")).length > MOST_NAME_BYTES) {
        characters.pop();
    }
    return characters.join("") || "player";
}

/** @param {boolean} isOnline */
function commandLine(isOnline) {
    const flags = [`--name=${chosenName()}`];
    for (const name of isOnline ? FLAGS : [...FLAGS, ...OFFLINE_FLAGS]) {
        if (query.has(name)) {
            flags.push(`--${name}=${query.get(name)}`);
        }
    }
    flags.push(...SWITCHES.filter((name) => query.get(name) === "1").map((name) => `--${name}`));
    /** @type {Record<string, string>} */
    const files = {};
    for (const secret of isOnline ? ["password", "token"] : []) {
        if (field(secret).value) {
            files[secret] = field(secret).value;
            flags.push(`--${secret}-file=${secret}`);
        }
    }
    flags.push(...(isOnline ? ["--known-servers=known_servers", base.host] : ["--offline"]));
    return { flags, files };
}

/**
 * What to tell the player, and which field may put it right.
 * @param {import("./client.js").Report} report
 * @returns {{problem: string, wants?: string}}
 */
function explain(report) {
    const failure = report.failures.find(({ kind }) => kind !== "unexplained");
    if (!failure) {
        return { problem: "" };
    }
    const reason = failure.reason || "";
    const words = failure.message.replace(`${base.host}: `, "");
    if (reason === "timed_out" || reason === "shutdown") {
        return { problem: `The server was lost: ${words}.` };
    }
    return { problem: sentence(words), wants: ["password", "token"].find((it) => reason.includes(it)) };
}

/**
 * Plays until the session ends.
 * @param {WebAssembly.Module} program
 * @param {boolean} isOnline
 */
async function runSession(program, isOnline) {
    showPanel({ status: isOnline ? "Connecting…" : "Starting…", isBusy: true });
    const transport = query.get("transport");
    const line = new Line(base, transport === "webrtc" || transport === "websocket" ? transport : undefined);
    try {
        if (isOnline) {
            await line.open();
        }
        const report = await play(program, {
            ...commandLine(isOnline),
            line,
            stage: element("stage"),
            onStart: () => (element("panel").hidden = true),
        });
        console.log(`foothold-report ${JSON.stringify({ ...report, transport: line.transport })}`);
        return explain(report);
    } catch (error) {
        console.error(error);
        return { problem: sentence(messageOf(error)) };
    } finally {
        line.close();
    }
}

/**
 * Resolves to whether the player chose the server.
 * @param {boolean} isServed
 * @param {{problem: string, wants?: string}} last
 * @returns {Promise<boolean>}
 */
function ask(isServed, { problem, wants = "name" }) {
    const status = isServed ? "Join this server, or play alone." : "There is no server here, so you play alone.";
    showPanel({ status, problem, asks: true });
    element("join").hidden = !isServed;
    element("alone").classList.toggle("main", !isServed);
    // A token from the link may be what is wrong.
    element("token-row").hidden = element("token-row").hidden && !(problem && field("token").value);
    element(`${wants}-row`).hidden = false;
    field(wants).focus();
    field(wants).select();
    return new Promise((resolve) => {
        element("alone").onclick = () => resolve(false);
        element("form").onsubmit = (event) => {
            event.preventDefault();
            rememberedName(field("name").value);
            resolve(isServed);
        };
    });
}

async function main() {
    if (!hasWebGL()) {
        throw new Error("this game needs WebGL 2, which this browser lacks or has switched off");
    }
    const [program, isServed] = await Promise.all([
        download(new URL("foothold.wasm", base), (bytes) => {
            element("status").textContent = `Loading… ${(bytes / 1e6).toFixed(1)} MB`;
        }),
        hasServer(base),
    ]);
    field("name").value = query.get("name") || rememberedName();
    // After the #, a token reaches no server's log.
    field("token").value = new URLSearchParams(location.hash.slice(1)).get("token") || "";

    const wantsServer = isServed && query.get("offline") !== "1";
    const startsAtOnce = !wantsServer || query.has("name") || query.has("bot");
    let isOnline = startsAtOnce ? wantsServer : await ask(isServed, { problem: "" });
    for (;;) {
        isOnline = await ask(isServed, await runSession(program, isOnline));
    }
}

main().catch((error) => showPanel({ problem: sentence(messageOf(error)) }));
