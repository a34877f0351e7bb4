import { PersonaClient } from "./client.ts";
import { fileStore, userFolder } from "./file-store.ts";
import type { ClientOptions } from "./options.ts";

export * from "./exports.ts";
export { fileStore };

const FINDERS: Record<string, string> = { darwin: "macos", win32: "windows" };

export function createClient(options: ClientOptions): PersonaClient {
  return new PersonaClient(options, {
    finder: FINDERS[process.platform] ?? process.platform,
    storeFor: (url) => fileStore(userFolder("client", encodeURIComponent(url))),
  });
}
