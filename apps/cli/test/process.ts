/** Runs the built command as a process of its own, in the folder of the tests' files. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { file } from "./command.js";

const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));

/** `args` is a list, or words with spaces between them. */
export function start(args, env = {}) {
  const words = typeof args === "string" ? args.split(" ") : args;
  const child = spawn(process.execPath, [MAIN, ...words], { cwd: file(""), env: { ...process.env, ...env } });
  const written = { stdout: "", stderr: "" };
  for (const stream of Object.keys(written)) {
    child[stream].setEncoding("utf8").on("data", (text) => (written[stream] += text));
  }
  // The command may end without reading all of its input.
  child.stdin.on("error", () => {});
  return { child, ended: once(child, "close").then(([code, signal]) => ({ code, signal, ...written })) };
}

export function boostwood(args, { input = "", env = {} } = {}) {
  const { child, ended } = start(args, env);
  child.stdin.end(input);
  return ended;
}
