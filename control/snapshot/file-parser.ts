/** Parses a snapshot file as it arrives, and holds no more of it than the largest row could be. */
import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { ApiError, invalid, tooLarge } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";

interface FileListener {
  /** A member of the file's outer object, as soon as it is complete. */
  field(name: string, value: unknown): void;
  /** `table` has the members that came before its rows. Rows that come before its name or columns stay in it. */
  row(table: unknown, row: unknown): void;
  tableEnd(table: unknown): void;
}

/** Several times the largest real row, which is the planner of the largest spec, however it is indented. */
const ROW_TOKENS = 1_000_000;
const ROW_BYTES = 16 * 1024 * 1024;

const nothingHeld = () => ({ tokens: 0, bytes: 0, holdsRows: false });

export class FileParser {
  readonly #tokenizer = new Tokenizer();
  readonly #parser = new TokenParser({ paths: ["$", "$.*", "$.tables.*", "$.tables.*.rows.*"] });
  #root?: { value: unknown };
  #depth = 0;
  #offset = 0;
  #sinceRow = nothingHeld();

  constructor(listener: FileListener) {
    // The tokenizer's own decoder drops U+FEFF from text, where a label that was read from a file may have one.
    Object.assign(Reflect.get(this.#tokenizer, "bufferedString"), {
      decoder: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }),
    });
    this.#tokenizer.onToken = (token) => {
      this.#count(token.token);
      this.#offset = token.offset;
      this.#parser.write(token);
    };
    this.#parser.onValue = ({ value, key, parent, stack }) => {
      if (stack.length === 0) this.#root = { value };
      else if (stack.length === 1) listener.field(String(key), value);
      else if (stack.length === 2) {
        listener.tableEnd(value);
        if (this.#sinceRow.holdsRows) this.#sinceRow = nothingHeld();
      } else if (["name", "columns"].every((member) => member in Object(stack[3]?.value))) {
        listener.row(stack[3]?.value, value);
        if (Array.isArray(parent)) parent.length = 0;
        this.#sinceRow = nothingHeld();
      } else this.#sinceRow.holdsRows = true;
    };
  }

  write(bytes: Uint8Array): void {
    this.#sinceRow.bytes += bytes.length;
    if (this.#sinceRow.bytes > ROW_BYTES) throw this.#overflow();
    this.#parsing(() => this.#tokenizer.write(bytes));
  }

  /** The file's outer value, without its rows. */
  end(): unknown {
    if (!this.#root) throw invalid("body", "is empty or cut short: it ends before its JSON does");
    this.#parsing(() => this.#tokenizer.end());
    return this.#root.value;
  }

  #count(token: TokenType): void {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) this.#depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) this.#depth--;
    if (this.#depth > LIMITS.nesting)
      throw invalid("body", `must not nest more than ${LIMITS.nesting} levels deep`);
    if (++this.#sinceRow.tokens > ROW_TOKENS) throw this.#overflow();
  }

  #parsing(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (error instanceof ApiError) throw error;
      // The parser's own message quotes the file.
      throw invalid("body", `is not JSON in UTF-8: it goes wrong at or just after byte ${this.#offset}`);
    }
  }

  #overflow(): ApiError {
    return this.#sinceRow.holdsRows
      ? tooLarge("tables", "holds a large table whose rows come before its name or columns. Put them last")
      : tooLarge("body", "holds a value far larger than any row of a snapshot");
  }
}
