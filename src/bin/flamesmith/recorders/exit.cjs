// Node writes no profile if a signal kills it, and a busy program never gets to a signal's handler.
// So a worker waits for the file that says stop, and makes the main thread exit through its inspector.

const { existsSync } = require("node:fs");
const { Worker, isMainThread, workerData } = require("node:worker_threads");

if (isMainThread) {
  process.on("SIGINT", () => {});
  new Worker(__filename, { execArgv: [], workerData: __filename }).unref();
} else if (workerData === __filename) {
  const timer = setInterval(() => {
    if (!existsSync(`${__dirname}/stop`)) return;
    const session = new (require("node:inspector").Session)();
    session.connectToMainThread();
    // A program that has a handler of its own is left to end itself.
    const expression = "process.listenerCount('SIGINT') > 1 || process.reallyExit(130)";
    session.post("Runtime.evaluate", { expression });
    session.disconnect();
    clearInterval(timer);
  }, 100);
}
