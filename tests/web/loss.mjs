// For `make bench-web`: the real page over WebRTC and a native client over UDP play in one match,
// each through a bad link of its own. A missed target is reported, and is no failure.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Chromium } from "./chromium.mjs";
import { openUdp, scratchFolder, startProgram, startServer } from "./programs.mjs";

const LINK = "rtt=200,loss=15";
const NPCS = 100;
/** With 60 snapshots a second, chance then moves the ratio of their losses by about 4%. */
const SECONDS = 120;
const TARGET = 1.15;

/** The server and the link each need the other's port. */
async function freePort() {
    const socket = await openUdp();
    const { port } = socket.address();
    await once(socket.close(), "close");
    return port;
}

async function play(run, chromium) {
    const port = await freePort();
    const lag = startProgram(run, "foothold", ["lag", "--listen", "0", "--to", `127.0.0.1:${port}`, "--link", LINK]);
    const [, address] = await lag.says(/listening on ([\d.]+:\d+)\D/);
    const flags = ["--port", port, "--web-public-udp", address, "--npcs", NPCS, "--snapshot-rate", 60];
    const server = await startServer(run, ...flags);
    const tab = await chromium.open(run, `${server.page}?bot=1&duration=${SECONDS}&transport=webrtc&fps=1`);
    await tab.plays("a pawn");
    const file = join(scratchFolder(), "report.json");
    const bot = [address, "--headless", "--bot", "--duration", SECONDS, "--report", file];
    const native = startProgram(run, "foothold-client", bot);
    await sleep(1000 * SECONDS);
    await native.says(/Played/);
    await native.ended;
    return [JSON.parse(readFileSync(file)), await tab.finalReport()];
}

function print(native, page) {
    const row = (name, ...cells) => console.log(name.padEnd(20) + cells.map((cell) => cell.padStart(9)).join(""));
    console.log(`${SECONDS} s at ${LINK}, among ${NPCS} walkers`);
    row("", "UDP", "WebRTC", "ratio");
    for (const [name, key] of [["round trip, ms", "rtt_ms_mean"], ["snapshots lost, %", "snapshot_loss_percent"]]) {
        const ratio = page[key] / native[key];
        const verdict = `  target at most ${TARGET}: ${ratio <= TARGET ? "met" : "MISSED"}`;
        row(name, native[key].toFixed(1), page[key].toFixed(1), ratio.toFixed(3), verdict);
    }
    row("missed inputs", `${native.missed_inputs}`, `${page.missed_inputs}`);
}

async function main() {
    const chromium = new Chromium();
    const endings = [() => chromium.close()];
    try {
        const [native, page] = await play({ after: (end) => endings.unshift(end) }, chromium);
        assert.deepEqual([...native.failures, ...page.failures], []);
        print(native, page);
    } finally {
        for (const end of endings) {
            await end();
        }
    }
}

main();
