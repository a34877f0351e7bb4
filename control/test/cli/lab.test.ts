import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { gatewayTo, useWorker } from "../served.ts";
import { deskFor, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();

test("a snapshot is taken, downloaded, saved again as UTF-16, imported, forked and compared", async () => {
  const archive = await newArchive(SMALL_SPEC);
  const desk = deskFor(archive);
  await archive.crown("a:s", { g: 0.5 });
  const { snapshot } = await desk.json("snapshot", "take", "Avant l'été", "--note", "why");
  expect((await desk.run("snapshots")).output).toContain("Avant l'été");
  expect((await desk.json("snapshots", "--all", "--archive", "main")).snapshots).toContainEqual(snapshot);

  await desk.run("snapshot", "download", snapshot.id, "--out", "s.json");
  desk.write("s.json", Buffer.from(`\uFEFF${desk.read("s.json").replaceAll("\n", "\r\n")}`, "utf16le"));
  expect(await desk.json("snapshot", "import", "s.json", "brought")).toMatchObject({
    exit: 0,
    counts: { samples: 4 },
  });
  await desk.run("snapshot", "fork", snapshot.id, "forked");
  expect((await desk.run("compare", "brought", "forked")).output).toContain(
    "brought and forked are identical in elites, statistics, spec and judge.",
  );

  await archive.crown("a:s", { g: 0.9 }, 200);
  expect((await desk.run("compare", "forked", archive.name)).output).toMatch(
    /only one archive has: 1\..*a:s +│ who holds it .* \+100\.0 .*\(\+100\.0 to \+100\.0\), beyond noise +│ 1 .*differ in 1 cell \(a:s\) and 1 run record\./s,
  );
  await archive.post("/experiments", { snapshot_id: snapshot.id, name: "slower" });
  expect((await desk.run("snapshot", "delete", snapshot.id)).output).toContain(
    "Without it, “slower” can no longer be run.",
  );
  expect(await desk.json("snapshot", "download", snapshot.id, "--out", "t.json")).toMatchObject({ exit: 5 });
  expect(await desk.json("snapshot", "import", desk.write("t.json", "{"), "no")).toMatchObject({ exit: 2 });
});

test("a replay and an experiment run to their ends, and results export as text that stays text", async () => {
  const archive = await newArchive({ ...SMALL_SPEC, roles: ["=a"] });
  const desk = deskFor(archive);
  const { snapshot } = await archive.post("/snapshots", { name: "start" });
  await archive.crown("=a:s", { g: 0.5 });

  const { replay, exit } = await desk.json("replay", "run", snapshot.id);
  expect([exit, replay.summary]).toEqual([0, { steps: 5, exact: 5, approximate: 0, diverged: 0 }]);
  expect((await desk.run("replay", "show", replay.id)).output).toContain("5 steps: 5 exact");
  expect((await desk.run("replay", "steps", replay.id)).output).toMatch(/promotion +│ exact/);

  const definition = { snapshot_id: snapshot.id, expectations: [{ metric: "filled_cells", at_least: 2 }] };
  const misspelt = await desk.json("experiment", "define", desk.write("e.json", { ...definition, sede: 1 }));
  expect(misspelt).toMatchObject({
    exit: 2,
    error: expect.stringMatching(/line 1, column \d+: sede is not a known/),
  });
  const { id } = (await desk.json("experiment", "define", desk.write("e.json", definition))).experiment;
  expect((await desk.run("experiment", "run", id)).output).toMatch(/filled_cells at least 2 +│ 1 +│ not met/);
  await desk.run("experiment", "export", id, "--out", "e.csv");
  const rows = parse(desk.read("e.csv"), { bom: true, columns: true });
  expect([rows[0], rows.at(-1)]).toMatchObject([
    { subject: "'=a:s", after_name: "'=a-S #0", after_score_s: "100" },
    { row: "expectation", value: "1", passed: "false" },
  ]);
});

test("waiting for a replay outlasts a Worker that is down for a while", async () => {
  const archive = await newArchive(SMALL_SPEC);
  const { snapshot } = await archive.post("/snapshots", { name: "start" });
  const gateway = await gatewayTo(archive.url);
  let outages = 4;
  gateway.fault = ({ method }) => (method === "GET" && outages-- > 0 ? "down" : undefined);
  const desk = deskFor({ url: gateway.url, name: archive.name });
  expect(await desk.json("replay", "run", snapshot.id)).toMatchObject({ exit: 0 });
  expect(outages).toBeLessThan(0);
});

test("a download that ends early or is damaged fails, and leaves an older file as it was", async () => {
  const archive = await newArchive(SMALL_SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const { id } = (await archive.post("/snapshots", { name: "whole" })).snapshot;
  const gateway = await gatewayTo(archive.url);
  const desk = deskFor({ url: gateway.url, name: archive.name });
  desk.write("s.json", "older");
  for (const spoil of [(text) => text.slice(0, -2), (text) => text.replace('"a:s"', '"b:s"')]) {
    gateway.onAnswer = (_request, answer) => Object.assign(answer, { body: spoil(answer.body) });
    expect(await desk.json("snapshot", "download", id, "--out", "s.json")).toMatchObject({
      exit: 3,
      error: expect.stringContaining("cut short or damaged"),
    });
    expect(desk.read("s.json")).toBe("older");
  }
});

test("a game of wins is told in percent by compare and by an experiment, and JSON keeps its unit", async () => {
  const spec = { ...SMALL_SPEC, objective: { kind: "win" } };
  const [archive, other] = [await newArchive(spec), await newArchive(spec)];
  const { snapshot } = await archive.post("/snapshots", { name: "start" });
  await archive.crown("a:s", { g: 0.5 }, 1);
  await other.crown("a:s", { g: 0.5 }, 0);
  const desk = deskFor(archive);
  expect((await desk.run("compare", other.name, archive.name)).output).toMatch(/: 81% .* \+100 points \(/);
  const expectations = [{ metric: "mean_s", cell: "a:s", at_least: 0.555 }];
  const { id } = (await archive.post("/experiments", { snapshot_id: snapshot.id, expectations })).experiment;
  expect((await desk.run("experiment", "run", id)).output).toMatch(/: 81% \(4\).*at least 55\.5% +│ 100% /s);
  expect((await archive.get(`/experiments/${id}`)).experiment.results.verdicts[0].actual).toBe(1);
});
