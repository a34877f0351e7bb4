/** When a learner asks for the runs of questions, and the spec that each is played by. */
import type { Api } from "../../client/api.ts";
import { TrialSpecAnswer } from "../../protocol/questions.ts";
import type { Spec } from "../../protocol/spec.ts";

const LONGEST_PAUSE_MS = 2000;

export class QuestionClaims {
  /** Whether the learner plays nothing else. */
  readonly isOnly: boolean;
  readonly #api: Api;
  readonly #specs = new Map<number, Spec>();
  #askedAt = -Infinity;
  #servedAt = performance.now();

  constructor(api: Api, isOnly: boolean) {
    this.#api = api;
    this.isOnly = isOnly;
  }

  /** A question's next round follows its last within moments. So it asks often just after it started or had work, and then less and less. */
  takeTurn(): boolean {
    const now = performance.now();
    if (now - this.#askedAt < Math.min(LONGEST_PAUSE_MS, (this.#askedAt - this.#servedAt) / 10)) return false;
    this.#askedAt = now;
    return true;
  }

  /** Call it for each job that was leased. */
  async specOf(question: number): Promise<Spec> {
    this.#servedAt = performance.now();
    const path = `/personas/questions/${question}/spec`;
    const spec = this.#specs.get(question) ?? (await this.#api.get(path, TrialSpecAnswer)).spec;
    this.#specs.set(question, spec);
    return spec;
  }
}
