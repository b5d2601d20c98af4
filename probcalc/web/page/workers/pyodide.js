// Runs probcalc under Pyodide. A package is fetched when the Python first misses it.

import { fetched, isKept, megabytes } from "../python/downloads.js";

const INSTALL = `
import compression.zstd, importlib, io, site, zipfile
zipfile.ZipFile(io.BytesIO(compression.zstd.decompress(archive))).extractall(site.getsitepackages()[0])
importlib.invalidate_caches()
del archive
`;
// Unless FLINT's symbols are global, the loader copies them all for each of its modules, which takes twice as long.
const IMPORT_FLINT = `
import os, sys
usual = sys.getdlopenflags()
sys.setdlopenflags(usual | os.RTLD_GLOBAL)
import flint
sys.setdlopenflags(usual)
`;

/** @type {Download[]} */
let downloads;
/** @type {Promise<any>} */
let started;

/** @param {Message} message */
function say(message) {
  postMessage(JSON.stringify(message));
}

/**
 * @param {Download[]} wanted
 * @param {string} what
 */
async function fetchAll(wanted, what) {
  const total = wanted.reduce((sum, own) => sum + own.bytes, 0);
  const isNew = (await Promise.all(wanted.map(isKept))).includes(false);
  const task = isNew ? `Fetching ${what} (${megabytes(wanted)}, only this once)` : `Loading ${what}`;
  let [bytes, told] = [0, 0];
  const arrived = (/** @type {number} */ more) => {
    bytes += more;
    if (Date.now() - told < 100) return;
    told = Date.now();
    say({ progress: { task, done: bytes / total } });
  };
  arrived(0);
  const blobs = await Promise.all(wanted.map((own) => fetched(own, arrived)));
  say({ progress: { task: `Starting ${what}`, done: null } });
  return new Map(wanted.map((own, place) => [own.name, blobs[place]]));
}

/**
 * Not every host compresses what it serves, so the runtime's files come compressed already.
 * @param {Blob | undefined} blob
 * @param {string} type
 */
function expanded(blob, type) {
  const stream = blob?.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/** @param {Blob | undefined} blob */
async function imported(blob) {
  return import(URL.createObjectURL(await expanded(blob, "text/javascript").blob()));
}

/**
 * @param {any} pyodide
 * @param {Blob} archive
 */
async function install(pyodide, archive) {
  pyodide.runPython(INSTALL, { locals: pyodide.toPy({ archive: await archive.arrayBuffer() }) });
}

async function start() {
  const files = await fetchAll(
    downloads.filter((own) => own.when === "first"),
    "the calculator",
  );
  const take = (/** @type {string} */ name) => {
    const blob = files.get(name);
    files.delete(name);
    return /** @type {Blob} */ (blob);
  };
  const { loadPyodide } = await imported(take("pyodide.mjs"));
  // Pyodide has no setting for its WebAssembly, and always fetches it by this name.
  const [usualFetch, wasm] = [fetch, expanded(take("pyodide.asm.wasm"), "application/wasm")];
  self.fetch = async (address, ...rest) =>
    `${address}`.endsWith("/pyodide.asm.wasm") ? wasm : usualFetch(address, ...rest);
  const pyodide = await loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    createPyodideModule: (await imported(take("pyodide.asm.mjs"))).default,
    stdLibURL: URL.createObjectURL(await expanded(take("python_stdlib.zip"), "application/zip").blob()),
    lockFileContents: await expanded(take("pyodide-lock.json"), "application/json").json(),
  });
  self.fetch = usualFetch;
  for (const archive of files.values()) await install(pyodide, archive);
  pyodide.runPython(IMPORT_FLINT);
  return pyodide;
}

/** @param {string} address */
function isWithdrawn(address) {
  try {
    const asking = new XMLHttpRequest();
    asking.open("GET", address, false);
    asking.responseType = "text"; // Firefox would try to read it as XML, and log an error each time.
    asking.send();
    return asking.status !== 200;
  } catch {
    return true;
  }
}

/**
 * @param {string} request
 * @param {string} wanted an address that lasts for as long as the page wants the answer
 */
async function answer(request, wanted) {
  const pyodide = await started;
  const respond = pyodide.pyimport("probcalc.web.requests").respond_or_miss;
  const send = (/** @type {string} */ text) => postMessage(text);
  for (;;) {
    const missing = respond(request, send, () => isWithdrawn(wanted));
    if (!missing) return;
    const download = downloads.find((own) => own.name === missing);
    if (!download) throw new Error(`it lacks ${missing}`);
    downloads = downloads.filter((own) => own !== download);
    const what = download.when === "asked" ? "what fights need" : "what files need";
    try {
      for (const archive of (await fetchAll([download], what)).values()) await install(pyodide, archive);
    } catch {
      downloads.push(download);
      return say({ problem: { text: `This browser has yet to fetch ${what}. Go online once.`, box: "connection" } });
    }
  }
}

addEventListener("message", ({ data }) => {
  if (data.downloads) {
    downloads = data.downloads;
    started = start();
    return;
  }
  answer(data.request, data.wanted).catch((error) => {
    console.error(error);
    postMessage({ lost: `The calculator stopped (${`${error.message}`.slice(-200)}). Check the connection.` });
  });
});
