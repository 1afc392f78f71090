import { portable } from "@boostwood/model";

export function expit(x: number): number {
  return 1 / (1 + portable.exp(-x));
}

export function softplus(x: number): number {
  return Math.max(x, 0) + portable.log1p(portable.exp(-Math.abs(x)));
}

const MAX_DOUBLINGS = 200;
const MAX_REFINEMENTS = 60;
const TOLERANCE = 1e-10;

/** Where a rising function crosses zero, by the Illinois method. `guess` if it never does. */
export function rootOf(slope: (x: number) => number, guess: number): number {
  let [near, atNear] = [guess, slope(guess)];
  let [far, atFar] = [near, atNear];
  const direction = -Math.sign(atNear);
  for (let doubling = 0; atNear * atFar > 0 && doubling < MAX_DOUBLINGS; doubling++) {
    [near, atNear] = [far, atFar];
    far = guess + direction * 2 ** doubling;
    atFar = slope(far);
  }
  if (!(atNear * atFar <= 0)) return guess;
  const precision = TOLERANCE * Math.abs(far - near);
  for (let step = 0; step < MAX_REFINEMENTS && atFar !== 0 && Math.abs(far - near) > precision; step++) {
    const next = far - (atFar * (far - near)) / (atFar - atNear);
    const atNext = slope(next);
    if (atNext * atFar < 0) [near, atNear] = [far, atFar];
    else atNear /= 2;
    [far, atFar] = [next, atNext];
  }
  return Number.isFinite(far) ? far : guess;
}
