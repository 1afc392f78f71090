import { mkdir, readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { join, resolve } from "node:path";
import { writeFileAtomically } from "@boostwood/data/node";
import type { Redis } from "ioredis";
import { hashOf, KEY_PREFIX } from "./protocol.js";

/** Small enough that Redis serves others in between. */
const CHUNK_BYTES = 4 * 2 ** 20;
/** How long a run's data outlives a coordinator that was killed. */
const DATA_SECONDS = 3600;
/** How long finished jobs wait for a stopped coordinator to come back. */
const RESULT_SECONDS = 24 * 3600;

const RUN_FOLDER = /^boostwood-[\da-f]{64}$/;

/** Where a blob's bytes are. It is written last, so a blob is whole or absent. */
type Location = { readonly chunks: number } | { readonly shared: string };

/** One run's blobs and results, as two Redis hashes. With a `shared` folder, the blobs' bytes go there. */
export class RunStore {
  private readonly dataKey: string;
  private readonly resultsKey: string;
  private readonly shared?: string;

  constructor(
    private readonly redis: Redis,
    queue: string,
    private readonly run: string,
    shared?: string,
  ) {
    this.dataKey = `${KEY_PREFIX}:${queue}:data:${run}`;
    this.resultsKey = `${KEY_PREFIX}:${queue}:results:${run}`;
    this.shared = shared === undefined ? undefined : resolve(shared);
  }

  async isOpen(): Promise<boolean> {
    return (await this.redis.exists(this.dataKey)) === 1;
  }

  /** Puts off expiry. False means that the data was lost, or never there, since this coordinator last called. */
  async renew(coordinator: string): Promise<boolean> {
    const now = new Date();
    if (this.shared) await utimes(this.folderIn(this.shared), now, now).catch(() => undefined);
    return !(await this.setData(`coordinator:${coordinator}`, ""));
  }

  async putBlob(hash: string, bytes: Buffer): Promise<void> {
    if (await this.redis.hexists(this.dataKey, hash)) return;
    const chunks = Math.ceil(bytes.length / CHUNK_BYTES);
    if (this.shared) {
      await mkdir(this.folderIn(this.shared), { recursive: true });
      await writeFileAtomically(join(this.folderIn(this.shared), hash), bytes);
    } else {
      for (let chunk = 0; chunk < chunks; chunk++) {
        await this.setData(`${hash}:${chunk}`, bytes.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES));
      }
    }
    const location: Location = this.shared ? { shared: this.shared } : { chunks };
    await this.setData(hash, JSON.stringify(location));
  }

  /** `undefined` once the run has ended. */
  async getBlob(hash: string): Promise<Buffer | undefined> {
    const location = await this.locate(hash);
    if (location === undefined) return undefined;
    const bytes = await ("shared" in location
      ? this.readShared(location.shared, hash)
      : this.readChunks(location, hash));
    if (hashOf(bytes) === hash) return bytes;
    // Forgetting a damaged blob has its coordinator send it again.
    await this.redis.hdel(this.dataKey, hash);
    throw new Error("The job's data arrived damaged.");
  }

  async deleteBlob(hash: string): Promise<void> {
    const location = await this.locate(hash);
    if (location === undefined) return;
    await this.redis.hdel(this.dataKey, hash, ...("chunks" in location ? chunkFields(hash, location.chunks) : []));
    if (this.shared) await rm(join(this.folderIn(this.shared), hash), { force: true });
  }

  async putResult(input: string, bytes: Buffer): Promise<void> {
    await this.setExpiring(this.resultsKey, input, bytes, RESULT_SECONDS);
  }

  getResult(input: string): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.resultsKey, input);
  }

  async deleteResult(input: string): Promise<void> {
    await this.redis.hdel(this.resultsKey, input);
  }

  async deleteData(): Promise<void> {
    await this.redis.unlink(this.dataKey);
    if (this.shared) await rm(this.folderIn(this.shared), { recursive: true, force: true });
  }

  async deleteResults(): Promise<void> {
    await this.redis.unlink(this.resultsKey);
  }

  private folderIn(shared: string): string {
    return join(shared, `boostwood-${this.run}`);
  }

  private async locate(hash: string): Promise<Location | undefined> {
    const text = await this.redis.hget(this.dataKey, hash);
    return text === null ? undefined : (JSON.parse(text) as Location);
  }

  private async readChunks({ chunks }: { readonly chunks: number }, hash: string): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (const field of chunkFields(hash, chunks))
      parts.push((await this.redis.hgetBuffer(this.dataKey, field)) ?? Buffer.of());
    return Buffer.concat(parts);
  }

  private readShared(coordinatorsPath: string, hash: string): Promise<Buffer> {
    const shared = this.shared ?? coordinatorsPath;
    return readFile(join(this.folderIn(shared), hash)).catch((cause: NodeJS.ErrnoException) => {
      const remedy = "If the shared folder has another path on this machine, give the worker that as `shared`.";
      throw new Error(`The job's data cannot be read in ${shared} (${cause.code}). ${remedy}`, { cause });
    });
  }

  private setData(field: string, value: Buffer | string): Promise<boolean> {
    return this.setExpiring(this.dataKey, field, value, DATA_SECONDS);
  }

  /** Returns whether the field is new. One transaction, so that no key is ever without an expiry. */
  private async setExpiring(key: string, field: string, value: Buffer | string, seconds: number): Promise<boolean> {
    const replies = await this.redis
      .multi()
      .hset(key, field, value)
      .expire(key, seconds)
      .exec()
      // The first refusal, such as a lack of memory, says more than the transaction's.
      .catch((error: Error & { previousErrors?: Error[] }) => Promise.reject(error.previousErrors?.[0] ?? error));
    return replies?.[0][1] === 1;
  }
}

function chunkFields(hash: string, chunks: number): string[] {
  return Array.from({ length: chunks }, (_, chunk) => `${hash}:${chunk}`);
}

/** Files do not expire by themselves, so each run clears away those of runs that were killed. */
export async function sweepShared(shared: string): Promise<void> {
  const names = await readdir(shared).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`The shared folder ${shared} cannot be read (${cause.code}).`, { cause });
  });
  await Promise.allSettled(
    names
      .filter((name) => RUN_FOLDER.test(name))
      .map(async (name) => {
        const folder = join(shared, name);
        if (Date.now() - (await stat(folder)).mtimeMs > DATA_SECONDS * 1000) await rm(folder, { recursive: true });
      }),
  );
}
