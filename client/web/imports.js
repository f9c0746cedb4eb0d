// The functions of page.h that the page provides, as a library for emscripten's linker. It copies
// each one as text, so they can share nothing but its globals. Module.page is a Page of client.js.
mergeInto(LibraryManager.library, {
    fh_page_dial: function () {
        Module.page.line.dial();
    },
    /** @type {(bytes: number, size: number) => void} */
    fh_page_send: function (bytes, size) {
        Module.page.line.send(HEAPU8.slice(bytes, bytes + size));
    },
    /** @type {(bytes: number, capacity: number) => number} */
    fh_page_receive: function (bytes, capacity) {
        for (let datagram; (datagram = Module.page.line.receive()); ) {
            if (datagram.length > 0 && datagram.length <= capacity) {
                HEAPU8.set(datagram, bytes);
                return datagram.length;
            }
        }
        return 0;
    },

    fh_page_open_canvas__deps: ["$GL"],
    fh_page_open_canvas: function () {
        const screen = Module.page.screen;
        GL.makeContextCurrent(GL.registerContext(screen.context, { majorVersion: 2 }));
        return screen.isSoftware;
    },
    /** @type {(width: number, height: number) => number} */
    fh_page_measure_canvas: function (width, height) {
        const screen = Module.page.screen;
        const pixelsAPoint = screen.fit();
        HEAP32[width >> 2] = screen.canvas.width;
        HEAP32[height >> 2] = screen.canvas.height;
        return pixelsAPoint;
    },
    fh_page_toggle_fullscreen: function () {
        Module.page.screen.toggleFullscreen();
    },

    /** @type {(holds: number) => void} */
    fh_page_hold_mouse: function (holds) {
        Module.page.screen.holdMouse(holds !== 0);
    },
    fh_page_holds_mouse: function () {
        return Module.page.screen.holdsMouse();
    },
    /** @type {(key: number, name: number, capacity: number) => void} */
    fh_page_name_key: function (key, name, capacity) {
        stringToUTF8(Module.page.nameKey(key), name, capacity);
    },
    /** @type {(key: number, label: number) => void} */
    fh_page_offer_button: function (key, label) {
        Module.page.buttons.push({ key: key, label: UTF8ToString(label) });
    },
});
