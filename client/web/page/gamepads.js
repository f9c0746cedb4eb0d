// A browser has no events for a gamepad's controls, so their changes are found by comparing.

/** SDL's number for each button of the standard layout. The triggers are axes there. */
const BUTTONS = [0, 1, 2, 3, 9, 10, undefined, undefined, 4, 6, 7, 8, 11, 12, 13, 14];
const TRIGGERS = [6, 7];
const STICK_AXES = 4;

/**
 * Returns a function that hands on what has changed since its last call.
 * @param {import("./client.js").Client} client
 * @param {AbortSignal} signal
 */
export function watchGamepads(client, signal) {
    /** @type {Map<number, {axes: number[], buttons: boolean[]}>} */
    const known = new Map();
    /** @param {GamepadEvent} event */
    function unplug({ gamepad }) {
        known.delete(gamepad.index);
        client._fh_web_pad_removed(gamepad.index);
    }
    window.addEventListener("gamepaddisconnected", unplug, { signal });

    /** @param {Gamepad} pad */
    function read(pad) {
        const axes = [...pad.axes.slice(0, STICK_AXES), ...TRIGGERS.map((i) => pad.buttons[i].value)];
        const buttons = pad.buttons.map(({ pressed }) => pressed);
        const before = known.get(pad.index) || { axes: [], buttons: [] };
        known.set(pad.index, { axes, buttons });
        axes.forEach((tilt, axis) => {
            if (tilt !== (before.axes[axis] || 0)) {
                client._fh_web_pad_axis(pad.index, axis, tilt);
            }
        });
        BUTTONS.forEach((button, i) => {
            if (button !== undefined && Boolean(buttons[i]) !== Boolean(before.buttons[i])) {
                client._fh_web_pad_button(pad.index, button, buttons[i]);
            }
        });
    }

    // Some browsers keep gamepads from a page that did not come over HTTPS.
    return () => {
        for (const pad of navigator.getGamepads ? navigator.getGamepads() : []) {
            if (pad && pad.mapping === "standard") {
                read(pad);
            }
        }
    };
}
