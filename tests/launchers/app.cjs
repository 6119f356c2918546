#!/usr/bin/env node
function hot(end) {
  while (Date.now() < end) for (let i = 0; i < 1e5; i++);
}

function rest() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 140);
}

for (let turn = 0; turn < 10; turn++) {
  hot(Date.now() + 60);
  rest();
}
if (process.argv[2]) process.kill(process.pid, "SIGTERM");
