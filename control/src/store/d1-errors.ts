import { ApiError } from "../../protocol/errors.ts";

// D1 has no error codes, only phrases: https://developers.cloudflare.com/d1/observability/debug-d1/#error-list
const TRANSIENT =
  /Network connection lost|storage caused object to be reset|reset because its code was updated|transient issue on remote node|Replica disconnected|request stream because client disconnected|internal error; reference/i;

const CAUSES: [RegExp, string][] = [
  [TRANSIENT, "The database did not answer. Try again shortly."],
  [/is overloaded/, "The database is overloaded. Try again shortly."],
  // Sending the same again would reset the database again, for everyone.
  [
    /exceeded timeout|limit and was reset/,
    "The database was overloaded by this request, and gave it up. Ask for less at once.",
  ],
  [
    /Too many API requests/,
    "This takes more queries than the Workers plan allows. Large work needs the paid one.",
  ],
  [/daily row (read|write) limit/, "The D1 free plan's daily limit is used up until 00:00 UTC."],
  [
    /maximum DB size|maximum account storage/i,
    "The database is full. Delete an archive, or move to a larger plan.",
  ],
  [
    /no such (table|column)|has no column named/,
    "The database needs its migrations. Run `npx wrangler d1 migrations apply DB` with --local or --remote.",
  ],
  // Whatever else D1 reports is its own failure, unless SQLite blames the statement.
  [
    /^D1_ERROR(?!.*SQLITE_(ERROR|CONSTRAINT|TOOBIG|MISMATCH|RANGE|AUTH))/s,
    "The database failed. Try again shortly.",
  ],
];

export function isTransient(error: Error): boolean {
  return TRANSIENT.test(error.message);
}

/** The 503 for a failure of D1 that waiting or an operator will mend. */
export function unavailable(error: unknown): ApiError | undefined {
  const known = error instanceof Error ? CAUSES.find(([phrase]) => phrase.test(error.message)) : undefined;
  return known && new ApiError("unavailable", known[1], { cause: error });
}
