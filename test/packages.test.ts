import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { derivedRootFields, published, readManifest, root } from "../scripts/workspace.js";

const LIBRARY = {
  model: [],
  runtime: [],
  core: ["model", "runtime"],
  gbtree: ["core", "model", "runtime"],
  gblinear: ["core", "model", "runtime"],
  objectives: ["core", "model", "runtime"],
  data: ["model"],
  serialize: ["model"],
  compat: ["model", "core"],
  explain: ["model"],
  tune: ["core", "gbtree", "model"],
};

/** The siblings that each package may import, by folder name. */
const MAY_IMPORT = {
  ...LIBRARY,
  cluster: ["core", "tune", "serialize", "data"],
  boostwood: Object.keys(LIBRARY),
  cli: ["boostwood", "cluster"],
};

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
const siblingOf = (name) => (name === "boostwood" ? name : /^@boostwood\/(.+)/.exec(name)?.[1]);

function importedPackages(folder) {
  const specifiers = readdirSync(join(folder, "src"), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => ts.preProcessFile(readFileSync(join(folder, "src", file), "utf8")).importedFiles)
    .map(({ fileName }) => fileName);
  return [...new Set(specifiers.filter((name) => !name.startsWith(".") && !isBuiltin(name)).map(packageOf))];
}

describe.each(published.map(({ folder, manifest }) => [basename(folder), folder, manifest]))(
  "%s",
  (name, folder, manifest) => {
    const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

    test("depends only on the siblings that the architecture allows", () => {
      expect(MAY_IMPORT[name]).toEqual(expect.arrayContaining(declared.map(siblingOf).filter(Boolean)));
    });

    test("declares all that it imports", () => {
      // The command holds the report in its bundle.
      const bundled = name === "cli" ? ["@boostwood/report"] : [];
      expect([...declared, ...bundled]).toEqual(expect.arrayContaining(importedPackages(folder)));
    });

    test("has the version of the rest", () => {
      expect(manifest.version).toBe(readManifest(root).version);
    });
  },
);

test("the root depends on what its packages do (`node scripts/sync-root.js` updates it)", () => {
  const manifest = readManifest(root);
  for (const [field, value] of Object.entries(derivedRootFields())) expect(manifest[field]).toEqual(value);
});

test("only the cluster package brings in Redis", () => {
  const others = published.filter(({ manifest }) => manifest.name !== "@boostwood/cluster");
  const installed = others.flatMap(({ manifest }) => Object.keys(manifest.dependencies ?? {}));
  expect(installed.filter((name) => /cluster|bullmq|redis/.test(name))).toEqual([]);
});
