// Loaded into every Node process and worker of a recording. It appends V8's samples to a trace.
//
// A signal ends Node with no chance to save, and a handler would change what the signal does. So a
// worker makes the main thread save every second, and at once when the file that says stop appears.

const fs = require("node:fs");
const { Session, console: inspectorConsole } = require("node:inspector");
const { basename } = require("node:path");
const { Worker, isMainThread, threadId, workerData } = require("node:worker_threads");

const SCRATCH = `${__dirname}/../..`;
const SAVE = "flamesmith.save";
const SAVE_MILLISECONDS = 1000;
const LAUNCHER = /^(npm|npx|yarn|pnpm|pnpx|corepack)(-cli)?(\.[cm]?js)?$/;

function watch() {
  let [saved, hasStopped] = [Date.now(), false];
  setInterval(() => {
    const stops = !hasStopped && fs.existsSync(`${SCRATCH}/stop`);
    if (!stops && Date.now() < saved + SAVE_MILLISECONDS) return;
    [saved, hasStopped] = [Date.now(), hasStopped || stops];
    const session = new Session();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: `process[Symbol.for("${SAVE}")]()` });
    session.disconnect();
  }, 50);
}

/** @param {string} name */
function record(name) {
  const path = `${process.env.FLAMESMITH_RECORDING}/${process.pid}-${threadId}.json`;
  const [ids, session] = [{ pid: process.pid, tid: threadId }, new Session()];
  /** @param {object[]} events */
  const spell = (...events) =>
    events.map((it) => `${JSON.stringify({ ...it, ...ids })},\n`).join("");
  let parts = 0;
  /** @param {import("node:inspector").Profiler.Profile} profile */
  const append = ({ startTime, nodes, samples, timeDeltas }) => {
    const part = { ph: "P", id: `${threadId}.${parts}th`, ts: startTime };
    const names = spell(
      { ph: "M", name: "process_name", args: { name } },
      { ph: "M", name: "thread_name", args: { name: isMainThread ? "main" : "worker" } },
    );
    const data = { cpuProfile: { nodes, samples }, timeDeltas };
    const events = spell(
      { ...part, name: "Profile", args: {} },
      { ...part, name: "ProfileChunk", args: { data } },
    );
    if (samples?.length) fs.appendFileSync(path, (parts++ === 0 ? `[${names}` : "") + events);
  };
  /** @param {boolean} goesOn */
  const save = (goesOn) => {
    session.post("Profiler.stop", (error, result) => error || append(result.profile));
    if (goesOn) session.post("Profiler.start");
  };
  process.on("exit", () => save(false));
  if (isMainThread) {
    Object.defineProperty(process, Symbol.for(SAVE), { value: () => save(true) });
    const { kill } = process;
    process.kill = (pid, signal) => {
      if (pid === process.pid) save(true);
      return kill.call(process, pid, signal);
    };
    new Worker(__filename, { execArgv: [], workerData: __filename }).unref();
  }
  session.connect();
  session.post("Profiler.enable");
  // A profile that never ends keeps V8's names for the optimised code that is running at a save.
  if (isMainThread) inspectorConsole.profile(SAVE);
  session.post("Profiler.start");
}

const script = basename(process.argv[1] ?? "node");
if (workerData === __filename) {
  watch();
} else if (LAUNCHER.test(script)) {
  fs.appendFileSync(`${SCRATCH}/launchers`, `${script.split(/[-.]/)[0]}\n`);
} else {
  record(script);
}
