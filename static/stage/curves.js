/** Loss and accuracy by epoch, gradient sizes, the learning curve, and the slider that rewinds. */

import { theme } from "../lib/canvas.js";
import { Chart, legendLine, scaleFor } from "../lib/chart.js";
import { el, fill, setText } from "../lib/dom.js";
import { count, figure, percent } from "../lib/format.js";
import { Tabs } from "../lib/tabs.js";
import { explain } from "../lib/tooltip.js";
import { checkbox } from "./controls.js";

const DASH = [6, 5];
const FIGURES = 4; // J_train, J_cv and the two scores come before the gradient sizes

export class Curves {
  constructor(stage) {
    const { words, catalog, choices } = (this.stage = stage);
    const redraw = () => stage.frame && this.draw();
    [this.loss, this.score, this.gradients, this.learning] = [0, 1, 2, 3].map(
      () => new Chart(redraw),
    );
    this.titles = [el("h3", {}, words.loss), el("h3")];
    this.figures = ["j-train", "j-cv", "score-train", "score-cv"].map((name) =>
      el("span.figure", { "data-testid": name }),
    );
    const key = (cv, ...rest) =>
      legendLine(
        catalog.colors[cv ? "cv" : "train"],
        cv,
        el("span.soft", {}, words[`splits.${cv}`]),
        ...rest,
      );
    const plot = (chart, ...head) => el("div.plot", {}, el("div.row.key", {}, ...head), chart.node);
    const pair = [this.loss, this.score].map((chart, i) =>
      plot(chart, this.titles[i], key(0, this.figures[2 * i]), key(1, this.figures[2 * i + 1])),
    );
    this.layerKey = el("div.row.key");
    this.curveButton = explain(
      el("button", { onclick: () => stage.send({ do: "curve" }) }),
      words.curve_help,
    );
    this.curveNote = el("span.soft.name");
    const gradientTitle = explain(el("h3", {}, words.gradient_size), words.gradient_help);
    const pages = [
      ["curves", words.curves, el("div.panel.pair", {}, ...pair)],
      [
        "gradients",
        words.gradients,
        el("div.panel", {}, plot(this.gradients, gradientTitle, this.layerKey)),
      ],
      [
        "learning",
        words.learning_curve,
        el("div.panel", {}, plot(this.learning, this.curveButton, key(0), key(1), this.curveNote)),
      ],
    ];
    this.tabs = new Tabs(pages, (name) => {
      choices.curves = name;
      this.log.style.visibility = name === "gradients" ? "hidden" : ""; // that axis always is
    });
    this.gradients.canvas.setAttribute(
      "aria-label",
      fill(words.by_epoch, { what: words.gradient_size }),
    );
    this.loss.canvas.setAttribute("aria-label", fill(words.by_epoch, { what: words.loss }));
    this.learning.canvas.setAttribute("aria-label", words.learning_curve);
    for (const [chart, first] of [
      [this.loss, 0],
      [this.score, 2],
    ])
      chart.canvas.onpointermove = (event) => this.showReading(chart, first, event);

    const oninput = () => {
      const epoch = Number(this.slider.value);
      stage.send({ do: "seek", epoch }, (last) => Object.assign(last, { epoch }));
    };
    this.slider = explain(
      el("input", { type: "range", min: 0, max: 0, value: 0, oninput }),
      words.rewind_help,
    );
    const toggleLog = (on) => {
      choices.log = on;
      redraw();
    };
    const rewind = el("label.check.rewind", {}, el("span.soft", {}, words.rewind), this.slider);
    const head = el(
      "div.row.wrap",
      {},
      this.tabs.node,
      rewind,
      (this.log = checkbox(words.log, choices.log, toggleLog, words.log_help)),
    );
    this.tabs.open(choices.curves ?? "curves");
    this.node = el("section.card.curves", {}, head, ...pages.map((page) => page[2]));
  }

  rebuild() {
    const { scene, words, catalog } = this.stage;
    const [score, { head, layers }] = [
      scene.task === "regression" ? "r2" : "accuracy",
      scene.diagram,
    ];
    explain(this.titles[0], words[`losses.${head}`] ?? words["losses.linear"]);
    setText(explain(this.titles[1], words[`${score}_help`]), words[score]);
    this.score.canvas.setAttribute("aria-label", fill(words.by_epoch, { what: words[score] }));
    const name = (i) =>
      i === layers.length - 1
        ? words.output
        : i && layers.length > 5
          ? `${i + 1}`
          : fill(words.layer, { layer: i + 1 });
    this.layerKey.replaceChildren(
      ...layers.flatMap(({ kind }, i) =>
        kind === "pool" ? [] : legendLine(catalog.colors.series[i % 10], i % 2, name(i)),
      ),
    );
  }

  update(settled) {
    const { answer, words } = this.stage;
    const { curve, furthest } = answer;
    this.slider.max = furthest;
    this.slider.disabled = !furthest;
    this.following = settled && !this.slider.matches(":active");
    setText(this.curveButton, curve?.running ? words.cancel : words.draw_curve);
    const progress = curve?.running ? ` (${percent(curve.share ?? 0, 0)})` : "";
    const done =
      curve?.rows &&
      fill(words.curve_note, { seeds: curve.seeds, epochs: count(curve.epochs) }) + progress;
    setText(this.curveNote, curve?.problem ?? done ?? words.curve_help);
    if (this.tabs.current === "learning") this.drawLearningCurve();
  }

