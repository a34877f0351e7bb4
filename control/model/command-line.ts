/** The commands that the CLI, a report and the console print for a reader to paste. */

/** Where a command must act. Its archive is always named, since the reader's shell may have another as its default. */
export interface Place {
  archive: string;
  /** Left out where the reader's own folder or environment leads to the right Worker. */
  url?: string;
}

/** A word that a POSIX shell takes as it stands. It gets double quotes where they are enough, since cmd.exe knows no others. */
export function posixWord(word: string): string {
  if (/^[\w./:=@-]+$/.test(word)) return word;
  return /^[\w./:=@ {}-]*$/.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** `command` is its fixed words. A flag that is `true` stands alone, a list repeats its flag, and one with no value is left out. */
export function commandLine(
  { archive, url }: Place,
  command: string,
  flags: Record<string, string | string[] | number | true | undefined> = {},
  ...operands: (string | number)[]
): string {
  const looksLikeFlag = (word: unknown): boolean => String(word).startsWith("-");
  const options = Object.entries<(typeof flags)[string]>({ ...flags, archive, url }).flatMap(
    ([name, value]) => {
      if (value === undefined) return [];
      if (value === true) return `--${name}`;
      return [value]
        .flat()
        .map((each) => `--${name}${looksLikeFlag(each) ? "=" : " "}${posixWord(String(each))}`);
    },
  );
  const words = operands.map((operand) => posixWord(String(operand)));
  const rest = operands.some(looksLikeFlag) ? [...options, "--", ...words] : [...words, ...options];
  return ["personactl", command, ...rest].join(" ");
}

/** Opens a stored question in the console. It holds no key, so it is safe to send. */
export function reportLink(url: string, archive: string, id: number): string {
  return `${url.replace(/\/+$/, "")}/#/reports?archive=${archive}&id=${id}`;
}

/** Starts a learner that plays the questions of one build. */
export function learnerCommand(place: Place, build: string): string {
  return commandLine(place, "evolve", { "only-questions": true, build, evaluator: "YOUR GAME" });
}
