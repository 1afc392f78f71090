export type Row = Readonly<Record<string, string | number | undefined>>;

/** One table of results. The keys of its rows are the column headings, units included. */
export interface Report {
  readonly title: string;
  readonly rows: readonly Row[];
  /** The columns that hold ratios. Each gets a geometric mean. */
  readonly ratios?: readonly string[];
  readonly note?: string;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** How many times faster than the fastest of the peers that ran. */
export function speedup(ours: number | undefined, peers: readonly (number | undefined)[]): number | undefined {
  const times = peers.filter((time) => time !== undefined);
  return ours === undefined || times.length === 0 ? undefined : Math.min(...times) / ours;
}

export function summarize(report: Report): Report & { readonly geometricMeans: Row } {
  const means = (report.ratios ?? []).flatMap((column) => {
    const values = report.rows.map((row) => row[column]).filter((value) => typeof value === "number");
    return values.length > 1 ? [[column, geometricMean(values)] as const] : [];
  });
  return { ...report, geometricMeans: Object.fromEntries(means) };
}

export function markdown(report: Report): string {
  const { title, rows, ratios = [], note, geometricMeans } = summarize(report);
  const columns = [...new Set(rows.flatMap(Object.keys))].filter((key) => rows.some((row) => row[key] !== undefined));
  const footer = Object.keys(geometricMeans).length > 0 ? [{ ...geometricMeans, [columns[0]]: "geometric mean" }] : [];

  const cells = columns.map((column) => {
    const texts = [column, ...[...rows, ...footer].map((row) => cellText(row[column], ratios.includes(column)))];
    const width = Math.max(3, ...texts.map((text) => text.length));
    const numeric = rows.some((row) => typeof row[column] === "number");
    const [heading, ...body] = texts.map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
    return [heading, (numeric ? ":" : "").padStart(width, "-"), ...body];
  });
  const lines = cells[0].map((_, line) => `| ${cells.map((column) => column[line]).join(" | ")} |`);
  return [`### ${title}`, "", ...lines, ...(note === undefined ? [] : ["", note]), ""].join("\n");
}

function cellText(value: Row[string], ratio: boolean): string {
  if (typeof value !== "number") return value ?? "";
  if (ratio) return `${value.toFixed(2)}×`;
  const whole = Number.isInteger(value) || Math.abs(value) >= 1000;
  return value.toLocaleString("en", whole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}
