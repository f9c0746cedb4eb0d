// The mouse. A finger's events are touch.js's, which keeps the browser from repeating them as these.

/** Of scrolling. A touchpad sends many small amounts. */
const PIXELS_A_STEP = 100;

/**
 * @param {import("./client.js").Client} client
 * @param {import("./screen.js").Screen} screen
 * @param {AbortSignal} signal
 */
export function watchMouse(client, { canvas, stage }, signal) {
    /** @param {MouseEvent} event */
    function press(event) {
        event.preventDefault();
        canvas.focus();
        client._fh_web_mouse_button(event.button, event.type === "mousedown", event.clientX, event.clientY);
    }
    /** @param {MouseEvent} event */
    function move({ clientX, clientY, movementX, movementY, buttons }) {
        client._fh_web_mouse_move(clientX, clientY, movementX, movementY, buttons);
    }
    let scrolled = 0;
    /** @param {WheelEvent} event */
    function scroll(event) {
        event.preventDefault();
        const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
        scrolled -= isInPixels ? event.deltaY / PIXELS_A_STEP : Math.sign(event.deltaY);
        client._fh_web_wheel(Math.trunc(scrolled));
        scrolled %= 1;
    }
    canvas.addEventListener("mousedown", press, { signal });
    window.addEventListener("mouseup", press, { signal });
    window.addEventListener("mousemove", move, { signal });
    canvas.addEventListener("wheel", scroll, { signal, passive: false });
    stage.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}
