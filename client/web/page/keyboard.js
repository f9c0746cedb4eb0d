// Keys are known by position, and numbered by their USB usage, as SDL's scancodes are.

/** @type {[number, string[]][]} Runs of keys whose numbers follow each other. */
const RUNS = [
    [4, [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Key${letter}`)],
    [30, [..."1234567890"].map((digit) => `Digit${digit}`)],
    [40, ["Enter", "Escape", "Backspace", "Tab", "Space", "Minus", "Equal", "BracketLeft", "BracketRight"]],
    [49, ["Backslash"]],
    [51, ["Semicolon", "Quote", "Backquote", "Comma", "Period", "Slash"]],
    [58, ["F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11"]],
    [79, ["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp"]],
    [224, ["ControlLeft", "ShiftLeft", "AltLeft", "MetaLeft", "ControlRight", "ShiftRight", "AltRight"]],
];
const NUMBERS = new Map(RUNS.flatMap(([first, codes]) => codes.map((code, i) => [code, first + i])));
const CODES = new Map([...NUMBERS].map(([code, number]) => [number, code]));
const SDL_LEFT_ALT = 0x100;
const SDL_LEFT_GUI = 0x400;

/** @type {ReadonlyMap<string, string>} The letters of the player's layout, where a browser tells. */
let layout = new Map();
if (navigator.keyboard) {
    navigator.keyboard.getLayoutMap().then((found) => (layout = found), () => undefined);
}

/** @param {number} key */
export function nameKey(key) {
    const code = CODES.get(key) || "";
    return (layout.get(code) || "").toUpperCase() || code.replace(/^(Key|Digit|Arrow)/, "");
}

/**
 * @param {import("./client.js").Client} client
 * @param {AbortSignal} signal
 */
export function watchKeyboard(client, signal) {
    /** @param {KeyboardEvent} event */
    function pass(event) {
        const key = NUMBERS.get(event.code);
        if (key === undefined || event.code === "F11") {
            return;
        }
        // macOS tells of no key that goes up while Command is down.
        if (event.code === "MetaLeft") {
            client._fh_web_focus_lost();
        }
        if (!event.metaKey && event.code !== "F5") {
            event.preventDefault();
        }
        const modifiers = (event.altKey ? SDL_LEFT_ALT : 0) | (event.metaKey ? SDL_LEFT_GUI : 0);
        client._fh_web_key(key, event.type === "keydown" && !event.metaKey, event.repeat, modifiers);
    }
    window.addEventListener("keydown", pass, { signal });
    window.addEventListener("keyup", pass, { signal });
    window.addEventListener("blur", () => client._fh_web_focus_lost(), { signal });
    document.addEventListener("visibilitychange", () => client._fh_web_focus_lost(), { signal });
}
