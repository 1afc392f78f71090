/** The data and the model. They live in a worker, so that nothing done to them holds up the page. */
import { analyse, type Findings } from "@boostwood/report";
import { loadModel, readTable, saveModel, train } from "boostwood";
import type { FeatureValue, Model, Progress, Table, TrainOptions } from "boostwood";
import { isModelFile, readForModel } from "./files.js";
import { firstRows, Rows, type Field, type Row, type Verdict } from "./rows.js";
import { splitRows } from "./split.js";

/** The files that are open. */
export interface Opened {
  readonly data?: {
    readonly name: string;
    readonly rows: number;
    readonly columns: readonly string[];
    readonly firstRows: readonly FeatureValue[][];
  };
  readonly model?: { readonly name: string; readonly target?: string; readonly features: readonly string[] };
}

export interface Request {
  readonly target: string;
  readonly ignore: readonly string[];
  readonly task?: "classes" | "numbers";
  /** Left out, they are chosen automatically. */
  readonly settings?: Pick<TrainOptions, "rounds" | "learningRate" | "maxDepth">;
}

export interface Result {
  readonly findings: Findings;
  readonly fields: readonly Field[];
  readonly notes: readonly string[];
}

export interface Trained {
  readonly seconds: number;
  readonly rows: number;
  readonly wasStopped: boolean;
}

/** Rounds can come far faster than a page can draw them, so they are sent in batches. */
const PROGRESS_MILLISECONDS = 80;

export class Engine {
  private data: { file: File; table: Table } | undefined;
  private opened: { name: string; model: Model } | undefined;
  private shown: { model: Model; rows: Rows } | undefined;
  private isStopping = false;

  /** A file that cannot be read changes nothing. */
  async open(file: File): Promise<Opened> {
    if (await isModelFile(file))
      this.opened = { name: file.name, model: loadModel(new Uint8Array(await file.arrayBuffer())) };
    else this.data = { file, table: await readTable(file) };
    return this.describe();
  }

  closeModel(): Opened {
    this.opened = undefined;
    return this.describe();
  }

  async train(
    { target, ignore, task, settings }: Request,
    onProgress: (rounds: Progress[]) => void,
  ): Promise<Result & Trained> {
    const { table } = this.data!;
    const notes = [...(table.notes ?? [])];
    const onNote = (note: string): void => void notes.push(note);
    const { training, heldOut } = splitRows(table, target, task === "classes", onNote);
    const start = performance.now();
    const unsent: Progress[] = [];
    let sentAt = -Infinity;
    this.isStopping = false;
    const model = await train(training, {
      target,
      ignore,
      ...(task === "classes" && { categorical: [target] }),
      ...(task === "numbers" && { objective: "squared" }),
      ...(settings && { ...settings, validation: { data: heldOut, name: "held out" }, trainingMetrics: true }),
      onNote,
      onRound: (progress) => {
        unsent.push(progress);
        if (performance.now() - sentAt > PROGRESS_MILLISECONDS) {
          sentAt = performance.now();
          onProgress(unsent.splice(0));
        }
        return this.isStopping ? "stop" : undefined;
      },
    });
    const seconds = (performance.now() - start) / 1000;
    return { ...this.show(model, heldOut, target), notes, seconds, rows: training.rows, wasStopped: this.isStopping };
  }

  /** Ends training early, and keeps what it has learned. */
  stop(): void {
    this.isStopping = true;
  }

  /** Looks at the opened model, on the data if there is any. */
  async inspect(target: string | undefined): Promise<Result> {
    const { model } = this.opened!;
    const table = this.data && (await readForModel(this.data.file, model, target));
    return { ...this.show(model, table, target), notes: table?.notes ?? [] };
  }

  row(index: number): Row {
    return this.shown!.rows.at(index);
  }

  judge(values: FeatureValue[]): Verdict {
    return this.shown!.rows.judge(values);
  }

  modelFile(): Uint8Array<ArrayBuffer> {
    return saveModel(this.shown!.model);
  }

  private show(model: Model, table: Table | undefined, target: string | undefined): Omit<Result, "notes"> {
    const findings = analyse(model, table, target === undefined ? undefined : { target });
    const rows = new Rows(model, table, target);
    this.shown = { model, rows };
    return { findings, fields: rows.fields(findings.rankings.at(-1)?.features.map(({ feature }) => feature) ?? []) };
  }

  private describe(): Opened {
    const { data, opened } = this;
    return {
      data: data && {
        name: data.file.name,
        rows: data.table.rows,
        columns: data.table.columns.map(({ name }) => name),
        firstRows: firstRows(data.table),
      },
      model: opened && {
        name: opened.name,
        target: opened.model.data.training.targets?.[0],
        features: opened.model.data.schema.features.map(({ name }) => name),
      },
    };
  }
}
