import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { root } from "../scripts/workspace.js";

test("the demo shows progress, and beats the mean on held-out rows", async () => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["scripts/demo.js"], { cwd: root });
  const rmseOf = (name) => Number(new RegExp(`│ ${name} +│ +([\\d.]+)`).exec(stdout)[1]);
  expect(stderr).toContain("trees");
  expect(rmseOf("boostwood")).toBeLessThan(0.7 * rmseOf("always the mean"));
});
