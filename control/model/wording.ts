/** How the command and the console both write figures. */

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** One decimal, or three digits for a game whose scores are small. */
export function amount(value: number): string {
  return Math.abs(value) >= 10 || value === 0 ? value.toFixed(1) : value.toPrecision(3);
}
