import { cpSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { readManifest, root } from "../../scripts/workspace.js";

/** A user's project, from one of the folders here. boostwood is copied in, since bundlers treat a linked package differently. */
export function createProject(template) {
  const project = realpathSync(mkdtempSync(join(tmpdir(), "boostwood-web-")));
  cpSync(join(root, "test/web", template), project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  for (const entry of ["package.json", "dist"]) {
    cpSync(join(root, entry), join(project, "node_modules/boostwood", entry), { recursive: true });
  }
  for (const name of Object.keys(readManifest(root).dependencies)) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link, "junction");
  }
  return project;
}
