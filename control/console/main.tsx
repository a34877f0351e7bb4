import "./no-eval.ts";
import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/parts.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";

render(<App />, document.body);
