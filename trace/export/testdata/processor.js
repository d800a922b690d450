// Runs the trace processor in a folder of Perfetto's web files. Its requests come on standard
// input, and its replies go to standard output.
const fs = require("fs");
const vm = require("vm");

process.chdir(process.argv[2]);
// The bundle expects to be a web worker.
globalThis.self = globalThis;
globalThis.location = { href: "" };
globalThis.importScripts = () => {};
globalThis.XMLHttpRequest = class {
  open(method, name) {
    this.response = fs.readFileSync(name);
  }
  send() {}
};
console.log = console.error;
vm.runInThisContext(fs.readFileSync("engine_bundle.js", "utf8"));

const port = { postMessage: (reply) => process.stdout.write(reply) };
self.onmessage({ data: port });
process.once("beforeExit", () => port.onmessage({ data: new Uint8Array(fs.readFileSync(0)) }));
