// Copies every built package under the root's dist/ and makes the imports between them relative. The root then installs
// from a tarball or a git URL as one package, with no sibling to fetch from a registry.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import ts from "typescript";
import { published, root } from "./workspace.js";

const dist = join(root, "dist");
/** Each specifier, such as "@boostwood/data/node", with the file that it stands for. */
const entryPoints = new Map();

rmSync(dist, { recursive: true, force: true });
for (const { folder, manifest } of published) {
  const { name, version, type, sideEffects, exports = {} } = manifest;
  const copy = join(dist, basename(folder));
  cpSync(join(folder, "dist"), join(copy, "dist"), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ name, version, type, sideEffects }));
  for (const [path, files] of Object.entries(exports)) entryPoints.set(name + path.slice(1), join(copy, files.default));
}

for (const name of readdirSync(dist, { recursive: true }).filter((name) => /\.[jt]s$/.test(name))) {
  const file = join(dist, name);
  let text = readFileSync(file, "utf8");
  const siblings = ts.preProcessFile(text).importedFiles.filter(({ fileName }) => entryPoints.has(fileName));
  for (const { fileName, pos: quote } of siblings.reverse()) {
    const path = relative(dirname(file), entryPoints.get(fileName)).replaceAll(sep, "/");
    text = text.slice(0, quote + 1) + path + text.slice(quote + 1 + fileName.length);
  }
  if (siblings.length > 0) writeFileSync(file, text);
}
