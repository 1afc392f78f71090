/** `amount` rises with `size`, is higher in the shop "b", and owes nothing to `noise`. */
export function rows(count = 600) {
  let state = 7;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return Array.from({ length: count }, () => {
    const [size, shop] = [random(), "abc"[Math.floor(3 * random())]];
    return { size, shop, noise: random(), amount: 1 + 4 * size + (shop === "b") + random() };
  });
}

/** The rows with `answer` in place of the amount. */
export const relabelled = (answerOf, count = undefined) =>
  rows(count).map(({ amount, ...row }, index) => ({ ...row, answer: answerOf(amount, index) }));
