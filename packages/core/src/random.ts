/** Numbers from 0 up to 1 that depend only on the seed: a Weyl sequence through MurmurHash3's final mix. */
export function seededRandom(seed: number): () => number {
  const mix = (value: number): number => {
    value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
    value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
    return (value ^ (value >>> 16)) >>> 0;
  };
  let state = mix(seed ^ mix(seed / 2 ** 32 + 1));
  return () => mix((state = (state + 0x9e3779b9) | 0)) / 2 ** 32;
}

/** The numbers below `count`, in random order. */
export function permutation(count: number, random: () => number): Int32Array {
  const order = new Int32Array(count);
  for (let index = 0; index < count; index++) {
    const other = Math.floor(random() * (index + 1));
    order[index] = order[other];
    order[other] = index;
  }
  return order;
}
