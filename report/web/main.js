// Builds the page from whatever its data has: a run, the iterates of an optimization, or a sweep.

import { showDescent } from "./descent.js";
import { data, element, themeButton } from "./dom.js";
import { showRun } from "./run.js";
import { showSweep } from "./sweep.js";

const [stageColumn, cardColumn] = [element("div", { class: "fixed" }), element("div", { class: "column" })];
document.querySelector("header").append(themeButton());
document.querySelector("main").append(stageColumn, cardColumn);
if (data.descent) showDescent(data.descent, data.run ? null : stageColumn, cardColumn);
if (data.run) showRun(data.run, stageColumn, cardColumn);
if (data.sweep) showSweep(data.sweep, stageColumn, cardColumn);
