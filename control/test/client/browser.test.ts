import { build } from "esbuild";
import { expect } from "vitest";
import { browserTest, openBrowser } from "../programs.ts";
import { gatewayTo, KEY, useWorker } from "../served.ts";

const newArchive = useWorker();

browserTest("in a browser on another origin, a result waits in IndexedDB through a reload", async () => {
  const archive = await newArchive();
  const [gateway, site] = [await gatewayTo(archive.url), await gatewayTo()];
  // As a game's own bundler would import it.
  const { outputFiles } = await build({
    stdin: { contents: 'export * from "persona-control";', resolveDir: "." },
    bundle: true,
    globalName: "control",
    write: false,
  });
  site.fault = () => ({ status: 200, headers: { "Content-Type": "text/html" }, body: "<title>Game</title>" });
  const page = await (await openBrowser()).newPage();
  const playOnce = async (survival_s) => {
    await page.goto(site.url);
    await page.addScriptTag({ content: outputFiles[0].text });
    const options = { url: gateway.url, key: KEY, archive: archive.name };
    return page.evaluate(
      async ([given, outcome]) => {
        const run = await window.control.createClient(given).startRun();
        return [run.source, (await run.finish(outcome)).status];
      },
      [options, { survival_s }],
    );
  };

  expect(await playOnce(1)).toEqual(["server", "accepted"]);
  gateway.fault = () => "down";
  expect(await playOnce(2)).toEqual(["local", "queued"]);
  await page.goto("about:blank");
  gateway.fault = () => undefined;
  expect(await playOnce(3)).toEqual(["server", "accepted"]);
  expect(await archive.events("result")).toMatchObject(
    [1, 2, 3].map((survival_s) => ({ survival_s, finder: "web" })),
  );
});
