// A worker that answers each message after that many milliseconds. A browser slows a hidden page's
// own timers to one a second or fewer, at which the server would drop the player.
self.onmessage = (/** @type {MessageEvent<number>} */ event) => {
    setTimeout(() => self.postMessage(null), event.data);
};
