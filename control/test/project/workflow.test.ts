import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { deskFor } from "../cli/personactl.ts";
import { launchIn, scratchDir } from "../processes.ts";
import { pythonTest } from "../programs.ts";
import { blocksOf } from "./manual.ts";

const workflow = parse(blocksOf("gate", "yaml")[0]);
const starter = (name) => readFileSync(`control/starter/${name}`, "utf8");
const BOT = { v: 1, genes: { drinks: true, caution: 0.6, lookahead: 4, blunder: 0 } };

/** Takes the workflow's steps for a pull request. The game reads its potions' strength from the folder that it runs in. */
async function checkPullRequest(potion) {
  const repository = deskFor();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=CI", "-c", "user.email=ci@localhost", ...args], {
      cwd: repository.dir,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const commit = (strength) => {
    repository.write("potion.txt", strength);
    git("add", ".");
    git("commit", "--allow-empty", "-m", "Set the potions");
    return git("rev-parse", "HEAD");
  };
  git("init");
  const spec = JSON.parse(starter("spec.json"));
  repository.write(
    "evaluator.py",
    starter("evaluator.py").replace('heal": 20,', 'heal": int(open("potion.txt").read()),'),
  );
  repository.write("bots.json", { spec, elites: [{ cell: "fighter:expert", genome: BOT }] });
  const refs = { "${{ github.event.pull_request.base.sha }}": commit("20"), HEAD: commit(potion) };

  const runner = scratchDir();
  const env = { PATH: process.env.PATH, HOME: runner, GITHUB_STEP_SUMMARY: join(runner, "summary") };
  const codes = [];
  for (const step of workflow.jobs.balance.steps) {
    if (step.uses) {
      git("worktree", "add", "--detach", join(runner, step.with.path), refs[step.with.ref ?? "HEAD"]);
    } else if (step.run !== "npm ci") {
      const script = step.run.replace("npx personactl", `node "${resolve("dist/bin/personactl.js")}"`);
      const cwd = join(runner, step["working-directory"] ?? "");
      codes.push((await launchIn({ cwd, env }, "sh", "-c", script).ended).code);
    }
  }
  return { codes, summary: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8") };
}

pythonTest.for([
  ["5", 7, /The game got harder.*The gate fails/s],
  ["20", 0, /The gate passes.*identical results/s],
])(
  "the manual's workflow, for potions that go from 20 to %s, exits with %d",
  async ([potion, code, words]) => {
    expect(workflow.on).toBe("pull_request");
    expect(await checkPullRequest(potion)).toEqual({
      codes: [code, 0],
      summary: expect.stringMatching(words),
    });
  },
);
