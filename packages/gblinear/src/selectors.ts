/** The orders in which a round can visit the terms. */
import { permutation } from "@boostwood/core";
import type { Descents } from "./descents.js";
import type { LinearSettings } from "./options.js";

type Selector = (descents: Descents, count: number, random: () => number) => Promise<void>;

/** Gives each output the same order. */
function arrange({ orders, terms }: Descents, termAt: (place: number) => number): void {
  const { values } = orders;
  for (let place = 0; place < values.length; place++)
    values[place] = place < terms ? termAt(place) : values[place - terms];
}

/** Calls `choose` with each output's order and the sizes of its terms' steps. */
async function arrangeBySize(
  descents: Descents,
  choose: (order: Int32Array, sizes: Float64Array) => void,
): Promise<void> {
  const { orders, terms } = descents;
  arrange(descents, (place) => place);
  const sizes = await descents.survey();
  for (let first = 0; first < sizes.length; first += terms) {
    choose(orders.values.subarray(first, first + terms), sizes.subarray(first, first + terms));
  }
}

export const selectors: Readonly<Record<LinearSettings["featureSelector"], Selector>> = {
  cyclic(descents, count) {
    arrange(descents, (place) => place);
    return descents.visit(count);
  },
  shuffle(descents, count, random) {
    const order = permutation(count, random);
    arrange(descents, (place) => order[place]);
    return descents.visit(count);
  },
  random(descents, count, random) {
    arrange(descents, () => Math.floor(random() * count));
    return descents.visit(count);
  },
  async greedy(descents, count) {
    for (let visit = 0; visit < count; visit++) {
      await arrangeBySize(descents, (order, sizes) => {
        order[0] = sizes.reduce((best, size, term) => (size > sizes[best] ? term : best), 0);
      });
      await descents.visit(1);
    }
  },
  async thrifty(descents, count) {
    await arrangeBySize(descents, (order, sizes) => order.sort((a, b) => sizes[b] - sizes[a]));
    await descents.visit(count);
  },
};
