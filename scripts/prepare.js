// npm runs `prepare` on a bare clone when it packs the root or installs it from a git URL, so the workspace has yet to
// be installed and built. pnpm runs it after every install, where there is nothing to do.
import { execSync } from "node:child_process";
import { basename } from "node:path";
import { readManifest, root } from "./workspace.js";

if (basename(process.env.npm_execpath ?? "").startsWith("npm")) {
  const pnpm = `npx --yes ${readManifest(root).packageManager}`;
  // npm passes its flags down as variables, and `--global` or `--json` are not meant for these commands.
  const flags = /^npm_config_(global|location|prefix|json|dry_run|omit)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !flags.test(name)));
  // `npm pack` keeps stdout for the tarball's name.
  const options = { cwd: root, env, stdio: ["ignore", 2, 2] };
  execSync(`${pnpm} install --frozen-lockfile --config.confirmModulesPurge=false`, options);
  execSync(`${pnpm} build`, options);
}
