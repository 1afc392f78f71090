/** Dates and times of day as milliseconds. A time without a zone counts as UTC, so no machine's own zone matters. */
import type { Readings } from "./numbers.js";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const LONGEST_DATE = 80;

const CLOCK = /^(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s?([ap])\.?m\.?)?$/i;
const DATE_AND_TIME =
  /^(.+?)(?:T|,?\s+)(\d\d?:[\d:.,]+(?:\s?[ap]\.?m\.?)?)\s?(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?(?: UTC)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_AND_MONTH = /^((?:19|20)\d\d)-(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]{3,9})\.?,?[-/ ]?(?<year>\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?<month>[a-z]{3,9})\.?[- ](?:(?<day>\d\d?)(?:st|nd|rd|th)?,?[- ])?(?<year>\d{4})$/i;

/** NaN for a day that the calendar does not have. Years of two digits run from 1969 to 2068, as in POSIX. */
function midnight(yearText: string, month: number, day: number): number {
  const year = Number(yearText) + (yearText.length > 2 ? 0 : Number(yearText) < 69 ? 2000 : 1900);
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (!(day >= 1 && day <= (month === 2 && isLeap ? 29 : DAYS_IN_MONTH[month - 1]))) return NaN;
  // Date.UTC takes the years below 100 for the 1900s.
  return year < 100 ? new Date(0).setUTCFullYear(year, month - 1, day) : Date.UTC(year, month - 1, day);
}

function readDay(text: string): Readings | undefined {
  const only = (time: number): Readings => [time, time];
  let match = YEAR_FIRST.exec(text);
  if (match) return only(midnight(match[1], +match[3], +match[4]));
  if ((match = YEAR_AND_MONTH.exec(text))) return only(midnight(match[1], +match[2], 1));
  if ((match = YEAR_LAST.exec(text))) {
    const [, first, mark, second, year] = match;
    const dayFirst = midnight(year, +second, +first);
    if (mark !== ".") return [dayFirst, midnight(year, +first, +second)];
    // With points the day comes first, and "1.2.10" is a version.
    return year.length === 4 || text.length === "dd.mm.yy".length ? only(dayFirst) : undefined;
  }
  const parts = (DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups;
  if (!parts) return undefined;
  const month = MONTHS.findIndex((name) => name.startsWith(parts.month.toLowerCase())) + 1;
  return only(midnight(parts.year, month, Number(parts.day ?? 1)));
}

function sinceMidnight(text: string): number {
  const match = CLOCK.exec(text);
  if (!match) return NaN;
  const [, hours, minutes, seconds = "0", fraction = "0", half] = match;
  if (+minutes > 59 || +seconds > 60 || (half && +hours > 12)) return NaN;
  const hour = half ? (+hours % 12) + (half.toLowerCase() === "p" ? 12 : 0) : +hours;
  return hour * HOUR + +minutes * MINUTE + +seconds * SECOND + Number(`0.${fraction}e3`);
}

/** Milliseconds since midnight, or nothing if the text is no time of day. */
export function readTime(text: string): Readings | undefined {
  const time = sinceMidnight(text);
  return Number.isNaN(time) ? undefined : [time, time];
}

/** Milliseconds since 1970 with the day first and with the month first, or nothing if the text is no date. */
export function readDate(text: string): Readings | undefined {
  if (text.length > LONGEST_DATE) return undefined;
  const [, day = text, clock, sign, zoneHours = "0", zoneMinutes = "0"] = DATE_AND_TIME.exec(text) ?? [];
  const days = readDay(day.replace(WEEKDAY, ""));
  if (!days) return undefined;
  const zone = (+zoneHours * HOUR + +zoneMinutes * MINUTE) * (sign === "-" ? -1 : 1);
  const time = clock === undefined ? 0 : sinceMidnight(clock) - zone;
  const readings = [days[0] + time, days[1] + time] as const;
  return readings.every(Number.isNaN) ? undefined : readings;
}
