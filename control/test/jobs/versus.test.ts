import { expect, test } from "vitest";
import { meetingOf } from "../../model/versus.ts";
import { genome, newArchive } from "../harness.ts";

const opponents = [1, 2, 3].map((number) => ({ genome: genome(number), share: number }));
const versus = { versus: true };

test("an archive of two sides refuses every claim that would drop the opponent and the seat", async () => {
  const archive = await newArchive({ versus: {} });
  for (const only of [undefined, "audit", "limit"]) {
    const { body } = await archive.request("POST", "/personas/jobs/claim", { worker: "w", only });
    expect(body).toMatchObject({ code: "stale_build", field: "versus" });
  }
  expect(await archive.count("jobs")).toBe(0);
});

test("children, pins and audits carry the opponent and the seat of their seed, and one side's jobs have neither", async () => {
  const archive = await newArchive({ versus: { opponents } });
  const { spec } = await archive.get("/personas/spec");
  await archive.play([100, 101, 102, 103, 104]);
  await archive.post("/personas/pin", { cell: "tank:strong", genome: genome(9) });
  const jobs = [
    ...(await archive.claim(4, { ...versus, only: "audit" })),
    ...(await archive.claim(200, { ...versus, pins: true })),
  ];
  expect(jobs.map(({ job }) => job)).toEqual(expect.arrayContaining(["audit", "pinned", "mutate"]));
  for (const { cell, seed, opponent, seat } of jobs)
    expect({ opponent, seat }).toEqual(meetingOf(spec, cell, seed));

  const [alone] = await (await newArchive()).claim(1, versus);
  expect(Object.keys(alone)).toEqual(expect.not.arrayContaining(["opponent"]));
  expect(alone).not.toHaveProperty("seat");
});
