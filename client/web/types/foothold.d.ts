// The module that emscripten writes. Its functions are those of page.h.

export interface Client {
    callMain(flags: string[]): void;
    FS: { writeFile(path: string, text: string): void };
    UTF8ToString(address: number): string;

    _fh_web_play(): number;
    _fh_web_draw(): void;
    _fh_web_report(): number;
    _fh_web_finish(): void;
    _fh_web_key(key: number, isDown: boolean, isRepeat: boolean, modifiers: number): void;
    _fh_web_mouse_button(button: number, isDown: boolean, x: number, y: number): void;
    _fh_web_mouse_move(x: number, y: number, right: number, down: number, buttons: number): void;
    _fh_web_wheel(steps: number): void;
    _fh_web_pad_button(pad: number, button: number, isDown: boolean): void;
    _fh_web_pad_axis(pad: number, axis: number, tilt: number): void;
    _fh_web_pad_removed(pad: number): void;
    _fh_web_focus_lost(): void;
    _fh_web_use_touch(usesTouch: boolean): void;
    _fh_web_drag(rightDegrees: number, downDegrees: number): void;
    _fh_web_touch_button(pad: number, key: number, isDown: boolean): void;
}

export default function createInstance(options: {
    page: import("../page/client.js").Page;
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object;
    printErr(text: string): void;
}): Promise<Client>;
