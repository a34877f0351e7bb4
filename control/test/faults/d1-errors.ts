// From https://developers.cloudflare.com/d1/observability/debug-d1/#error-list

/** These may pass by the next try. */
export const D1_TRANSIENTS = [
  "Network connection lost.",
  "D1 DB reset because its code was updated.",
  "Internal error while starting up D1 DB storage caused object to be reset.",
  "Internal error in D1 DB storage caused object to be reset.",
  "Cannot resolve D1 DB due to transient issue on remote node.",
  "Can't read from request stream because client disconnected.",
  "internal error; reference = 0123456789abcdefghijklmn",
  "Replica disconnected from primary.",
];

/** These ask for less load. */
export const D1_OVERLOADS = [
  "D1 DB is overloaded. Requests queued for too long.",
  "D1 DB is overloaded. Too many requests queued.",
  "D1 DB storage operation exceeded timeout which caused object to be reset.",
  "D1 DB's isolate exceeded its memory limit and was reset.",
  "D1 DB exceeded its CPU time limit and was reset.",
];
