/**
 * SQL that is true unless two figures agree to nine digits of `scale`. They need not to the last bit: the ledger's
 * JSON is not always read back exactly, and an offline archive's bases are derived from its elites' scores.
 */
export function differs(stored: string, expected: string, scale = expected): string {
  return `(abs(${stored} - ${expected}) <= 1e-9 * max(abs(${scale}), 1)) IS NOT TRUE`;
}
