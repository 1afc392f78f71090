// The workspace's packages, for the scripts and tests that work on all of them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

export const packages = ["packages", "apps"]
  .flatMap((parent) => readdirSync(join(root, parent)).map((name) => join(root, parent, name)))
  .filter((folder) => existsSync(join(folder, "package.json")))
  .map((folder) => ({ folder, manifest: readManifest(folder) }));

export const published = packages.filter(({ manifest }) => !manifest.private);

/** The fields of the root's manifest that follow from the packages that it holds. */
export function derivedRootFields() {
  const thirdParty = (selected) =>
    Object.fromEntries(
      selected
        .flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}))
        .filter(([, range]) => !range.startsWith("workspace:"))
        .sort(),
    );
  // Whoever wants no cluster installs no Redis client.
  const optional = published.filter(({ manifest }) => manifest.name === "@boostwood/cluster");
  const dependencies = thirdParty(published.filter((entry) => !optional.includes(entry)));
  const peers = Object.entries(thirdParty(optional)).filter(([name]) => !(name in dependencies));
  return {
    version: published[0].manifest.version,
    dependencies,
    peerDependencies: Object.fromEntries(peers),
    peerDependenciesMeta: Object.fromEntries(peers.map(([name]) => [name, { optional: true }])),
  };
}
