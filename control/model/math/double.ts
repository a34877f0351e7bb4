/** A whole mantissa and a power of two. SQLite does not print or read every double's digits exactly. */
type Double = [mantissa: number, exponent: number];

/** Scaled by this many bits, a double is whole, and still fits 64 bits if its logarithm is off by one or two. */
const MANTISSA_BITS = 55;
const LEAST_EXPONENT = -1074;

export function splitDouble(value: number): Double {
  const exponent = Math.max(Math.trunc(Math.log2(Math.abs(value) || 1)) - MANTISSA_BITS, LEAST_EXPONENT);
  return [value / 2 ** exponent, exponent];
}

export function joinDouble([mantissa, exponent]: Double): number {
  return mantissa * 2 ** exponent;
}

export function splitDoubleSql(value: string): string {
  const exponent = `max(CAST(coalesce(ln(abs(${value})), 0) / ln(2) AS INTEGER) - ${MANTISSA_BITS}, ${LEAST_EXPONENT})`;
  return `json_array(CAST(${value} / pow(2, ${exponent}) AS INTEGER), ${exponent})`;
}

/** SQL for the value of the `Double` at `path` in `json`. */
export function joinDoubleSql(json: string, path: string): string {
  return `(${json} ->> '${path}[0]') * pow(2, ${json} ->> '${path}[1]')`;
}
