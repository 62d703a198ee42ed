"use strict";

const TRANSFORMS = { "": (x) => x, log: Math.log, sqrt: Math.sqrt };
const CHANCES = {
  logistic: (eta) => 1 / (1 + Math.exp(-eta)),
  survival: (eta) => Math.exp(-Math.exp(eta)),
  incidence: (eta) => -Math.expm1(-Math.exp(eta)),
};
const QUANTITIES = { identity: (eta) => eta, exp: Math.exp, square: (eta) => Math.max(eta, 0) ** 2 };

// Harrell's restricted cubic spline, whose piece 0 is x itself.
function spline(x, knots, piece) {
  if (!piece) return x;
  const t = knots[piece - 1], [s, e] = knots.slice(-2);
  const cube = (knot) => Math.max(x - knot, 0) ** 3;
  return (cube(t) - (cube(s) * (e - t) - cube(e) * (s - t)) / (e - s)) / (e - knots[0]) ** 2;
}

function factorAt(factor, values) {
  const x = values[factor.input];
  if (factor.level !== null) return Number(x === factor.level);
  return spline(TRANSFORMS[factor.transform](x), factor.knots, factor.piece) ** factor.power;
}

function percent(chance) {
  return chance < 0.001 ? "<0.1%" : chance > 0.999 ? ">99.9%" : (100 * chance).toFixed(1) + "%";
}

// `values` has a number for each input, and NaN for one not given. `faults` and `warnings` are positions.
function predict(model, values) {
  const positions = (test) => model.inputs.map((_, i) => i).filter(test);
  const factors = [].concat(...model.summands.map((summand) => summand[1]));
  const faults = positions(
    (i) => !isNaN(values[i]) && factors.some((f) => f.input === i && f.transform && !isFinite(factorAt(f, values)))
  );
  const warnings = positions((i) => {
    const limits = model.inputs[i].limits;
    return limits && !faults.includes(i) && (values[i] < limits[0] || values[i] > limits[1]);
  });
  if (faults.length || values.some(isNaN)) return { results: [], faults, warnings, message: model.incomplete };

  const product = ([coefficient, own]) => own.reduce((all, f) => all * factorAt(f, values), coefficient);
  const eta = model.summands.reduce((sum, summand) => sum + product(summand), 0);
  const holds = (condition) => condition.every(([i, value]) => values[i] === value);
  const results = model.results
    .filter((result) => holds(result.where) && !model.unseen.some(holds))
    .map((result) => {
      const chance = CHANCES[result.inverse], value = (chance || QUANTITIES[result.inverse])(eta + result.offset);
      const text = chance ? percent(value) : value.toFixed(model.decimals).replace("-", "−");
      return { label: result.label, value, text: isFinite(value) ? text : "—" };
    });
  return { results, faults, warnings, message: results.length ? "" : model.unavailable };
}

function element(tag, kind, text) {
  return Object.assign(document.createElement(tag), { className: kind, textContent: text });
}

function start() {
  const model = JSON.parse(document.getElementById("model").textContent);
  const fields = [...document.querySelectorAll("#inputs input, #inputs select")];
  function update() {
    const { results, faults, warnings, message } = predict(model, fields.map((field) => parseFloat(field.value)));
    const answer = document.getElementById("answer");
    answer.textContent = "";
    for (const { label, text } of results) answer.append(element("span", "label", label), element("b", "", text));
    if (message && !faults.length) answer.append(element("span", "message", message));
    for (const i of faults) answer.append(element("span", "warning", model.inputs[i].undefined));
    for (const i of warnings) answer.append(element("span", "warning", model.inputs[i].outside));
    fields.forEach((field, i) => field.classList.toggle("doubtful", faults.includes(i) || warnings.includes(i)));
  }
  document.addEventListener("input", update);
  update();
}

if (typeof document !== "undefined") start();
