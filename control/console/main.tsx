import "./parts/no-eval.ts";
import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/parts.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { keepFocus } from "./shell/focus.ts";
import { keepSendingQueued } from "./state/stranded.ts";

render(<App />, document.body);
keepFocus();
keepSendingQueued();
