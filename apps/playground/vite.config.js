import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // Threads need these. A host that cannot set them gets the same models from one thread.
  server: { headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" } },
  // The package does not export its files.
  resolve: { alias: { samples: fileURLToPath(new URL("node_modules/vega-datasets/data", import.meta.url)) } },
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1000 },
});
