import { expect } from "vitest";
import { godotTest as test } from "../programs.ts";
import { useWorker } from "../served.ts";
import { gameOn, newGame } from "./game.ts";

const newArchive = useWorker();

test("odd names and extreme genes reach the Worker under the job's own hash", async () => {
  const spec = {
    roles: ["坦克🛡"],
    skills: ["très fort"],
    genes: {
      "élan😀": { min: -1e12, max: 1e12, default: 123456789012.345 },
      'a"\\\u0001\v\n': { min: 0, max: 0.01, default: 0.001 },
      "～": { min: -20000, max: 20000, default: -16777.217 },
      "😀": { min: -1, max: 1, default: 0 },
    },
  };
  const worker = "Zoë's\u0007 \t📱";
  const { game } = await gameOn(await newArchive(spec));
  const { runs } = await game.play(
    `
    Personas.enabled = false
    var runs = []
    for claim in [true, true, false, false]:
      var client = Personas.get_script().new()
      client.claim = claim
      client.worker = input.worker
      add_child(client)
      var run = yield(client.start_run(), "completed")
      yield(run.finish({"survival_s": 1}), "completed")
      runs.append(fields_of(run))
    report("runs", runs)`,
    { input: { worker } },
  );
  expect(runs.map(({ source }) => source)).toEqual(["server", "server", "local", "local"]);
  for (const { genome_hash, genome, verdict } of runs) {
    expect(verdict.answer).toMatchObject({ genome_hash, cell: "坦克🛡:très fort" });
    expect(verdict.result.worker).toBe(worker);
    expect(Object.keys(genome.genes).sort()).toEqual(Object.keys(spec.genes).sort());
  }
});

test("the largest seed, and scores large and tiny, arrive as they were", async () => {
  const archive = await newArchive({ objective: { min: -1e15, max: 1e15 } });
  const { game, gateway, bodies } = await gameOn(archive);
  const claimed = await archive.post("/personas/jobs/claim", { worker: "w" });
  claimed.jobs[0] = { ...claimed.jobs[0], seed: 2 ** 31 - 1, job_id: "largest-seed" };
  gateway.fault = ({ path }) =>
    path.endsWith("/claim") ? { status: 200, body: JSON.stringify(claimed) } : undefined;
  const scores = [1.25e-9, -0.000123456789, 86399.123456789, 999999999999999, 16777217];
  const { seed } = await game.play(
    `
    yield(play_runs(input.outcomes + [{"survival_s": 16777217}]), "completed")
    report("seed", Personas.latest_run.run_seed)`,
    { input: { outcomes: scores.slice(0, -1).map((survival_s) => ({ survival_s })) } },
  );
  expect(seed).toBe(2 ** 31 - 1);
  expect(bodies("/personas/results").flatMap(({ results }) => results)).toMatchObject(
    scores.map((survival_s) => ({ survival_s, seed })),
  );
});

test("nan and inf cost only their own result, and the verdict names the field", async () => {
  const { game } = await gameOn(await newArchive());
  const { verdicts } = await game.play(`
    yield(play_runs([{"survival_s": NAN}, {"survival_s": 1, "gold": INF}, {}, {"survival_s": 1}]), "completed")`);
  const refused = (field) => ({ status: "dropped", code: "invalid", reason: expect.stringContaining(field) });
  expect(verdicts).toMatchObject([
    ...["survival_s", "gold", "survival_s"].map(refused),
    { status: "accepted" },
  ]);
});

test("a number keeps 15 digits at any magnitude", async () => {
  const numbers = [];
  for (let exponent = -30; exponent <= 30; exponent++) {
    numbers.push(
      ...["1", "-1.5", "1.23456789012345", "9.9999999999999"].map((it) => Number(`${it}e${exponent}`)),
    );
  }
  const { echoed } = await newGame({ enabled: false }).play(`  report("echoed", input.numbers)`, {
    // Godot reads only 18 digits of a number, leading zeros included.
    input: `{"numbers": [${numbers.map((number) => number.toExponential())}]}`,
  });
  expect(echoed.map((number) => Number(number.toPrecision(15)))).toEqual(numbers);
});

test("Retry-After is read as seconds or as a date, up to a day", async () => {
  const now = Date.UTC(2030, 0, 31, 23, 59, 0);
  const asked = [
    "7",
    new Date(now + 90_000).toUTCString(),
    new Date(now - 1000).toUTCString(),
    "9999999",
    "soon",
  ];
  const { waits } = await newGame({ enabled: false }).play(
    `
    var waits = []
    for asked in input.asked:
      waits.append(load("res://addons/persona_control/retry_after.gd").wait_ms(["Retry-After: " + asked], input.now))
    report("waits", waits)`,
    { input: { asked, now: now / 1000 } },
  );
  expect(waits).toEqual([7000, 90_000, 0, 86_400_000, 0]);
});
