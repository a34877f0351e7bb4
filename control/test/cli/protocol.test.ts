import { expect, test } from "vitest";
import { orderLine, parseAnswer } from "../../cli/evaluator/protocol.ts";

test.for([
  ['"survival_s": NaN', "survival_s"],
  ['"survival_s": 3, "accuracy": NaN', "accuracy"],
  ['"survival_s":3,"taken":{"tank":inf}', "tank"],
  ['"survival_s": 3, "splits":  [1.5, -Infinity]', "splits"],
])("an answer with %s fails at once, and does not seem to hang", ([fields, name]) => {
  expect(parseAnswer(`{"job_id": "j", ${fields}}`)).toEqual({
    jobId: "j",
    answer: { error: `The evaluator's answer cannot be used: ${name} must be a finite number.` },
  });
});

test.for(['{"fps": NaN}', '{"job_id": "j", "survival_s": 3, "note": "inf'])("%s is no answer", (line) => {
  expect(parseAnswer(line)).toBeUndefined();
});

test("an order with accents reads the same in any encoding", () => {
  const order = { job_id: "j", genome: { genes: { précaution: 1 } }, role: "斥候", skill: "a\u2028b" };
  expect(JSON.parse(Buffer.from(orderLine(order)).toString("latin1"))).toEqual(order);
});
