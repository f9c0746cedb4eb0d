// Headless Chromium, driven through its DevTools protocol on a pipe.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, until } from "./programs.mjs";

const FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-dev-shm-usage",
    "--disable-gpu-watchdog",
    // Nothing may leave this machine.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter",
    "--allow-loopback-in-peer-connection",
    // Chromium has no sandbox for root.
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

export class Chromium extends EventEmitter {
    constructor() {
        super();
        this.child = spawn(process.env.CHROMIUM || "chromium", [...FLAGS, `--user-data-dir=${scratchFolder()}`], {
            stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
        });
        this.ended = once(this.child, "exit");
        this.calls = 0;
        let rest = "";
        this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
            const messages = (rest + text).split("\0");
            rest = messages.pop();
            for (const message of messages.map((json) => JSON.parse(json))) {
                this.emit(message.id ? `answer ${message.id}` : `${message.sessionId} ${message.method}`, message);
            }
        });
    }

    async call(method, params = {}, sessionId = undefined) {
        const id = ++this.calls;
        this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
        const gone = this.ended.then(() => [{ error: { message: "Chromium has ended" } }]);
        const [{ result, error }] = await Promise.race([once(this, `answer ${id}`), gone]);
        if (error) {
            throw new Error(`${method}: ${error.message}`);
        }
        return result;
    }

    /** `script` runs before the page's own. A small tab is quick to draw without a graphics card. */
    async open(test, url, { width = 480, height = 320, isPhone = false, scale = 1, script = "" } = {}) {
        // On a machine with only loopback, WebRTC finds no address without this.
        await this.call("Browser.grantPermissions", { permissions: ["audioCapture"] });
        const { targetId } = await this.call("Target.createTarget", { url: "about:blank" });
        test.after(() => this.call("Target.closeTarget", { targetId }));
        const { sessionId } = await this.call("Target.attachToTarget", { targetId, flatten: true });
        const tab = new Tab(this, sessionId);
        const metrics = { width, height, deviceScaleFactor: scale, mobile: isPhone };
        await Promise.all([
            ...["Page", "Runtime", "Network"].map((domain) => tab.call(`${domain}.enable`)),
            tab.call("Emulation.setDeviceMetricsOverride", metrics),
            tab.call("Emulation.setTouchEmulationEnabled", { enabled: isPhone, maxTouchPoints: 5 }),
            tab.call("Page.addScriptToEvaluateOnNewDocument", { source: script }),
        ]);
        await tab.call("Page.navigate", { url });
        return tab;
    }

    async close() {
        this.call("Browser.close").catch(() => undefined);
        await this.ended;
    }
}

class Tab {
    constructor(browser, session) {
        this.call = (method, params) => browser.call(method, params, session);
        this.lines = [];
        this.faults = [];
        this.requests = [];
        const on = (event, listener) => browser.on(`${session} ${event}`, ({ params }) => listener(params));
        on("Runtime.consoleAPICalled", ({ args: [first] }) => this.lines.push(first.value || first.description));
        on("Runtime.exceptionThrown", ({ exceptionDetails }) => this.faults.push(JSON.stringify(exceptionDetails)));
        on("Network.requestWillBeSent", ({ request }) => this.requests.push(request.url));
    }

    async evaluate(expression) {
        return (await this.call("Runtime.evaluate", { expression, returnByValue: true })).result.value;
    }

    text() {
        return this.evaluate("document.body ? document.body.innerText : ''");
    }

    report() {
        return this.evaluate("window.footholdReport && footholdReport()");
    }

    /** As `until`, but a failure shows what the page said. */
    until(what, look) {
        const state = async () => [what, await this.text(), JSON.stringify(await this.report())];
        return until(async () => [...(await state()), ...this.lines, ...this.faults].join("\n"), look);
    }

    shows(words) {
        return this.until(words, async () => (await this.text()).includes(words));
    }

    /** Resolves to the first report that has a pawn, and for which `holds` is true. */
    plays(what, holds = () => true) {
        return this.until(what, async () => {
            const report = await this.report();
            return report && report.pawn && holds({ events: {}, ...report }) && report;
        });
    }

    async finalReport() {
        const line = await this.until("the report", () => this.lines.find((it) => it.startsWith("foothold-report ")));
        return JSON.parse(line.slice(line.indexOf(" ")));
    }

    key(type, code) {
        return this.call("Input.dispatchKeyEvent", { type, code });
    }

    async press(code) {
        await this.key("keyDown", code);
        await this.key("keyUp", code);
    }

    /** Into the field that has the focus. */
    async submit(text) {
        await this.call("Input.insertText", { text });
        await this.call("Input.dispatchKeyEvent", { type: "keyDown", key: "Enter", text: "\r" });
    }

    middleOf(selector) {
        return this.evaluate(`(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }))(
            document.querySelector("${selector}").getBoundingClientRect())`);
    }

    touch(type, ...touchPoints) {
        return this.call("Input.dispatchTouchEvent", { type, touchPoints });
    }

    /** Resolves to a PNG, which is also kept if SCREENSHOTS names a folder. */
    async screenshot(name) {
        const png = Buffer.from((await this.call("Page.captureScreenshot")).data, "base64");
        if (process.env.SCREENSHOTS) {
            writeFileSync(join(process.env.SCREENSHOTS, `${name}.png`), png);
        }
        return png;
    }
}
