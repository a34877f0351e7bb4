import type { JSX } from "preact";
import type { Overview } from "../../protocol/live.ts";
import * as personas from "../personas/view.tsx";

/** Each view's module exports it as `View`. All but the first are fetched when they are opened. */
export type Load = () => Promise<{ View(props: { overview: Overview }): JSX.Element }>;

/** The sections of the navigation, each with its views. A view's address is its title in lower case. */
type Sections = Record<string, Record<string, Load>>;

export const DESIGNERS: Sections = {
  Personas: { Personas: async () => personas },
  Reports: { Reports: () => import("../questions/view.tsx") },
  Epochs: { Epochs: () => import("../epochs/view.tsx") },
  Watch: { Watch: () => import("../watch/view.tsx") },
};

export const OPERATORS: Sections = {
  Fleet: { Fleet: () => import("../fleet/view.tsx") },
  Judge: { Judge: () => import("../judge/view.tsx") },
  Ledger: { Ledger: () => import("../ledger/view.tsx") },
  Lab: {
    Snapshots: () => import("../lab/snapshots.tsx"),
    Replays: () => import("../lab/replays.tsx"),
    Experiments: () => import("../lab/experiments.tsx"),
    Compare: () => import("../lab/compare.tsx"),
  },
  Keys: { Keys: () => import("../keys/view.tsx") },
  Archives: { Archives: () => import("../archives/view.tsx") },
};

export const VIEWS = Object.entries({ ...DESIGNERS, ...OPERATORS }).flatMap(([section, views]) =>
  Object.entries(views).map(([title, load]) => ({ name: title.toLowerCase(), title, section, load })),
);
