// Visits every setting of one widget, and lists each text that is crossed, covered or cut off.
// It measures what the browser drew, and shares nothing with the code that places labels.
(host) => {
  const root = host.shadowRoot;
  const all = (selector, within = root) => [...within.querySelectorAll(selector)];
  const faults = new Map();
  let visited = 0;

  function inkBox(text, page, scale) {
    const box = text.getBoundingClientRect();
    const [x, y] = [(box.left - page.left) * scale, (box.top - page.top) * scale];
    const [width, height] = [box.width * scale, box.height * scale];
    // A line of text is taller than its letters.
    const upright = /rotate\(-90/.test(text.getAttribute("transform"));
    const [padX, padY] = upright ? [0.15 * width, 0] : [0, 0.15 * height];
    return { left: x + padX, right: x + width - padX, top: y + padY, bottom: y + height - padY };
  }

  // Points along a path, no more than a unit apart, within its clipping box, from left to right.
  function trace(path, svg) {
    const d = path.getAttribute("d") ?? "";
    if (path.traced?.d === d) return path.traced.points;
    const clipId = path.getAttribute("clip-path")?.match(/#[\w-]+/)[0];
    const clip = clipId && svg.querySelector(`${clipId} rect`);
    const [left, top, width, height] = ["x", "y", "width", "height"].map((key) => +clip?.getAttribute(key));
    const seen = (x, y) => !clip || (x >= left && x <= left + width && y >= top && y <= top + height);
    const points = [];
    let from;
    for (const [, pen, ...numbers] of d.matchAll(/([ML])\s*(-?[\d.]+) (-?[\d.]+)/g)) {
      const [x, y] = numbers.map(Number);
      if (pen === "M") from = [x, y];
      const steps = Math.ceil(Math.hypot(x - from[0], y - from[1])) || 1;
      for (let k = 1; k <= steps; k++) {
        const point = [from[0] + ((x - from[0]) * k) / steps, from[1] + ((y - from[1]) * k) / steps];
        if (seen(...point)) points.push(point);
      }
      from = [x, y];
    }
    points.sort(([a], [b]) => a - b);
    path.traced = { d, points };
    return points;
  }

  function between(points, left, right) {
    const firstPast = (edge) => {
      let [low, high] = [0, points.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (points[middle][0] > edge) high = middle;
        else low = middle + 1;
      }
      return low;
    };
    return points.slice(firstPast(left), firstPast(right));
  }

  function inspect(svg, note) {
    const texts = all("text", svg).filter((text) => text.textContent.trim());
    const { width, height } = svg.viewBox.baseVal;
    const page = svg.getBoundingClientRect();
    const boxes = texts.map((text) => inkBox(text, page, width / page.width));
    const strokes = all("g > path", svg).filter((path) => path.style.stroke && path.style.stroke !== "none");
    const marks = [
      ...strokes.map((path) => {
        // A bar has flat ends, and reaches no further than they do.
        const half = parseFloat(path.style.strokeWidth || 1) / 2;
        return [trace(path, svg), half, half > 2 && path.style.strokeLinecap !== "round" ? 0 : half];
      }),
      ...all("g[clip-path] > use", svg).map((use) => [[[use.x.baseVal.value, use.y.baseVal.value]], 3, 3]),
    ];
    boxes.forEach(({ left, right, top, bottom }, k) => {
      const words = texts[k].textContent;
      if (left < -1 || top < -1 || right > width + 1 || bottom > height + 1) note(`"${words}" is cut off`);
      const crosses = ([points, across, up]) =>
        between(points, left - across, right + across).some(([, y]) => y > top - up && y < bottom + up);
      if (marks.some(crosses)) note(`"${words}" is crossed`);
      boxes.slice(0, k).forEach((other, j) => {
        if (other.left < right && left < other.right && other.top < bottom && top < other.bottom) {
          note(`"${words}" covers "${texts[j].textContent}"`);
        }
      });
    });
  }

  const inspected = new Set();
  function visit([control, ...rest]) {
    if (control) return control.forEach((set) => (set(), visit(rest)));
    visited++;
    const at = [...all("[data-typed]"), ...all("input:checked")].map((input) => input.value).join(", ");
    for (const svg of all("[data-block]:not([hidden]) svg")) {
      const drawing = svg.innerHTML;
      if (!inspected.has(drawing)) inspect(svg, (fault) => faults.has(fault) || faults.set(fault, at));
      inspected.add(drawing);
    }
  }

  // Laying out the tables again at every stop would take longer than the pictures do.
  for (const table of all("table")) table.style.display = "none";
  const stops = (range) => [
    ...Array.from({ length: +range.max + 1 }, (_, stop) => () => {
      range.value = stop;
      range.dispatchEvent(new Event("input", { bubbles: true }));
    }),
    ...all(`button[data-jump="${range.name}"]`).map((button) => () => button.click()),
  ];
  const options = (group) => all("input", group).map((radio) => () => radio.click());
  visit([...all(".switch").map(options), ...all("input[type=range]").map(stops)]);
  return { visited, faults: [...faults].map(([fault, at]) => `${fault} at ${at}`) };
}
