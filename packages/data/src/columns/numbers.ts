/** Numbers as people and spreadsheets write them: "1.234,5", "$1,200", "12 %", "(300)". */

/** A cell's value under each of two conventions, NaN under one that does not allow the cell. */
export type Readings = readonly [number, number];

const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł)`;
const DRESSED = new RegExp(
  String.raw`^(?<before>[-+]?\s?(?:${CURRENCY}\s?)?[-+]?)(?<digits>[\d.,](?:[\d.,'’\s]*[\d.,])?)` +
    String.raw`(?:[eE](?<exponent>[-+]?\d+))?\s?(?:%|${CURRENCY})?(?<minus>-?)$`,
  "u",
);
const SIGN = /[%\p{Sc}]/u;
const BRACKETED = /^(\p{Sc}?)\s?\((.+)\)$/u;
/** How Excel's accounting format shows no money. */
const ACCOUNTING_ZERO = /^(?:\p{Sc}\s*-|-\s*\p{Sc})$/u;
const INFINITY = /^([-+]?)(?:inf|infinity|∞)$/i;
/** Amounts that start with one of these are written with a decimal point. */
const POINT_CURRENCY = /^[-+]?[$£¥₹]/;
const LONGEST_NUMBER = 400;

/** Groups of three, or India's groups of two before the last. */
function numeral(decimal: string, group: string): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}(?:[${group}'’\s]\d{3})+|[1-9]\d?(?:[${group}]\d\d)+[${group}]\d{3}`;
  return new RegExp(String.raw`^(?=.*\d)(\d*|${grouped})(?:[${decimal}](\d*))?$`);
}
const WITH_POINT = numeral(".", ",");
const WITH_COMMA = numeral(",", ".");

/** The value with a decimal point and with a decimal comma, or nothing if the text is no number. */
export function readNumber(text: string): Readings | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  if (ACCOUNTING_ZERO.test(text)) return [0, 0];
  const signed = text.replace(/[−–]/, "-").replace(BRACKETED, "-$1$2");
  const parts = DRESSED.exec(signed)?.groups;
  if (!parts) {
    const sign = INFINITY.exec(signed)?.[1];
    return sign === undefined ? undefined : sign === "-" ? [-Infinity, -Infinity] : [Infinity, Infinity];
  }
  const signs = (parts.before + parts.minus).replace(/[^-+]/g, "");
  if (signs.length > 1) return undefined;

  const exponent = parts.exponent ?? 0;
  const valueBy = (pattern: RegExp): number => {
    const match = pattern.exec(parts.digits);
    return match ? Number(`${signs}0${match[1].replace(/\D/g, "")}.${match[2] ?? ""}e${exponent}`) : NaN;
  };
  const withPoint = valueBy(WITH_POINT);
  const withComma = valueBy(WITH_COMMA);
  if (Number.isNaN(withPoint)) return Number.isNaN(withComma) ? undefined : [NaN, withComma];
  const leansToPoint = withPoint !== withComma && (parts.exponent !== undefined || POINT_CURRENCY.test(signed));
  return [withPoint, leansToPoint ? NaN : withComma];
}

/** The percent or currency sign on a number, or "". */
export function signOf(text: string): string {
  return SIGN.exec(text)?.[0] ?? "";
}

/** A postal code or an account number, such as "00501". */
export function hasLeadingZero(text: string): boolean {
  return /^0\d+$/.test(text);
}

/** An integer with more digits than a number keeps, such as a 64-bit id. */
export function isLongInteger(text: string): boolean {
  return /^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text));
}

export function readBoolean(text: string): boolean | undefined {
  const lower = text.length <= "false".length ? text.toLowerCase() : "";
  return lower === "true" ? true : lower === "false" ? false : undefined;
}
