/** The installed Chromium, and a server for its pages. The browser tests use these too. */
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

export interface Site {
  readonly url: string;
  close(): void;
}

/** The headers that give a page shared memory. */
export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export function launchChromium(): Promise<Browser> {
  const onPath = process.env.PATH!.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.BOOSTWOOD_CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("There is no chromium on the PATH. Install it, or set BOOSTWOOD_CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves a folder's files to this machine alone. */
export async function serveFolder(folder: string, headers: Readonly<Record<string, string>> = {}): Promise<Site> {
  const server = createServer((request, response) => {
    const path = new URL(request.url!, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const type = CONTENT_TYPES[extname(path)] ?? "application/octet-stream";
    readFile(join(folder, path)).then(
      (body) => response.writeHead(200, { ...headers, "Content-Type": type }).end(body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
