const SHOWN_LENGTH = 60;

/** A name or a cell as an error message shows it: on one line, and not too long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text);
}

export function count(value: number): string {
  return Math.floor(value).toLocaleString("en-US");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
