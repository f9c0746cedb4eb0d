// The real page in Chromium. Run it with `make test-web`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after, describe, test } from "node:test";
import { Chromium } from "./chromium.mjs";
import { build, openUdp, scratchFolder, startProgram, startServer, until } from "./programs.mjs";

const chromium = new Chromium();
const page = join(build, "web");
/** Frames are drawn by the CPU, which the game needs too. */
const FEW_FRAMES = "fps=4";

function foothold(...words) {
    return execFileSync(join(build, "bin/foothold"), words, { encoding: "utf8", stdio: "pipe" }).trim();
}

/** A game's source that needs every function of navigation, and prints why it gets no navigator. */
function walkersSource() {
    const names = readFileSync("nav/include/foothold/nav.h", "utf8").match(/(?<=^FH_API .*)\bfh_\w+(?=\()/gm);
    return `#include <foothold/nav.h>
        #include <stdio.h>
        __attribute__((constructor)) static void bake(void) {
            void *volatile functions[] = {${names.join()}};
            fh_error error;
            fprintf(stderr, "%s\\n", functions[0] && fh_nav_create(NULL, NULL, &error) ? "" : error.message);
        }`;
}

/** Any static host, with the page in a folder. Resolves to its link. */
async function hostFiles(t, folder) {
    const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
    const host = createServer((request, response) => {
        const name = request.url.endsWith("/") || request.url.includes("/?") ? "index.html" : basename(request.url);
        const exists = readdirSync(folder).includes(name);
        response.writeHead(exists ? 200 : 404, { "Content-Type": types[extname(name)] || "application/octet-stream" });
        response.end(exists ? readFileSync(join(folder, name)) : "");
    });
    await once(host.listen(0, "127.0.0.1"), "listening");
    t.after(() => host.close().closeAllConnections());
    return `http://127.0.0.1:${host.address().port}/games/foothold/`;
}

/** Resolves to the report. The second Esc must come soon after the first. */
async function leave(tab) {
    await tab.until("the session's end", async () => {
        await tab.press("Escape");
        return !(await tab.report());
    });
    const report = await tab.finalReport();
    assert.deepEqual(tab.faults, []);
    assert.deepEqual(report.failures, []);
    return report;
}

/** An empty canvas packs into a few kilobytes. */
async function assertDraws(tab, name) {
    await tab.until("a picture", async () => (await tab.screenshot(name)).length > 20000);
    assert.equal(await tab.evaluate("document.querySelector('canvas').getContext('webgl2').getError()"), 0);
}

const isAtLedge = ({ pawn }) => pawn && pawn.x < -17 && pawn.x > -17.5;

/** As a player would, it presses again if a stall of the machine has swallowed the press. */
async function mantle(tab) {
    let pressedAt = 0;
    await tab.until("a mantle", async () => {
        const report = await tab.report();
        if (isAtLedge(report) && Date.now() > pressedAt + 5000) {
            await tab.press("Space");
            pressedAt = Date.now();
        }
        return report.events.mantle_end > 0;
    });
}

/** `query` and the server's `flags` are to lead to `transport`. */
async function runCourse(t, transport, query, ...flags) {
    const server = await startServer(t, "--level", "tests/web/course.json", ...flags);
    const nativeReport = join(scratchFolder(), "report.json");
    const native = startProgram(t, "foothold-client", [server.address, "--headless", "--report", nativeReport]);
    await native.says(/playing on/);
    const tab = await chromium.open(t, `${server.page}?name=ada&link=rtt=100&${query}&${FEW_FRAMES}`);
    await tab.plays("a pawn");

    await tab.key("keyDown", "KeyD");
    await tab.plays("the ledge beyond the bridge", isAtLedge);
    await mantle(tab);
    await tab.plays("the finish beyond the crate", ({ pawn }) => pawn.x > 74);
    await tab.key("keyUp", "KeyD");
    await tab.plays("four teleports", ({ events }) => events.teleport === 4);
    await assertDraws(tab, transport);

    const report = await leave(tab);
    assert.equal(report.transport, transport);
    assert.equal(report.corrections.unexplained, 0);
    assert.ok(report.rtt_ms_mean >= 100);
    assert.deepEqual(tab.requests.filter((url) => !url.startsWith(server.page) && !url.startsWith("data:")), []);
    assert.equal(await native.stop(), 0, native.log);
    assert.equal(JSON.parse(readFileSync(nativeReport)).corrections.unexplained, 0);
}

describe("the page", () => {
    after(() => chromium.close());

    test("is under 1.5 MB compressed", () => {
        const packed = readdirSync(page).filter((name) => name.endsWith(".gz"));
        const sizes = packed.map((name) => statSync(join(page, name)).size);
        assert.ok(sizes.length > 0 && sizes.reduce((a, b) => a + b) < 1.5e6, sizes.join());
    });

    test("crosses the bridge, mantles and pushes a crate over WebRTC", (t) => {
        return runCourse(t, "webrtc", "transport=webrtc");
    });

    test("does the same over a WebSocket where UDP is blocked", async (t) => {
        const silent = await openUdp();
        t.after(() => silent.close());
        await runCourse(t, "websocket", "", "--web-public-udp", `127.0.0.1:${silent.address().port}`);
    });

    test("keeps its pawn while hidden, and gets it back after being frozen", async (t) => {
        const server = await startServer(t, "--level", "tests/web/course.json", "--grace", "600");
        const tab = await chromium.open(t, `${server.page}?name=ada&reconnect=600&${FEW_FRAMES}`);
        await tab.plays("a pawn");
        await tab.key("keyDown", "KeyD");
        // A position is only a prediction, but an event in the report has happened on the server.
        await tab.plays("the teleport to the ledge", ({ events }) => events.teleport === 2);
        await tab.key("keyUp", "KeyD");

        await chromium.open(t, "about:blank");
        await tab.until("a hidden tab", () => tab.evaluate("document.hidden"));
        // As a phone does.
        await tab.call("Debugger.enable");
        await tab.call("Debugger.pause");
        await server.says(/player 1 at \S+ dropped/);
        await tab.call("Debugger.disable");
        await server.says(/player 1 at \S+ is back/);
        await tab.until("the server's return", () => tab.lines.some((line) => line.includes("is back")));

        await tab.call("Page.bringToFront");
        const { pawn } = await tab.report();
        const story = [JSON.stringify(pawn), ...tab.lines, server.log].join("\n");
        assert.ok(Math.abs(pawn.x + 17.305) < 0.01 && Math.abs(pawn.z - 1) < 0.2 && pawn.y < 0.01, story);
        assert.equal(server.log.match(/ joined/g).length, 1, story);
        await tab.key("keyDown", "KeyD");
        await mantle(tab);
        assert.equal((await leave(tab)).corrections.unexplained, 0);
    });

    test("asks for a name and a password, and tells of a refusal and of a lost server", async (t) => {
        const password = join(scratchFolder(), "password");
        writeFileSync(password, "open sesame\n", { mode: 0o600 });
        const server = await startServer(t, "--password-file", password);
        const tab = await chromium.open(t, `${server.page}?${FEW_FRAMES}`);
        await tab.shows("Your name");
        await tab.submit("<b>Åsa</b>");
        await tab.shows("The server needs a password.");
        await tab.submit("open barley");
        await tab.shows("The password is wrong.");
        await tab.submit("open sesame");
        await tab.plays("a pawn");
        await server.says(/<b>Åsa<\/b>/);
        await server.stop();
        await tab.shows("The server was lost");
        assert.equal(await tab.evaluate("document.querySelector('b')"), null);
    });

    test("joins with the token in its link, and tells of a bad token and of a ban", async (t) => {
        const [key, socket] = ["key", "admin"].map((name) => join(scratchFolder(), name));
        const server = await startServer(t, "--token-issuer", foothold("key", key), "--admin-socket", socket);
        const token = foothold("token", "--key-file", key, "--account", "7", "--name", "grace", "--lifetime", "3600");
        const tab = await chromium.open(t, `${server.page}?name=ada&${FEW_FRAMES}#token=${token}`);
        await tab.plays("a pawn");
        await server.says(/joined.*"grace"/);
        foothold("admin", "ban", "account:7", "--reason", "blocks the stairs", "--socket", socket);
        await tab.shows("blocks the stairs");
        await tab.shows("Join token");
        await tab.evaluate("document.getElementById('token').select()");
        await tab.submit("nonsense");
        await tab.shows("this is not a token");
    });

    test("plays offline from a static host, by touch", async (t) => {
        const link = `${await hostFiles(t, page)}?at=high ledge&${FEW_FRAMES}`;
        const tab = await chromium.open(t, link, { width: 390, height: 700, isPhone: true });
        await tab.plays("a pawn");
        const stick = await tab.middleOf(".stick");
        const thumb = { id: 0, x: stick.x - 60, y: stick.y };
        await tab.touch("touchStart", thumb);
        await tab.plays("the wall", ({ pawn }) => pawn.x < -12.65);
        await tab.touch("touchStart", thumb, { id: 1, ...(await tab.middleOf(".buttons button")) });
        await tab.plays("a mantle", ({ events }) => events.mantle_end > 0);
        await tab.touch("touchEnd");
        await tab.plays("a stop", ({ pawn }) => pawn.speed === 0);
        await assertDraws(tab, "touch");
    });

    // Chromium cannot be sent a gamepad's input, so this one is a script. With the renderer's name
    // hidden, the client draws as it does with a graphics card.
    test("plays with a gamepad, turns with the mouse, and draws at full quality", async (t) => {
        const script = `window.pad = { index: 0, mapping: "standard", axes: [0, 0, 0, 0],
                buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
            navigator.getGamepads = () => [null, pad];
            const { getExtension } = WebGL2RenderingContext.prototype;
            WebGL2RenderingContext.prototype.getExtension = function (name) {
                return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
            };
            const { drawArrays } = WebGL2RenderingContext.prototype;
            WebGL2RenderingContext.prototype.drawArrays = function (...parameters) {
                window.hasDrawn = true;
                drawArrays.apply(this, parameters);
            };`;
        const link = `${await hostFiles(t, page)}?at=0,0,0&camera=orbit&fps=1`;
        const tab = await chromium.open(t, link, { script });
        await tab.plays("a pawn");
        // The first frame that has the pawn puts the camera behind it, which would undo a turn.
        await tab.evaluate("hasDrawn = false");
        await until("a frame", () => tab.evaluate("hasDrawn"));
        const mouse = (type, x, button) => tab.call("Input.dispatchMouseEvent", { type, x, y: 100, button });
        // A drag of 300 points turns the view by 45°.
        await mouse("mouseMoved", 400, "none");
        await mouse("mousePressed", 400, "right");
        await mouse("mouseMoved", 100, "right");
        await mouse("mouseReleased", 100, "right");
        await tab.evaluate("pad.axes[1] = -1");
        await tab.plays("a walk to the north-west", ({ pawn }) => pawn.x < -2 && pawn.z < -2);
        await tab.evaluate("pad.axes[1] = 0; pad.buttons[2].pressed = true");
        await tab.plays("a dash", ({ events }) => events.dash === 1);
        await assertDraws(tab, "quality");
    });

    test("says when it lacks WebGL, and what is wrong with a link", async (t) => {
        const link = await hostFiles(t, page);
        const script = "HTMLCanvasElement.prototype.getContext = () => null";
        await (await chromium.open(t, link, { script })).shows("This game needs WebGL 2");
        await (await chromium.open(t, `${link}?show=<i>nets`)).shows('there is no overlay "<i>nets"');
    });

    test("of a new game joins that game's server, and plays it offline with the game's buttons", async (t) => {
        const game = join(scratchFolder(), "race");
        foothold("new", game);
        const kit = join(build, "web-kit");
        execFileSync("make", ["-C", game, "race.so", `FOOTHOLD_FLAGS=-I${kit}/include`]);
        writeFileSync(join(game, "walkers.c"), walkersSource());
        // The optimiser of -O2 takes longer than the rest of this test.
        execFileSync("make", ["-C", game, "web", `WEB_KIT=${kit}`, "WEB_CFLAGS=-O1"]);
        const server = await startServer(t, "--game", join(game, "race.so"), "--web-root", join(game, "web"));

        const online = await chromium.open(t, `${server.page}?bot=1&duration=2&${FEW_FRAMES}`);
        const report = await online.finalReport();
        assert.deepEqual(report.failures, []);
        assert.ok(report.transport && report.ticks > 60);
        assert.ok(online.lines.includes("there is no navigation in a browser"));

        const phone = { width: 640, height: 320, isPhone: true };
        const tab = await chromium.open(t, `${server.page}?offline=1&${FEW_FRAMES}`, phone);
        await tab.shows("Fire a rocket");
        assert.equal((await tab.text()).match(/dash/gi).length, 1);
        await tab.touch("touchStart", await tab.middleOf(".buttons button:last-child"));
        await tab.plays("a rocket", ({ events }) => events.fired > 0);
    });
});
