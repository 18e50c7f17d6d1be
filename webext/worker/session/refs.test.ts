import assert from "node:assert/strict";
import { test } from "node:test";
import { Refs } from "./refs.ts";

test("an element keeps its ref, and no ref is given out twice", () => {
  let last = 0;
  const refs = new Refs(() => ++last);
  const publish = (id, documentId, ref) => refs.publish({ id, documentId }, [{ ref }])[0].ref;
  assert.deepEqual([publish(0, "top", 7), publish(3, "frame", 7), publish(0, "top", 7)], [1, 2, 1]);
  assert.deepEqual(refs.homeOf(2), { frameId: 3, documentId: "frame", local: 7 });
  refs.clear();
  assert.equal(refs.homeOf(1), undefined);
  assert.equal(publish(0, "top", 7), 3);
});
