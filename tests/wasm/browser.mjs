// @ts-check
// Runs the example in headless Chromium, and passes on its output and exit status.
// Usage: node browser.mjs BROWSER BUILD_FOLDER

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

/** @typedef {{status: number, output: string, errors: string, workers: number}} Result */

const [browserProgram, buildFolder] = process.argv.slice(2);

/** @type {Map<string | undefined, {path: string, type: string}>} */
const files = new Map([
    ["/", { path: join(import.meta.dirname, "index.html"), type: "text/html" }],
    ["/page.js", { path: join(import.meta.dirname, "page.js"), type: "text/javascript" }],
    ["/example.js", { path: join(buildFolder, "example.js"), type: "text/javascript" }],
    ["/example.wasm", { path: join(buildFolder, "example.wasm"), type: "application/wasm" }],
]);

/**
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 * @returns {Promise<void>}
 */
async function respond(request, response) {
    const file = files.get(request.url);
    if (file) {
        // A page gets shared memory, and so threads, only with these two headers.
        response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
        response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
        response.setHeader("Content-Type", file.type);
        response.end(await readFile(file.path));
    } else if (request.url === "/result" && request.method === "POST") {
        server.emit("result", await json(request));
        response.end();
    } else {
        response.writeHead(404).end();
    }
}

/**
 * @param {string} url
 * @param {string} profile
 * @returns {import("node:child_process").ChildProcess}
 */
function openInBrowser(url, profile) {
    const options = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        `--user-data-dir=${profile}`,
    ];
    if (process.getuid?.() === 0) options.push("--no-sandbox"); // Chromium refuses to start as root otherwise.
    return spawn(browserProgram, [...options, url], { stdio: "ignore" });
}

/**
 * @param {string} reason
 * @returns {Result}
 */
function failure(reason) {
    return { status: 1, output: "", errors: `${reason}\n`, workers: 0 };
}

const server = createServer(respond).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const profile = await mkdtemp(join(tmpdir(), "orrery-browser-"));
const browser = openInBrowser(`http://127.0.0.1:${port}/`, profile);
const browserEnded = once(browser, "exit");

/** @type {Result} */
const result = await Promise.race([
    once(server, "result").then((/** @type {Result[]} */ [posted]) => posted),
    browserEnded.then(() => failure("The browser ended before the example did.")),
    setTimeout(180_000, failure("The example did not finish in three minutes."), { ref: false }),
]);

browser.kill();
await browserEnded;
server.close();
server.closeAllConnections();
await rm(profile, { recursive: true, force: true, maxRetries: 10 });

process.stdout.write(result.output);
process.stderr.write(`${result.errors}The page started ${result.workers} web workers.\n`);
process.exitCode = result.workers > 1 ? result.status : 1;
