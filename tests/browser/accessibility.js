// Runs axe, and lists [impact, description] for its findings.
// Its two rules about colour take four times as long as all the rest, since they map what lies
// under every word. So they are asked only about what is not plainly sound.
async ({ within, coloursOnly }) => {
  const { Color, flattenColors, getContrast } = axe.commons.color;
  const CLEAR = "rgba(0, 0, 0, 0)";
  const [legible, floating, mixed] = [[], [], new Map()];
  const doubtful = { "color-contrast": [], "link-in-text-block": [] };

  function mix(colour, ground, opacity = 1) {
    const key = `${colour} ${ground.toHexString()} ${opacity}`;
    if (!mixed.has(key)) {
      const top = new Color().parseString(colour);
      top.alpha *= opacity;
      mixed.set(key, flattenColors(top, ground));
    }
    return mixed.get(key);
  }

  // The one flat colour behind an element's text, if there is one, and how far the text is faded.
  function paint(style, { ground, opacity }) {
    opacity *= style.opacity;
    const flat = style.backgroundImage === "none" && style.mixBlendMode === "normal";
    if (!ground || !flat || (opacity < 1 && style.backgroundColor !== CLEAR)) return { opacity };
    return { ground: mix(style.backgroundColor, ground), opacity };
  }

  function isLegible(style, { ground, opacity }) {
    if (!ground || style.webkitTextStrokeWidth !== "0px") return false;
    const shadows = (style.textShadow.match(/[\w-]+\(.*?\)/g) ?? []).map((shadow) => mix(shadow, ground));
    return [ground, ...shadows].every((under) => getContrast(under, mix(style.webkitTextFillColor, under, opacity)) > 4.5);
  }

  function visit(element, behind) {
    const style = getComputedStyle(element);
    // axe judges no text in a picture.
    if (style.display === "none" || style.opacity === "0" || element.localName === "svg") return;
    const painted = paint(style, behind);
    if (style.backgroundColor !== CLEAR && ["absolute", "fixed"].includes(style.position)) floating.push(element);
    const worded = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (worded || element.matches("input:not([type=range], [type=radio]), select, textarea")) {
      (isLegible(style, painted) ? legible : doubtful["color-contrast"]).push(element);
    }
    if (element.matches("a[href], [role=link]") && style.textDecorationLine !== "underline") {
      doubtful["link-in-text-block"].push(element);
    }
    for (const child of [...element.children, ...(element.shadowRoot?.children ?? [])]) visit(child, painted);
  }

  const root = document.querySelector(within);
  const paper = { ground: new Color(255, 255, 255), opacity: 1 };
  const behind = ({ parentElement: parent }) => (parent ? paint(getComputedStyle(parent), behind(parent)) : paper);
  visit(root, behind(root));
  for (const box of floating.map((each) => each.getBoundingClientRect())) {
    const touches = ({ left, right, top, bottom }) => box.left < right && left < box.right && box.top < bottom && top < box.bottom;
    doubtful["color-contrast"].push(...legible.filter((each) => touches(each.getBoundingClientRect())));
  }

  const rules = Object.keys(doubtful);
  const mark = (on) => rules.forEach((id) => doubtful[id].forEach((each) => each.toggleAttribute(`data-${id}`, on)));
  axe.configure({ rules: rules.map((id) => ({ id, selector: `[data-${id}]` })) });
  mark(true);
  const options = { runOnly: coloursOnly ? rules : undefined, resultTypes: ["violations"], preload: false };
  const { violations } = await axe.run(root === document.documentElement ? document : root, options);
  mark(false);
  return violations.flatMap(({ id, impact, nodes }) =>
    nodes.slice(0, 3).map((node) => [impact, `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`]),
  );
}
