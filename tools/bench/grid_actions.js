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

  window.watchAction = (isOpen) => {
    const { promise, resolve } = Promise.withResolvers();
    clickedAt = undefined;
    window.answered = promise;
    const observer = new MutationObserver(() => {
      const preview = document.querySelector('[aria-label="Preview"][aria-busy="false"]:has(tbody td)');
      if (!clickedAt || !preview || Boolean(preview.querySelector("form")) !== isOpen) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - clickedAt));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
  };
}
