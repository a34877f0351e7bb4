import { affine, projection } from "./aimed.ts";
import { antithetic } from "./antithetic.ts";
import { cma } from "./cma.ts";
import type { Emitter } from "./emitter.ts";
import { robbinsMonro } from "./robbins-monro.ts";
import { mutation, uniform } from "./variation.ts";

/** `npm run bench:search -- --without NAME` measures what one adds. Iso+line and a bandit over these showed no gain. */
export const EMITTERS: Emitter[] = [antithetic, robbinsMonro, cma, mutation, affine, projection, uniform];
