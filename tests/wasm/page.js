// @ts-check
// Collects what the example prints in the browser, and posts it to the server that browser.mjs runs.
"use strict";

/** @type {import("./browser.mjs").Result} */
const result = { status: 1, output: "", errors: "", workers: 0 };

/**
 * @param {number} status
 * @returns {void}
 */
function report(status) {
    result.status = status;
    void fetch("/result", { method: "POST", body: JSON.stringify(result) });
}

/**
 * @param {string} reason
 * @returns {void}
 */
function reportFailure(reason) {
    result.errors += `${reason}\n`;
    report(1);
}

window.addEventListener("error", (/** @type {ErrorEvent} */ event) => reportFailure(event.message));

window.Worker = class extends Worker {
    /**
     * @param {string | URL} script
     * @param {WorkerOptions} [options]
     */
    constructor(script, options) {
        super(script, options);
        result.workers += 1;
    }
};

// Emscripten's script looks for its settings under this name.
var Module = {
    print: (/** @type {string} */ line) => void (result.output += `${line}\n`),
    printErr: (/** @type {string} */ line) => void (result.errors += `${line}\n`),
    onAbort: reportFailure,
    onExit: report,
};
