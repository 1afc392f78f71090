// Writes docs/options.md from the option tables. `pnpm docs:options` updates the page.
import * as boostwood from "boostwood";
import { format } from "prettier";
import { expect, test } from "vitest";

const line = (...cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
const table = (header, rows) => [header, header.map(() => "---"), ...rows].map((cells) => line(...cells)).join("\n");
const code = (text) => `\`${text}\``;

function cellsOf([name, option]) {
  const [meaning, defaultInWords = ""] = option.help.split(". Default: ");
  const usual = option.default === undefined ? defaultInWords : code(JSON.stringify(option.default));
  return [code(name), boostwood.describeValues(option), usual + (option.inWeights ? " †" : ""), meaning];
}

const COLUMNS = ["Option", "Values", "Default", "Meaning"];
const declared = (options) => table(COLUMNS, Object.entries(options).map(cellsOf));
const described = (help) =>
  table(
    ["Option", "Meaning"],
    Object.entries(help).map(([name, text]) => [code(name), text]),
  );
const ofObjectives = Object.entries(boostwood.objectiveOptions).flatMap(([objective, options]) =>
  Object.entries(options).map((entry) => [code(objective), ...cellsOf(entry)]),
);

const page = `<!-- Generated from the option tables by \`pnpm docs:options\`. -->

# Options

Options are flat, and the same for \`train\`, \`crossValidate\` and \`tune\`. On the [command line](command-line.md),
\`maxDepth\` is \`--max-depth\`. An unknown option, a value out of range or an option of the other booster is an error. The
defaults here are those of a plain run: one with \`rounds\`. Without it, \`train\` [chooses](tuning.md) what you leave open.

## Data

A column is a name or a position. [Training](training.md) has examples.

${described(boostwood.dataOptionHelp)}

## The run

${declared(boostwood.trainOptions)}

${described(boostwood.runOptionHelp)}

## Trees

For \`booster: "gbtree"\`. See [trees](trees.md).

${declared(boostwood.treeOptions)}

† Where the mean row weight is below 1, the default is multiplied by it.

## Linear models

For \`booster: "gblinear"\`. See [linear models](linear.md).

${declared(boostwood.linearOptions)}

## Objectives

These go to the objective: \`objective: huber({ delta: 2 })\` or \`objective: { name: "huber", delta: 2 }\`. See
[objectives](objectives.md).

${table(["Objective", ...COLUMNS], ofObjectives)}

## Automatic training

For \`train\` without \`rounds\`.

${declared(boostwood.automaticOptions)}

## Folds

For \`crossValidate\` and \`tune\`, which also take an \`executor\` to run on [several machines](cluster.md).

${declared(boostwood.foldOptions)}

## Search

For \`tune\`, which also takes a [\`space\` and \`onTrial\`](tuning.md).

${declared(boostwood.searchOptions)}

## Reading files

For \`readTable\` and its relatives. See [data](data.md).

${declared(boostwood.readOptions)}
`;

test("docs/options.md is current (`pnpm docs:options` updates it)", async () => {
  await expect(await format(page, { parser: "markdown" })).toMatchFileSnapshot("../docs/options.md");
});

test("every table of options that the library exports is on the page", () => {
  const tables = Object.entries(boostwood).filter(
    ([name, value]) => /Options$/.test(name) && typeof value === "object",
  );
  const names = tables.flatMap(([, options]) => Object.keys(options).filter((name) => options[name].help));
  expect(names.filter((name) => !page.includes(`| ${code(name)} |`))).toEqual([]);
});
