/** Turns columns into numbers, having worked out from the whole file what "1,234" and "01/02/2024" mean in it. */
import type { Feature, NumberColumn } from "@boostwood/model";
import { readOptions, type ReadSettings } from "../options.js";
import { quote } from "../wording.js";
import { readDate, readTime } from "./dates.js";
import { readBoolean, readNumber, signOf, type Readings } from "./numbers.js";
import {
  COMMA,
  fillValues,
  findSpelling,
  FIRST_MISSING,
  isMissingCell,
  rowsIn,
  rowsOf,
  spell,
  textsOf,
  valueAt,
} from "./piece.js";
import type { NumberPiece, RawColumn, TextPiece } from "./piece.js";
import { remembering } from "./remember.js";

export type Quantity = "number" | "date" | "time";
/** An index into `Readings`, and into the choices of the option that settles it. */
type Convention = 0 | 1;

function readNumberOrBoolean(text: string): Readings | undefined {
  const flag = readBoolean(text);
  return flag === undefined ? readNumber(text) : [Number(flag), Number(flag)];
}

const DATE_DOUBT = { option: "dateOrder", doubt: "the day or the month may come first" } as const;
const QUANTITIES = {
  number: { read: readNumberOrBoolean, option: "decimal", doubt: "the mark may set off decimals or thousands" },
  date: { read: readDate, ...DATE_DOUBT },
  time: { read: readTime, ...DATE_DOUBT },
} as const;

/** What a CSV file shows of its notation outside the columns that are read. */
export interface Clues {
  /** Such files come from places that write decimal commas. */
  readonly hasSemicolons: boolean;
  readonly firstRows: readonly (readonly string[])[];
}

interface Cell {
  readonly text: string;
  readonly place: string;
}

interface Evidence {
  readonly quantity: Quantity;
  readonly read: (text: string) => Readings | undefined;
  /** For each convention, the first cell that only it allows. */
  readonly proof: [Cell?, Cell?];
  /** The convention of the file that the model was trained on. */
  readonly trained?: Convention;
  /** The first cell that the conventions read differently. */
  doubtful?: Cell;
  /** The convention by which doubtful cells have been read, which the rest of a stream has to keep to. */
  used?: Convention;
  /** The first cell with a percent or currency sign, and the first that has none and is not zero. */
  signed?: Cell;
  bare?: Cell;
}

const THOUSANDS_DIGITS = 3;

function describe({ text, place }: Cell): string {
  return `${quote(text)} on ${place}`;
}

/** Whether a number such as "1.234" could as well be thousands. */
function couldBeThousands(digits: number, decimals: number): boolean {
  return decimals === THOUSANDS_DIGITS && Math.abs(digits) >= 1e3 && Math.abs(digits) < 1e6;
}

/** pandas writes dates to JSON as milliseconds. Days, seconds and nanoseconds stay outside this range, 1973 to 2286. */
function isEpochTime(piece: NumberPiece): boolean {
  let largest = 0;
  for (let row = 0; row < piece.digits.length; row++) largest = Math.max(largest, Math.abs(valueAt(piece, row)) || 0);
  return largest >= 1e11 && largest < 1e13;
}

function conventionOf(quantity: Quantity, choice: string | undefined): Convention | undefined {
  const [first, second] = readOptions[QUANTITIES[quantity].option].choices;
  return choice === first ? 0 : choice === second ? 1 : undefined;
}

export class Notation {
  readonly #evidence = new Map<string, Evidence>();
  readonly #settings: ReadSettings;
  readonly #clues?: Clues;
  readonly #features: ReadonlySet<Feature>;
  /** For each convention, whether any cell has proven it. */
  readonly #provenByColumns = { number: [false, false], date: [false, false], time: [false, false] };
  #provenByClues?: readonly boolean[];
  readonly #alsoMissing: ReadonlySet<string>;
  /** Cells such as "-999" among those that the user calls missing. */
  readonly #missingNumbers: readonly number[];

  constructor(settings: ReadSettings, clues: Clues | undefined) {
    this.#settings = settings;
    this.#clues = clues;
    this.#features = new Set(settings.schema?.features);
    this.#alsoMissing = new Set(settings.missing);
    this.#missingNumbers = settings.missing.map((text) => readNumber(text)?.[0] ?? NaN).filter(Number.isFinite);
  }

  isMissing(text: string): boolean {
    return isMissingCell(text) || this.#alsoMissing.has(text);
  }

