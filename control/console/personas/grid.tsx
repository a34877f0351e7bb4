import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { cellOf, splitCell } from "../../model/cell.ts";
import { counted } from "../../model/wording.ts";
import type { Overview } from "../../protocol/live.ts";
import { briefFigure, figure, inUnit } from "../parts/format.ts";
import { Scrolling } from "../parts/layout.tsx";
import { type Scale, type Standing, scaleOf } from "./standing.ts";

/** A larger grid shows only each cell's figures. */
const ROOMY = { skills: 4, roles: 8 };
/** Figures from here up are shortened. */
const BRIEF_FROM = { dense: 100, roomy: 1000 };

const STEPS: Record<string, [roles: number, skills: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface Props {
  overview: Overview;
  standings: Map<string, Standing>;
  selected: string;
  onSelect(cell: string, isChosen: boolean): void;
}

/** One stop for Tab, and arrow keys within it. */
export function Grid({ overview, standings, selected, onSelect }: Props): JSX.Element {
  const { spec } = overview.terms;
  const { roles, skills } = spec;
  const scale = scaleOf([...standings.values()]);
  const isDense = skills.length > ROOMY.skills || roles.length > ROOMY.roles;
  const brief = (value: number): string => briefFigure(value, isDense ? BRIEF_FROM.dense : BRIEF_FROM.roomy);
  const table = useRef<HTMLTableElement>(null);
  useEffect(() => reveal(table.current), []);

  const move = (event: KeyboardEvent & { currentTarget: HTMLElement }): void => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const { role, skill } = splitCell(selected);
    const [row, column] = [roles.indexOf(role) + step[0], skills.indexOf(skill) + step[1]];
    if (roles[row] === undefined || skills[column] === undefined) return;
    onSelect(cellOf(roles[row], skills[column]), false);
    event.currentTarget.querySelectorAll("button")[row * skills.length + column]?.focus();
  };

  return (
    <>
      <Scrolling label="Roles by skills">
        <table
          ref={table}
          class={isDense ? "grid dense" : "grid"}
          aria-label="Roles by skills"
          onKeyDown={move}
        >
          <thead>
            <tr>
              <td />
              {skills.map((skill) => (
                <th key={skill} scope="col" style={{ width: `${100 / skills.length}%` }}>
                  <span>{skill}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {roles.map((role) => (
              <tr key={role}>
                <th scope="row">
                  <span>{role}</span>
                </th>
                {skills.map((skill) => {
                  const cell = cellOf(role, skill);
                  const standing = standings.get(cell) ?? { cell };
                  const { verified, elite } = standing;
                  return (
                    <td key={skill}>
                      <button
                        type="button"
                        class={`cell ${verified ? "verified" : elite ? "unverified" : "open"}`}
                        style={{ "--strength": verified ? scale.place(verified.score).toFixed(2) : 0 }}
                        aria-pressed={cell === selected}
                        tabIndex={cell === selected ? 0 : -1}
                        onClick={() => onSelect(cell, true)}
                      >
                        <span class="unseen">{cell} </span>
                        <Face standing={standing} scale={scale} overview={overview} brief={brief} />
                      </button>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
      <p class="legend muted">
        {scale.high > scale.low && (
          <span>
            {figure(scale.low)} <i class="ramp" /> {inUnit(spec, scale.high)} verified
          </span>
        )}
        <span>
          <i class="swatch unverified" /> elite, not yet verified
        </span>
        <span>
          <i class="swatch open" /> candidate or empty
        </span>
      </p>
    </>
  );
}

/** Scrolls a large grid to its selected cell, and leaves the page where it is. */
function reveal(table: HTMLElement | null): void {
  const [box, cell] = [table?.parentElement, table?.querySelector("[aria-pressed=true]")];
  if (!box || !cell) return;
  const [outer, inner] = [box.getBoundingClientRect(), cell.getBoundingClientRect()];
  box.scrollBy(Math.max(0, inner.right + 4 - outer.right), Math.max(0, inner.bottom + 4 - outer.bottom));
}

function Face({
  standing,
  scale,
  overview,
  brief,
}: {
  brief(value: number): string;
  standing: Standing;
  scale: Scale;
  overview: Overview;
}): JSX.Element {
  const { cell, elite, candidate, verified } = standing;
  const { pinned, min_samples } = overview.personas;
  const title = elite?.name ?? (candidate?.seed ? "Seed" : candidate ? "Candidate" : "Empty");
  const at = (value: number): string => `${(100 * scale.place(value)).toFixed(1)}%`;
  const mean = (elite ?? candidate)?.mean_s;
  return (
    <>
      <span class="name">
        {title}
        {pinned?.cell === cell && <b class="pinned"> · pinned</b>}
      </span>
      {verified ? (
        <>
          <span class="score">
            <b>{brief(verified.score)}</b> <span>± {brief(verified.se)}</span>
          </span>
          <span class="interval">
            <i
              style={{
                left: at(verified.score - verified.se),
                right: `calc(100% - ${at(verified.score + verified.se)})`,
              }}
            />
            <b style={{ left: at(verified.score) }} />
          </span>
          <span class="evidence">{counted(elite?.verified_samples ?? 0, "audit")}</span>
        </>
      ) : (
        <>
          <span class="score">
            {typeof mean === "number" ? `${brief(mean)}?` : "–"}{" "}
            {elite && <span>± {brief(elite.mean_s - elite.score_s)}</span>}
          </span>
          <span class="evidence">
            {elite && `unverified, ${counted(elite.samples, "run")}`}
            {!elite && candidate && `${candidate.samples} of ${min_samples} runs`}
          </span>
        </>
      )}
    </>
  );
}
