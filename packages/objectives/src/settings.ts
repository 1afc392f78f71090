import { checkOptions, refuseUnknown, type OptionTable, type Settings } from "@boostwood/core";

/** A factory's argument, checked and with its defaults filled in. */
export function settingsOf<Table extends OptionTable>(table: Table, options: object): Settings<Table> {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`An objective's settings go in an object, but ${String(options)} was given.`);
  }
  refuseUnknown(options, Object.keys(table));
  return checkOptions(table, options);
}
