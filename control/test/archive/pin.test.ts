import { expect, test } from "vitest";
import { genome, newArchive } from "../harness.ts";

test("only a new pinned result for the pinned genome clears the pin", async () => {
  const archive = await newArchive();
  const { genome_hash } = await archive.result({ seed: 1, job: "pinned" });
  await archive.post("/personas/pin", { cell: "tank:weak", genome_hash });

  await archive.results([{ seed: 1, job: "pinned" }, { job: "elite" }, { job: "pinned", genome: genome(2) }]);
  expect((await archive.personas()).pinned).toMatchObject({ cell: "tank:weak", genome: genome(1) });
  await archive.result({ job: "pinned" });
  expect((await archive.personas()).pinned).toBeNull();
});

test("a genome that was never played can be pinned, and the pin cleared", async () => {
  const archive = await newArchive();
  const { pinned } = await archive.post("/personas/pin", { cell: "tank:weak", genome: genome(5) });
  expect((await archive.personas()).pinned).toEqual(pinned);
  expect((await archive.request("DELETE", "/personas/pin")).body).toEqual({ ok: true, cleared: true });
  expect((await archive.request("DELETE", "/personas/pin")).body).toEqual({ ok: true, cleared: false });
  expect((await archive.events()).map((event) => event.kind)).toEqual(["archive", "pin", "unpin"]);
});

test.for([
  [{ cell: "tank:weak", genome_hash: "0123456789abcdef" }, 404, "genome_hash"],
  [{ cell: "tank:weak" }, 400, "genome_hash"],
  [{ cell: "tank", genome: genome(1) }, 400, "cell"],
])("a bad pin %# leaves the old one in place", async ([body, status, field]) => {
  const archive = await newArchive();
  const { pinned } = await archive.post("/personas/pin", { cell: "tank:strong", genome: genome(5) });
  expect(await archive.request("POST", "/personas/pin", body)).toMatchObject({ status, body: { field } });
  expect((await archive.personas()).pinned).toEqual(pinned);
});
