// The canvas, with its WebGL context and its hold on the mouse.

/** A phone has more, which cost much and show little. */
const MOST_PIXELS_A_POINT = 2;

/**
 * The renderer draws into framebuffers of its own, and copies the finished picture.
 * @param {HTMLCanvasElement} canvas
 */
function openContext(canvas) {
    return canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
}

/** @param {WebGL2RenderingContext} context */
function closeContext(context) {
    const loser = context.getExtension("WEBGL_lose_context");
    if (loser) {
        loser.loseContext();
    }
}

export function hasWebGL() {
    const context = openContext(document.createElement("canvas"));
    if (context) {
        closeContext(context);
    }
    return context !== null;
}

/** @param {unknown} request which, in some browsers, is a promise that they may reject */
function mayBeRefused(request) {
    Promise.resolve(request).catch(() => undefined);
}

export class Screen {
    /** @param {HTMLElement} stage */
    constructor(stage) {
        this.stage = stage;
        this.canvas = document.createElement("canvas");
        this.canvas.tabIndex = 0;
        const context = openContext(this.canvas);
        if (!context) {
            throw new Error("this browser has switched WebGL 2 off. Restart it to try again");
        }
        this.context = context;
        const names = context.getExtension("WEBGL_debug_renderer_info");
        const renderer = context.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : context.RENDERER);
        this.isSoftware = /SwiftShader|llvmpipe|softpipe|Basic Render/.test(renderer);
        this.usesTouch = false;
        stage.append(this.canvas);
    }

    /** Gives the canvas the pixels of its place, and returns how many make a point. */
    fit() {
        const scale = Math.min(devicePixelRatio, MOST_PIXELS_A_POINT);
        const width = Math.max(Math.round(this.canvas.clientWidth * scale), 1);
        const height = Math.max(Math.round(this.canvas.clientHeight * scale), 1);
        if (width !== this.canvas.width || height !== this.canvas.height) {
            this.canvas.width = width;
            this.canvas.height = height;
        }
        return scale;
    }

    toggleFullscreen() {
        if (document.fullscreenEnabled) {
            mayBeRefused(document.fullscreenElement ? document.exitFullscreen() : this.stage.requestFullscreen());
        }
    }

    /**
     * A browser may refuse until the player clicks.
     * @param {boolean} holds
     */
    holdMouse(holds) {
        if (holds && !this.usesTouch && this.canvas.requestPointerLock) {
            mayBeRefused(this.canvas.requestPointerLock());
        } else if (this.holdsMouse()) {
            document.exitPointerLock();
        }
    }

    holdsMouse() {
        return document.pointerLockElement === this.canvas;
    }

    close() {
        if (document.fullscreenElement === this.stage) {
            this.toggleFullscreen();
        }
        closeContext(this.context);
        this.stage.replaceChildren();
    }
}
