export interface Env {
  DB: D1Database;
  CONTROL_KEY?: string;
}
