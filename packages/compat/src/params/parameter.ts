/** A library's parameter is declared once. Its parsing, its note, its error and its line in the docs come from that. */

export type Library = "XGBoost" | "LightGBM";
export type Value = number | boolean | string;

export interface Parameter {
  /**
   * "approximate" gets its note whenever it is changed. "irrelevant" never changes the model. "unsupported" does, so
   * only its default is accepted.
   */
  readonly status: "exact" | "approximate" | "irrelevant" | "unsupported";
  /** Also gives the type. Without a default, the translator interprets the value. */
  readonly default?: Value;
  readonly aliases?: readonly string[];
  /** The option that it becomes or, for a setting of the objective, `objective.setting`. */
  readonly option?: string;
  readonly note?: string;
}

export interface ParameterTable {
  readonly library: Library;
  readonly parameters: Readonly<Record<string, Parameter>>;
  /** Orders the spellings of one parameter, the one that wins first. */
  precedence(a: string, b: string, canonical: string): number;
}

const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** `spellings` is the canonical name and then its aliases, with spaces between. */
function declare(spellings: string, parameter: Parameter): [string, Parameter] {
  const [name, ...aliases] = words(spellings);
  return [name, { ...parameter, aliases }];
}

export const exact = (
  spellings: string,
  fallback: Value | undefined,
  option: string,
  note?: string,
): [string, Parameter] => declare(spellings, { status: "exact", default: fallback, option, note });

export const approximate = (
  spellings: string,
  fallback: Value | undefined,
  option: string | undefined,
  note: string,
): [string, Parameter] => declare(spellings, { status: "approximate", default: fallback, option, note });

export const unsupported = (spellings: string, fallback: Value | undefined, note: string): [string, Parameter] =>
  declare(spellings, { status: "unsupported", default: fallback, note });

/** `list` holds the spellings of several parameters, with commas between. */
export const irrelevant = (note: string, list: string): [string, Parameter][] =>
  list.split(",").map((spellings) => declare(spellings, { status: "irrelevant", note }));

/** The canonical name for each spelling. */
export const spellingsOf = ({ parameters }: ParameterTable): Map<string, string> =>
  new Map(
    Object.entries(parameters).flatMap(([name, { aliases = [] }]) =>
      [name, ...aliases].map((spelling) => [spelling, name]),
    ),
  );

/** boostwood's options, as far as a translation gives them. Spread them into `train`'s. */
export type TranslatedOptions = Record<string, unknown>;

export interface Translation {
  readonly options: TranslatedOptions;
  /** A sentence for each thing that is approximated or left out. */
  readonly notes: string[];
}

export interface LibraryParameters {
  readonly params: Record<string, unknown>;
  /** A sentence for each thing that is approximated or left out. */
  readonly notes: string[];
}

/** What a translation may need to know about the data. */
export interface DataFacts {
  /** The names of the columns apart from the target, in order. The libraries refer to them by position. */
  readonly features?: readonly string[];
  /** How many classes there are, where the task is classification. */
  readonly classes?: number;
}

/** Parameters as an object, as a list of pairs, or as the text of a file. */
export type ParameterSource = Readonly<Record<string, unknown>> | readonly (readonly [string, unknown])[] | string;
