import { invalid, quote } from "../protocol/errors.ts";
import type { Spec } from "../protocol/spec.ts";

export function cellOf(role: string, skill: string): string {
  return `${role}:${skill}`;
}

export function splitCell(cell: string): { role: string; skill: string } {
  const colon = cell.indexOf(":");
  return { role: cell.slice(0, colon), skill: cell.slice(colon + 1) };
}

/** Every cell, role by role. */
export function cellsOf({ roles, skills }: Spec): string[] {
  return roles.flatMap((role) => skills.map((skill) => cellOf(role, skill)));
}

export function hasCell(spec: Spec, cell: string): boolean {
  const { role, skill } = splitCell(cell);
  return cell.includes(":") && spec.roles.includes(role) && spec.skills.includes(skill);
}

export function checkCell(spec: Spec, cell: string, field: string): void {
  if (hasCell(spec, cell)) return;
  const choices = `a role of ${spec.roles.join(", ")} and a skill of ${spec.skills.join(", ")}`;
  throw invalid(field, `must be role:skill, with ${choices} (got ${quote(cell)})`);
}

/** `Tank-Strong`: a persona's name, less its generation. */
export function cellTitle(cell: string): string {
  const { role, skill } = splitCell(cell);
  return [role, skill].map((part) => part.replace(/^./u, (first) => first.toUpperCase())).join("-");
}
