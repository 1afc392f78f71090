import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: {
    // Tests import the source, so only those that start a process need a build.
    alias: [
      { find: /^(?:@boostwood\/(?!report)([\w-]+)|(boostwood))$/, replacement: `${packages}/$1$2/src/index.ts` },
      { find: /^(?:@boostwood\/(?!report)([\w-]+)|(boostwood))\/(\w+)$/, replacement: `${packages}/$1$2/src/$3.ts` },
    ],
  },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // A `.system.test.ts` needs a browser, Redis or a registry, and has a command of its own.
    exclude: ["**/node_modules/**", "**/*.system.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
