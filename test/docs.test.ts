// Runs the manual's code and the examples as a user's project would: against the built packages, in a folder of its own.
import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";
import { published, readManifest, root } from "../scripts/workspace.js";

const pages = [
  "README.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
  ...published.map(({ folder }) => relative(root, join(folder, "README.md"))),
].filter((page) => page.endsWith(".md"));

/** A block tagged `ts fragment` is not a whole program. */
const blocks = pages.flatMap((page) => {
  const text = readFileSync(join(root, page), "utf8");
  return Array.from(text.matchAll(/^```ts\n(.*?)^```/gms), ({ index, 1: code }) => {
    const line = text.slice(0, index).split("\n").length;
    return { file: `${page}-line-${line}/block.ts`, code };
  });
});
const examples = readdirSync(join(root, "examples"))
  .filter((name) => name.endsWith(".ts"))
  .map((name) => `examples/${name}`);

let project;
let problems;

function link(name, target) {
  const path = join(project, "node_modules", name);
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, "junction");
}

beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "boostwood-docs-"));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  for (const { folder, manifest } of published) link(manifest.name, folder);
  for (const name of Object.keys(readManifest(root).devDependencies)) link(name, join(root, "node_modules", name));
  cpSync(join(root, "examples"), join(project, "examples"), { recursive: true });
  for (const { file, code } of blocks) {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), code);
  }

  const { compilerOptions } = JSON.parse(readFileSync(join(root, "tsconfig.base.json"), "utf8"));
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, project);
  const files = [...blocks.map(({ file }) => file), ...examples].map((file) => join(project, file));
  const program = ts.createProgram(files, { ...options, declaration: false, rewriteRelativeImportExtensions: true });
  program.emit();
  const host = { getCurrentDirectory: () => project, getCanonicalFileName: String, getNewLine: () => "\n" };
  problems = ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host);
});

afterAll(() => rmSync(project, { recursive: true }));

test("the blocks and examples are well typed", () => {
  expect(blocks.length).toBeGreaterThan(0);
  expect(problems).toBe("");
});

test.each([...blocks.map(({ file }) => file), ...examples])("%s runs", async (file) => {
  const script = join(project, file.replace(/\.ts$/, ".js"));
  const run = promisify(execFile)(process.execPath, [script], { cwd: dirname(script), timeout: 100_000 });
  await expect(run).resolves.toBeDefined();
});

test.each(pages)("the links in %s lead somewhere", (page) => {
  const text = readFileSync(join(root, page), "utf8").replace(/^```.*?^```/gms, "");
  const targets = Array.from(text.matchAll(/\]\((?!\w+:|#)([^)#]+)/g), (match) => match[1]);
  expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
});
