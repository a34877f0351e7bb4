/** A copy without the fields that are missing, or that have their default value. */
export function withoutDefaults<Fields extends object>(fields: Fields, defaults: Partial<Fields>): Fields {
  const copy = { ...fields };
  for (const name in copy) if (copy[name] === undefined || copy[name] === defaults[name]) delete copy[name];
  return copy;
}
