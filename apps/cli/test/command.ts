/** Runs the command in this process, on files in a folder that is removed after the tests. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { run } from "../src/program.js";

const folder = mkdtempSync(join(tmpdir(), "boostwood-cli-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** The path of a file in the folder, which is written if there are contents. */
export function file(name, contents = undefined) {
  if (contents !== undefined) writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

export async function command(...args) {
  const written = { stdout: "", stderr: "" };
  const spies = Object.keys(written).map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      written[stream] += text;
      return true;
    }),
  );
  const code = await run(args);
  for (const spy of spies) spy.mockRestore();
  return { code, ...written };
}
