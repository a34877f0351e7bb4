import type { Spec } from "../../protocol/spec.ts";

/**
 * Works a value out once for each spec, which never changes. All callers get the same object. Mark the call as pure where a
 * page may import its file, or the bundler keeps it even when it is unused.
 */
export function perSpec<Value>(workOut: (spec: Spec) => Value): (spec: Spec) => Value {
  const known = new WeakMap<Spec, Value>();
  return (spec) => {
    const value = known.get(spec) ?? workOut(spec);
    known.set(spec, value);
    return value;
  };
}