  /** Takes note of what the cells prove. Throws for a cell that is not the quantity. */
  observe({ name, pieces }: RawColumn, quantity: Quantity, feature?: Feature): void {
    const evidence = this.#evidence.get(name) ?? {
      quantity,
      read: remembering(QUANTITIES[quantity].read),
      proof: [],
      trained: this.#trained(quantity, feature),
    };
    this.#evidence.set(name, evidence);
    for (const piece of pieces) {
      if (piece.type === "text") this.#observeText(name, piece, evidence);
      else this.#observeNumbers(name, piece, evidence);
    }
    for (const convention of [0, 1])
      this.#provenByColumns[quantity][convention] ||= Boolean(evidence.proof[convention]);
    // Beside "12%", "0.5" may be a half or half a percent.
    if (evidence.bare && evidence.signed?.text.includes("%"))
      throw mixed(name, "units", evidence.signed, evidence.bare);
  }

  /** Whether every column seen so far can be read one way only. */
  get settled(): boolean {
    return [...this.#evidence].every(([name, evidence]) => this.#convention(name, evidence) !== undefined);
  }

  /** The column must have been observed. */
  convert({ name, pieces }: RawColumn): NumberColumn {
    const evidence = this.#evidence.get(name)!;
    const { quantity, doubtful } = evidence;
    const convention = this.#convention(name, evidence);
    if (convention === undefined) {
      const { doubt } = QUANTITIES[quantity];
      throw new Error(`Column ${quote(name)} is ambiguous: in ${describe(doubtful!)}, ${doubt}. ${advice(quantity)}`);
    }
    if (doubtful) evidence.used = convention;

    const values = new Float64Array(rowsIn(pieces));
    let start = 0;
    for (const piece of pieces) {
      const part = values.subarray(start, (start += rowsOf(piece)));
      if (piece.type === "text") this.#fillFromText(part, piece, evidence, convention);
      else fillValues(piece, part, convention === 0 ? COMMA + THOUSANDS_DIGITS : THOUSANDS_DIGITS);
    }
    this.#blankMissingNumbers(values);
    const written = this.#written(evidence, convention);
    return {
      name,
      type: "number",
      values,
      ...(quantity !== "number" && { unit: quantity }),
      ...(written && { written }),
    };
  }

  /** What a model should remember. Plain numbers and ISO dates leave no trace, as in a format with types. */
  #written({ quantity, proof, doubtful }: Evidence, convention: Convention): NumberColumn["written"] {
    const { option } = QUANTITIES[quantity];
    const shown = [...proof, doubtful].filter((cell) => cell !== undefined);
    if (quantity !== "number") return shown.length > 0 ? readOptions[option].choices[convention] : undefined;
    // Small whole numbers show nothing, but larger ones in a later file will be written as their neighbours are.
    const given = conventionOf(quantity, this.#settings.decimal);
    const known = shown.length > 0 ? convention : (given ?? this.#provenElsewhere(quantity));
    const isPlain = known === 0 && !this.#clues?.hasSemicolons && !shown.some(({ text }) => text.includes(","));
    return known === undefined || isPlain ? undefined : readOptions.decimal.choices[known];
  }

  /** A column that is no feature, such as the target, is written as the features are, if they agree. */
  #trained(quantity: Quantity, feature: Feature | undefined): Convention | undefined {
    const isFeature = feature !== undefined && this.#features.has(feature);
    const conventions = new Set(
      (isFeature ? [feature] : [...this.#features]).map((one) =>
        conventionOf(quantity, one.type === "number" ? one.written : undefined),
      ),
    );
    conventions.delete(undefined);
    return conventions.size === 1 ? [...conventions][0] : undefined;
  }

  #observeText(name: string, piece: TextPiece, evidence: Evidence): void {
    const { read, proof } = evidence;
    textsOf(piece).forEach((text, code) => {
      if (this.isMissing(text)) return;
      const cell = (): Cell => ({ text, place: piece.place(piece.codes.indexOf(code)) });
      const readings = read(text);
      if (!readings) throw this.#wrongQuantity(name, cell(), evidence.quantity);
      if (Number.isNaN(readings[1])) proof[0] ??= cell();
      else if (Number.isNaN(readings[0])) proof[1] ??= cell();
      else if (readings[0] !== readings[1]) evidence.doubtful ??= cell();

      const sign = signOf(text);
      if (sign === "" && !readings.includes(0)) evidence.bare ??= cell();
      if (sign !== "" && sign !== signOf((evidence.signed ??= cell()).text))
        throw mixed(name, "units", evidence.signed, cell());
    });
  }

  #observeNumbers(name: string, piece: NumberPiece, evidence: Evidence): void {
    const { digits, spelling, unit = "number" } = piece;
    const { quantity, proof } = evidence;
    const cell = (row: number): Cell => ({ text: spell(piece, row), place: piece.place(row) });
    const isPresent = (value: number): boolean => !Number.isNaN(value) && !this.#missingNumbers.includes(value);
    if (quantity !== "number") {
      const fits = unit === quantity || (quantity === "date" && isEpochTime(piece));
      const row = fits ? -1 : digits.findIndex((_, row) => isPresent(valueAt(piece, row)));
      if (row >= 0) throw this.#wrongQuantity(name, cell(row), quantity);
      return;
    }
    for (let row = 0; !evidence.bare && row < digits.length; row++) {
      if (digits[row] !== 0 && isPresent(valueAt(piece, row))) evidence.bare = cell(row);
    }
    // Once a point is proven, only a comma can tell more.
    const nextMark = (from: number): number =>
      findSpelling(piece, from, proof[0] ? COMMA : 1, proof[1] ? COMMA : FIRST_MISSING);
    for (let row = nextMark(0); row >= 0; row = nextMark(row + 1)) {
      if (couldBeThousands(digits[row], spelling![row] % COMMA)) evidence.doubtful ??= cell(row);
      else proof[spelling![row] > COMMA ? 1 : 0] = cell(row);
    }
  }

  /** By the user's word, else by the column's own cells, else by the other columns' and training's, else by custom. */
  #convention(name: string, { quantity, proof, doubtful, used, trained }: Evidence): Convention | undefined {
    const { option } = QUANTITIES[quantity];
    const given = conventionOf(quantity, this.#settings[option]);
    if (given !== undefined) {
      const against = proof[1 - given];
      if (!against) return given;
      throw new Error(
        `Column ${quote(name)} has ${describe(against)}, which does not fit the option "${option}" "${this.#settings[option]}".`,
      );
    }
    if (proof[0] && proof[1]) throw mixed(name, `ways to write a ${quantity}`, proof[0], proof[1]);
    const proven = proof[0] ? 0 : proof[1] ? 1 : undefined;
    if (!doubtful) return proven ?? 0;
    if (used !== undefined && proven === 1 - used) {
      const late = describe(proof[proven]!);
      throw new Error(
        `In column ${quote(name)}, ${late} changes the meaning of ${describe(doubtful)}. ${advice(quantity)}`,
      );
    }
    if ((proven ?? used) !== undefined) return proven ?? used;
    const elsewhere = this.#provenElsewhere(quantity);
    // The training file may have mixed conventions too, so only a column that has changed shows a change.
    if (trained !== undefined && elsewhere === 1 - trained) return this.#hasChanged(quantity) ? elsewhere : undefined;
    const customary =
      quantity === "number" && !this.#clues?.hasSemicolons && !doubtful.text.includes(",") ? 0 : undefined;
    return elsewhere ?? trained ?? customary;
  }

  #hasChanged(quantity: Quantity): boolean {
    return [...this.#evidence.values()].some(
      (other) => other.quantity === quantity && other.trained !== undefined && other.proof[1 - other.trained],
    );
  }

  #wrongQuantity(name: string, cell: Cell, quantity: Quantity): Error {
    const asText = this.#settings.schema ? "" : '; to train on the column as text, name it in the option "categorical"';
    return new Error(
      `Column ${quote(name)} holds ${quantity}s, but has ${describe(cell)}. ` +
        `Correct the cell or add it to the option "missing"${asText}.`,
    );
  }

  #provenElsewhere(quantity: Quantity): Convention | undefined {
    const byClues = quantity === "number" ? (this.#provenByClues ??= this.#marksInFirstRows()) : [];
    const proven = this.#provenByColumns[quantity].map(
      (isProven, convention) => isProven || Boolean(byClues[convention]),
    );
    return proven[0] === proven[1] ? undefined : proven[0] ? 0 : 1;
  }

  /** A model reads only its own columns, and the target's decimal commas are evidence all the same. */
  #marksInFirstRows(): boolean[] {
    const { schema, ignore } = this.#settings;
    const rows = ((schema ?? ignore) && this.#clues?.firstRows) || [];
    const proven = [false, false];
    for (const column of rows[0]?.keys() ?? []) {
      const cells = rows.map((row) => row[column] ?? "").filter((text) => !this.isMissing(text));
      const readings = cells.map(readNumber);
      if (!readings.every((reading) => reading !== undefined)) continue;
      proven[0] ||= readings.some(([, withComma]) => Number.isNaN(withComma));
      proven[1] ||= readings.some(([withPoint]) => Number.isNaN(withPoint));
    }
    return proven;
  }

  #fillFromText(values: Float64Array, piece: TextPiece, { read }: Evidence, convention: Convention): void {
    const byCode = textsOf(piece).map((text) => (this.isMissing(text) ? NaN : read(text)![convention]));
    for (let row = 0; row < values.length; row++) values[row] = byCode[piece.codes[row]];
  }

  #blankMissingNumbers(values: Float64Array): void {
    for (const missing of this.#missingNumbers) {
      for (let row = 0; row < values.length; row++) if (values[row] === missing) values[row] = NaN;
    }
  }
}

function advice(quantity: Quantity): string {
  const { option } = QUANTITIES[quantity];
  return `Set the option "${option}" to "${readOptions[option].choices.join('" or "')}".`;
}

function mixed(name: string, what: string, one: Cell, other: Cell): Error {
  return new Error(
    `Column ${quote(name)} mixes two ${what}: ${describe(one)} and ${describe(other)}. ` +
      'Write them alike, or name the column in the option "categorical".',
  );
}
