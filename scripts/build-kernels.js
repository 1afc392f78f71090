// Compiles a package's kernels/index.ts into src/generated/kernels.ts: the WebAssembly bytes for shared and unshared
// memory, the types of the exported functions, and the field offsets of every @unmanaged class.
import { mkdirSync, readFileSync, writeFileSync, existsSync } from "node:fs";
import { resolve } from "node:path";
import asc from "assemblyscript/asc";
import { ClassPrototype, Function as CompiledFunction, FunctionPrototype } from "assemblyscript";

const FLAGS = ["-O3", "--noAssert", "--runtime", "stub", "--use", "abort=", "--noExportMemory"];
// Warning 112 takes any exported function with a vector parameter for an export of the module.
FLAGS.push("--disableWarning", "112");
// With --names, a profile shows the kernels' functions by name.
if (process.argv.includes("--names")) FLAGS.push("--debug");
const FEATURES = ["--enable", "simd,threads", "--importMemory", "--maximumMemory", "65536"];
const MEMORY_FLAGS = {
  unshared: [],
  shared: ["--sharedMemory"],
};
const FIELD_TYPES = new Set(["bool", "u8", "i32", "u32", "f32", "f64"]);

const UNROLLED_LOOP = /^( *)\/\/ @unroll\n\1for \(let (\w+) = 0; \2 < (\w+); \2\+\+\) \{\n(.*?)^\1\}/gms;

/** Writes out each loop marked `// @unroll`, so that its counter is a constant and can be an instruction's offset. */
function unrollLoops(source) {
  return source.replace(UNROLLED_LOOP, (_, indent, counter, limit, body) => {
    const turns = Number(new RegExp(`const ${limit} = (\\d+);`).exec(source)?.[1] ?? limit);
    if (!turns) throw new Error(`An unrolled loop's limit must be a number or a constant of its file, not ${limit}.`);
    return Array.from({ length: turns }, (_, turn) => `{ const ${counter} = ${turn};\n${unrollLoops(body)}}`).join("");
  });
}

/** TypeScript tools reject a decorator on a function, so kernels write it as a comment. */
function readKernelSource(name, directory) {
  const path = resolve(directory, name);
  return existsSync(path) ? unrollLoops(readFileSync(path, "utf8")).replace(/^\/\/ @inline$/gm, "@inline") : null;
}

/** Left alone, the optimiser merges inlined calls that differ in a constant argument before it folds that constant. */
function specialiseInlinedCalls(module) {
  module.runPasses(["precompute-propagate", "vacuum"]);
}

async function compile(memory) {
  const result = {};
  const { error, stderr } = await asc.main(
    ["kernels/index.ts", "-o", "out.wasm", ...FLAGS, ...FEATURES, ...MEMORY_FLAGS[memory]],
    {
      readFile: readKernelSource,
      writeFile: (_, bytes) => (result.bytes = bytes),
      transforms: [{ afterInitialize: (program) => (result.program = program), afterCompile: specialiseInlinedCalls }],
    },
  );
  if (error) {
    console.error(stderr.toString());
    process.exit(1);
  }
  refuseStaticData(result.bytes, memory === "shared");
  return result;
}

/** All kernel modules share one memory, so a table in static data would overwrite someone's buffer. */
function refuseStaticData(bytes, shared) {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 65536, shared });
  new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } });
  if (new Uint8Array(memory.buffer).some(Boolean)) throw new Error("Kernels may hold no static data or strings.");
}

function describeLayout(instance) {
  const fields = [...instance.members.values()]
    .map((member) => member.instance)
    .filter((property) => property?.isField)
    .map(({ name, memoryOffset, type }) => {
      const isAddress = type.isReference || type.toString() === "usize";
      return { name, memoryOffset, type: isAddress ? "u32" : type.toString() };
    })
    .filter(({ type }) => FIELD_TYPES.has(type))
    .map(({ name, memoryOffset, type }) => `    ${name}: { offset: ${memoryOffset}, type: "${type}" },\n`);
  const body = `  size: ${instance.nextMemoryOffset},\n  fields: {\n${fields.join("")}  },\n`;
  return `export const ${instance.name}Layout = {\n${body}} as const;\n`;
}

function describeFunction(name, { signature, prototype }) {
  const parameters = prototype.functionTypeNode.parameters.map((parameter) => `${parameter.name.text}: number`);
  return `  ${name}: (${parameters.join(", ")}) => ${signature.returnType.toString() === "void" ? "void" : "number"};\n`;
}

function exportsOf(file) {
  return [...(file.exports ?? []), ...(file.exportsStar ?? []).flatMap(exportsOf)];
}

const unshared = await compile("unshared");
const shared = await compile("shared");
const { program } = shared;

const layouts = [...program.elementsByName.values()]
  .filter((element) => element instanceof ClassPrototype && !element.isDeclaredInLibrary && !element.typeParameterNodes)
  .map((prototype) => describeLayout(program.resolver.resolveClass(prototype, null)));
const functions = exportsOf(program.filesByName.get("kernels/index"))
  .filter(([, element]) => element instanceof FunctionPrototype)
  .map(([name, prototype]) => [name, prototype.instances?.values().next().value])
  .filter(([, instance]) => instance instanceof CompiledFunction)
  .map(([name, instance]) => describeFunction(name, instance));

const base64 = ({ bytes }) => Buffer.from(bytes).toString("base64");
mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/kernels.ts",
  `// Generated from kernels/ by scripts/build-kernels.js.
export interface Kernels {\n${functions.join("")}}
${layouts.join("")}
export const unsharedBytes: string = "${base64(unshared)}";
export const sharedBytes: string = "${base64(shared)}";
export const kernelModule: { unshared: string; shared: string; exports?: Kernels } = {
  unshared: unsharedBytes,
  shared: sharedBytes,
};
`,
);
