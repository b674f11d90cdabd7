// Breaks a page on request, and recolours its text so that screenshots can say what the break did. It shares nothing with the product.
window.mutator = (() => {
  const elements = [...document.body.querySelectorAll("*")];
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  let target;
  let original;
  let scrollable;

  const around = (el) => (el ? [el, ...around(el.parentElement)] : []);
  const scrollers = () => around(target.parentElement).concat(target, ...target.querySelectorAll("*"));
  const hiddenByScrolling = () =>
    scrollers()
      .filter((el) => el !== document.documentElement && el !== document.body && /auto|scroll/.test(getComputedStyle(el).overflowX))
      .reduce((sum, el) => sum + el.scrollWidth - el.clientWidth + (el.clientHeight < innerHeight / 2 ? el.scrollHeight - el.clientHeight : 0), 0);

  function isCandidate(el) {
    const { width, height, left, right } = el.getBoundingClientRect();
    if (!(el instanceof HTMLElement) || width < 40 || height < 14 || height > 300 || left < 0 || right > innerWidth + 1) return false;
    if (!el.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || el.innerText.trim().length < 6) return false;
    // Text that ends in an ellipsis is not broken by being shortened.
    const shortens = (other) => getComputedStyle(other).textOverflow !== "clip";
    return (
      getComputedStyle(el).display !== "inline" && !el.matches("select, textarea") && ![...around(el), ...el.querySelectorAll("*")].some(shortens)
    );
  }

  return {
    candidates: () =>
      elements.flatMap((el, index) => {
        if (!isCandidate(el)) return [];
        const { width, height } = el.getBoundingClientRect();
        const { color, backgroundColor, backgroundImage } = getComputedStyle(el);
        const hasColor = color !== getComputedStyle(el.parentElement).color;
        return [{ index, width, height, hasColor, hasBackground: backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none" }];
      }),
    aim(index) {
      target = elements[index];
      original = target.getAttribute("style");
      target.scrollIntoView({ block: "center", behavior: "instant" });
      scrollable = hiddenByScrolling();
      return document.documentElement.scrollWidth;
    },
    apply(css) {
      target.style.cssText += `;${css.replaceAll(";", " !important;")} transition: none !important;`;
      // What inherits the change may ease into it, and then be judged only by a later report.
      for (const animation of target.getAnimations({ subtree: true })) if (animation instanceof CSSTransition) animation.finish();
      const { top } = target.getBoundingClientRect();
      // What moves out of the picture, or into a box that scrolls, would count as lost.
      const leavesPicture = top < 0 !== top + target.scrollHeight > innerHeight || hiddenByScrolling() > scrollable + 1;
      return leavesPicture ? -1 : document.documentElement.scrollWidth;
    },
    mark: () => target.toggleAttribute("data-mutated", true),
    undo() {
      if (original === null) target.removeAttribute("style");
      else target.setAttribute("style", original);
    },
    /** Paints the target's text and all other text in the given colours, or as they are where none is given. */
    paint(own, others, hide) {
      target.toggleAttribute("data-mutated", Boolean(own));
      const ink = (color) => (color ? `-webkit-text-fill-color: ${color} !important; text-shadow: none !important;` : "");
      const rules = `* { ${ink(others)} transition: none !important; animation-play-state: paused !important; caret-color: transparent !important }
        *::before, *::after, *::placeholder, input, select, textarea { ${ink("transparent")} }
        [data-mutated], [data-mutated] :not(input, select, textarea) { ${own === "own" ? "-webkit-text-fill-color: currentColor !important" : ink(own)} }
        [data-mutated] { ${hide ? "clip-path: inset(50%) !important" : ""} }`;
      sheet.replaceSync(own ? rules : "");
    },
  };
})();
