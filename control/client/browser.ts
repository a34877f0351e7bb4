import { createStore, del, get, keys, set } from "idb-keyval";
import { PersonaClient as Client } from "./client.ts";
import type { ClientOptions } from "./options.ts";
import { type Numbers, type PersonaClient, withGenes } from "./public-types.ts";
import type { Store } from "./store.ts";

export * from "./exports.ts";

/** The client is checked without the types of a browser. */
declare const indexedDB: { databases(): Promise<{ name?: string }[]> };

const PREFIX = "persona-control ";

/** An IndexedDB database of that name. Tabs may share it. */
export function browserStore(name: string): Store {
  const database = createStore(name, "records");
  // Where storage is forbidden, opening it throws. `async` turns that into a failure that is reported.
  return {
    keys: async () => keys<string>(database),
    get: async (key) => get<string>(key, database),
    set: async (key, value) => set(key, value, database),
    delete: async (key) => del(key, database),
  };
}

export function createClient<Genes = Numbers>(options: ClientOptions): PersonaClient<Genes> {
  return withGenes(
    new Client(options, {
      finder: "web",
      storeFor: (url) => browserStore(PREFIX + url),
      storedUrls: async () =>
        (await indexedDB.databases()).flatMap(({ name }) =>
          name?.startsWith(`${PREFIX}http`) ? name.slice(PREFIX.length) : [],
        ),
    }),
  );
}
