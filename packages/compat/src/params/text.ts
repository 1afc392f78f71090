/** Parameters as people keep them in files: JSON, a printed Python dict, or `name = value` lines. */
import { within } from "../importing.js";

export type Entry = readonly [name: string, value: unknown];

const PYTHON_TOKEN =
  /"[^"\\]*(?:\\[^][^"\\]*)*"?|'[^'\\]*(?:\\[^][^'\\]*)*'?|#.*|np\.\w+\(([^()]{0,64})\)|[\w.+-]+|[()]/g;
const PYTHON_WORDS = new Map(
  Object.entries({
    None: "null",
    nan: "null",
    NaN: "null",
    "np.nan": "null",
    True: "true",
    False: "false",
    "(": "[",
    ")": "]",
  }),
);
const STRING_OR_TRAILING_COMMA = /("[^"\\]*(?:\\[^][^"\\]*)*"?)|,\s*(?=[\]}])/g;

function tokenAsJson(token: string, wrapped: string | undefined, at: number, text: string): string {
  if (wrapped !== undefined) return wrapped.replace(PYTHON_TOKEN, tokenAsJson);
  if (token[0] === "#") return "";
  if (token[0] === "'") return JSON.stringify(token.slice(1, -1).replace(/\\(['\\])/g, "$1"));
  if (/^("|true$|false$|null$)/.test(token)) return token;
  if (PYTHON_WORDS.has(token)) return PYTHON_WORDS.get(token)!;
  if (!Number.isFinite(Number(token))) throw new Error(`${token} is neither a finite number nor in quotes`);
  // A number may be written .5, or be a key.
  return text[at + token.length] === ":" ? JSON.stringify(token) : String(Number(token));
}

/** Reads JSON, and Python's literals, of which NaN means "not set". */
export const parseLiteral = (text: string): unknown =>
  JSON.parse(text.replace(PYTHON_TOKEN, tokenAsJson).replace(STRING_OR_TRAILING_COMMA, "$1"));

function parameterSection(lightgbmModel: string): string {
  const section = /^parameters:([^]*)^end of parameters/m.exec(
    lightgbmModel.slice(lightgbmModel.lastIndexOf("\nparameters:")),
  );
  if (section) return section[1];
  throw new Error("This LightGBM model does not list its parameters.");
}

/** An object for JSON or a dict, and otherwise a list of entries. */
export function parseParameterText(file: string): unknown {
  const text = file.trim();
  // Code has comments, and gives the dict a name.
  const literal = text
    .replace(/^[ \t]*(#|\/\/).*/gm, "")
    .trimStart()
    .replace(/^\w+\s*=\s*(?=\{\s*["'#])/, "");
  if (/^(\{|\[\s*[[(])/.test(literal))
    return within("The parameters are neither JSON nor a Python dict", () => parseLiteral(literal));
  if (text === "") throw new Error("The parameter file is empty. Write {} for the library's defaults.");
  return (/^tree\s*\n/.test(text) ? parameterSection(text) : file).split(/\r\n?|\n/).flatMap((line, index): Entry[] => {
    const content = line.split("#", 1)[0].trim();
    if (content === "" || content === "---") return [];
    // LightGBM's model files list them as `[name: value]`.
    const match = /^([\w[\]]+)\s*[=:](.*)$/.exec(/^\[.*\]$/.test(content) ? content.slice(1, -1) : content);
    if (!match)
      throw new Error(
        `Line ${index + 1} of the parameters is not "name = value": ${JSON.stringify(content.slice(0, 60))}.`,
      );
    return [[match[1], match[2].trim().replace(/^(["'])(.*)\1$/, "$2")]];
  });
}
