/** The script of the one-file reports that `personactl report` and the questions write. */
import "../parts/no-eval.ts";
import "../styles/theme.css";
import "../styles/parts.css";
import "../personas/personas.css";
import "./report.css";
import { render } from "preact";
import type { Page } from "../../questions/sheet.ts";
import { ArchivePage } from "./archive-page.tsx";
import { SheetPage } from "./sheet-page.tsx";

const page: Page = JSON.parse(document.getElementById("page")?.textContent ?? "");
const main = document.body.appendChild(document.createElement("main"));
main.className = "file";
render(page.kind === "question" ? <SheetPage sheet={page.sheet} /> : <ArchivePage {...page} />, main);
