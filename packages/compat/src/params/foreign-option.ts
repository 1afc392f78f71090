import { lightgbmTable } from "./lightgbm-table.js";
import { spellingsOf } from "./parameter.js";
import { xgboostTable } from "./xgboost-table.js";

/** The error for a parameter of XGBoost's or LightGBM's that was passed as an option. Undefined for other names. */
export function explainForeignOption(name: string): string | undefined {
  const matches = [xgboostTable, lightgbmTable].flatMap((table) => {
    const canonical = spellingsOf(table).get(name);
    return canonical ? [{ library: table.library, option: table.parameters[canonical].option }] : [];
  });
  if (matches.length === 0) return undefined;
  const libraries = matches.map(({ library }) => library).join(" and ");
  const option = matches.find((match) => match.option)?.option;
  const translators = matches.map(({ library }) => `from${library}Params`).join(" or ");
  return `"${name}" is a parameter of ${libraries}.${option ? ` The option here is "${option}".` : ""} To translate a whole set, with the library's defaults, use ${translators}.`;
}
