// Times, inside the page, from the user's last change to the frame that shows its result.
{
  let changedAt;
  const note = ({ timeStamp }) => {
    changedAt = timeStamp;
  };
  addEventListener("change", note, true);
  // The input that asks for a file is not in the document, so its events reach no listener there.
  const { click } = HTMLInputElement.prototype;
  HTMLInputElement.prototype.click = function () {
    this.addEventListener("change", note);
    click.call(this);
  };

  const preview = () => document.querySelector('[aria-label="Preview"][aria-busy="false"]');
  const cells = () =>
    [...(preview()?.querySelectorAll("tbody tr") ?? [])].map((row) =>
      [...row.querySelectorAll("td")].map((cell) => cell.textContent),
    );
  const isComplete = () => !preview().querySelector("header output").textContent.startsWith("Provisional");

  window.watch = (mayBeProvisional, timeout) => {
    const before = String(cells());
    const { promise, resolve, reject } = Promise.withResolvers();
    changedAt = undefined;
    window.seen = promise;
    const timer = setTimeout(() => reject(new Error(`No result came: ${document.body.textContent}`)), timeout);
    const observer = new MutationObserver(() => {
      const rows = cells();
      if (!changedAt || !rows[0]?.[0] || String(rows) === before || !(mayBeProvisional || isComplete())) return;
      observer.disconnect();
      clearTimeout(timer);
      requestAnimationFrame(() => resolve({ seconds: (performance.now() - changedAt) / 1000, rows: cells() }));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
  };
}
