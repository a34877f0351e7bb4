import { seededRandom } from "../../model/math/random.ts";
import { genome, newArchive } from "../harness.ts";
import { rowsOf } from "../lab/lab.ts";

const CELLS = ["tank:strong", "tank:weak", "support:weak"];

/** Runs of every kind from workers `a`, `b` and `bad` on two builds. Genes matter, and `bad` reports 1.6 times the truth. */
export function mixedRuns(count, seed, genomes = 12) {
  const random = seededRandom("runs", seed);
  return Array.from({ length: count }, (_, index) => {
    const [number, worker] = [random.below(genomes), random.pick(["a", "b", "bad"])];
    const truth = 40 * Math.exp((2 * number) / genomes + 0.4 * random.gaussian());
    return {
      seed: `${seed}${100_000 + index}`,
      genome: genome(Math.floor((1999 * number) / genomes)),
      cell: random.pick(CELLS),
      worker,
      build: random.pick(["1.0", "1.1"]),
      job: random.chance(0.15) ? "audit" : "mutate",
      uploaded: random.chance(0.1),
      capped: random.chance(0.1),
      gold: 10 * random.uniform(),
      survival_s: worker === "bad" ? 1.6 * truth : truth,
    };
  });
}

export const honest = (runs) => runs.filter(({ worker }) => worker !== "bad");

export async function archiveWith(runs, spec) {
  const archive = await newArchive(spec);
  await archive.results(runs);
  return archive;
}

export const exclude = (archive, cover) =>
  archive.post("/personas/exclusions", { reason: "a test", ...cover });

export const undo = async (archive, { id }) =>
  (await archive.request("DELETE", `/personas/exclusions/${id}`)).body;

/** All that follows from the samples that count, without times and places in the ledger. */
export async function aggregatesOf(archive) {
  const { stats, audits, samples } = await rowsOf(archive, ["stats", "audits", "samples"]);
  const earlier = samples
    .filter(({ excluded, job }) => !excluded && job !== "audit")
    .map(({ seed, earlier_samples, earlier_mean_s }) => [seed, earlier_samples, earlier_mean_s]);
  return { stats, audits, earlier };
}
