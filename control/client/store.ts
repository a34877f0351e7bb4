/** Where a client keeps its cache and its queue. A `set` must replace a value whole or not at all. */
export interface Store {
  keys(): Promise<string[]>;
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
  /** Deleting a key that is not there is no error. */
  delete(key: string): Promise<void>;
}

/** Keeps nothing beyond the life of the program. */
export function memoryStore(): Store {
  const values = new Map<string, string>();
  return {
    keys: async () => [...values.keys()],
    get: async (key) => values.get(key),
    set: async (key, value) => void values.set(key, value),
    delete: async (key) => void values.delete(key),
  };
}
