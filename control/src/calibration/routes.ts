import { CalibrateAnswer, JudgesAnswer } from "../core/wire/calibration.ts";
import { route } from "../http/route.ts";
import { calibrate } from "./calibrate.ts";
import { readJudges } from "./judges.ts";

export const calibrationRoutes = [
  route(
    { method: "post", path: "/personas/calibrate", summary: "Calibrate now", answer: CalibrateAnswer },
    ({ act, archive }) => calibrate(act, archive),
  ),
  route(
    { method: "get", path: "/personas/judges", summary: "The prior and the backlog", answer: JudgesAnswer },
    ({ act, archive }) => readJudges(act, archive),
  ),
];
