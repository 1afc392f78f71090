// The command is bundled with the library: Node takes longer to load some hundred modules than to train on a small file.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "rolldown";

/** Writes the licence of each third-party package that the bundle holds. */
const licences = {
  name: "licences",
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((chunk) => chunk.moduleIds ?? []);
    const folders = new Set(modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
    const notices = [...folders].sort().map((folder) => {
      const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
      return [`## ${name} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n\n");
    });
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.md", source: notices.join("\n\n") });
  },
};

export default defineConfig({
  input: ["src/main.ts", "src/trial-thread.ts"],
  platform: "node",
  tsconfig: "../../tsconfig.json",
  // It is an optional install.
  external: ["@boostwood/cluster"],
  logLevel: "warn",
  plugins: [licences],
  output: { dir: "dist", cleanDir: true, comments: false },
});
