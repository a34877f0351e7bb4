import { readdirSync } from "node:fs";
import { PersonaClient as Client } from "./client.ts";
import { fileStore, unlessMissing, userFolder } from "./file-store.ts";
import type { ClientOptions } from "./options.ts";
import { type Numbers, type PersonaClient, withGenes } from "./public-types.ts";

export * from "./exports.ts";
export { fileStore };

const FINDERS: Record<string, string> = { darwin: "macos", win32: "windows" };

export function createClient<Genes = Numbers>(options: ClientOptions): PersonaClient<Genes> {
  return withGenes(
    new Client(options, {
      finder: FINDERS[process.platform] ?? process.platform,
      storeFor: (url) => fileStore(userFolder("client", encodeURIComponent(url))),
      storedUrls: async () =>
        (unlessMissing(() => readdirSync(userFolder("client"))) ?? [])
          .filter((name) => name.startsWith("http"))
          .map(decodeURIComponent),
    }),
  );
}
