import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";

/** The packages of control/, each with those that it may import. */
const LAYERS = {
  protocol: [],
  model: ["protocol"],
  search: ["protocol", "model"],
  snapshot: ["protocol", "model", "search"],
  questions: ["protocol", "model"],
  arena: ["protocol", "model"],
  src: ["protocol", "model", "search", "snapshot"],
  client: ["protocol", "model", "search", "snapshot"],
  cli: ["protocol", "model", "search", "snapshot", "questions", "client", "arena"],
  console: ["protocol", "model", "search", "snapshot", "questions", "client", "arena"],
  bench: ["protocol", "model", "search", "snapshot", "questions", "client", "arena", "cli", "src"],
};
const PURE = ["protocol", "model", "search", "snapshot", "questions"];

/** The Worker's folders. Each may import only those before it. */
const FEATURES =
  `keys archive ledger workers calibration findings questions jobs progress results fleet recount exclusions epochs doctor compare sweep
  snapshots backups studies live console`.split(/\s+/);
const WORKER = ["src/store", "src/http", ...FEATURES.map((name) => `src/features/${name}`), "src"];

const sources = Object.keys(LAYERS).flatMap((layer) =>
  readdirSync(`control/${layer}`, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(layer, name.replaceAll("\\", "/")))
    .map((file) => ({ file, text: readFileSync(`control/${file}`, "utf8") })),
);
const imports = sources.flatMap(({ file, text }) =>
  [...text.matchAll(/(?:from |import\(?\s?)"(\.[^"]+\.tsx?)"/g)].map(([, path]) => [
    file,
    join(dirname(file), path),
  ]),
);
const layerOf = (file) => file.split("/")[0];

test("a package imports only the packages below it", () => {
  expect(imports.length).toBeGreaterThan(1000);
  const isAllowed = (from, to) => from === to || LAYERS[from].includes(to);
  expect(imports.filter((files) => !isAllowed(...files.map(layerOf)))).toEqual([]);
});

test("the Worker's plumbing comes before its features, and each feature imports only earlier ones", () => {
  const rank = (file) => WORKER.indexOf(dirname(file));
  expect(sources.map(({ file }) => file).filter((file) => layerOf(file) === "src" && rank(file) < 0)).toEqual(
    [],
  );
  expect(imports.filter(([from, to]) => layerOf(from) === "src" && rank(to) > rank(from))).toEqual([]);
});

test("no two folders import each other, directly or through others", () => {
  let edges = imports.map((files) => files.map(dirname)).filter(([from, to]) => from !== to);
  // An import is part of no loop if its target imports nothing, or if nothing imports its source.
  for (let before = 0; before !== edges.length; ) {
    before = edges.length;
    const [importers, imported] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
    edges = edges.filter(([from, to]) => importers.has(to) && imported.has(from));
  }
  expect([...new Set(edges.map((edge) => edge.join(" → ")))]).toEqual([]);
});

test("the pure packages have no I/O, clock or randomness of their own", () => {
  const impure =
    /"(node|cloudflare):|\b(fetch|Date\.now|Math\.random|crypto\.\w+|randomBytes)\(|new Date\(\)/;
  expect(
    sources
      .filter(({ file, text }) => PURE.includes(layerOf(file)) && impure.test(text))
      .map(({ file }) => file),
  ).toEqual([]);
});
