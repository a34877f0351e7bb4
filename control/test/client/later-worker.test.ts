import { expect, test } from "vitest";
import { createClient, memoryStore } from "../../client/node.ts";
import { deskFor, fakeGame, SMALL_SPEC } from "../cli/personactl.ts";
import { failure, gatewayTo, KEY, useWorker } from "../served.ts";

const newArchive = useWorker();

/** Answers as a later Worker might: with a new field in every object that is not a map of names, and new kinds. */
async function laterWorker(archive) {
  const gateway = await gatewayTo(archive.url);
  const grow = (key, value) => {
    if (key === "job") return "rehearsal";
    const isObject = value?.constructor === Object && !["genes", "weapon_pref"].includes(key);
    return isObject ? { ...value, novelty: 1 } : value;
  };
  gateway.onAnswer = (_request, answer) => {
    answer.body = JSON.stringify(JSON.parse(answer.body, grow));
  };
  return gateway;
}

test("the client takes unknown fields and kinds, from the Worker and from its cache", async () => {
  const archive = await newArchive(SMALL_SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const gateway = await laterWorker(archive);
  const options = { url: gateway.url, key: KEY, archive: archive.name, store: memoryStore(), onError() {} };
  const client = createClient(options);
  expect(await client.startRun()).toMatchObject({ source: "server", job: "rehearsal" });
  await client.close();
  gateway.fault = () => "down";
  expect((await createClient(options).genomeFor("a:s")).genes).toEqual({ g: 0.5 });
});

test("the command takes them too, and shows a spec whole", async () => {
  const archive = await newArchive(SMALL_SPEC);
  await archive.crown("a:s", { g: 0.5 });
  const desk = deskFor({ url: (await laterWorker(archive)).url, name: archive.name });
  expect(await desk.json("status")).toMatchObject({ exit: 0, elites: [{ cell: "a:s" }] });
  expect((await desk.json("spec", "show")).spec).toMatchObject({ novelty: 1, genes: { g: { novelty: 1 } } });
  expect(await desk.json("evolve", "--runs", 2, "--dry-run", ...fakeGame("lines").flags)).toMatchObject({
    exit: 0,
    runs: 2,
  });
});

test("a refusal with an unknown code keeps its message, and is not taken for an outage", async () => {
  const gateway = await gatewayTo((await newArchive()).url);
  gateway.fault = () => failure(423, "archive_frozen");
  expect(await deskFor({ url: gateway.url, name: "main" }).json("status")).toMatchObject({
    exit: 5,
    error: "Made to fail with archive_frozen.",
  });
});
