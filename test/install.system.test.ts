// Installs the committed tree into empty folders in each way that users can, and uses it there.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { published, readManifest, root } from "../scripts/workspace.js";

const { version, devDependencies, peerDependencies } = readManifest(root);
// A user's shell has neither the variables nor the tools of the package manager that started these tests.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|pnpm_|node_path|vitest)/i.test(name),
    ),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
  // Each install builds a clone. What has been built here from the same sources need not be built again.
  TURBO_CACHE_DIR: join(root, ".turbo/cache"),
};
let scratch;

async function run(cwd, command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

const tool = (cwd, name, ...args) => run(cwd, join(root, "node_modules/.bin", name), ...args);
const install = (project, ...specs) => run(project, "npm", "install", "--no-audit", "--no-fund", ...specs);
const tarballOf = (name) => join(scratch, "tarballs", `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
const rootTarball = () => join(scratch, "clone", `boostwood-${version}.tgz`);

async function projectWith(...specs) {
  const project = mkdtempSync(join(scratch, "project-"));
  cpSync(join(root, "test/consumer"), project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await install(project, ...specs);
  return project;
}

beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), "boostwood-install-"));
  const clone = join(scratch, "clone");
  await run(scratch, "git", "clone", "--quiet", root, clone);
  await run(clone, "npm", "pack");
  mkdirSync(join(scratch, "tarballs"));
  const filters = published.flatMap(({ folder }) => ["--filter", `./${folder.slice(root.length)}`]);
  await tool(clone, "pnpm", ...filters, "pack", "--pack-destination", join(scratch, "tarballs"));
});

afterAll(() => rmSync(scratch, { recursive: true }));

test("publint finds nothing in any tarball", async () => {
  for (const tarball of [rootTarball(), ...published.map(({ manifest }) => tarballOf(manifest.name))]) {
    expect(await tool(scratch, "publint", "run", tarball, "--strict", "--level", "warning")).toContain("All good");
  }
});

const withoutCluster = published.map(({ manifest }) => manifest.name).filter((name) => name !== "@boostwood/cluster");

describe.each([
  ["the root's tarball", () => [rootTarball()], Object.keys(peerDependencies).join(" ")],
  ["a git URL", () => [`git+${pathToFileURL(join(scratch, "clone"))}`], Object.keys(peerDependencies).join(" ")],
  ["the packages' tarballs", () => withoutCluster.map(tarballOf), "@boostwood/cluster"],
])("installed from %s", (_, specs, clusterSupport) => {
  let project;
  const boostwood = (...args) => run(project, "npx", "--no", "--", "boostwood", ...args);
  beforeAll(async () => (project = await projectWith(...specs())));

  test("the library trains on threads and predicts, imported or required", async () => {
    for (const program of ["library.js", "library.cjs"]) {
      const { workers, error } = JSON.parse(await run(project, process.execPath, program));
      expect(workers).toBeGreaterThan(0);
      expect(error).toBeLessThan(0.05);
    }
  });

  test("the command trains on threads and predicts", async () => {
    const lines = Array.from(
      { length: 50_000 },
      (_, row) => `${row % 100},${row % 7},${row % 100 < 50 ? "low" : "high"}`,
    );
    writeFileSync(join(project, "rows.csv"), ["a,b,level", ...lines].join("\n"));
    await boostwood("train", "rows.csv", "--target", "level", "--rounds", "10", "--threads", "2", "--output", "m.bwm");
    const predictions = (await boostwood("predict", "m.bwm", "rows.csv")).split("\n").slice(1);
    expect(predictions.map((line) => line.split(",")[0])).toEqual(lines.map((line) => line.split(",")[2]));
    await boostwood("report", "m.bwm", "rows.csv", "--output", "report.html");
    expect(readdirSync(project)).toContain("report.html");
    expect(await boostwood("--version")).toBe(version);
  });

  test("types resolve, in Node's way and in a bundler's", async () => {
    await install(project, `@types/node@${devDependencies["@types/node"]}`);
    for (const module of ["nodenext", "preserve"]) {
      expect(
        await tool(
          project,
          "tsc",
          "--noEmit",
          "--strict",
          "--skipDefaultLibCheck",
          "--types",
          "node",
          "--module",
          module,
          "types.ts",
        ),
      ).toBe("");
    }
  });

  test("Redis support is left out, and comes with the install that the command names", async () => {
    // A URL without a host is refused by the cluster's own code, before it connects to anything.
    const worker = () => boostwood("worker", "--redis", "redis://");
    await expect(worker()).rejects.toThrow(`npm install ${clusterSupport}\n`);
    await install(project, ...clusterSupport.split(" ").map((name) => (name.startsWith("@") ? tarballOf(name) : name)));
    await expect(worker()).rejects.toThrow("The Redis URL must be");
  });
});

describe("only the packages that one job needs", () => {
  const only = (...names) => projectWith(...names.map((name) => tarballOf(`@boostwood/${name}`)));
  const training = ["model", "runtime", "core", "objectives"];

  test("train trees on threads, and serve them where there is no training code", async () => {
    const [trainer, server] = [await only(...training, "gbtree", "serialize"), await only("model", "serialize")];
    const file = join(scratch, "model.bwm");
    const { workers, prediction } = JSON.parse(await run(trainer, process.execPath, "trees.js", file));
    expect(workers).toBeGreaterThan(0);
    expect(prediction).toBeCloseTo(0.5, 1);
    expect(Number(await run(server, process.execPath, "serving.js", file))).toBe(prediction);
  });

  test("train a linear model with no tree code", async () => {
    const project = await only(...training, "gblinear");
    expect(Number(await run(project, process.execPath, "linear.js"))).toBeCloseTo(0.5, 2);
    expect(readdirSync(join(project, "node_modules/@boostwood"))).not.toContain("gbtree");
  });
});
