import * as z from "zod";
import { ArchiveAnswer, ArchiveRequest, ArchivesAnswer } from "../../../protocol/archives.ts";
import { EpochQuery, SeedGenomesAnswer, SeedGenomesRequest } from "../../../protocol/epochs.ts";
import { ArchiveName, answer, GenomeHash } from "../../../protocol/fields.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { GenomeAnswer, GenomeQuery, Personas } from "../../../protocol/personas.ts";
import { route } from "../../http/route.ts";
import { createArchive, listArchives } from "./archives.ts";
import { deleteArchive } from "./deletion.ts";
import { readInEpoch } from "./earlier-epochs.ts";
import { readGenome } from "./genomes.ts";
import { planPersonas, readVersion } from "./personas.ts";
import { addSeedGenomes } from "./seed-genomes.ts";

export const archiveRoutes = [
  route(
    {
      method: "get",
      path: "/personas",
      summary: "Elites, candidates, the pin and recent history",
      access: "any",
      query: EpochQuery,
      answer: Personas,
      conditional: true,
    },
    async ({ invocation, archive, query, http }) => {
      http.header("Cache-Control", "private, no-cache");
      const known = http.req.header("If-None-Match");
      if (known) {
        const etag = `"${await readVersion(invocation, archive)}"`;
        // The header may list several tags, and Cloudflare prefixes W/ when it compresses.
        if (known === "*" || known.includes(etag)) return http.body(null, 304, { ETag: etag });
      }
      const { version, personas } = await readInEpoch(invocation, archive, query.epoch, planPersonas);
      http.header("ETag", `"${version}"`);
      return personas;
    },
  ),
  route(
    {
      method: "post",
      path: "/personas/seeds",
      summary: "Add a designer's genomes as seeds",
      access: "admin",
      body: SeedGenomesRequest,
      answer: SeedGenomesAnswer,
      maxBodyBytes: LIMITS.bulkBodyBytes,
    },
    ({ invocation, archive, body }) => addSeedGenomes(invocation, archive, body),
  ),
  route(
    {
      method: "get",
      path: "/personas/genomes/{genome_hash}",
      summary: "A genome with its statistics, samples and ancestors",
      access: "read",
      params: z.object({ genome_hash: GenomeHash }),
      query: GenomeQuery,
      answer: GenomeAnswer,
    },
    ({ invocation, archive, params, query }) => readGenome(invocation, archive, params.genome_hash, query),
  ),
  route(
    {
      method: "get",
      path: "/archives",
      summary: "List the archives",
      access: "read",
      global: "filtered",
      answer: ArchivesAnswer,
    },
    async ({ invocation }) => ({ ok: true, archives: await listArchives(invocation) }),
  ),
  route(
    {
      method: "post",
      path: "/archives",
      summary: "Create an archive",
      access: "admin",
      global: "closed",
      changesLists: true,
      body: ArchiveRequest,
      answer: ArchiveAnswer,
      maxBodyBytes: LIMITS.bulkBodyBytes,
    },
    async ({ invocation, body: { name, spec } }) => {
      await createArchive(invocation, name, spec);
      return { ok: true, name, epoch: 1 };
    },
  ),
  route(
    {
      method: "delete",
      path: "/archives/{name}",
      summary: "Delete an archive with all its history, unless it is main or a fork shares that history",
      access: "admin",
      global: "closed",
      changesLists: true,
      params: z.object({ name: ArchiveName }),
      answer: answer({}),
    },
    async ({ invocation, params }) => {
      await deleteArchive(invocation, params.name);
      return { ok: true };
    },
  ),
];
