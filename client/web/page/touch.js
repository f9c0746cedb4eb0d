// A stick and buttons on the screen, which the client takes for a gamepad. Elsewhere a finger turns
// the view. They show while a finger was the last thing used.

/** No real gamepad has this number. */
const PAD = 1000;
/** How far the stick's knob travels, in points. */
const TRAVEL = 48;
const DEGREES_A_POINT = 0.4;

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} className
 */
function add(parent, tag, className) {
    return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

/**
 * Follows the first finger that lands on an element, until it lifts.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} onHold as it lands, and as it moves
 * @param {() => void} onLift
 */
function follow(element, onHold, onLift) {
    /** @type {number | undefined} */
    let finger;
    element.onpointerdown = (event) => {
        if (event.pointerType !== "mouse" && finger === undefined) {
            event.preventDefault();
            finger = event.pointerId;
            element.setPointerCapture(finger);
            onHold(event);
        }
    };
    element.onpointermove = (event) => event.pointerId === finger && onHold(event);
    element.onpointerup = element.onpointercancel = (event) => {
        if (event.pointerId === finger) {
            finger = undefined;
            onLift();
        }
    };
}

/**
 * @param {import("./client.js").Client} client
 * @param {HTMLElement} stick
 */
function watchStick(client, stick) {
    const knob = add(stick, "div", "knob");
    /** @type {(right: number, down: number) => void} */
    const tilt = (right, down) => {
        const length = Math.max(Math.hypot(right, down), TRAVEL);
        const [x, y] = [right / length, down / length];
        knob.style.transform = `translate(${x * TRAVEL}px, ${y * TRAVEL}px)`;
        client._fh_web_pad_axis(PAD, 0, x);
        client._fh_web_pad_axis(PAD, 1, y);
    };
    /** @param {PointerEvent} event */
    const hold = (event) => {
        const { x, y, width, height } = stick.getBoundingClientRect();
        tilt(event.clientX - x - width / 2, event.clientY - y - height / 2);
    };
    follow(stick, hold, () => tilt(0, 0));
}

/**
 * @param {import("./client.js").Client} client
 * @param {HTMLElement} button
 * @param {number} key
 */
function watchButton(client, button, key) {
    /** @param {boolean} isDown */
    const press = (isDown) => {
        if (button.classList.contains("held") !== isDown) {
            button.classList.toggle("held", isDown);
            client._fh_web_touch_button(PAD, key, isDown);
        }
    };
    follow(button, () => press(true), () => press(false));
}

/**
 * @param {import("./client.js").Client} client
 * @param {HTMLElement} canvas
 */
function watchDrags(client, canvas) {
    /** @type {number[] | undefined} */
    let last;
    /** @param {PointerEvent} event */
    const drag = (event) => {
        const at = [event.clientX, event.clientY].map((points) => points * DEGREES_A_POINT);
        if (last) {
            client._fh_web_drag(at[0] - last[0], at[1] - last[1]);
        }
        last = at;
    };
    follow(canvas, drag, () => (last = undefined));
}

/**
 * @param {import("./client.js").Client} client
 * @param {import("./screen.js").Screen} screen
 * @param {import("./client.js").Button[]} buttons
 * @param {AbortSignal} signal
 */
export function watchTouch(client, screen, buttons, signal) {
    const controls = add(screen.stage, "div", "touch");
    watchStick(client, add(controls, "div", "stick"));
    const row = add(controls, "div", "buttons");
    // A game's own key for a built-in action takes the place of the stock button.
    const keys = new Map(buttons.map(({ key, label }) => [label.charAt(0).toUpperCase() + label.slice(1), key]));
    for (const [label, key] of keys) {
        const button = add(row, "button", "");
        button.textContent = label;
        watchButton(client, button, key);
    }
    watchDrags(client, screen.canvas);

    /** @param {boolean} usesTouch */
    const show = (usesTouch) => {
        screen.usesTouch = usesTouch;
        controls.hidden = !usesTouch;
        client._fh_web_use_touch(usesTouch);
    };
    show(matchMedia("(pointer: coarse)").matches);
    window.addEventListener("pointerdown", (event) => show(event.pointerType !== "mouse"), { signal });
    window.addEventListener("keydown", () => show(false), { signal });
}
