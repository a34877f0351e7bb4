// @module-tag long
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { serveWorker } from "../../cli/server/local-worker.ts";
import { deskFor } from "../cli/personactl.ts";
import { scratchDir } from "../processes.ts";
import { pythonTest } from "../programs.ts";
import { archiveAt, KEY } from "../served.ts";
import { blocksOf, commandsOf, PAGES } from "./manual.ts";

const FILES = ["CHANGELOG.md", ...PAGES.map((page) => join("docs", `${page}.md`))];
const LINKS = FILES.flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].map(
    ([link, path, anchor]) => ({
      name: `${file}: ${link}`,
      file,
      target: path ? join(dirname(file), path) : file,
      anchor,
    }),
  ),
);

test("every link in the manual leads to a page and a heading that exist", () => {
  const anchorsOf = (file) =>
    readFileSync(file, "utf8")
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w\- ]/g, "")
          .replaceAll(" ", "-"),
      );
  const broken = LINKS.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ name }) => name)).toEqual([]);
});

test("no page links to itself", () => {
  expect(LINKS.filter(({ file, target }) => file === target).map(({ name }) => name)).toEqual([]);
});

test("the whole manual is under 28,000 words", () => {
  expect(FILES.flatMap((file) => readFileSync(file, "utf8").match(/\S+/g)).length).toBeLessThan(28_000);
});

test.for(["results", "balance", "gate", "worth", "tune", "matchups"])(
  "the page %s starts with a question, a command and its picture",
  (page) => {
    const [opening] = readFileSync(`docs/${page}.md`, "utf8").split("\n## ");
    expect(opening).toMatch(new RegExp(`^# .*\\?\\n[^]*npx personactl [^]*!\\[.*\\]\\(${page}\\.png\\)`));
  },
);

/** guide.test.ts runs these pages, since they need other programs. */
const IN_GUIDE = ["own-game", "godot", "godot3"];
/** This page's game is not ours, and is not in the repository. */
const FETCHED = "godot-demo";
/** package.test.ts, wrangler.test.ts, start.test.ts and serve.test.ts run these, as far as they need no account. */
const ELSEWHERE = /^(npm|cd|curl|npx wrangler|npx personactl (serve|init-worker))\b/;

const pages = PAGES.filter(
  (page) => ![...IN_GUIDE, FETCHED].includes(page) && commandsOf(page).some((line) => !ELSEWHERE.test(line)),
);

const SEEDED = { search_seed: 1 };
const starter = (name) => readFileSync(`control/starter/${name}`, "utf8");

/** A reader's folder and terminal, with a Worker on `dataDir`. */
async function readerOn(dataDir) {
  const worker = await serveWorker({ key: KEY, dataDir });
  const desk = deskFor({ url: worker.url });
  const type = async (line) => {
    // A shell splits the line into words, as the reader's would.
    const words = execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { cwd: desk.dir, encoding: "utf8" });
    const [npx, program, ...args] = words.split("\0").slice(0, -1);
    expect([npx, program]).toEqual(["npx", "personactl"]);
    // Such a learner stays at work in a terminal of its own.
    if (args.includes("--only-questions")) return desk.start(...args).printed(/Waiting for questions/);
    const { code, output } = await desk.run(...args);
    // The gate that the manual shows is one that fails.
    expect(code, `${line}\n${output}`).toBe(args.includes("--max-change") ? 7 : 0);
    return output;
  };
  return { worker, main: archiveAt(worker.url, "main"), desk, type };
}

const learned = mkdtempSync(join(tmpdir(), "persona-control-"));
afterAll(() => rmSync(learned, { recursive: true }));
let learning;

/** Every page but the README and those on two sides starts from a copy of this archive. */
async function learnStarter() {
  const { worker, main, desk, type } = await readerOn(learned);
  desk.write("evaluator.py", starter("evaluator.py"));
  await main.post("/personas/epoch", { spec: { ...JSON.parse(starter("spec.json")), rules: SEEDED } });
  await type('npx personactl evolve --runs 200 --jobs 1 --evaluator "python3 evaluator.py"').finally(
    worker.stop,
  );
}

pythonTest.for(pages)("the commands of %s work, in their order", async (page) => {
  const [isReadme, dataDir] = [page === "../README", scratchDir()];
  const startsEmpty = isReadme || ["versus", "matchups"].includes(page);
  if (!startsEmpty) {
    learning ??= learnStarter();
    await learning;
    cpSync(learned, dataDir, { recursive: true });
  }
  const { worker, main, desk, type } = await readerOn(dataDir);
  onTestFinished(worker.stop);
  desk.write("patched.py", starter("evaluator.py").replace('"potion_heal": 20', '"potion_heal": 5'));
  if (startsEmpty) await main.post("/personas/epoch", { spec: { rules: SEEDED } });
  else {
    for (const name of ["evaluator.py", "spec.json", "knobs.json"]) desk.write(name, starter(name));
    desk.write("stricter.json", blocksOf("lab", "json")[0]);
  }
  const { id } = await main.post("/keys", { name: "spare", scope: "read" });
  // A reader has values of their own for these, and more time.
  const own = {
    "revoke ID": `revoke ${id}`,
    ADDRESS: worker.url,
    "key KEY": `key ${KEY}`,
    "--epoch 3": "--epoch 1",
    "--hours 8": "--runs 40",
    "--jobs 16": "--jobs 1",
    "armour --relearn 3000": "armour --relearn 20",
  };
  let output = "";
  // A reader of matchups has learned the starter of two sides.
  const before =
    page === "matchups" ? commandsOf("versus").filter((line) => /init|apply|evolve/.test(line)) : [];
  // What other pages do with --field needs a game of two sides too.
  const isField = (line) => line.includes("--field");
  const after =
    page === "versus"
      ? PAGES.flatMap(commandsOf)
          .filter(isField)
          .map((line) => `${line} --runs 6000`)
      : [];
  const typed = [...before, ...commandsOf(page).filter((line) => !isField(line)), ...after];
  for (const line of typed.filter((command) => !ELSEWHERE.test(command))) {
    if (line.includes("--as-seeds")) await main.post("/personas/epoch");
    // Only the README says what comes of its runs.
    const brief = isReadme
      ? line
      : line.replace(/--runs (\d+)/, (_, runs) => `--runs ${Math.ceil(runs / 5)}`);
    output += await type(Object.entries(own).reduce((text, pair) => text.replace(...pair), brief));
  }
  if (isReadme) expect(output).toMatch(/The patch is worse for.*- Set .* This patch meets/s);
  if (page === "gate") expect(output).toMatch(/The gate fails.*which is more than 2 rooms/s);
});
