const MOST_REMEMBERED = 1 << 14;

/**
 * `read` with a memory of its answers, since a column's dates and prices come back in piece after piece.
 * A column with more distinct cells than that holds gains nothing, and is read without it.
 */
export function remembering<Answer>(read: (text: string) => Answer): (text: string) => Answer {
  let answers: Map<string, Answer> | undefined = new Map();
  return (text) => {
    let answer = answers?.get(text);
    if (answer !== undefined) return answer;
    answer = read(text);
    if (answers && answers.set(text, answer).size > MOST_REMEMBERED) answers = undefined;
    return answer;
  };
}
