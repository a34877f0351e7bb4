import type { Command } from "commander";
import { reportLink } from "../../model/command-line.ts";
import { answer } from "../../protocol/fields.ts";
import { QuestionAnswer, type QuestionSummary, QuestionsAnswer } from "../../protocol/questions.ts";
import { markdownOf } from "../files/markdown.ts";
import { prepareQuestionFiles } from "../files/report-files.ts";
import { connect, type GlobalFlags } from "../terminal/command.ts";
import { badInput } from "../terminal/exit.ts";
import { anId } from "../terminal/flags.ts";
import { lines, print, type Row, tableOf, timeOf } from "../terminal/output.ts";

export function addQuestions(program: Command): void {
  const questions = program.command("questions").description("list, show and cancel the stored questions");
  questions
    .command("list", { isDefault: true })
    .description("list them, the newest first")
    .option("--before <id>", "only earlier ones", anId)
    .action(async (flags: GlobalFlags & { before?: number }) => {
      const listed = await connect(flags).get(
        `/personas/questions?before=${flags.before ?? ""}`,
        QuestionsAnswer,
      );
      const none = "There are no stored questions. Ask one with --fleet or --save.";
      print(flags, listed, tableOf(listed.questions, rowOf) || none);
    });

  questions
    .command("show")
    .description("print a question's report, or how far it has come")
    .argument("<id>", "the question", anId)
    .option("--out <name>", "also write NAME.json, NAME.md and NAME.html")
    .action(async (id: number, flags: GlobalFlags & { out?: string }) => {
      const api = connect(flags);
      const shown = await api.get(`/personas/questions/${id}`, QuestionAnswer);
      const { report, sheet, status, excluded } = shown.question;
      if (flags.out !== undefined) {
        if (!report || !sheet) throw badInput(`Question ${id} is ${status}, so it has no report to write.`);
        prepareQuestionFiles(flags.out)(report, sheet);
      }
      const text = lines(
        sheet ? `${markdownOf(sheet)}\n` : tableOf([shown.question], rowOf),
        excluded.length > 0 && `It rests on runs of ${excluded.join(", ")}, now excluded. Ask it again.`,
        reportLink(api.url, api.archive, id),
      );
      print(flags, shown, text);
    });

  questions
    .command("cancel")
    .description("end a running question, with no report")
    .argument("<id>", "the question", anId)
    .action(async (id: number, flags: GlobalFlags) => {
      print(
        flags,
        await connect(flags).delete(`/personas/questions/${id}`, answer({})),
        `Question ${id} is cancelled.`,
      );
    });
}

function rowOf({ id, kind, status, progress, runs, builds, created_ms, note }: QuestionSummary): Row {
  return {
    id,
    kind,
    status: progress?.attended === false ? "waits for --resume" : status,
    runs,
    builds: builds.join(", "),
    asked: timeOf(created_ms),
    note: (note ?? "").replace(/\s+/g, " ").replace(/(?<=^.{60}).+/u, "…"),
  };
}
