import { isIP } from "node:net";
import { Redis } from "ioredis";

export interface Connection {
  readonly redis: Redis;
  /** The server without its credentials, for messages. */
  readonly address: string;
}

const CONNECT_MILLISECONDS = 10_000;

/** No message repeats the text, since a password may be anywhere in a faulty URL. */
export function parseRedisUrl(text: string): URL {
  const url = URL.parse(text);
  const hasServer = url !== null && ["redis:", "rediss:"].includes(url.protocol) && url.hostname !== "";
  // An "@" after the host is the end of a password that was cut short by an unescaped character.
  const isEscaped = hasServer && !`${url.search}${url.hash}`.includes("@") && !/%(?![\da-f]{2})/i.test(text);
  if (isEscaped && /^(\/\d*)?$/.test(url.pathname)) return url;
  throw new TypeError(
    "The Redis URL must be redis://[user:password@]host[:port][/database], or rediss://… for TLS. " +
      "Percent-encode any of / ? # % in a password.",
  );
}

/** Fails at once if Redis is not there. Once connected, it reconnects for as long as it takes. */
export async function connect(url: URL): Promise<Connection> {
  const address = `${url.protocol}//${url.host}`;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const tls = url.protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined;
  const redis = new Redis(url.href, { tls, lazyConnect: true, maxRetriesPerRequest: null, disconnectTimeout: 0 });

  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error("it does not answer")), CONNECT_MILLISECONDS);
      // The event says why; the promise only that the connection closed. The listener stays, to keep ioredis quiet.
      redis.on("error", reject).connect().then(resolve, reject);
    });
    return { redis, address };
  } catch (error) {
    redis.disconnect();
    const { message, code } = error as NodeJS.ErrnoException;
    // eslint-disable-next-line preserve-caught-error -- a refused login carries the command, password included.
    throw new Error(`Cannot connect to Redis at ${address}: ${message || code}`);
  } finally {
    clearTimeout(timer);
  }
}
