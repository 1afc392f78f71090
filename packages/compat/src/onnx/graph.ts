/** Builds an ONNX graph and writes it as protocol buffers. The field numbers are those of onnx.proto. */
import { PbfWriter } from "pbf";

const ELEMENT = { float32: 1, int64: 7, bool: 9, float64: 11 } as const;
export type Element = keyof typeof ELEMENT;

export interface Tensor {
  readonly element: Element;
  readonly shape: readonly number[];
  readonly values: ArrayLike<number>;
}

export type Attribute =
  | { readonly int: number }
  | { readonly float: number }
  | { readonly ints: readonly number[] }
  | { readonly floats: readonly number[] }
  | { readonly strings: readonly string[] }
  | { readonly tensor: Tensor };

/** A graph input or output of any number of rows. */
export interface Port {
  readonly name: string;
  readonly element: Element;
  readonly columns: number;
}

const MODEL = { irVersion: 1, producer: 2, graph: 7, operatorSet: 8, metadata: 14 };
const OPERATOR_SET = { domain: 1, version: 2 };
const ENTRY = { key: 1, value: 2 };
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, name: 3, operator: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, float: 2, int: 3, tensor: 5, floats: 7, ints: 8, strings: 9, type: 20 };
const ATTRIBUTE_TYPE = { float: 1, int: 2, tensor: 4, floats: 6, ints: 7, strings: 8 };
const TENSOR = { shape: 1, element: 2, float32: 4, bool: 5, int64: 7, name: 8, float64: 10 };
const VALUE = { name: 1, type: 2 };
const TYPE = { tensor: 1 };
const TENSOR_TYPE = { element: 1, shape: 2 };
const SHAPE = { dimension: 1 };
const DIMENSION = { size: 1, name: 2 };

const IR_VERSION = 8;
const ML_DOMAIN = "ai.onnx.ml";
const OPERATOR_SETS = { "": 15, [ML_DOMAIN]: 3 };
const ML_OPERATORS = ["TreeEnsembleRegressor", "LabelEncoder"];

export class Graph {
  private readonly body = new PbfWriter();
  private values = 0;

  /** Adds a constant, and returns its name. */
  constant(element: Element, shape: readonly number[], values: ArrayLike<number>): string {
    const name = `constant${this.values++}`;
    message(this.body, GRAPH.initializer, () => {
      writeTensor(this.body, { element, shape, values });
      this.body.writeStringField(TENSOR.name, name);
    });
    return name;
  }

  /** Adds a node, and returns the name of its first output. */
  apply(
    operator: string,
    inputs: readonly string[],
    attributes: Record<string, Attribute> = {},
    outputs = [`${operator}${this.values++}`],
  ): string {
    const { body } = this;
    message(body, GRAPH.node, () => {
      for (const input of inputs) body.writeStringField(NODE.input, input);
      for (const output of outputs) body.writeStringField(NODE.output, output);
      body.writeStringField(NODE.name, outputs[0]);
      body.writeStringField(NODE.operator, operator);
      for (const [name, value] of Object.entries(attributes))
        message(body, NODE.attribute, () => writeAttribute(body, name, value));
      if (ML_OPERATORS.includes(operator)) body.writeStringField(NODE.domain, ML_DOMAIN);
    });
    return outputs[0];
  }

  cast(input: string, element: Element): string {
    return this.apply("Cast", [input], { to: { int: ELEMENT[element] } });
  }

  /** The model file. */
  finish(input: Port, outputs: readonly Port[], metadata: Record<string, string>): Uint8Array {
    this.body.writeStringField(GRAPH.name, "boostwood");
    message(this.body, GRAPH.input, () => writePort(this.body, input));
    for (const output of outputs) message(this.body, GRAPH.output, () => writePort(this.body, output));

    const file = new PbfWriter();
    file.writeVarintField(MODEL.irVersion, IR_VERSION);
    file.writeStringField(MODEL.producer, "boostwood");
    file.writeBytesField(MODEL.graph, this.body.finish());
    for (const [domain, version] of Object.entries(OPERATOR_SETS)) {
      message(file, MODEL.operatorSet, () => {
        file.writeStringField(OPERATOR_SET.domain, domain);
        file.writeVarintField(OPERATOR_SET.version, version);
      });
    }
    for (const [key, value] of Object.entries(metadata)) {
      message(file, MODEL.metadata, () => {
        file.writeStringField(ENTRY.key, key);
        file.writeStringField(ENTRY.value, value);
      });
    }
    return file.finish().slice();
  }
}

const message = (writer: PbfWriter, field: number, write: () => void): void =>
  writer.writeMessage(field, write, undefined);

function writeTensor(writer: PbfWriter, { element, shape, values }: Tensor): void {
  for (const size of shape) writer.writeVarintField(TENSOR.shape, size);
  writer.writeVarintField(TENSOR.element, ELEMENT[element]);
  const list = Array.from(values);
  if (element === "float32") writer.writePackedFloat(TENSOR.float32, list);
  else if (element === "float64") writer.writePackedDouble(TENSOR.float64, list);
  else writer.writePackedVarint(TENSOR[element], list);
}

function writeAttribute(writer: PbfWriter, name: string, value: Attribute): void {
  writer.writeStringField(ATTRIBUTE.name, name);
  writer.writeVarintField(ATTRIBUTE.type, ATTRIBUTE_TYPE[Object.keys(value)[0] as keyof typeof ATTRIBUTE_TYPE]);
  if ("int" in value) writer.writeVarintField(ATTRIBUTE.int, value.int);
  else if ("float" in value) writer.writeFloatField(ATTRIBUTE.float, value.float);
  else if ("ints" in value) writer.writePackedVarint(ATTRIBUTE.ints, value.ints as number[]);
  else if ("floats" in value) writer.writePackedFloat(ATTRIBUTE.floats, value.floats as number[]);
  else if ("strings" in value) for (const text of value.strings) writer.writeStringField(ATTRIBUTE.strings, text);
  else message(writer, ATTRIBUTE.tensor, () => writeTensor(writer, value.tensor));
}

function writePort(writer: PbfWriter, { name, element, columns }: Port): void {
  const writeShape = (): void => {
    message(writer, SHAPE.dimension, () => writer.writeStringField(DIMENSION.name, "rows"));
    message(writer, SHAPE.dimension, () => writer.writeVarintField(DIMENSION.size, columns));
  };
  writer.writeStringField(VALUE.name, name);
  message(writer, VALUE.type, () =>
    message(writer, TYPE.tensor, () => {
      writer.writeVarintField(TENSOR_TYPE.element, ELEMENT[element]);
      message(writer, TENSOR_TYPE.shape, writeShape);
    }),
  );
}
