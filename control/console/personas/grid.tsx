import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Board, boardsOf, type Header } from "../../model/grid.ts";
import { caveatsOf } from "../../model/story/caveats.ts";
import { counted, percentText, scoreText } from "../../model/wording.ts";
import type { Personas } from "../../protocol/personas.ts";
import type { Spec } from "../../protocol/spec.ts";
import { Interval } from "../parts/change.tsx";
import { briefFigure, inUnit, unbroken } from "../parts/format.ts";
import { Key, Scrolling } from "../parts/layout.tsx";
import { meritOf, type Scale, type Standing, scaleOf, standingsOf, titleOf } from "./standing.ts";

/** A larger grid shows only each cell's figures. */
const ROOMY = { columns: 4, rows: 8 };
/** Figures from here up are shortened. */
const BRIEF_FROM = { dense: 100, roomy: 1000 };

const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface Props {
  spec: Spec;
  personas: Personas;
  /** For a caller that has worked them out already. */
  standings?: Standing[];
  selected?: string;
  onSelect(cell: string, isChosen: boolean): void;
}

/** What all of a grid's boards and cells are drawn from. */
interface Drawing extends Props {
  standings: Standing[];
  scale: Scale;
  strengthOf(standing: Standing): number;
}

export function Grid(props: Props): JSX.Element {
  const { spec, personas, standings = standingsOf(spec, personas) } = props;
  const [scale, merit] = [scaleOf(standings), meritOf(standings)];
  const isHigherBetter = (spec.objective.goal ?? "max") === "max";
  const strengthOf = ({ verified }: Standing): number =>
    !verified ? 0 : isHigherBetter ? scale.place(verified.mean) : merit.place(verified.fitness);
  const drawing = { ...props, standings, scale, strengthOf };
  return (
    <>
      {boardsOf(spec).map((board) => (
        <BoardTable key={board.title} {...drawing} board={board} />
      ))}
      <p class="legend muted">
        {scale.high > scale.low && (
          <span>
            {isHigherBetter ? scoreText(spec.objective, scale.low) : "worst"} <i class="ramp" />{" "}
            {isHigherBetter ? inUnit(spec, scale.high) : "best"} verified
          </span>
        )}
        <span>Each range is a 95% interval.</span>
        <Key mark="swatch unverified" text="elite, not yet verified" />
        <Key mark="swatch open" text="candidate or empty" />
      </p>
    </>
  );
}

/** One stop for Tab, and arrow keys within it. */
function BoardTable({ board, ...drawing }: Drawing & { board: Board }): JSX.Element {
  const { selected = "", onSelect } = drawing;
  const { title, down, across, rows, columns, cells } = board;
  const label = `${down ?? "Roles"} by ${across ?? "skills"}${title ? `, ${title}` : ""}`;
  const isDense = columns.length > ROOMY.columns || rows.length > ROOMY.rows;
  const stop = cells.flat().includes(selected) ? selected : (cells[0]?.[0] ?? "");
  const table = useRef<HTMLTableElement>(null);
  useEffect(() => reveal(table.current), []);

  const move = (event: KeyboardEvent & { currentTarget: HTMLElement }): void => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const at = cells.flat().indexOf(stop);
    const [row, column] = [Math.floor(at / columns.length) + step[0], (at % columns.length) + step[1]];
    const next = cells[row]?.[column];
    if (next === undefined) return;
    onSelect(next, false);
    event.currentTarget.querySelectorAll("button")[row * columns.length + column]?.focus();
  };

  return (
    <>
      {title && <h3>{title}</h3>}
      <Scrolling label={label}>
        <table ref={table} class={isDense ? "grid dense" : "grid"} aria-label={label} onKeyDown={move}>
          <thead>
            <tr>
              <td class="axes">
                {across && <span>{across} →</span>}
                {down && <span>{down} ↓</span>}
              </td>
              {columns.map((column) => (
                <th key={column.label} scope="col" style={{ width: `${100 / columns.length}%` }}>
                  <HeaderText {...column} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={row.label}>
                <th scope="row">
                  <HeaderText {...row} />
                </th>
                {cells[index]?.map((cell) => (
                  <td key={cell}>
                    <Cell {...drawing} cell={cell} isDense={isDense} isStop={cell === stop} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
    </>
  );
}

function HeaderText({ label, range }: Header): JSX.Element {
  return (
    <span>
      {label}
      {range && <small>{range}</small>}
    </span>
  );
}

/** Scrolls a large grid to its selected cell, and leaves the page where it is. */
function reveal(table: HTMLElement | null): void {
  const [box, cell] = [table?.parentElement, table?.querySelector("[aria-pressed=true]")];
  if (!box || !cell) return;
  const [outer, inner] = [box.getBoundingClientRect(), cell.getBoundingClientRect()];
  box.scrollBy(Math.max(0, inner.right + 4 - outer.right), Math.max(0, inner.bottom + 4 - outer.bottom));
}

function Cell(props: Drawing & { cell: string; isDense: boolean; isStop: boolean }): JSX.Element {
  const { spec, personas, scale, cell } = props;
  const standing = props.standings.find((each) => each.cell === cell) ?? { cell };
  const { elite, candidate, verified } = standing;
  const brief = (value: number): string =>
    spec.objective.kind === "win"
      ? percentText(value)
      : briefFigure(value, BRIEF_FROM[props.isDense ? "dense" : "roomy"]);
  const shown = elite ?? candidate;
  const isPinned = personas.pinned?.cell === cell && personas.pinned.genome_hash === shown?.genome_hash;
  // A seed's mean is of another epoch, in which it won partly by luck.
  const mean = !elite && candidate?.seed ? undefined : shown?.mean_s;
  const caveats = elite ? caveatsOf(elite, personas.elites) : [];
  return (
    <button
      type="button"
      class={`cell ${verified ? "verified" : elite ? "unverified" : "open"}`}
      style={{ "--strength": props.strengthOf(standing).toFixed(2) }}
      aria-pressed={cell === props.selected}
      tabIndex={props.isStop ? 0 : -1}
      onClick={() => props.onSelect(cell, true)}
    >
      <span class="unseen">{cell} </span>
      {isPinned && <b class="pinned">pinned</b>}
      <span class="name">{titleOf(standing)}</span>
      <span class="score">
        {verified ? <b>{brief(verified.mean)}</b> : typeof mean === "number" ? `${brief(mean)}?` : "–"}{" "}
        {verified && <span>{`${brief(verified.low)} to ${brief(verified.high)}`}</span>}
      </span>
      {verified && (
        <Interval
          kind="error"
          low={scale.place(verified.low)}
          value={scale.place(verified.mean)}
          high={scale.place(verified.high)}
        />
      )}
      <span class="evidence">{evidenceOf(standing, personas.min_samples)}</span>
      {elite?.target_status && (
        <span class="target">
          <span>target </span>
          {elite.target_status}
        </span>
      )}
      {caveats.length > 0 && <span class="caveats">{caveats.join(" · ")}</span>}
    </button>
  );
}

function evidenceOf({ elite, candidate, verified }: Standing, needed: number): string | undefined {
  if (elite)
    return verified
      ? counted(elite.verified_samples, "audit")
      : `unverified, ${unbroken(counted(elite.samples, "run"))}`;
  return candidate && (candidate.seed ? "Seed, not played yet" : `${candidate.samples} of ${needed} runs`);
}
