/** What does not fit the window as it is now. Only the open dialog is looked at, if there is one. */
async () => {
  // These scroll or pan sideways by design.
  const SIDEWAYS =
    ".grid, .profiles, .charts, .sheet, .raw-scroller, .raw-tables, .react-flow__renderer, .cm-scroller, textarea, pre, .top-bar > nav, .table-view > header, .numbers, .guide-scroll, .step-code section";
  const CONTROLS = "button, select, textarea, input:not([type=checkbox], [type=radio])";
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);

  const found = [];
  const report = (element, fault) => found.push(`${fault}: ${element.outerHTML.slice(0, 140)}`);
  const page = document.documentElement;
  if (page.scrollWidth > innerWidth || page.scrollHeight > innerHeight) found.push("The whole page scrolls");

  function visit(element) {
    const style = getComputedStyle(element);
    const isHidden = style.display === "none" || style.visibility === "hidden" || style.clipPath === "inset(50%)";
    if (isHidden || style.opacity === "0" || element.matches("option, optgroup")) return;
    const box = element.getBoundingClientRect();
    if (box.width > 0 && (box.left < -1 || box.right > innerWidth + 1)) return report(element, "Outside the window");
    if (element.matches(CONTROLS) && box.height > 0 && box.width < (element.matches("button") ? 12 : 44))
      report(element, "Too narrow to use");
    if (element.matches(SIDEWAYS)) {
      if (!element.matches("textarea, pre") && box.width < 100) report(element, "Too narrow to read");
      return;
    }
    if (element.matches("svg, select, input")) return;
    const isWider = element.scrollWidth > element.clientWidth + 1;
    if (isWider && ["auto", "scroll"].includes(style.overflowX)) report(element, "Scrolls sideways");
    if (element.matches("button") && (isWider || element.scrollHeight > element.clientHeight + 3))
      report(element, "Its label spills out");
    if (style.textOverflow === "ellipsis" && style.overflowX === "hidden") return;
    const isClosed = element.matches("details:not([open])");
    for (const child of isClosed ? [element.firstElementChild] : element.children) visit(child);
  }
  visit(document.querySelector("dialog[open]") ?? document.body);
  return found;
};
