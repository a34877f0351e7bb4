import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { ApiError, orFailure, quote } from "../../protocol/errors.ts";
import { badInput } from "../terminal/exit.ts";
import { readText } from "./text.ts";

const MOST_BYTES = 64 * 2 ** 20;

const CAUSES: Record<string, string> = {
  InvalidSymbol: "this is not JSON; names and text need straight double quotes",
  InvalidNumberFormat: "this is not a number as JSON writes it",
  UnexpectedEndOfNumber: "this number is cut short",
  PropertyNameExpected: "a name in double quotes must come here; JSON allows no comma before }",
  ValueExpected: "a value must come here; JSON allows no comma before ]",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "the file goes on after its JSON has ended",
  InvalidCommentToken: "JSON allows no comments",
  UnexpectedEndOfString: "this text has no closing quote",
  InvalidEscapeCharacter: "this text has a stray backslash; write it as \\\\",
  InvalidUnicode: "this text has a broken \\u escape",
  InvalidCharacter: "this text holds a raw tab or control character",
};

/**
 * Reads a JSON file that a person may have saved, and gives what `interpret` makes of it. Every fault names its line
 * and column, and so does an ApiError from `interpret` that has a `field`.
 */
export function readJsonFile<T>(path: string, interpret: (value: unknown) => T): T {
  const text = readText(path, MOST_BYTES);
  const faultAt = (offset: number, cause: string): ApiError => {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
    return badInput(`${path}, line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${cause}`);
  };
  if (text.trim() === "") throw badInput(`${path} is empty.`);
  const garbled = text.search(/[\uFFFD\0]/);
  if (garbled >= 0) throw faultAt(garbled, "this is not UTF-8. Save the file as UTF-8.");

  const errors: ParseError[] = [];
  const { tree, repeated } = parse(path, text, errors);
  const [error] = errors;
  if (error || !tree) {
    const { offset = 0, error: code = 1 } = error ?? {};
    throw faultAt(
      offset,
      `${foreignWord(text.slice(offset, offset + 20)) ?? CAUSES[printParseErrorCode(code)] ?? "this is not JSON"}.`,
    );
  }
  if (repeated) throw faultAt(repeated.offset, `${quote(repeated.value)} is given twice. Remove one.`);

  const value = orFailure(() => interpret(JSON.parse(text, composeNames)));
  if (value instanceof ApiError) throw faultAt(nodeAt(tree, value.body.field ?? "").offset, value.message);
  return value;
}

/** Other languages print these as if they were JSON, and quotation marks would not mend them. */
function foreignWord(text: string): string | undefined {
  if (/^([+.]\d|-\.\d|x[\da-f]|_\d)/i.test(text)) return CAUSES.InvalidNumberFormat;
  const [word] = /^([+-]?(nan|inf(inity)?)|true|false|none|nil|null|undefined)\b(?!\s*:)/i.exec(text) ?? [];
  if (!word || /^(true|false|null)$/.test(word)) return undefined;
  if (/nan|inf/i.test(word)) return `${word} is not a number that JSON has; give a finite one`;
  return `JSON writes ${word} as ${/^[tf]/i.test(word) ? word.toLowerCase() : "null"}`;
}

/** An accent may be saved as one character or as two, and names must match either way. */
function composed(text: string): string {
  return text.normalize("NFC");
}

function composeNames(_name: string, value: unknown): unknown {
  if (typeof value === "string") return composed(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [composed(name), member]));
}

function parse(path: string, text: string, errors: ParseError[]): { tree?: Node; repeated?: Node } {
  try {
    const tree = parseTree(text, errors, { disallowComments: true });
    return { tree, repeated: tree && repeatedName(tree) };
  } catch (cause) {
    throw badInput(`${path} nests too deeply to be read.`, cause);
  }
}

/** JSON.parse would keep the last of the two without a word. */
function repeatedName({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of children) {
    const name = type === "object" ? child.children?.[0] : undefined;
    if (name && seen.size === seen.add(composed(name.value)).size) return name;
    const within = repeatedName(child);
    if (within) return within;
  }
  return undefined;
}

/** The deepest part of the file that a dotted field names. A step that the file lacks, such as a wrapper, is skipped. */
function nodeAt(node: Node, field: string): Node {
  const holder = node.type === "property" ? (node.children?.[1] ?? node) : node;
  for (const [index, child] of (holder.children ?? []).entries()) {
    const name = holder.type === "array" ? String(index) : composed(child.children?.[0]?.value ?? "");
    if (`${field}.`.startsWith(`${name}.`)) return nodeAt(child, field.slice(name.length + 1));
  }
  return !node.parent && field.includes(".") ? nodeAt(node, field.slice(field.indexOf(".") + 1)) : node;
}

/** Whether a file's value is an object with this field. */
export function hasField<Name extends string>(value: unknown, name: Name): value is Record<Name, unknown> {
  return typeof value === "object" && value !== null && name in value;
}
