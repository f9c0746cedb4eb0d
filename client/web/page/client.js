// Runs foothold-client. Each session has a new instance and a new canvas, as a new process would.
import createInstance from "./foothold.js";
import { watchGamepads } from "./gamepads.js";
import { nameKey, watchKeyboard } from "./keyboard.js";
import { watchMouse } from "./mouse.js";
import { Screen } from "./screen.js";
import { watchTouch } from "./touch.js";

/**
 * @typedef {import("./foothold.js").Client} Client
 * @typedef {{failures: {kind: string, message: string, reason?: string}[]}} Report
 * @typedef {{key: number, label: string}} Button
 *
 * @typedef {object} Page What imports.js uses.
 * @property {import("./line.js").Line} line
 * @property {Screen} screen
 * @property {Button[]} buttons
 * @property {(key: number) => string} nameKey
 *
 * @typedef {object} Session
 * @property {string[]} flags
 * @property {Record<string, string>} files that the flags name
 * @property {import("./line.js").Line} line
 * @property {HTMLElement} stage where the canvas and the touch controls go
 * @property {() => void} onStart
 */

/** Between two updates. In view it is the window's own FH_WINDOW_PAUSE_SECONDS. */
const PAUSE_MS = { visible: 4, hidden: 16 };

/**
 * @param {URL} url
 * @param {(bytes: number) => void} onProgress
 */
export async function download(url, onProgress) {
    const chunks = [];
    try {
        const response = await fetch(url.href);
        if (!response.ok || !response.body) {
            throw new Error(`status ${response.status}`);
        }
        const reader = response.body.getReader();
        for (let bytes = 0, chunk; (chunk = (await reader.read()).value); ) {
            chunks.push(chunk);
            onProgress((bytes += chunk.length));
        }
    } catch (error) {
        throw new Error(`the game could not be downloaded (${error}). Reload the page to try again`);
    }
    try {
        return await WebAssembly.compile(await new Blob(chunks).arrayBuffer());
    } catch (error) {
        throw new Error(`this game needs WebAssembly with SIMD, and this browser refused it (${error})`);
    }
}

/**
 * @param {WebAssembly.Module} program
 * @param {Page} page
 * @param {Session} session
 * @returns {Promise<Client>}
 */
async function start(program, page, { flags, files }) {
    let complaint = "the game did not start";
    /** @type {Client} */
    const client = await new Promise((resolve, reject) => {
        createInstance({
            page,
            instantiateWasm(imports, done) {
                WebAssembly.instantiate(program, imports).then(done).catch(reject);
                return {};
            },
            printErr(text) {
                console.log(text);
                complaint = text.startsWith("foothold-client: ") ? text.replace(/^\S+ /, "") : complaint;
            },
        }).then(resolve, reject);
    });
    for (const [path, text] of Object.entries(files)) {
        client.FS.writeFile(path, text);
    }
    client.callMain([...flags]);
    if (!client._fh_web_play()) {
        throw new Error(complaint);
    }
    return client;
}

/**
 * Resolves when the session is over, or the player leaves the page.
 * @param {Client} client
 * @param {Screen} screen
 * @param {AbortSignal} signal that stops it
 * @returns {Promise<void>}
 */
function run(client, screen, signal) {
    const readGamepads = watchGamepads(client, signal);
    const timer = new Worker(new URL("timer.js", document.baseURI));
    signal.addEventListener("abort", () => timer.terminate());
    return new Promise((resolve, reject) => {
        /** @param {() => void} step */
        const guarded = (step) => () => {
            try {
                if (!signal.aborted) {
                    step();
                }
            } catch (error) {
                reject(new Error(`the game stopped with an error (${error})`));
            }
        };
        const update = guarded(() => {
            readGamepads();
            if (!client._fh_web_play()) {
                resolve();
            }
            timer.postMessage(document.hidden ? PAUSE_MS.hidden : PAUSE_MS.visible);
        });
        const draw = guarded(() => {
            client._fh_web_draw();
            requestAnimationFrame(draw);
        });
        timer.onmessage = update;
        update();
        requestAnimationFrame(draw);
        window.addEventListener("pagehide", () => resolve(), { signal });
        const lose = () => reject(new Error("the browser took the graphics card away from the game"));
        screen.canvas.addEventListener("webglcontextlost", lose, { signal });
    });
}

/**
 * Plays one session, and resolves to the client's report. It rejects in plain words.
 * @param {WebAssembly.Module} program
 * @param {Session} session
 * @returns {Promise<Report>}
 */
export async function play(program, session) {
    const screen = new Screen(session.stage);
    const ending = new AbortController();
    try {
        /** @type {Page} */
        const page = { line: session.line, screen, buttons: [], nameKey };
        const client = await start(program, page, session);
        const report = () => JSON.parse(client.UTF8ToString(client._fh_web_report()));
        window.footholdReport = report;
        session.onStart();
        screen.canvas.focus();
        watchKeyboard(client, ending.signal);
        watchMouse(client, screen, ending.signal);
        watchTouch(client, screen, page.buttons, ending.signal);
        await run(client, screen, ending.signal);
        client._fh_web_finish();
        return report();
    } finally {
        window.footholdReport = undefined;
        ending.abort();
        screen.close();
    }
}
