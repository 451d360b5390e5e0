// Times, inside the page, from the user's last click to the frame that shows its answer.
{
  let clickedAt;
  addEventListener(
    "pointerup",
    ({ timeStamp }) => {
      clickedAt = timeStamp;
    },
    true,
  );

  function timeUntil(isShown) {
    const { promise, resolve } = Promise.withResolvers();
    const observer = new MutationObserver(() => {
      const preview = document.querySelector('[aria-label="Preview"][aria-busy="false"]:has(tbody td)');
      if (!clickedAt || !preview || !isShown(preview)) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - clickedAt));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    return promise;
  }

  window.watchAction = (isOpen) => {
    const isAnswered = (preview) => Boolean(preview.querySelector("form")) === isOpen;
    const isComplete = (preview) => !preview.querySelector("header output").textContent.startsWith("Provisional");
    clickedAt = undefined;
    window.answered = timeUntil(isAnswered);
    window.completed = timeUntil((preview) => isAnswered(preview) && isComplete(preview));
  };
}
