import { nearest, toward, unit } from "../../arena/geometry.ts";
import type { Controls, Game } from "../../arena/state.ts";
import { GUN_RANGE } from "../../arena/weapons.ts";

/** By their place on the keyboard, whatever its layout. */
const KEYS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  up: ["ArrowUp", "KeyW"],
  down: ["ArrowDown", "KeyS"],
  dash: ["Space"],
  warp: ["KeyE"],
  cards: ["Digit1", "Digit2", "Digit3"],
};
const STEERING = [KEYS.left, KEYS.right, KEYS.up, KEYS.down].flat();

/** A person at the controls. The guns aim themselves. */
export class Keyboard {
  readonly #held = new Set<string>();
  #isRunning = false;

  /** A steering key takes over, unless it is meant for a control of the page. Until then the other keys are the page's. */
  constructor(signal: AbortSignal, onTakeOver: () => void, onCard: (index: number) => void) {
    const press = (event: KeyboardEvent): void => {
      const { code, target, ctrlKey, metaKey, altKey } = event;
      const takers =
        code === "Space"
          ? "input, select, button"
          : code.startsWith("Arrow")
            ? "input, select"
            : "input:not([type=range])";
      const isForPage = ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(takers));
      if (isForPage || !(this.#isRunning ? Object.values(KEYS).flat() : STEERING).includes(code)) return;
      event.preventDefault();
      this.#held.add(code);
      if (KEYS.cards.includes(code)) onCard(KEYS.cards.indexOf(code));
      if (this.#isRunning) return;
      this.#isRunning = true;
      // Or Space would press the button that was last used.
      if (target instanceof HTMLElement) target.blur();
      onTakeOver();
    };
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", ({ code }) => this.#held.delete(code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
  }

  controls({ ship, enemies }: Game): Controls {
    const held = (codes: string[]): number => Number(codes.some((code) => this.#held.has(code)));
    const target = nearest(ship, enemies, GUN_RANGE);
    return {
      move: unit(held(KEYS.right) - held(KEYS.left), held(KEYS.down) - held(KEYS.up)),
      aim: target ? toward(ship, target) : { x: 0, y: 0 },
      dash: held(KEYS.dash) > 0,
      warp: held(KEYS.warp) > 0,
    };
  }
}
