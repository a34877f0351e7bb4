import { expect, test } from "vitest";
import { placeOf } from "../../cli/terminal/command.ts";
import { launchIn } from "../processes.ts";
import { gatewayTo, useWorker } from "../served.ts";
import { deskFor, formulaGame, SMALL_SPEC } from "./personactl.ts";

const newArchive = useWorker();

/** A reader who names an archive and its Worker by flags, in a shell whose defaults lead elsewhere. */
async function reader() {
  const archive = await newArchive(SMALL_SPEC);
  const elsewhere = await gatewayTo(archive.url);
  const desk = deskFor({ url: elsewhere.url, name: (await newArchive(SMALL_SPEC)).name });
  const run = async (...args) =>
    (await desk.run(...args, "--archive", archive.name, "--url", archive.url)).output;
  async function paste(line) {
    const script = `personactl() { "${process.execPath}" "${process.cwd()}/dist/bin/personactl.js" "$@"; }\n${line}`;
    const { code, output } = await launchIn({ cwd: desk.dir, env: desk.env }, "sh", "-c", script).ended;
    expect(code, `${line}\n${output}`).toBe(0);
    expect(elsewhere.requests).toEqual([]);
    return output;
  }
  return { archive, desk, run, paste };
}

const commandsIn = (output) => output.match(/personactl [^`\n]+/g) ?? [];

test("the commands of a finding act on its archive and Worker, though the job's id starts with a dash", async () => {
  const { archive, desk, run, paste } = await reader();
  const result = (g, seed, survival_s) => ({
    epoch: 1,
    cell: "a:s",
    genome: { v: 1, genes: { g } },
    seed,
    survival_s,
    finder: "soak",
  });
  await archive.post("/personas/results", {
    results: Array.from({ length: 40 }, (_, n) => result(0.5, n, 10 + (n % 5))),
  });
  await archive.post("/personas/result", { ...result(0.9, 1, 9000), job_id: "--it's $HOME" });

  const findings = commandsIn(await run("status")).find((line) => line.includes("findings"));
  const [rerun, exclude] = commandsIn(await paste(findings));
  expect(await paste(rerun.replace("YOUR GAME", formulaGame(desk, "g * 10000")[1]))).toMatch(/9,?000/);
  expect(await paste(exclude)).toMatch(new RegExp(`${archive.name}.*took out 1 sample`, "s"));
  expect((await archive.get("/personas/exclusions")).exclusions).toMatchObject([{ samples: 1 }]);
});

test("every command that is suggested names the archive and the Worker", async () => {
  const { archive, desk, run, paste } = await reader();
  const outputs = [await run("status"), await run("export"), await run("report"), await run("keys")];
  await archive.crown("a:s", { g: 0.5 });
  outputs.push(await run("status"));
  const place = `--archive ${archive.name} --url ${archive.url}`;
  expect(outputs.flatMap(commandsIn)).toEqual(
    ["evolve", "evolve", "evolve", "keys create NAME --scope learn", "verify"].map(
      (words) => `personactl ${words} ${place}`,
    ),
  );

  const { snapshot } = await archive.post("/snapshots", { name: "start" });
  const defined = await run("experiment", "define", desk.write("e.json", { snapshot_id: snapshot.id }));
  expect(await paste(commandsIn(defined)[0])).toMatch(/^Experiment \d+ is (?!failed)/m);
});

test("a command that changes an archive names it", async () => {
  const archive = await newArchive(SMALL_SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const desk = deskFor(archive);
  const { id } = await archive.post("/personas/exclusions", { worker: "v", reason: "slow" });
  for (const args of [
    ["pin", "a:s"],
    ["pin", "--clear"],
    ["seed", desk.write("seed.json", { cell: "b:s", genome: { v: 1 } })],
    ["exclusions", "add", "--worker=-w", "--reason", "slow"],
    ["exclusions", "undo", id],
    ["calibrate"],
    ["snapshot", "take", "now"],
    ["epoch", "--build", "1"],
    ["epoch", "--accept", "--build", "2"],
    ["spec", "apply", desk.write("spec.json", { rules: { min_samples: 9 } })],
  ])
    expect(await desk.run(...args), args.join(" ")).toEqual({
      code: 0,
      output: expect.stringContaining(archive.name),
    });
});

test("a printed command keeps no secret of the address", () => {
  expect(placeOf({ url: "https://me:s@cret@host.test/base?key=abc" }).url).toBe("https://host.test/base");
});
