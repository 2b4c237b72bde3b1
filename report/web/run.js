// Lays out the page of a run.

import { card, element, facts, remark } from "./dom.js";
import { addEventTable, Events } from "./events.js";
import { bindKeys, Player, transport } from "./player.js";
import { addChosenPlots, addEnergyPlots, addPhasePortrait, Channels } from "./plots.js";
import { sceneView } from "./scene.js";
import { addTimeline, TimeWindow } from "./timeline.js";

const FRAMES_PER_SECOND = 60;

const KEYS = [
  ["Space", "play or pause"],
  [", and .", "one frame back or ahead"],
  ["p and n", "previous or next event"],
  ["+, - and 0", "zoom, or reset the view"],
  ["Arrows", "move or turn the scene in focus"],
];

/** An address that ends in `#t=1.5` opens there. Otherwise a failed run opens at its failure. */
function openingTime(run) {
  const asked = Number.parseFloat(new URLSearchParams(location.hash.slice(1)).get("t"));
  return Number.isNaN(asked) ? run.span[run.failed ? 1 : 0] : asked;
}

/** Its contents are made when it is first opened. */
function folded(title, contents, isOpen = false) {
  const details = element("details", { open: isOpen ? "" : undefined }, element("summary", {}, title));
  details.addEventListener("toggle", () => details.append(contents()), { once: true });
  return details;
}

/** The scene stays in view in `stage`, while the cards in `column` scroll. */
export function showRun(run, stage, column) {
  const [events, channels] = [new Events(run.events), new Channels(run)];
  const player = new Player(run.span, run.speed, openingTime(run));
  const [timeWindow, steps] = [new TimeWindow(player), events.steps(player)];
  const scene = run.scene && sceneView(run, player, events);
  const controls = transport(player, "t", events.count > 0 && steps);
  const bare = remark("The model draws nothing. A draw statement or a body with a shape gives it a scene.");
  const replay = card(
    "replay",
    "Replay",
    scene?.picture,
    controls,
    scene?.controls ?? bare,
    folded("Keys", () => facts(KEYS)),
  );
  stage.append(replay);
  stage.parentElement.classList.toggle("sceneless", !scene);
  const frame = (direction) => () => player.pauseAt(player.t + (direction * player.speed) / FRAMES_PER_SECOND);
  bindKeys({ " ": () => player.toggle(), ",": frame(-1), ".": frame(1), p: steps.back, n: steps.ahead });
  addEventListener("hashchange", () => player.pauseAt(openingTime(run)));

  const section = (id, title) => column.appendChild(card(id, title));
  const plots = section("plots", "Against time");
  addTimeline(plots, run, events, timeWindow);
  addChosenPlots(plots, run, channels, timeWindow);
  if (events.count > 0) {
    addEventTable(section("events", "Events"), events, player, () =>
      scene?.picture.scrollIntoView({ block: "nearest" }),
    );
  }
  if (channels.names.length > 1) addPhasePortrait(section("phase", "Phase portrait"), run, channels, player);
  if (run.firstEnergy !== null) addEnergyPlots(section("energy", "Energy"), run, channels, timeWindow);
  section("params", "Params").append(
    run.params.length > 0 ? facts(run.params) : remark("The model has none."),
    folded("Start", () => facts(run.start)),
    folded("Settings", () => facts(run.settings), true),
  );
  const equations = document.getElementById("equations").content;
  if (equations.hasChildNodes()) column.parentElement.after(card("derived", "Equations", equations));
}
