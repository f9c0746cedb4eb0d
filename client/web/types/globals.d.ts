interface Window {
    /** During a session, the client's report so far. It is for tests and the browser's console. */
    footholdReport?: () => object;
}

interface Navigator {
    keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
}

// What emscripten gives to imports.js.
declare const Module: { page: import("../page/client.js").Page };
declare const HEAPU8: Uint8Array;
declare const HEAP32: Int32Array;
declare const GL: {
    registerContext(context: WebGL2RenderingContext, attributes: { majorVersion: number }): number;
    makeContextCurrent(handle: number): void;
};
declare const LibraryManager: { library: object };
declare function mergeInto(library: object, functions: object): void;
declare function stringToUTF8(text: string, address: number, capacity: number): void;
declare function UTF8ToString(address: number): string;
