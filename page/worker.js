// Answers one request with a new instance of the module. The page then ends the worker, which frees its memory.

/** @param {MessageEvent<{ module: WebAssembly.Module, files: Blob[] }>} event */
self.onmessage = async ({ data: { module, files } }) => {
  const reader = new FileReaderSync();
  const offsets = files.map(() => 0);
  const total = files.reduce((sum, file) => sum + file.size, 0);
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const parts = [];
  /** @type {(pointer: number, length: number) => Uint8Array<ArrayBuffer>} */
  const memoryAt = (pointer, length) => new Uint8Array(memory.buffer, pointer >>> 0, length >>> 0);
  const host = {
    /** @type {(file: number, pointer: number, length: number) => number} */
    read_file(file, pointer, length) {
      const buffer = memoryAt(pointer, length);
      const piece = files[file].slice(offsets[file], offsets[file] + buffer.length);
      buffer.set(new Uint8Array(reader.readAsArrayBuffer(piece)));
      offsets[file] += piece.size;
      postMessage({ progress: offsets.reduce((sum, offset) => sum + offset) / total });
      return piece.size;
    },
    /** @type {(pointer: number, length: number) => void} */
    take_part(pointer, length) {
      parts.push(memoryAt(pointer, length).slice());
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { host });
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  try {
    /** @type {() => void} */ (exports.run)();
    const [reply, bytes] = parts;
    postMessage({ ...JSON.parse(new TextDecoder().decode(reply)), bytes }, [bytes.buffer]);
  } catch (cause) {
    const error =
      cause instanceof DOMException
        ? {
            text: "the file cannot be read",
            hint: "if it has changed or is a folder, choose a file again",
          }
        : {
            text: `the browser gave up on this profile (${cause})`,
            hint: "the command can use more memory",
          };
    postMessage({ error });
  }
};
