/** What coordinators and workers agree on. */
import { createHash } from "node:crypto";
import type { Experiment, Objective } from "@boostwood/core";
import { Packr } from "msgpackr";
import manifest from "../package.json" with { type: "json" };

export const VERSION = manifest.version;

export const KEY_PREFIX = "boostwood";
export const DEFAULT_QUEUE = "jobs";

/** How often each side tells Redis that it is alive, and looks for the other. */
export const BEAT_MILLISECONDS = 1000;

/** Plugins as they travel. */
export interface PluginNames {
  readonly booster: string;
  readonly objective: Objective["spec"];
  readonly metrics?: readonly string[];
}

/** What all jobs of a run share. Its hash names the run. */
export type Payload =
  | ({ readonly kind: "experiment"; readonly plugins: PluginNames } & Omit<Experiment, "plugins">)
  | { readonly kind: "model"; readonly file: Uint8Array };

/** A job in the queue. Every version keeps `version` here, so that any worker can refuse it. */
export interface Ticket {
  readonly version: string;
  /** The hashes of the run's payload and of this job's own input. */
  readonly run: string;
  readonly input: string;
}

/** It exists while some worker is alive. */
export function workersKey(queue: string): string {
  return `${KEY_PREFIX}:${queue}:workers`;
}

// Unlike JSON, MessagePack keeps typed arrays and NaN. Unlike V8's format, it gives equal values equal bytes.
const packr = /* @__PURE__ */ new Packr({ moreTypes: true, useRecords: false });

export function encode(value: unknown): Buffer {
  return packr.pack(value);
}

export function decode(bytes: Buffer): unknown {
  return packr.unpack(bytes);
}

export function hashOf(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}
