// Brings the root's version and dependencies in line with the packages that it holds.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { derivedRootFields, readManifest, root } from "./workspace.js";

const manifest = { ...readManifest(root), ...derivedRootFields() };
writeFileSync(join(root, "package.json"), `${JSON.stringify(manifest, undefined, 2)}\n`);
