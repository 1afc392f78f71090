/** A Gauss–Legendre rule on (0, 1). With `n` points it is exact for polynomials of degree below `2n`. */
export interface Quadrature {
  readonly points: Float64Array;
  readonly weights: Float64Array;
}

const NEWTON_STEPS = 8;

/**
 * The points that a path through `features` distinct features needs. Half as many are exact. On very long paths fewer
 * do, since the error is about `exp(-2 × points² / features)`, and e⁻⁴⁰ is below float64's rounding.
 */
export function pointsNeeded(features: number): number {
  return Math.max(1, Math.ceil(Math.min(features / 2, Math.sqrt(20 * features))));
}

/** The Legendre polynomial of a degree, and its derivative. */
function legendre(degree: number, x: number): { value: number; slope: number } {
  let [value, previous] = [x, 1];
  for (let k = 2; k <= degree; k++) [value, previous] = [((2 * k - 1) * x * value - (k - 1) * previous) / k, value];
  return { value, slope: (degree * (x * value - previous)) / (x * x - 1) };
}

function findRule(count: number): Quadrature {
  const points = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let point = 0; point < count; point++) {
    let root = Math.cos((Math.PI * (point + 0.75)) / (count + 0.5));
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const { value, slope } = legendre(count, root);
      root -= value / slope;
    }
    points[point] = (1 - root) / 2;
    weights[point] = 1 / ((1 - root * root) * legendre(count, root).slope ** 2);
  }
  return { points, weights };
}

const rules: Quadrature[] = [];

export function gaussLegendre(count: number): Quadrature {
  return (rules[count] ??= findRule(count));
}
