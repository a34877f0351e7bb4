import { expect, test } from "vitest";
import { genome, newArchive } from "../harness.ts";

test("a genome comes with its statistics per cell, its samples and its ancestors", async () => {
  const archive = await newArchive();
  const grandmother = await archive.result({ genome: genome(1), parent_id: "unknown", generation: 1 });
  const mother = await archive.result({
    genome: genome(2),
    parent_id: grandmother.genome_hash,
    generation: 2,
  });
  const child = { genome: genome(3), parent_id: mother.genome_hash, generation: 3 };
  const { genome_hash } = await archive.play([1, 2, 3, 4], child);
  await archive.play([5], { ...child, cell: "damage:weak", job: "audit" });

  const answer = await archive.get(`/personas/genomes/${genome_hash}`);
  expect(answer).toMatchObject({
    ...child,
    genome_hash,
    stats: [
      { cell: "damage:weak", samples: 0, verified_s: 5, elite: false },
      { cell: "tank:strong", samples: 4, mean_s: 2.5, verified_s: null, elite: true },
    ],
    samples: [5, 4, 3, 2, 1].map((survival_s) => ({ survival_s })),
    ancestors: [{ genome_hash: mother.genome_hash }, { genome_hash: grandmother.genome_hash }],
  });
  const page = await archive.get(`/personas/genomes/${genome_hash}?limit=2&before=${answer.samples[1].seq}`);
  expect(page.samples.map((sample) => sample.survival_s)).toEqual([3, 2]);
});

test("parents that name each other end the line", async () => {
  const archive = await newArchive();
  const first = await archive.result({ genome: genome(1) });
  const second = await archive.result({ genome: genome(2), parent_id: first.genome_hash });
  await archive.result({ genome: genome(1), parent_id: second.genome_hash });
  const { ancestors } = await archive.get(`/personas/genomes/${first.genome_hash}`);
  expect(ancestors).toMatchObject([{ genome_hash: second.genome_hash }]);
});

test("another archive's genome is not found, and a malformed hash is refused", async () => {
  const { genome_hash } = await (await newArchive()).result();
  const other = await newArchive();
  expect((await other.request("GET", `/personas/genomes/${genome_hash}`)).status).toBe(404);
  expect((await other.request("GET", "/personas/genomes/xyz")).body.field).toBe("genome_hash");
});
