/** The Worker's bindings. A feature that has a Durable Object adds its own. */
export interface Env {
  DB: D1Database;
  /** A deployment whose wrangler.toml lacks it limits no key. */
  KEY_RATE?: RateLimit;
  CONTROL_KEY?: string;
}