  scoreText(value) {
    return this.stage.scene.task === "regression" ? figure(value) : percent(value);
  }

  paint() {
    const { frame, answer } = this.stage;
    // The eye cannot read figures at frame rate; the diagram's lines take another turn.
    if (answer.moving && (this.turn = (this.turn + 1 || 0) % 3) !== 1) return;
    frame.figures.forEach((value, i) =>
      setText(this.figures[i], i < 2 ? figure(value) : this.scoreText(value)),
    );
    if (this.following) this.slider.value = answer.rewound ? frame.epoch : answer.furthest;
    this.draw();
  }

  /** The history up to the frame on show. */
  series() {
    const { frame, answer } = this.stage;
    const { epochs, values } = answer.history;
    const past = epochs.findLastIndex((epoch) => epoch <= frame.epoch) + 1;
    const fields = Array.from({ length: values.length / epochs.length }, (_, f) => {
      const own = [...values.subarray(f * epochs.length, f * epochs.length + past)];
      return [...own, f < FIGURES ? frame.figures[f] : own.at(-1)];
    });
    const span = answer.rewound ? answer.furthest : frame.epoch;
    return {
      epochs: [...epochs.subarray(0, past), frame.epoch],
      fields,
      across: { low: 0, high: Math.max(50, span), title: this.stage.words.epoch },
    };
  }

  draw() {
    const { choices, catalog, scene } = this.stage;
    if (this.tabs.current === "learning") return this.drawLearningCurve();
    const { epochs, fields, across } = this.series();
    if (this.tabs.current === "gradients") {
      const sizes = fields.slice(FIGURES);
      if (!this.gradients.begin(across, scaleFor(sizes, true))) return;
      sizes.forEach((size, i) => {
        if (scene.diagram.layers[i]?.kind !== "pool")
          this.gradients.line(epochs, size, catalog.colors.series[i % 10], {
            width: 1.6,
            dash: i % 2 ? [4, 3] : [],
          });
      });
      return;
    }
    const least = Math.min(0.5, ...fields.slice(2, 4).flat().filter(Number.isFinite));
    const share =
      scene.task === "regression"
        ? { low: Math.max(-1, Math.min(0, least)) }
        : { low: Math.floor(least * 10) / 10, format: (v) => percent(v, 0) };
    if (this.loss.begin(across, scaleFor(fields.slice(0, 2), choices.log))) {
      this.drawMarks();
      this.drawPair(this.loss, epochs, fields[0], fields[1]);
    }
    const onScale = (values) => values.map((value) => (value < share.low ? NaN : value));
    if (this.score.begin(across, { high: 1, ...share }))
      this.drawPair(this.score, epochs, onScale(fields[2]), onScale(fields[3]));
  }

  drawPair(chart, xs, train, cv, dots = [xs.length - 1]) {
    const { colors } = this.stage.catalog;
    for (const [ys, color, dash] of [
      [train, colors.train, []],
      [cv, colors.cv, DASH],
    ]) {
      chart.line(xs, ys, color, { dash });
      for (const i of dots) chart.dot(xs[i], ys[i], color);
    }
  }

  /** A line where a setting was changed; the latest is named. */
  drawMarks() {
    const { ctx, box, to } = this.loss;
    const marks = this.stage.scene.marks.filter(([epoch]) => epoch <= this.stage.frame.epoch);
    Object.assign(ctx, { fillStyle: theme.ink, font: `13px ${theme.font}`, globalAlpha: 0.45 });
    for (const [epoch] of marks) ctx.fillRect(Math.round(to.x(epoch)), box.top, 1, box.height);
    ctx.globalAlpha = 1;
    if (!marks.length) return;
    const [epoch, name] = marks.at(-1);
    const onLeft = to.x(epoch) > box.left + box.width / 2;
    ctx.textAlign = onLeft ? "right" : "left";
    ctx.fillText(name, to.x(epoch) + (onLeft ? -5 : 5), box.top + 7, box.width / 2);
  }

  drawLearningCurve() {
    const { answer, words, choices, scene } = this.stage;
    const { rows = [], values = new Float32Array() } = answer.curve ?? {};
    const [train, cv] = [values.subarray(0, rows.length), values.subarray(rows.length)];
    const across = { low: 0, high: Math.max(10, scene.counts[0]), title: words.training_rows };
    if (this.learning.begin(across, { ...scaleFor([train, cv], choices.log), title: words.loss })) {
      this.drawPair(this.learning, rows, train, cv, [...rows.keys()]);
    }
  }

  showReading(chart, first, event) {
    const { words, tooltip, scene } = this.stage;
    const { epochs, fields } = this.series();
    const miss = (epoch) => Math.abs(chart.to.x(epoch) - event.offsetX);
    const at = epochs.reduce((best, epoch, i) => (miss(epoch) <= miss(epochs[best]) ? i : best), 0);
    const value = (split) =>
      `${words[`splits.${split}`]} ${first ? this.scoreText(fields[first + split][at]) : figure(fields[split][at])}`;
    const marks = scene.marks.filter(([epoch]) => miss(epoch) < 6).map(([, name]) => name);
    tooltip.show(
      [`${words.epoch} ${count(epochs[at])}`, value(0), value(1), ...marks].join("\n"),
      event.clientX,
      event.clientY,
    );
  }
}
