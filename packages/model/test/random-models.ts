/** Seeded random models and rows, and a plain reference for what they should predict. */
import { LEAF } from "@boostwood/model";

export function seeded(seed) {
  const uniform = () => {
    seed = (seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    const remixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((remixed ^ (remixed >>> 16)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(uniform() * count);
  return { uniform, below, pick: (list) => list[below(list.length)] };
}

const EXTREMES = [0, -0, 5e-324, -5e-324, 1, 1 + 2 ** -52, 1e308, -1e308, Infinity, -Infinity, 1.7e9, 1.7e9 + 1];
const HUGE_CODES = [0, 3, 70_000, 2 ** 24, 2 ** 31 - 2, 2 ** 31 - 1];

/** Each column draws its thresholds and its values from one source, so that values often lie on thresholds. */
const NUMBER_SOURCES = [
  (random) => random.below(400) / 8 - 25,
  (random) => random.below(3),
  (random) => random.pick(EXTREMES),
  (random) => Math.exp(random.below(600) / 10 - 30),
  (random) => random.uniform() - 0.5,
];
const CODE_SOURCES = [(random) => random.below(5), (random) => random.below(700), (random) => random.pick(HUGE_CODES)];
const SOURCES = [...NUMBER_SOURCES, ...CODE_SOURCES];
const isCode = (column) => column % SOURCES.length >= NUMBER_SOURCES.length;
const draw = (random, column) => SOURCES[column % SOURCES.length](random);

/** `lopsided` is the chance that the newest leaf is the next to be split. */
function randomTree(random, { columns, leaves, lopsided, width, output, linear }) {
  const nodes = 2 * leaves - 1;
  const tree = {
    output,
    width,
    feature: new Int32Array(nodes).fill(LEAF),
    threshold: new Float64Array(nodes),
    missingLeft: new Uint8Array(nodes),
    left: new Int32Array(nodes).fill(LEAF),
    right: new Int32Array(nodes).fill(LEAF),
    value: new Float64Array(nodes * width),
    cover: new Float64Array(nodes).fill(1000),
    gain: new Float64Array(nodes),
  };
  const categories = new Map();
  const open = [0];
  for (let next = 1; next < nodes; next += 2) {
    const [node] = open.splice(random.uniform() < lopsided ? open.length - 1 : random.below(open.length), 1);
    const column = (tree.feature[node] = random.below(columns));
    tree.missingLeft[node] = column % 3 === 2 ? random.below(2) : column % 3;
    tree.gain[node] = random.uniform();
    if (isCode(column) && random.uniform() < 0.9) {
      const codes = Array.from({ length: random.below(random.pick([4, 400])) }, () => draw(random, column));
      categories.set(node, Int32Array.from(new Set(codes)).sort());
    } else {
      tree.threshold[node] = draw(random, column);
    }
    [tree.left[node], tree.right[node]] = random.below(2) ? [next, next + 1] : [next + 1, next];
    tree.cover[next] = tree.cover[node] * random.uniform();
    tree.cover[next + 1] = tree.cover[node] - tree.cover[next];
    open.push(next, next + 1);
  }
  const linearLeaves = new Map();
  for (const node of open) {
    for (let i = 0; i < width; i++) tree.value[node * width + i] = random.uniform() - 0.5;
    if (!linear || width > 1 || random.below(4) === 0) continue;
    const features = Int32Array.from([0, 1, 4].filter((column) => column < columns && random.below(2)));
    linearLeaves.set(node, {
      constant: random.uniform(),
      features,
      coefficients: Float64Array.from(features, random.uniform),
    });
  }
  return {
    ...tree,
    ...(categories.size > 0 && { categories }),
    ...(linearLeaves.size > 0 && { linear: linearLeaves }),
  };
}

export function randomModel(seed, shape = {}) {
  const { columns = 16, trees = 9, leaves = 40, lopsided = 0, outputs = 1, vector = false, linear = false } = shape;
  const random = seeded(seed);
  const features = Array.from({ length: columns }, (_, column) => ({
    name: `f${column}`,
    type: isCode(column) ? "code" : "number",
  }));
  return {
    schema: { features, named: true, absent: "zero" },
    intercept: Float64Array.from({ length: outputs }, random.uniform),
    transform: { type: "identity" },
    trees: Array.from({ length: trees }, (_, index) => {
      const output = index % outputs;
      const width = vector ? 1 + random.below(outputs - output) : 1;
      return randomTree(random, {
        columns,
        leaves: index === 0 ? leaves : 1 + random.below(leaves),
        lopsided,
        width,
        output,
        linear,
      });
    }),
    roundEnds: Array.from({ length: trees }, (_, index) => index + 1),
    training: {},
  };
}

export function randomRows(seed, rows, columns, missing = 0.1) {
  const random = seeded(~seed);
  const cell = (_, column) => {
    if (random.uniform() < missing) return NaN;
    if (random.below(5) === 0) return 0;
    return isCode(column) && random.below(10) === 0
      ? random.pick([-1, 0.5, 2 ** 32 + 1, Infinity])
      : draw(random, column);
  };
  return Array.from({ length: rows }, () => Array.from({ length: columns }, cell));
}

export function referenceLeaf(tree, row) {
  let node = 0;
  while (tree.feature[node] !== LEAF) {
    const value = row[tree.feature[node]];
    const codes = tree.categories?.get(node);
    const left = Number.isNaN(value)
      ? tree.missingLeft[node]
      : codes
        ? codes.includes(value)
        : value <= tree.threshold[node];
    node = left ? tree.left[node] : tree.right[node];
  }
  return node;
}

export function referenceMargins({ intercept, trees }, rows) {
  const margins = rows.flatMap((row) => {
    const sums = [...intercept];
    for (const tree of trees) {
      const node = referenceLeaf(tree, row);
      const leaf = tree.linear?.get(node);
      if (leaf && !leaf.features.some((column) => Number.isNaN(row[column]))) {
        sums[tree.output] += leaf.coefficients.reduce(
          (sum, factor, i) => sum + factor * row[leaf.features[i]],
          leaf.constant,
        );
      } else {
        for (let i = 0; i < tree.width; i++) sums[tree.output + i] += tree.value[node * tree.width + i];
      }
    }
    return sums;
  });
  return Float64Array.from(margins);
}
