// Foothold's own programs, and waiting. Whatever a test starts ends with it.
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const build = resolve(process.env.BUILD || "build");
/** Long enough for any load. A test that passes never waits for it. */
const PATIENCE_MS = 120000;

/** Resolves to the first result of `look` that is true. `what` may be a function. */
export async function until(what, look) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(50)) {
        const found = await look();
        if (found) {
            return found;
        }
    }
    throw new Error(`gave up waiting for ${typeof what === "function" ? await what() : what}`);
}

const scratch = mkdtempSync(join(tmpdir(), "foothold-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export function scratchFolder() {
    return mkdtempSync(join(scratch, "test-"));
}

export function startProgram(test, name, flags) {
    const env = { ...process.env, XDG_STATE_HOME: scratchFolder() };
    const child = spawn(join(build, "bin", name), flags, { env, stdio: ["ignore", "pipe", "pipe"] });
    const ended = once(child, "close");
    const program = {
        log: "",
        ended,
        says: (pattern) => until(() => `${pattern} in:\n${program.log}`, () => {
            if (child.exitCode !== null && !pattern.test(program.log)) {
                throw new Error(`${name} ended:\n${program.log}`);
            }
            return pattern.exec(program.log);
        }),
        /** Resolves to the exit status. */
        async stop(signal = "SIGTERM") {
            child.kill(signal);
            return (await ended)[0];
        },
    };
    child.stdout.on("data", (text) => (program.log += text));
    child.stderr.on("data", (text) => (program.log += text));
    test.after(() => program.stop("SIGKILL"));
    return program;
}

/** Resolves to a socket on a free port, which answers nothing. */
export async function openUdp() {
    const socket = createSocket("udp4");
    await once(socket.bind(0, "127.0.0.1"), "listening");
    return socket;
}

export async function startServer(test, ...flags) {
    const port = flags.includes("--port") ? [] : ["--port", "0"];
    const server = startProgram(test, "foothold-server", ["--web", "127.0.0.1:0", ...port, ...flags]);
    server.page = (await server.says(/browsers can play at (\S+)\s/))[1];
    server.address = (await server.says(/listening on ([\d.]+:\d+)\D/))[1];
    return server;
}
