// A pass is a run of our script in which the page cannot change, so what it has learnt of an element stays true.

let memory: Map<object, Map<object, unknown>> | undefined;

/** Runs work that only reads the page, and does not wait. */
export function inOnePass<T>(work: () => T): T {
  if (memory) return work();
  memory = new Map();
  try {
    return work();
  } finally {
    memory = undefined;
  }
}

export function isInPass(): boolean {
  return memory !== undefined;
}

/** Within a pass, answers once for each key. It is for a question that many elements ask about the same one. */
export function remembered<K extends object, V>(answer: (key: K) => V): (key: K) => V {
  return (key) => {
    if (!memory) return answer(key);
    const answers = (memory.get(answer) ?? new Map()) as Map<K, V>;
    if (answers.size === 0) memory.set(answer, answers);
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as V;
    const value = answer(key);
    answers.set(key, value);
    return value;
  };
}
